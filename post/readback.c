#include "post/readback.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

/* Enough for a stream, its scopes and a capture at once, without holding on to the buffers of a burst. */
enum { MAX_IDLE = 6, MIN_CAPACITY = 64 << 10 };

static const struct {
    tw_ask *ask;
    tw_finish *finish;
} kinds[] = {
    [TW_QUERY_PIXELS] = {tw_pixels_ask, tw_pixels_finish},
    [TW_QUERY_STATS] = {tw_stats_ask, tw_stats_finish},
    [TW_QUERY_PROBE] = {tw_probe_ask, tw_probe_finish},
    [TW_QUERY_GRADE] = {tw_grade_ask, tw_grade_finish},
};

/* ---- The pool ---- */

static void destroy_buffer(tw_readback *readback) {
    readback->device->gl.DeleteSync(readback->fence);
    readback->device->gl.DeleteBuffers(1, &readback->buffer);
    free(readback);
}

static tw_readback *create_buffer(tw_device *device, size_t capacity) {
    const GladGLContext *gl = &device->gl;
    const GLbitfield access = GL_MAP_READ_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    tw_readback *readback = calloc(1, sizeof *readback);
    if (!readback) return NULL;
    readback->device = device;
    readback->capacity = capacity;
    gl->CreateBuffers(1, &readback->buffer);
    gl->ObjectLabel(GL_BUFFER, readback->buffer, -1, "readback");
    gl->NamedBufferStorage(readback->buffer, (GLsizeiptr)capacity, NULL, access | GL_CLIENT_STORAGE_BIT);
    readback->bytes = gl->MapNamedBufferRange(readback->buffer, 0, (GLsizeiptr)capacity, access);
    if (readback->bytes) return readback;
    gl->GetError();
    destroy_buffer(readback);
    return NULL;
}

tw_readbacks *tw_readbacks_create(tw_device *device) {
    tw_readbacks *pool = calloc(1, sizeof *pool);
    if (pool) pool->device = device;
    return pool;
}

void tw_readbacks_destroy(tw_readbacks *pool) {
    if (!pool) return;
    for (tw_readback *next, *readback = pool->buffers; readback; readback = next) {
        next = readback->next;
        destroy_buffer(readback);
    }
    for (int i = 0; i < TW_SCRATCH_COUNT; i++)
        tw_texture_release(pool->device, &pool->scratch[i]);
    pool->device->gl.DeleteBuffers(1, &pool->counters);
    pool->device->gl.DeleteBuffers(1, &pool->depth_range);
    free(pool);
}

/* The list is in order of last use. A buffer far too large is passed over, so that it ages out. */
tw_readback *tw_readback_take(tw_readbacks *pool, size_t size, tw_error *error) {
    if (size < MIN_CAPACITY) size = MIN_CAPACITY;
    tw_readback *found = NULL;
    int idle = 0;
    for (tw_readback **link = &pool->buffers, *readback; (readback = *link);) {
        bool free_now = !atomic_load(&readback->taken);
        if (free_now && !found && readback->capacity >= size && readback->capacity / 4 <= size) {
            *link = readback->next;
            found = readback;
        } else if (free_now && ++idle > MAX_IDLE) {
            *link = readback->next;
            destroy_buffer(readback);
        } else {
            link = &readback->next;
        }
    }
    if (!found && !(found = create_buffer(pool->device, size))) {
        tw_fail(error, TW_ERROR_MEMORY, "out of memory for reading back %zu MB", (size >> 20) + 1);
        return NULL;
    }
    atomic_store(&found->taken, true);
    found->next = pool->buffers;
    return pool->buffers = found;
}

GLuint tw_readbacks_counters(tw_readbacks *pool, size_t size) {
    assert(size <= TW_COUNTERS_SIZE);
    const GladGLContext *gl = &pool->device->gl;
    if (!pool->counters) {
        gl->CreateBuffers(1, &pool->counters);
        gl->ObjectLabel(GL_BUFFER, pool->counters, -1, "counters");
        gl->NamedBufferStorage(pool->counters, TW_COUNTERS_SIZE, NULL, 0);
    }
    gl->MemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    gl->ClearNamedBufferSubData(pool->counters, GL_R32UI, 0, (GLsizeiptr)size, GL_RED_INTEGER,
                                GL_UNSIGNED_INT, NULL);
    return pool->counters;
}

void tw_readback_copy(tw_readback *readback, size_t offset, GLuint source, size_t size) {
    const GladGLContext *gl = &readback->device->gl;
    gl->MemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    gl->CopyNamedBufferSubData(source, readback->buffer, 0, (GLintptr)offset, (GLsizeiptr)size);
}

/* ---- A query's life ---- */

tw_readback *tw_post_ask(tw_post *post, tw_readbacks *pool, const tw_query *query, tw_error *error) {
    assert(pool->device == post->device && query->kind < TW_COUNT(kinds));
    if (post->stages_done < TW_STAGE_COUNT) {
        tw_fail(error, TW_ERROR_NOT_FOUND, "no frame has been rendered yet");
        return NULL;
    }
    const GladGLContext *gl = &post->device->gl;
    tw_readback *readback = NULL;
    tw_device_enter(post->device);
    bool ok = kinds[query->kind].ask(post, pool, query, &readback, error);
    tw_device_leave(post->device);
    if (!ok) {
        tw_readback_drop(readback);
        return NULL;
    }
    readback->kind = query->kind;
    readback->manual_exposure = exp2f(post->params.exposure.ev);
    gl->MemoryBarrier(GL_CLIENT_MAPPED_BUFFER_BARRIER_BIT);
    gl->DeleteSync(readback->fence);
    readback->fence = gl->FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    gl->Flush();
    return readback;
}

/* A failed wait counts as done: the context is lost, and tw_device_check is where that shows. */
bool tw_readback_ready(tw_readback *readback, double timeout) {
    GLuint64 nanoseconds = (GLuint64)(fmin(fmax(timeout, 0), 1e6) * 1e9);
    return readback->device->gl.ClientWaitSync(readback->fence, 0, nanoseconds) != GL_TIMEOUT_EXPIRED;
}

bool tw_readback_finish(tw_readback *readback, tw_query *query, tw_error *error) {
    if (query->in_place && tw_pixels_in_place(readback, &query->image)) {
        query->borrowed = readback;
        return true;
    }
    bool ok = kinds[readback->kind].finish(readback, query, error);
    tw_readback_drop(readback);
    if (!ok) tw_query_free(query);
    return ok;
}

void tw_readback_drop(tw_readback *readback) {
    if (readback) atomic_store(&readback->taken, false);
}

void tw_query_free(tw_query *query) {
    if (query->borrowed) query->image.pixels = NULL;
    tw_readback_drop(query->borrowed);
    query->borrowed = NULL;
    tw_image_free(&query->image);
    tw_frame_data_free(&query->frame_data);
    free(query->stats);
    free(query->probe);
    free(query->lut);
    query->stats = NULL;
    query->probe = NULL;
    query->lut = NULL;
}

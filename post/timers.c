#include "post/timers.h"

#include <stdlib.h>
#include <time.h>

#include "post/stack.h"

enum { RUNS = 16, MARKS = 2 * TW_MAX_SPANS };

typedef struct timed_run {
    tw_run_timing timing;
    int mark_count;
    GLuint queries[MARKS];
    GLuint64 nanoseconds[MARKS];
    int start[TW_MAX_SPANS], end[TW_MAX_SPANS]; /* each span's marks */
} timed_run;

struct tw_timers {
    tw_device *device;
    timed_run runs[RUNS];
    uint64_t oldest, current; /* runs are read from the first up to the second, which is being recorded */
    int depth;
    bool in_run, chained;
};

static GLuint64 clock_nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (GLuint64)now.tv_sec * 1000000000 + now.tv_nsec;
}

tw_timers *tw_timers_create(tw_device *device) {
    tw_timers *timers = calloc(1, sizeof *timers);
    if (timers) timers->device = device;
    return timers;
}

void tw_timers_destroy(tw_timers *timers) {
    for (int i = 0; timers && i < RUNS; i++)
        timers->device->gl.DeleteQueries(MARKS, timers->runs[i].queries);
    free(timers);
}

static int mark(tw_timers *timers, timed_run *run) {
    const GladGLContext *gl = &timers->device->gl;
    int i = run->mark_count++;
    if (i == 0) run->timing.queued_at = (double)clock_nanoseconds() * 1e-9;
    if (timers->device->info.software) {
        /* llvmpipe's queries charge a dispatch to the section before it, and it has no queue to keep full. */
        gl->Finish();
        run->nanoseconds[i] = clock_nanoseconds();
    } else {
        if (!run->queries[i]) gl->GenQueries(1, &run->queries[i]);
        gl->QueryCounter(run->queries[i], GL_TIMESTAMP);
    }
    return i;
}

void tw_post_begin_section(tw_post *post, const char *name) {
    tw_timers *timers = post->timers;
    timed_run *run = &timers->runs[timers->current % RUNS];
    int span = run->timing.count;
    if (timers->depth++ || span == TW_MAX_SPANS) return;
    snprintf(run->timing.spans[span].name, sizeof run->timing.spans[span].name, "%s", name);
    run->start[span] = timers->chained ? run->mark_count - 1 : mark(timers, run);
}

void tw_post_end_section(tw_post *post) {
    tw_timers *timers = post->timers;
    timed_run *run = &timers->runs[timers->current % RUNS];
    if (!timers->depth || --timers->depth || run->timing.count == TW_MAX_SPANS) return;
    run->end[run->timing.count++] = mark(timers, run);
    timers->chained = timers->in_run;
}

void tw_timers_begin_run(tw_timers *timers) {
    timers->in_run = true;
}

void tw_timers_end_run(tw_timers *timers, int64_t number) {
    timed_run *run = &timers->runs[timers->current % RUNS];
    run->timing.number = number;
    if (run->timing.count && ++timers->current - timers->oldest == RUNS) timers->oldest++;
    run = &timers->runs[timers->current % RUNS];
    run->timing.count = run->mark_count = timers->depth = 0;
    timers->in_run = timers->chained = false;
}

static bool read_queries(const GladGLContext *gl, timed_run *run) {
    /* With a host's query buffer bound, the pointers below would be taken for offsets into it. */
    GLint host_buffer = 0, available = GL_FALSE;
    gl->GetIntegerv(GL_QUERY_BUFFER_BINDING, &host_buffer);
    if (host_buffer) gl->BindBuffer(GL_QUERY_BUFFER, 0);
    gl->GetQueryObjectiv(run->queries[run->mark_count - 1], GL_QUERY_RESULT_AVAILABLE, &available);
    for (int i = 0; available && i < run->mark_count; i++)
        gl->GetQueryObjectui64v(run->queries[i], GL_QUERY_RESULT, &run->nanoseconds[i]);
    if (host_buffer) gl->BindBuffer(GL_QUERY_BUFFER, host_buffer);
    return available;
}

bool tw_post_next_timing(tw_post *post, tw_run_timing *timing) {
    tw_timers *timers = post->timers;
    timed_run *run = &timers->runs[timers->oldest % RUNS];
    if (timers->oldest == timers->current) return false;
    if (!post->device->info.software && !read_queries(&post->device->gl, run)) return false;
    timers->oldest++;
    *timing = run->timing;
    for (int i = 0; i < timing->count; i++) {
        GLuint64 start = run->nanoseconds[run->start[i]];
        timing->spans[i].start_ms = (double)(start - run->nanoseconds[0]) * 1e-6;
        timing->spans[i].ms = (double)(run->nanoseconds[run->end[i]] - start) * 1e-6;
    }
    return true;
}

#include "server/outbox.h"

#include <libwebsockets.h>
#include <stdlib.h>
#include <string.h>

enum { SMALLEST_BLOCK = 16 << 10 };

struct tw_block {
    tw_block *next;
    size_t size, capacity;
    char headroom[LWS_PRE]; /* lws_write asks for this before any buffer */
    char bytes[];
};

void tw_outbox_init(tw_outbox *outbox) {
    *outbox = (tw_outbox){.lock = PTHREAD_MUTEX_INITIALIZER};
}

void tw_outbox_free(tw_outbox *outbox) {
    for (tw_block *block = outbox->first, *next; block; block = next) {
        next = block->next;
        free(block);
    }
    free(outbox->current);
    pthread_mutex_destroy(&outbox->lock);
}

static void append(tw_block *block, struct iovec part) {
    if (part.iov_len) memcpy(block->bytes + block->size, part.iov_base, part.iov_len);
    block->size += part.iov_len;
}

static tw_block *make_block(struct iovec header, struct iovec body) {
    size_t size = header.iov_len + body.iov_len, capacity = size > SMALLEST_BLOCK ? size : SMALLEST_BLOCK;
    tw_block *block = malloc(sizeof *block + capacity);
    if (!block) return NULL;
    *block = (tw_block){.capacity = capacity};
    append(block, header);
    append(block, body);
    return block;
}

/* With the lock held, which it lets go of while it fills a new block. */
static bool store(tw_outbox *outbox, struct iovec header, struct iovec body) {
    tw_block *block = outbox->last;
    if (block && block->capacity - block->size >= header.iov_len + body.iov_len) {
        append(block, header);
        append(block, body);
        return true;
    }
    pthread_mutex_unlock(&outbox->lock);
    block = make_block(header, body);
    pthread_mutex_lock(&outbox->lock);
    if (!block) return false;
    *(outbox->last ? &outbox->last->next : &outbox->first) = block;
    outbox->last = block;
    return true;
}

void tw_outbox_add(tw_outbox *outbox, struct iovec header, struct iovec body, bool last) {
    tw_outbox_state *state = &outbox->state;
    size_t size = header.iov_len + body.iov_len;
    pthread_mutex_lock(&outbox->lock);
    if (!state->ended && !state->broken) {
        if (size && (state->size >= TW_MAX_BACKLOG || !store(outbox, header, body)))
            state->broken = true;
        else
            state->size += size;
        state->ended |= last;
    }
    pthread_mutex_unlock(&outbox->lock);
}

void tw_outbox_reopen(tw_outbox *outbox) {
    pthread_mutex_lock(&outbox->lock);
    outbox->state.ended = false;
    pthread_mutex_unlock(&outbox->lock);
}

tw_outbox_state tw_outbox_look(tw_outbox *outbox) {
    pthread_mutex_lock(&outbox->lock);
    tw_outbox_state state = outbox->state;
    pthread_mutex_unlock(&outbox->lock);
    return state;
}

struct iovec tw_outbox_peek(tw_outbox *outbox) {
    if (!outbox->current) {
        pthread_mutex_lock(&outbox->lock);
        outbox->current = outbox->first;
        if (outbox->first && !(outbox->first = outbox->first->next)) outbox->last = NULL;
        pthread_mutex_unlock(&outbox->lock);
    }
    if (!outbox->current) return (struct iovec){0};
    size_t left = outbox->current->size - outbox->offset;
    return (struct iovec){outbox->current->bytes + outbox->offset,
                          left < TW_SLICE_SIZE ? left : TW_SLICE_SIZE};
}

void tw_outbox_advance(tw_outbox *outbox, size_t size) {
    pthread_mutex_lock(&outbox->lock);
    outbox->state.size -= size;
    pthread_mutex_unlock(&outbox->lock);
    outbox->offset += size;
    if (outbox->offset < outbox->current->size) return;
    free(outbox->current);
    outbox->current = NULL;
    outbox->offset = 0;
}

bool tw_outbox_is_midway(const tw_outbox *outbox) {
    return outbox->offset > 0;
}

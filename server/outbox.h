/* The bytes that wait to go out on one connection. Any thread adds; one thread takes.
 *
 * Small messages share a block, so that a burst of answers costs one system call. A block holds only whole
 * messages. Large ones are copied outside the lock, so a picture never holds up the taking thread. */
#pragma once

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/uio.h>

enum {
    TW_MAX_BACKLOG = 256 << 20, /* a message is refused if this much already waits */
    TW_SLICE_SIZE = 256 << 10,  /* the most that is taken at once, so that connections take turns */
};

typedef struct tw_block tw_block;

typedef struct tw_outbox_state {
    size_t size; /* bytes not yet taken */
    bool ended;  /* the last message has been added */
    bool broken; /* a message was refused, so the connection must end */
} tw_outbox_state;

typedef struct tw_outbox {
    pthread_mutex_t lock;
    tw_block *first, *last;
    tw_outbox_state state;

    /* The taking thread's own. */
    tw_block *current;
    size_t offset;
} tw_outbox;

void tw_outbox_init(tw_outbox *outbox);
void tw_outbox_free(tw_outbox *outbox);

/* Adds a header and a body as one message. After the `last`, further ones are dropped. */
void tw_outbox_add(tw_outbox *outbox, struct iovec header, struct iovec body, bool last);
void tw_outbox_reopen(tw_outbox *outbox); /* for the next answer on the same connection */

tw_outbox_state tw_outbox_look(tw_outbox *outbox);

/* The next slice, which is empty if nothing waits. It is valid until tw_outbox_advance, which takes it. */
struct iovec tw_outbox_peek(tw_outbox *outbox);
void tw_outbox_advance(tw_outbox *outbox, size_t size);

/* Whether what has been taken may stop in the middle of a message. */
bool tw_outbox_is_midway(const tw_outbox *outbox);

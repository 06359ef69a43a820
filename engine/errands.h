/* Work that another thread needs done with OpenGL. The caller blocks while the render thread does it, so an
 * errand can work in place on the caller's stack, and the queue is bounded by the number of threads. */
#pragma once

#include <pthread.h>

#include "engine/task.h"
#include "tonewire/engine.h"

typedef enum tw_outcome {
    TW_DONE,
    TW_FAILED,
    TW_AFTER_FRAME, /* run it again once the live loop has moved on */
    TW_SOON,        /* run it again without sleeping: it waits for the GPU */
} tw_outcome;

typedef struct tw_errand {
    tw_outcome (*run)(tw_engine *engine, void *user, tw_error *error);
    void *user;
    bool draws; /* it draws the source, which may overwrite a host's textures, so it goes last */
    tw_task *task;

    /* The queue's. */
    struct tw_errand *next;
    tw_outcome outcome;
    bool running, abandoned;
    pthread_cond_t finished;
    tw_error error;
} tw_errand;

typedef struct tw_errands {
    tw_errand *first;
    bool fresh;       /* one is waiting that should be run without delay */
    bool refusing;    /* see tw_engine_refuse_requests */
    int visits;       /* the render thread is inside the engine */
    double last_left; /* and when it last was */
} tw_errands;

/* Any thread. Returns once the errand is done, has failed or is cancelled, or the render thread stays away.
 */
bool tw_engine_send(tw_engine *engine, tw_errand *errand, tw_error *error);

/* Render thread. Runs each waiting errand once. */
void tw_engine_run_errands(tw_engine *engine);

/* Render thread. They bracket its time in the engine, and guard the context's state. */
void tw_engine_enter(tw_engine *engine);
void tw_engine_leave(tw_engine *engine);

static inline tw_outcome tw_outcome_of(bool done) {
    return done ? TW_DONE : TW_FAILED;
}

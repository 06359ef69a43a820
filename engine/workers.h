/* Threads for work that must not hold up the network or the render loop. They start on demand. */
#pragma once

#include "tonewire/error.h"

typedef struct tw_workers tw_workers;

tw_workers *tw_workers_create(int max_threads, int max_queued);

/* Finishes what is queued, then joins the threads. */
void tw_workers_destroy(tw_workers *workers);

/* Any thread. Jobs start in order. A full queue is TW_ERROR_BUSY. */
bool tw_workers_submit(tw_workers *workers, void (*run)(void *user), void *user, tw_error *error);

/* Any thread but a worker. Waits for room in the queue. */
void tw_workers_submit_waiting(tw_workers *workers, void (*run)(void *user), void *user);

/* Moves the job with this `user`, if it still waits and there is room. Between two queues, go one way only.
 */
void tw_workers_transfer(tw_workers *from, tw_workers *to, const void *user);

/* Spreads a loop over the cores. */
#pragma once

#include "image/image.h"

/* How many cores this process may use. */
int tw_core_count(void);

/* Calls `work(user, i)` once for each i below `count`, in any order and on any thread, the caller's among
 * them, and returns when all have returned. It cannot fail: with no threads to be had, the caller does it
 * all.
 */
void tw_parallel_for(int count, void (*work)(void *user, int index), void *user);

/* For a thread that is itself one of several: its loops from now on use at most this many, itself included.
 */
void tw_parallel_limit(int threads);

/* tw_parallel_for, for work that can fail, on `count` items in runs of `run`. After a failure no more runs
 * start. */
typedef bool (*tw_run_work)(void *user, int first, int end);
bool tw_parallel_runs(int count, int run, tw_run_work work, void *user);

/* Allocates a picture and has `rows` fill it, which fails only for want of memory. */
bool tw_image_fill(tw_image *image, tw_run_work rows, void *user, tw_error *error);

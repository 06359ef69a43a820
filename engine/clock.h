/* Seconds on CLOCK_MONOTONIC. */
#pragma once

#include <pthread.h>
#include <time.h>

static inline double tw_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static inline struct timespec tw_timespec(double seconds) {
    time_t whole = (time_t)seconds;
    return (struct timespec){whole, (long)((seconds - (double)whole) * 1e9)};
}

/* Waits for a signal, but no longer than `seconds`. */
static inline void tw_wait_at_most(pthread_cond_t *condition, pthread_mutex_t *lock, double seconds) {
    struct timespec until = tw_timespec(tw_now() + seconds);
    pthread_cond_clockwait(condition, lock, CLOCK_MONOTONIC, &until);
}

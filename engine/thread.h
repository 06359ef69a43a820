/* The library's own threads. They take no signals: not those that the host's threads expect, nor the SIGPIPE
 * of a TLS write to a closed socket. */
#pragma once

#include <pthread.h>
#include <signal.h>

/* For the calling thread, and those that it starts. Returns the mask to restore. */
static inline sigset_t tw_block_signals(void) {
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGPROF};
    sigset_t blocked, before;
    sigfillset(&blocked);
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
        sigdelset(&blocked, faults[i]);
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    return before;
}

/* Returns 0 or an error number, as pthread_create does. */
static inline int tw_thread_start(pthread_t *thread, void *(*run)(void *), void *argument) {
    sigset_t before = tw_block_signals();
    int failure = pthread_create(thread, NULL, run, argument);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return failure;
}

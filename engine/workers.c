#include "engine/workers.h"

#include <stdlib.h>

#include "engine/thread.h"

typedef struct job {
    void (*run)(void *user);
    void *user;
} job;

struct tw_workers {
    pthread_mutex_t lock;
    pthread_cond_t work, room;
    bool closing;
    pthread_t *threads;
    int thread_count, max_threads, idle;
    int first, queued, max_queued;
    job ring[];
};

static void *work(void *argument) {
    tw_workers *workers = argument;
    pthread_mutex_lock(&workers->lock);
    while (workers->queued || !workers->closing) {
        if (!workers->queued) {
            pthread_cond_wait(&workers->work, &workers->lock);
            continue;
        }
        job next = workers->ring[workers->first];
        workers->first = (workers->first + 1) % workers->max_queued;
        workers->queued--;
        workers->idle--;
        pthread_cond_signal(&workers->room);
        pthread_mutex_unlock(&workers->lock);
        next.run(next.user);
        pthread_mutex_lock(&workers->lock);
        workers->idle++;
    }
    pthread_mutex_unlock(&workers->lock);
    return NULL;
}

tw_workers *tw_workers_create(int max_threads, int max_queued) {
    tw_workers *workers = calloc(1, sizeof *workers + (size_t)max_queued * sizeof(job));
    pthread_t *threads = calloc((size_t)max_threads, sizeof *threads);
    if (!workers || !threads) return free(workers), free(threads), NULL;
    workers->threads = threads;
    workers->max_threads = max_threads;
    workers->max_queued = max_queued;
    pthread_mutex_init(&workers->lock, NULL);
    pthread_cond_init(&workers->work, NULL);
    pthread_cond_init(&workers->room, NULL);
    return workers;
}

void tw_workers_destroy(tw_workers *workers) {
    if (!workers) return;
    pthread_mutex_lock(&workers->lock);
    workers->closing = true;
    pthread_cond_broadcast(&workers->work);
    pthread_mutex_unlock(&workers->lock);
    for (int i = 0; i < workers->thread_count; i++)
        pthread_join(workers->threads[i], NULL);
    pthread_cond_destroy(&workers->room);
    pthread_cond_destroy(&workers->work);
    pthread_mutex_destroy(&workers->lock);
    free(workers->threads);
    free(workers);
}

/* With the lock held. */
static bool enqueue(tw_workers *workers, job added) {
    if (workers->queued == workers->max_queued) return false;
    if (workers->queued >= workers->idle && workers->thread_count < workers->max_threads &&
        !workers->closing && !tw_thread_start(&workers->threads[workers->thread_count], work, workers)) {
        workers->thread_count++;
        workers->idle++;
    }
    if (!workers->thread_count) return false;
    workers->ring[(workers->first + workers->queued++) % workers->max_queued] = added;
    pthread_cond_signal(&workers->work);
    return true;
}

bool tw_workers_submit(tw_workers *workers, void (*run)(void *user), void *user, tw_error *error) {
    pthread_mutex_lock(&workers->lock);
    bool queued = enqueue(workers, (job){run, user});
    pthread_mutex_unlock(&workers->lock);
    return queued || tw_fail(error, TW_ERROR_BUSY, "busy: the limit of %d waiting jobs is reached; try again",
                             workers->max_queued);
}

void tw_workers_submit_waiting(tw_workers *workers, void (*run)(void *user), void *user) {
    pthread_mutex_lock(&workers->lock);
    while (workers->queued == workers->max_queued)
        pthread_cond_wait(&workers->room, &workers->lock);
    bool queued = enqueue(workers, (job){run, user});
    pthread_mutex_unlock(&workers->lock);
    if (!queued) run(user); /* no thread could be started */
}

void tw_workers_transfer(tw_workers *from, tw_workers *to, const void *user) {
    pthread_mutex_lock(&from->lock);
    pthread_mutex_lock(&to->lock);
    int kept = 0;
    for (int i = 0; i < from->queued; i++) {
        job each = from->ring[(from->first + i) % from->max_queued];
        if (each.user != user || !enqueue(to, each))
            from->ring[(from->first + kept++) % from->max_queued] = each;
    }
    from->queued = kept;
    pthread_cond_signal(&from->room);
    pthread_mutex_unlock(&to->lock);
    pthread_mutex_unlock(&from->lock);
}

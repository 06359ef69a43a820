#include "image/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <sys/param.h>

enum { MAX_HELPERS = 15 }; /* beyond this, starting a thread costs more than its share of a picture */

typedef struct loop {
    void (*work)(void *user, int index);
    void *user;
    int count;
    atomic_int next;
} loop;

int tw_core_count(void) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : CPU_SETSIZE;
}

static _Thread_local int thread_limit;

void tw_parallel_limit(int threads) {
    thread_limit = threads;
}

static void *take_turns(void *argument) {
    loop *l = argument;
    for (int index; (index = atomic_fetch_add(&l->next, 1)) < l->count;)
        l->work(l->user, index);
    return NULL;
}

void tw_parallel_for(int count, void (*work)(void *user, int index), void *user) {
    loop l = {work, user, count, 0};
    pthread_t helpers[MAX_HELPERS];
    int cores = thread_limit ? thread_limit : tw_core_count(), started = 0;
    while (started < MAX_HELPERS && started + 1 < cores && l.next + 1 < count &&
           pthread_create(&helpers[started], NULL, take_turns, &l) == 0)
        started++;
    take_turns(&l);
    while (started > 0)
        pthread_join(helpers[--started], NULL);
}

typedef struct runs {
    tw_run_work work;
    void *user;
    int count, run;
    atomic_bool failed;
} runs;

static void do_run(void *user, int index) {
    runs *r = user;
    int first = index * r->run;
    if (!r->failed && !r->work(r->user, first, MIN(first + r->run, r->count))) r->failed = true;
}

bool tw_parallel_runs(int count, int run, tw_run_work work, void *user) {
    runs r = {work, user, count, run, false};
    tw_parallel_for(howmany(count, run), do_run, &r);
    return !r.failed;
}

bool tw_image_fill(tw_image *image, tw_run_work rows, void *user, tw_error *error) {
    enum { RUN_PIXELS = 1 << 16 };
    if (!tw_image_alloc(image, error)) return false;
    if (tw_parallel_runs(image->height, RUN_PIXELS / image->width, rows, user)) return true;
    tw_image_free(image);
    return tw_fail(error, TW_ERROR_MEMORY, "no memory to work on a picture");
}

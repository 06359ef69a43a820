#include "engine/errands.h"

#include <math.h>

#include "engine/clock.h"
#include "engine/state.h"

static const double absence_limit = 5; /* seconds */
static const double cancel_latency = 0.05;

void tw_engine_enter(tw_engine *engine) {
    tw_lock(engine);
    engine->errands.visits++;
    tw_unlock(engine);
    tw_device_enter(engine->device);
}

void tw_engine_leave(tw_engine *engine) {
    tw_device_leave(engine->device);
    tw_lock(engine);
    engine->errands.visits--;
    engine->errands.last_left = tw_now();
    tw_unlock(engine);
}

static bool finished(tw_outcome outcome) {
    return outcome == TW_DONE || outcome == TW_FAILED;
}

static void unlink_errand(tw_errands *errands, const tw_errand *errand) {
    tw_errand **link = &errands->first;
    while (*link != errand)
        link = &(*link)->next;
    *link = errand->next;
}

static void run_each(tw_engine *engine, bool draws) {
    /* Those that arrive meanwhile wait for the next turn, or a busy client could keep the live loop out. */
    int turns = 0;
    for (const tw_errand *errand = engine->errands.first; errand; errand = errand->next)
        turns++;

    for (tw_errand *errand = engine->errands.first, *next; errand && turns--; errand = next) {
        if (errand->draws == draws && !errand->abandoned) {
            errand->running = true;
            tw_unlock(engine);
            tw_outcome outcome = errand->run(engine, errand->user, &errand->error);
            tw_lock(engine);
            errand->running = false;
            errand->outcome = outcome;
            if (outcome == TW_SOON) engine->errands.fresh = true;
            if (finished(outcome)) unlink_errand(&engine->errands, errand);
            if (finished(outcome) || errand->abandoned) pthread_cond_signal(&errand->finished);
        }
        next = errand->next;
    }
}

void tw_engine_run_errands(tw_engine *engine) {
    tw_lock(engine);
    engine->errands.fresh = false;
    run_each(engine, false);
    run_each(engine, true);
    tw_unlock(engine);
}

static bool worth_waiting(const tw_engine *engine, const tw_errand *errand, double since, tw_error *error) {
    const tw_errands *errands = &engine->errands;
    if (errands->refusing) return tw_fail(error, TW_ERROR_CANCELLED, "the server is stopping");
    if (!errands->visits && !engine->loading && tw_now() - fmax(since, errands->last_left) > absence_limit)
        return tw_fail(error, TW_ERROR_TIMEOUT,
                       "timed out: the host program has not handed over a frame for %g seconds",
                       absence_limit);
    return tw_task_check(errand->task, error);
}

/* With the lock held. */
static bool wait_for(tw_engine *engine, tw_errand *errand, tw_error *error) {
    tw_errand **link = &engine->errands.first;
    while (*link)
        link = &(*link)->next;
    *link = errand;
    engine->errands.fresh = true;
    tw_engine_rouse(engine);

    for (double since = tw_now(); !finished(errand->outcome);) {
        if (!errand->abandoned) errand->abandoned = !worth_waiting(engine, errand, since, error);
        if (errand->abandoned && !errand->running) return unlink_errand(&engine->errands, errand), false;
        tw_wait_at_most(&errand->finished, &engine->lock, cancel_latency);
    }
    if (errand->outcome == TW_FAILED && error) *error = errand->error;
    return errand->outcome == TW_DONE;
}

static bool do_it_here(tw_engine *engine, tw_errand *errand, tw_error *error) {
    for (;;) {
        tw_engine_enter(engine);
        tw_outcome outcome = errand->run(engine, errand->user, &errand->error);
        tw_engine_leave(engine);
        if (outcome == TW_FAILED && error) *error = errand->error;
        if (finished(outcome)) return outcome == TW_DONE;
        if (!tw_task_check(errand->task, error)) return false;
        if (outcome == TW_AFTER_FRAME && !tw_engine_tick(engine, 0.001, error)) return false;
    }
}

bool tw_engine_send(tw_engine *engine, tw_errand *errand, tw_error *error) {
    if (!tw_task_check(errand->task, error)) return false;
    tw_lock(engine);
    if (engine->attached && pthread_equal(engine->render_thread, pthread_self())) {
        tw_unlock(engine);
        return do_it_here(engine, errand, error);
    }
    errand->next = NULL;
    errand->outcome = TW_SOON;
    errand->abandoned = false;
    pthread_cond_init(&errand->finished, NULL);
    bool done = wait_for(engine, errand, error);
    pthread_cond_destroy(&errand->finished);
    tw_unlock(engine);
    return done;
}

void tw_engine_refuse_requests(tw_engine *engine) {
    tw_lock(engine);
    engine->errands.refusing = true;
    for (tw_errand *errand = engine->errands.first; errand; errand = errand->next)
        pthread_cond_signal(&errand->finished);
    tw_unlock(engine);
}

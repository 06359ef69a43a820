/* Questions about a frame. The render thread only starts the readbacks and polls them; the caller unpacks
 * them. */
#include <assert.h>

#include "engine/clock.h"
#include "engine/state.h"

enum { MAX_QUERIES = 8 };

/* On a moving picture, exposure may chase its target for ever. The answer then says that it has not
 * converged. */
static const double chase_limit = 5; /* seconds */

typedef struct question {
    tw_studio *studio; /* NULL for the live loop */
    uint64_t revision; /* live: the oldest that will do */
    uint64_t after;
    bool settle;
    double chasing_since;

    const tw_query *queries;
    int count, started;
    tw_readback *readbacks[MAX_QUERIES];
    tw_stamp stamp;
    tw_shot *shown;
    tw_target_info *targets;
    int *target_count;
} question;

static tw_outcome await_live(tw_engine *engine, question *q, tw_error *error) {
    tw_loop *loop = &engine->loop;
    if (!tw_loop_shows(loop, q->revision)) return TW_AFTER_FRAME;
    if (loop->failure.id) return *error = loop->failure, TW_FAILED;
    if (q->after && tw_engine_picture_count(engine) <= q->after && !loop->resting) return TW_AFTER_FRAME;
    if (!q->settle || tw_loop_converged(loop)) return TW_DONE;
    loop->hurried = true;
    if (!loop->running || loop->unsettled || !q->chasing_since) q->chasing_since = tw_now();
    return tw_now() - q->chasing_since > chase_limit ? TW_DONE : TW_AFTER_FRAME;
}

static bool start(tw_engine *engine, question *q, tw_error *error) {
    const tw_rig *rig = q->studio ? &q->studio->rig : &engine->loop.rig;
    if (!rig->drawn) return tw_fail(error, TW_ERROR_INVALID, "nothing has been rendered yet");
    q->stamp = (tw_stamp){rig->shot.frame, rig->shot.revision, q->studio || tw_loop_converged(&engine->loop),
                          tw_engine_picture_count(engine)};
    if (q->shown) tw_shot_copy(&rig->shot, q->shown);
    if (q->targets) *q->target_count = tw_post_targets(rig->post, q->targets);
    for (; q->started < q->count; q->started++)
        if (!(q->readbacks[q->started] =
                  tw_post_ask(rig->post, engine->readbacks, &q->queries[q->started], error)))
            return false;
    return true;
}

static tw_outcome answer(tw_engine *engine, void *user, tw_error *error) {
    question *q = user;
    if (!q->started) {
        tw_outcome ready = q->studio ? TW_DONE : await_live(engine, q, error);
        if (ready != TW_DONE) return ready;
        if (!start(engine, q, error)) return TW_FAILED;
    }
    /* Our own loop has nothing better to do for a moment; a host's does. */
    const tw_source *live = engine->loop.rig.shot.source;
    double patience = live && live->kind == TW_SOURCE_HOST ? 0 : 0.0005;
    for (int i = 0; i < q->count; i++)
        if (!tw_readback_ready(q->readbacks[i], patience))
            return tw_device_check(engine->device, error) ? TW_SOON : TW_FAILED;
    return TW_DONE;
}

static bool ask(tw_engine *engine, question *q, tw_query *queries, int count, tw_task *task,
                tw_error *error) {
    assert(count <= MAX_QUERIES);
    q->queries = queries;
    q->count = count;
    if (!q->studio) q->revision = tw_engine_status(engine).revision;
    bool answered = tw_engine_send(engine, &(tw_errand){.run = answer, .user = q, .task = task}, error);
    for (int i = 0; i < q->started; i++) {
        if (answered)
            answered = tw_readback_finish(q->readbacks[i], &queries[i], error);
        else
            tw_readback_drop(q->readbacks[i]);
    }
    for (int i = 0; !answered && i < q->started; i++)
        tw_query_free(&queries[i]);
    if (!answered && q->shown) tw_shot_free(q->shown);
    return answered;
}

bool tw_studio_ask(tw_studio *studio, tw_query *queries, int count, tw_error *error) {
    return ask(studio->engine, &(question){.studio = studio}, queries, count, studio->task, error);
}

bool tw_engine_targets(tw_engine *engine, tw_target_info targets[TW_MAX_TARGETS], int *count, tw_task *task,
                       tw_error *error) {
    return ask(engine, &(question){.targets = targets, .target_count = count}, NULL, 0, task, error);
}

static bool render_aside(tw_engine *engine, const tw_shot *asked, tw_studio **studio, tw_task *task,
                         tw_error *error) {
    tw_shot shot;
    tw_shot_copy(asked, &shot);
    tw_task *progress = *studio ? NULL : task; /* whoever brings a studio counts its own progress */
    bool rendered = tw_shot_complete(engine, &shot, task, error) && tw_shot_check(&shot, error) &&
                    (*studio || (*studio = tw_studio_open(engine, task, error))) &&
                    tw_studio_render(*studio, &shot, progress, error);
    tw_shot_free(&shot);
    return rendered;
}

bool tw_engine_ask(tw_engine *engine, const tw_subject *subject, tw_query *queries, int count,
                   tw_stamp *stamp, tw_task *task, tw_error *error) {
    question q = {.studio = subject->shot ? subject->studio : NULL,
                  .after = subject->after,
                  .settle = subject->settle,
                  .shown = subject->shown};
    if (q.shown) *q.shown = (tw_shot){0};
    bool answered = (!subject->shot || render_aside(engine, subject->shot, &q.studio, task, error)) &&
                    ask(engine, &q, queries, count, task, error);
    if (!subject->studio) tw_studio_close(q.studio);
    if (stamp) *stamp = q.stamp;
    return answered;
}

/* Second stacks, for exact pictures. */
#include <math.h>

#include "engine/clock.h"
#include "engine/state.h"

/* A closed studio keeps its textures for this many seconds, since captures tend to come in runs. */
static const double linger = 5;

static tw_studio *first_free(tw_engine *engine) {
    for (tw_studio *studio = engine->studios; studio < engine->studios + TW_MAX_STUDIOS; studio++)
        if (!studio->open) return studio;
    return NULL;
}

tw_studio *tw_studio_open(tw_engine *engine, tw_task *task, tw_error *error) {
    tw_studio *studio;
    tw_lock(engine);
    while (!(studio = first_free(engine)) && tw_task_check(task, error))
        tw_wait_at_most(&engine->studio_closed, &engine->lock, 0.05);
    if (studio) {
        studio->engine = engine;
        studio->task = task;
        studio->open = true;
        studio->rendered = false;
    }
    tw_unlock(engine);
    return studio;
}

void tw_studio_close(tw_studio *studio) {
    if (!studio) return;
    tw_engine *engine = studio->engine;
    tw_lock(engine);
    studio->open = false;
    studio->closed_at = tw_now();
    pthread_cond_broadcast(&engine->studio_closed);
    tw_unlock(engine);
}

double tw_engine_retire_studios(tw_engine *engine) {
    double now = tw_now(), next = INFINITY;
    for (tw_studio *studio = engine->studios; studio < engine->studios + TW_MAX_STUDIOS; studio++) {
        if (!studio->rig.post) continue;
        tw_lock(engine);
        double due = (studio->open ? now : studio->closed_at) + linger;
        if (due <= now) studio->bytes = 0;
        tw_unlock(engine);
        if (due <= now)
            tw_rig_free(&studio->rig);
        else
            next = fmin(next, due);
    }
    return next;
}

/* The studios together may need twice what one stack may. Closed ones give way at once. */
static bool claim_memory(tw_studio *studio, const tw_shot *shot, tw_error *error) {
    tw_engine *engine = studio->engine;
    tw_post_params params = tw_settings_post(shot->settings);
    size_t bytes = tw_post_memory_estimate(&params, shot->width, shot->height);
    size_t limit = 2 * engine->memory_budget, in_use = bytes, idle = 0;
    tw_lock(engine);
    for (const tw_studio *other = engine->studios; other < engine->studios + TW_MAX_STUDIOS; other++)
        if (other != studio) *(other->open ? &in_use : &idle) += other->bytes;
    for (int i = 0; in_use + idle > limit && i < TW_MAX_STUDIOS; i++)
        engine->studios[i].closed_at = -INFINITY;
    if (in_use <= limit) studio->bytes = bytes;
    tw_unlock(engine);
    return in_use <= limit ||
           tw_fail(error, TW_ERROR_BUSY,
                   "busy: with the pictures under way, this one would pass the limit of %zu MiB; try again",
                   limit >> 20);
}

/* One frame's work. With no `take`, the stack only reruns. */
typedef struct step {
    tw_studio *studio;
    const tw_shot *shot; /* NULL to keep the rig's */
    const tw_take *take;
} step;

static tw_outcome run_step(tw_engine *engine, void *user, tw_error *error) {
    const step *work = user;
    tw_rig *rig = &work->studio->rig;
    if (work->shot && !tw_rig_set_shot(engine, rig, work->shot, error)) return TW_FAILED;
    tw_engine_retire_studios(engine);
    tw_engine_destroy_unused(engine);
    bool done =
        work->take ? tw_rig_render(engine, rig, work->take, error) : tw_rig_rerun(engine, rig, 0, error);
    return tw_outcome_of(done && tw_device_check(engine->device, error));
}

static bool send_step(tw_studio *studio, const tw_shot *shot, const tw_take *take, tw_error *error) {
    tw_errand errand = {
        .run = run_step, .user = &(step){studio, shot, take}, .draws = true, .task = studio->task};
    return tw_engine_send(studio->engine, &errand, error);
}

static tw_take take_at(int64_t frame) {
    return (tw_take){.frame = frame, .phase = frame, .dt = 1.0f / TW_FRAME_RATE};
}

static bool render_fresh(tw_studio *studio, const tw_shot *shot, tw_task *progress, tw_error *error) {
    int runs = shot->samples ? shot->samples : tw_shot_warmup(shot) + 1;
    for (int i = 0; i < runs; i++) {
        tw_take take = take_at(shot->samples ? shot->frame : shot->frame - (runs - 1 - i));
        if (shot->samples) take.phase = take.sample = i + 1;
        /* Ground truth has no past, so exposure lands on its target. */
        if (shot->samples) take.dt = 1000;
        take.cut = i == 0;
        take.lead_in = i < runs - 1;
        if (!tw_task_report(progress, i, runs, shot->samples ? "sampling" : "warming up", error) ||
            !send_step(studio, i == 0 ? shot : NULL, &take, error))
            return false;
    }
    return true;
}

bool tw_studio_render(tw_studio *studio, const tw_shot *shot, tw_task *progress, tw_error *error) {
    if (!tw_shot_check(shot, error) || !claim_memory(studio, shot, error)) return false;
    bool restyle = studio->rendered && tw_shots_share_scene(&studio->rig.shot, shot);
    return studio->rendered =
               restyle ? send_step(studio, shot, NULL, error) : render_fresh(studio, shot, progress, error);
}

bool tw_studio_advance(tw_studio *studio, tw_error *error) {
    tw_rig *rig = &studio->rig;
    tw_shot next = rig->shot;
    next.frame++;
    if (!tw_frame_number_check(next.source, next.frame, error)) return false;
    if (next.samples) return studio->rendered = render_fresh(studio, &next, NULL, error);
    /* It has more history now than any exact shot asks for, so none can reuse it. */
    studio->rendered = false;
    tw_take take = take_at(next.frame);
    return send_step(studio, &next, &take, error);
}

typedef struct timing_request {
    tw_studio *studio;
    tw_run_timing *timing;
} timing_request;

static tw_outcome read_timing(tw_engine *engine, void *user, tw_error *error) {
    const timing_request *request = user;
    tw_post *post = request->studio->rig.post;
    tw_post_poll(post, true);
    *request->timing = (tw_run_timing){0};
    for (tw_run_timing run; tw_post_next_timing(post, &run);)
        *request->timing = run;
    return tw_outcome_of(tw_device_check(engine->device, error));
}

bool tw_studio_timing(tw_studio *studio, tw_run_timing *timing, tw_error *error) {
    tw_errand errand = {.run = read_timing, .user = &(timing_request){studio, timing}, .task = studio->task};
    return tw_engine_send(studio->engine, &errand, error);
}

/* What the live loop does next: draw a frame, rerun part of the stack, or sleep. */
#include "engine/live.h"

#include <assert.h>
#include <math.h>
#include <poll.h>
#include <string.h>
#include <sys/eventfd.h>

#include "engine/clock.h"
#include "engine/state.h"
#include "post/device.h"

static const double period = 1.0 / TW_FRAME_RATE;
static const double retime_delay = 0.25; /* a lull, so that the frame is in no client's way */
static const float settled_stops = 0.01f;

/* The GPU reports exposure late, so that a moving picture never waits for it. */
enum { EXPOSURE_LAG = 3 };

bool tw_loop_shows(const tw_loop *loop, uint64_t revision) {
    return loop->rig.shot.source && loop->rig.shot.revision >= revision && loop->stale == TW_STAGE_COUNT;
}

bool tw_loop_converged(const tw_loop *loop) {
    return loop->stale > TW_STAGE_EXPOSURE && !loop->unsettled && loop->exposure_settled;
}

static bool is_recording(const tw_loop *loop) {
    return loop->rig.shot.source->kind == TW_SOURCE_FRAMES;
}

/* A host's picture may change at any time. */
static bool is_held(const tw_loop *loop) {
    return !loop->running && !loop->steps && loop->rig.shot.source->kind != TW_SOURCE_HOST;
}

static void invalidate(tw_loop *loop, tw_stage from) {
    if (from < loop->stale) loop->stale = from;
    if (from <= TW_STAGE_TAA) loop->unsettled = tw_taa_settle_frames(&loop->rig.params);
    if (from <= TW_STAGE_EXPOSURE) loop->exposure_age = 0, loop->exposure_settled = false;
}

static void adopt(tw_engine *engine, const tw_shot *shot, uint64_t cuts) {
    tw_loop *loop = &engine->loop;
    loop->cut |= cuts != loop->cuts;
    loop->cuts = cuts;
    tw_stage from = loop->cut || !loop->rig.drawn ? TW_STAGE_SCENE : tw_shots_compare(&loop->rig.shot, shot);
    if (loop->rig.pass_builds != engine->pass_builds && from > TW_STAGE_BLOOM) from = TW_STAGE_BLOOM;
    const tw_shot *old = &loop->rig.shot;
    if (shot->source != old->source || shot->width != old->width || shot->height != old->height)
        engine->new_work_at = tw_now();
    tw_rig_set_shot(engine, &loop->rig, shot, NULL); /* cannot fail: the stack was made when attaching */
    invalidate(loop, from);

    /* A recording has no new samples of a held frame, so its history is rebuilt from the frames before. */
    if (is_recording(loop) && from <= TW_STAGE_TAA && !loop->running) {
        loop->replay = (int)fmin((double)shot->frame, loop->unsettled);
        loop->cut = true;
    }
    if (loop->cut) loop->stale = TW_STAGE_SCENE;
    if (loop->running || !is_recording(loop)) loop->replay = 0;
}

bool tw_loop_catch_up(tw_engine *engine) {
    tw_loop *loop = &engine->loop;
    tw_shot shot = {0};
    tw_lock(engine);
    bool ready = engine->live.source && engine->live.width, was_moving = loop->running || loop->steps;
    if (ready && engine->live.revision != loop->rig.shot.revision) tw_shot_copy(&engine->live, &shot);
    uint64_t cuts = engine->cuts;
    loop->running = ready && !engine->paused && engine->live.source->animated;
    loop->steps = engine->steps;
    tw_unlock(engine);

    if (shot.source) adopt(engine, &shot, cuts);
    tw_shot_free(&shot);
    /* Once time stops, the history of the motion before has to fade. */
    if (ready && was_moving && !loop->running && !loop->replay)
        loop->unsettled = is_recording(loop) ? 0 : tw_taa_settle_frames(&loop->rig.params);
    return ready;
}

/* Moves time on by a frame, unless a client has paused or moved it since the snapshot. */
static void advance(tw_engine *engine) {
    tw_loop *loop = &engine->loop;
    tw_shot *shot = &loop->rig.shot;
    tw_lock(engine);
    if (engine->cuts == loop->cuts && (!engine->paused || engine->steps)) {
        if (engine->steps) engine->steps--, engine->stepped++;
        bool wraps = ++shot->frame == (is_recording(loop) ? shot->source->frame_count : TW_MAX_FRAME);
        if (wraps) shot->frame = 0, loop->cut = true;
        engine->live.frame = shot->frame;
    }
    tw_unlock(engine);
}

/* Exposure follows the wall clock, so it takes the same time on a slow device. For a client that waits on a
 * held picture, it goes straight to where it would end. */
static float exposure_step(const tw_loop *loop) {
    if (loop->steps || loop->replay) return (float)period;
    if (loop->hurried && !loop->running) return 1000;
    return (float)(loop->last_run ? tw_now() - loop->last_run : period);
}

tw_take tw_loop_next_take(tw_engine *engine) {
    tw_loop *loop = &engine->loop;
    const tw_take *last = &loop->rig.take;
    bool shown = loop->stale > TW_STAGE_SCENE || (!loop->cut && last->frame == loop->rig.shot.frame);
    bool changed = loop->stale <= TW_STAGE_TAA && (loop->running || !is_recording(loop));
    if ((loop->running || loop->steps) && shown) advance(engine);
    if (loop->steps) invalidate(loop, TW_STAGE_SCENE);

    tw_take take = {.frame = loop->rig.shot.frame - loop->replay,
                    .dt = exposure_step(loop),
                    .cut = loop->cut,
                    .lead_in = loop->replay > 0,
                    .changed = changed,
                    .held = is_held(loop) && loop->stale > TW_STAGE_TAA};
    /* A held frame goes on through the jitter sequence; a running one is jittered as in an exact capture. */
    take.phase = take.cut || take.frame != last->frame ? take.frame : last->phase + 1;
    loop->cut = false;
    return take;
}

static void follow_convergence(tw_loop *loop, bool drew) {
    bool held = is_held(loop);
    if (drew && loop->unsettled) loop->unsettled--;
    if (loop->exposure_age < EXPOSURE_LAG) loop->exposure_age++;

    bool automatic = loop->rig.params.exposure.automatic;
    tw_post_status status = tw_post_poll(loop->rig.post, automatic && held);
    if (!status.taa_active || status.taa_finished || (held && is_recording(loop))) loop->unsettled = 0;
    loop->exposure_settled = !automatic || ((held || loop->exposure_age == EXPOSURE_LAG) &&
                                            fabsf(status.exposure_gap) < settled_stops);
}

static void announce(tw_engine *engine, bool new_picture) {
    const tw_loop *loop = &engine->loop;
    tw_lock(engine);
    bool current = loop->rig.shot.revision == engine->live.revision, converged = tw_loop_converged(loop);
    bool changed = current && engine->converged != converged;
    if (changed) engine->converged = converged;
    if (new_picture) {
        engine->picture_count++;
        engine->reruns = loop->reran ? (int)fmin(engine->reruns + 1, TW_TIMING_HISTORY) : 0;
        tw_engine_tell(engine, (tw_event){.kind = TW_EVENT_TIMING});
    }
    if (changed) tw_engine_tell(engine, (tw_event){.kind = TW_EVENT_LOOP});
    tw_unlock(engine);
}

void tw_loop_finish(tw_engine *engine, bool drew, const tw_error *failure) {
    tw_loop *loop = &engine->loop;
    loop->reran = !drew;
    if (failure && strcmp(failure->message, loop->failure.message) != 0)
        tw_log_print(&engine->log, TW_LOG_ERROR, "%s", failure->message);
    loop->failure = failure ? *failure : (tw_error){0};
    if (loop->replay) {
        loop->replay--;
        return;
    }

    loop->stale = TW_STAGE_COUNT;
    if (failure)
        loop->unsettled = 0, loop->exposure_settled = true;
    else
        follow_convergence(loop, drew);
    announce(engine, !failure);
}

void tw_engine_attend(tw_engine *engine) {
    engine->loop.hurried = false;
    tw_engine_collect_timings(engine);
    tw_engine_run_errands(engine);
    engine->loop.housekeeping_due = tw_engine_retire_studios(engine);
    tw_engine_destroy_unused(engine);
}

/* ---- The engine's own loop ---- */

typedef enum work { NOTHING, RERUN, DRAW } work;

/* What there is to do, and the earliest time for it. */
static work choose_work(const tw_loop *loop, double *when) {
    *when = 0;
    if (loop->stale <= TW_STAGE_TAA && !(loop->running && loop->rig.drawn && !loop->cut)) return DRAW;
    if (loop->steps) return DRAW;
    /* A change to the look shows at once, without the scene. Never twice in a row while a frame is due. */
    bool restyled = loop->stale > TW_STAGE_TAA && loop->stale < TW_STAGE_COUNT && loop->rig.drawn;
    bool draws_on = loop->running || loop->unsettled;
    if (restyled && !(draws_on && loop->reran && tw_now() >= loop->next_due)) return RERUN;

    if (loop->running || !loop->hurried) *when = loop->next_due;
    if (draws_on || loop->stale < TW_STAGE_COUNT) return DRAW;
    return loop->exposure_settled ? NOTHING : RERUN;
}

static bool studios_busy(tw_engine *engine) {
    bool busy = false;
    tw_lock(engine);
    for (int i = 0; i < TW_MAX_STUDIOS; i++)
        busy |= engine->studios[i].open;
    tw_unlock(engine);
    return busy;
}

static void do_work(tw_engine *engine, work chosen) {
    tw_loop *loop = &engine->loop;
    tw_error error;
    double start = tw_now();
    int programs = engine->device->programs_built;
    bool done;
    if (chosen == DRAW) {
        tw_take take = tw_loop_next_take(engine);
        done = tw_rig_render(engine, &loop->rig, &take, &error);
    } else {
        done = tw_rig_rerun(engine, &loop->rig, loop->exposure_settled ? 0 : exposure_step(loop), &error);
    }
    loop->last_run = start;
    bool cold = loop->retime_due || engine->device->programs_built != programs;
    loop->retime_due =
        cold && done && loop->rig.shot.source->kind == TW_SOURCE_PICTURE ? tw_now() + retime_delay : 0;
    tw_loop_finish(engine, chosen == DRAW, done ? NULL : &error);

    /* The clock keeps its beat but never races to catch up. Work on a second stack gets half of a busy
     * device. */
    if (chosen == RERUN && (loop->running || loop->unsettled)) return;
    double end = tw_now();
    bool on_beat = start >= loop->next_due && start <= loop->next_due + period;
    loop->next_due = (on_beat ? loop->next_due : start) + period;
    if (studios_busy(engine)) loop->next_due = fmax(loop->next_due, end + (end - start));
}

/* A still picture may never be run again, which would leave a compilation standing as the cost of a pass. So
 * it is run once more, to the same result, and its timings start over. */
static void retime(tw_engine *engine) {
    tw_loop *loop = &engine->loop;
    loop->retime_due = 0;
    engine->new_work_at = tw_now();
    tw_error error;
    tw_take take = {.frame = loop->rig.take.frame, .phase = loop->rig.take.phase};
    if (!tw_rig_render(engine, &loop->rig, &take, &error)) tw_loop_finish(engine, true, &error);
    tw_post_poll(loop->rig.post, true);
    tw_lock(engine);
    engine->reruns = 0;
    tw_engine_tell(engine, (tw_event){.kind = TW_EVENT_TIMING});
    tw_unlock(engine);
}

static void sleep_until(tw_engine *engine, double until) {
    tw_lock(engine);
    bool caught_up = engine->live.revision == engine->loop.rig.shot.revision || !engine->live.source;
    bool asleep = engine->asleep = caught_up && !engine->errands.fresh && !engine->unused_sources;
    tw_unlock(engine);
    if (!asleep) return;

    struct timespec timeout = tw_timespec(fmin(fmax(until - tw_now(), 0), 3600));
    eventfd_t wakes;
    if (ppoll(&(struct pollfd){.fd = engine->wake_fd, .events = POLLIN}, 1, &timeout, NULL) > 0)
        eventfd_read(engine->wake_fd, &wakes);
    tw_lock(engine);
    engine->asleep = false;
    tw_unlock(engine);
}

void tw_engine_wake(tw_engine *engine) {
    eventfd_write(engine->wake_fd, 1);
}

void tw_engine_rouse(tw_engine *engine) {
    if (engine->asleep) tw_engine_wake(engine);
    engine->asleep = false;
}

/* Takes the snapshot, and says what to do and when. */
static work look_ahead(tw_engine *engine, double *when) {
    tw_loop *loop = &engine->loop;
    uint64_t rested_at = loop->resting ? loop->rig.shot.revision : 0;
    bool ours = tw_loop_catch_up(engine) && loop->rig.shot.source->kind != TW_SOURCE_HOST;
    work next = ours ? choose_work(loop, when) : NOTHING;
    loop->resting = ours && next == NOTHING;
    if (next == NOTHING) *when = INFINITY, loop->last_run = 0;
    if (!loop->resting) return next;
    announce(engine, false);

    /* No frame will come to bring round the errands that wait for this revision, or for the loop to rest. */
    tw_lock(engine);
    engine->errands.fresh |= engine->errands.first && loop->rig.shot.revision != rested_at;
    tw_unlock(engine);
    return next;
}

bool tw_engine_tick(tw_engine *engine, double timeout, tw_error *error) {
    assert(engine->device && "tw_engine_tick: attach the engine first");
    tw_loop *loop = &engine->loop;
    tw_engine_enter(engine);
    double when;
    work next = look_ahead(engine, &when);
    if (when > tw_now()) {
        if (loop->resting && loop->retime_due) when = loop->retime_due;
        sleep_until(engine, fmin(fmin(when, tw_now() + timeout), loop->housekeeping_due));
        next = look_ahead(engine, &when);
    }
    bool worked = when <= tw_now();
    if (worked) do_work(engine, next);
    if (loop->resting && loop->retime_due && loop->retime_due <= tw_now()) retime(engine);

    /* No later frame may come to bring this one's timings in. */
    if (worked && !loop->running && tw_loop_converged(loop)) tw_post_poll(loop->rig.post, true);
    tw_engine_attend(engine);
    bool alive = tw_device_check(engine->device, error);
    tw_engine_leave(engine);
    return alive;
}

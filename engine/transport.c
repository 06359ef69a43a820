/* Steering what the live loop shows: its source, size, camera and clock. */
#include <math.h>
#include <string.h>
#include <sys/param.h>

#include "engine/json.h"
#include "engine/state.h"

tw_status tw_engine_status_locked(const tw_engine *engine) {
    const tw_shot *live = &engine->live;
    return (tw_status){.revision = live->revision,
                       .frame = live->frame,
                       .paused = engine->paused,
                       .converged = engine->converged,
                       .width = live->width,
                       .height = live->height,
                       .undo_steps = engine->history.at,
                       .redo_steps = engine->history.count - engine->history.at - 1};
}

tw_status tw_engine_status(tw_engine *engine) {
    tw_lock(engine);
    tw_status status = tw_engine_status_locked(engine);
    tw_unlock(engine);
    return status;
}

static bool hosted(const tw_engine *engine) {
    return engine->live.source && engine->live.source->kind == TW_SOURCE_HOST;
}

/* ---- Source and size ---- */

static void size_by_source(const tw_engine *engine, tw_shot *shot) {
    if (engine->size_chosen || !shot->source) return;
    int scene_height = !engine->attached ? 0 : engine->device_info.software ? 360 : 720;
    shot->width = shot->source->width ? shot->source->width : scene_height * 16 / 9;
    shot->height = shot->source->width ? shot->source->height : scene_height;
}

void tw_engine_choose_size(tw_engine *engine) {
    size_by_source(engine, &engine->live);
}

/* With the lock held. Takes a reference to the shot's source; the old one's is the caller's to release. */
static void show(tw_engine *engine, const tw_shot *shot, tw_edit *edit) {
    engine->live = *shot;
    tw_source_retain(shot->source);
    engine->cuts++;
    tw_edit_commit(engine, edit, (tw_event){.kind = TW_EVENT_SCENE, .text = shot->source->name});
}

bool tw_engine_show(tw_engine *engine, tw_source *source, tw_edit *edit, tw_error *error) {
    tw_lock(engine);
    tw_shot shot = engine->live;
    tw_source *old = shot.source;
    shot.source = source;
    shot.frame = 0;
    shot.viewpoint = (tw_viewpoint){0};
    size_by_source(engine, &shot);
    bool valid =
        (!hosted(engine) || tw_fail(error, TW_ERROR_UNSUPPORTED, "the host program draws the scene")) &&
        tw_edit_begin(engine, edit, error) && tw_engine_can_hold(engine, &shot, error);
    if (valid) show(engine, &shot, edit);
    tw_unlock(engine);
    if (valid) tw_source_release(old);
    return valid;
}

bool tw_engine_replace_source(tw_engine *engine, tw_source *old, tw_source *fresh, tw_error *error) {
    tw_lock(engine);
    tw_shot shot = engine->live;
    bool still_live = shot.source == old;
    shot.source = fresh;
    if (fresh->kind == TW_SOURCE_FRAMES && shot.frame >= fresh->frame_count) shot.frame = 0;
    if (shot.viewpoint.index >= tw_source_camera_count(fresh)) shot.viewpoint.index = 0;
    size_by_source(engine, &shot);
    bool replaced = still_live && tw_engine_can_hold(engine, &shot, error);
    if (replaced) show(engine, &shot, NULL);
    tw_unlock(engine);
    if (replaced) tw_source_release(old);
    return replaced || !still_live;
}

bool tw_engine_load(tw_engine *engine, const char *name, tw_task *task, tw_error *error) {
    tw_source *source = tw_source_open(engine, name, NULL, task, error);
    bool shown = source && tw_engine_show(engine, source, &(tw_edit){.author = "host"}, error);
    tw_source_release(source);
    return shown;
}

bool tw_engine_set_size(tw_engine *engine, int width, int height, tw_edit *edit, tw_error *error) {
    if (!tw_size_check(width, height, error)) return false;
    tw_lock(engine);
    tw_shot shot = engine->live;
    shot.width = width;
    shot.height = height;
    bool valid =
        (!hosted(engine) || tw_fail(error, TW_ERROR_UNSUPPORTED, "the host program chooses the size")) &&
        tw_edit_begin(engine, edit, error) && tw_engine_can_hold(engine, &shot, error);
    if (valid) {
        engine->cuts += width != engine->live.width || height != engine->live.height;
        engine->live = shot;
        engine->size_chosen = true;
        tw_edit_commit(engine, edit, (tw_event){.kind = TW_EVENT_LOOP});
    }
    tw_unlock(engine);
    return valid;
}

bool tw_engine_resize(tw_engine *engine, int width, int height, tw_error *error) {
    return tw_engine_set_size(engine, width, height, &(tw_edit){.author = "host"}, error);
}

/* ---- Camera ---- */

bool tw_engine_aim(tw_engine *engine, const cJSON *camera, tw_edit *edit, tw_error *error) {
    tw_lock(engine);
    bool valid = tw_edit_begin(engine, edit, error) && tw_shot_aim(&engine->live, camera, error);
    if (valid) {
        engine->cuts += cJSON_GetObjectItemCaseSensitive(camera, "name") != NULL;
        tw_edit_commit(engine, edit, (tw_event){.kind = TW_EVENT_CAMERA});
    }
    tw_unlock(engine);
    return valid;
}

bool tw_engine_orbit(tw_engine *engine, const float turn[2], const float pan[2], float dolly,
                     tw_error *error) {
    cJSON *camera = cJSON_CreateObject();
    if (turn) cJSON_AddItemToObject(camera, "orbit", tw_json_floats(turn, 2));
    if (pan) cJSON_AddItemToObject(camera, "pan", tw_json_floats(pan, 2));
    cJSON_AddNumberToObject(camera, "dolly", dolly);
    bool moved = tw_engine_aim(engine, camera, &(tw_edit){.author = "host"}, error);
    cJSON_Delete(camera);
    return moved;
}

/* ---- Clock ---- */

/* With the lock held. */
static bool set_clock(tw_engine *engine, bool paused, int steps, tw_edit *edit, tw_error *error) {
    if (!tw_edit_begin(engine, edit, error)) return false;
    engine->paused = paused;
    engine->steps = steps;
    tw_edit_commit(engine, edit, (tw_event){.kind = TW_EVENT_LOOP});
    return true;
}

bool tw_engine_pause(tw_engine *engine, bool paused, tw_edit *edit, tw_error *error) {
    tw_lock(engine);
    bool valid = set_clock(engine, paused, 0, edit, error);
    tw_unlock(engine);
    return valid;
}

bool tw_engine_set_paused(tw_engine *engine, bool paused, tw_error *error) {
    return tw_engine_pause(engine, paused, &(tw_edit){.author = "host"}, error);
}

bool tw_engine_seek(tw_engine *engine, int64_t frame, tw_edit *edit, tw_error *error) {
    tw_lock(engine);
    bool valid =
        tw_edit_begin(engine, edit, error) && tw_frame_number_check(engine->live.source, frame, error);
    if (valid) {
        engine->live.frame = frame;
        engine->steps = 0;
        engine->cuts++;
        tw_edit_commit(engine, edit, (tw_event){.kind = TW_EVENT_LOOP});
    }
    tw_unlock(engine);
    return valid;
}

/* Returns as soon as fewer steps are left than `*left`, and says how many. */
static tw_outcome await_step(tw_engine *engine, void *user, tw_error *error) {
    int *left = user;
    tw_lock(engine);
    int steps = engine->steps;
    tw_unlock(engine);
    (void)error;
    if (steps >= *left) return TW_AFTER_FRAME;
    *left = steps;
    return TW_DONE;
}

bool tw_engine_step(tw_engine *engine, int frames, tw_edit *edit, tw_task *task, tw_error *error) {
    if (frames < 1 || frames > TW_MAX_STEP)
        return tw_fail(error, TW_ERROR_INVALID, "frames must be in 1..%d, not %d", TW_MAX_STEP, frames);
    tw_lock(engine);
    int64_t last = engine->stepped + engine->steps + frames; /* these come after other clients' steps */
    bool valid = set_clock(engine, true, engine->steps + frames, edit, error);
    tw_unlock(engine);
    if (!valid) return false;
    for (int left = frames; left;) {
        if (tw_task_report(task, frames - left, frames, "stepping", error) &&
            tw_engine_send(engine, &(tw_errand){.run = await_step, .user = &left, .task = task}, error))
            continue;
        tw_lock(engine);
        engine->steps -= (int)MIN(MAX(last - engine->stepped, 0), MIN(frames, engine->steps));
        tw_unlock(engine);
        return false;
    }
    return true;
}

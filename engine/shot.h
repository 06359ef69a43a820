/* Pictures and measurements, from the live loop or made aside.
 *
 * These calls block, and read as straight-line code on any thread: each hands the render thread one frame's
 * work at a time, so long work takes turns with the live loop and with other callers. On the render thread
 * itself they just do the work. */
#pragma once

#include "engine/control.h"
#include "post/inspect.h"
#include "post/status.h"

enum { TW_MAX_WARMUP = 1024, TW_MAX_SAMPLES = 4096, TW_MAX_STUDIOS = 6, TW_DEFAULT_WARMUP = -1 };

/* All that an exact picture depends on. It owns a reference to its source, and its settings. */
typedef struct tw_shot {
    tw_source *source;
    tw_settings *settings;
    tw_viewpoint viewpoint;
    int width, height;
    int64_t frame;
    int warmup;        /* lead-in frames, or TW_DEFAULT_WARMUP */
    int samples;       /* above 0: ground truth, in place of TAA */
    uint64_t revision; /* of the live state that it was taken from; else 0 */
} tw_shot;

/* The live state as a shot. Never waits: `source` is NULL and the size 0 until the engine has them. */
void tw_shot_from_live(tw_engine *engine, tw_shot *shot);

/* Frame 0 of a source with default settings, at its own size or 1920x1080. */
void tw_shot_from_source(tw_source *source, tw_shot *shot);

/* Waits until the engine has a source and a device, and fills in what a shot taken before then lacks. */
bool tw_shot_complete(tw_engine *engine, tw_shot *shot, tw_task *task, tw_error *error);

void tw_shot_copy(const tw_shot *shot, tw_shot *copy);
void tw_shot_free(tw_shot *shot);

/* Changes the shot's camera. The object's fields, all optional, apply in this order: name (one of the
 * source's cameras), position, target, up, fov, ortho_height, orbit [yaw, pitch], pan [right, up], dolly, fly
 * [x, y, z]. */
bool tw_shot_aim(tw_shot *shot, const cJSON *camera, tw_error *error);
bool tw_shot_camera(const tw_shot *shot, tw_camera *camera); /* false if the source has none */

/* Checks the shot against the limits, without rendering. */
bool tw_shot_check(const tw_shot *shot, tw_error *error);

/* Whether two shots differ only after the last stage with a history, so that one render of the scene serves
 * both. */
bool tw_shots_share_scene(const tw_shot *a, const tw_shot *b);

/* The first stage whose output differs between two shots; TW_STAGE_COUNT if none does. */
tw_stage tw_shots_compare(const tw_shot *a, const tw_shot *b);

/* The lead-in frames that the shot really gets. */
int tw_shot_warmup(const tw_shot *shot);

bool tw_frame_number_check(const tw_source *source, int64_t frame, tw_error *error);
bool tw_size_check(int width, int height, tw_error *error);

/* Reads "1920x1080". */
bool tw_size_parse(const char *text, int *width, int *height, tw_error *error);

/* What an answer shows. */
typedef struct tw_stamp {
    int64_t frame;
    uint64_t revision;
    bool converged;
    uint64_t picture; /* live: its number, by tw_engine_picture_count */
} tw_stamp;

/* A second stack. It keeps what it rendered last, and redoes only what the next shot changes. */
typedef struct tw_studio tw_studio;

/* Waits its turn while TW_MAX_STUDIOS are in use. */
tw_studio *tw_studio_open(tw_engine *engine, tw_task *task, tw_error *error);
void tw_studio_close(tw_studio *studio);

/* Renders a shot on fresh history. Lead-in and samples report progress to `progress`, which may be NULL. */
bool tw_studio_render(tw_studio *studio, const tw_shot *shot, tw_task *progress, tw_error *error);

/* Renders the next frame of the same shot, on the history so far. */
bool tw_studio_advance(tw_studio *studio, tw_error *error);

/* Answers queries about what was rendered last. */
bool tw_studio_ask(tw_studio *studio, tw_query *queries, int count, tw_error *error);

/* The timings of what was rendered last; waits for them. */
bool tw_studio_timing(tw_studio *studio, tw_run_timing *timing, tw_error *error);

/* Where a picture comes from. */
typedef struct tw_subject {
    const tw_shot *shot; /* made aside; NULL for the live loop, with every change so far in effect */
    tw_studio *studio;   /* for the shot; NULL to borrow one */
    bool settle;         /* live: wait until it has converged */
    uint64_t after;      /* live: wait for a later picture than this one, if any is coming */
    tw_shot *shown;      /* if given, receives what the answers show, for the caller to free */
} tw_subject;

/* Answers queries, all about the same frame. */
bool tw_engine_ask(tw_engine *engine, const tw_subject *subject, tw_query *queries, int count,
                   tw_stamp *stamp, tw_task *task, tw_error *error);

/* The live loop's targets. */
bool tw_engine_targets(tw_engine *engine, tw_target_info targets[TW_MAX_TARGETS], int *count, tw_task *task,
                       tw_error *error);

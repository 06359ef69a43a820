/* Steering the live loop. Any thread. Nothing here waits for a frame unless it takes a task. */
#pragma once

#include "engine/settings.h"
#include "engine/sources/source.h"

enum { TW_FRAME_RATE = 60, TW_MAX_FRAME = 1 << 30, TW_MAX_STEP = 100000, TW_UNDO_STEPS = 256 };

/* Who makes a change, and what came of it. */
typedef struct tw_edit {
    const char *author;
    /* Successive changes by one author to the same parameters are one undo step while they carry the same
     * gesture, which is not 0. */
    uint64_t gesture;
    bool conditional; /* fail with TW_ERROR_CONFLICT unless the revision is `if_revision` */
    uint64_t if_revision;
    uint64_t revision; /* out */
} tw_edit;

/* Commits the assigned values, all on the same frame. A preset assigns every value. */
bool tw_engine_change(tw_engine *engine, const tw_settings *change, tw_edit *edit, tw_error *error);
bool tw_engine_undo(tw_engine *engine, tw_edit *edit, tw_error *error); /* TW_ERROR_NOT_FOUND at the end */
bool tw_engine_redo(tw_engine *engine, tw_edit *edit, tw_error *error);
tw_settings *tw_engine_settings(tw_engine *engine, uint64_t *revision); /* a copy */

/* Loads a source by name or path, or fails and names the built-in scenes. Blocks while it loads. */
tw_source *tw_source_open(tw_engine *engine, const char *name, const tw_origin *origin, tw_task *task,
                          tw_error *error);
tw_source *tw_source_retain(tw_source *source);
void tw_source_release(tw_source *source);
int tw_source_camera_count(const tw_source *source);
const char *tw_source_kind_name(tw_source_kind kind);

/* Puts a source on the live loop, from frame 0 and with its default camera. */
bool tw_engine_show(tw_engine *engine, tw_source *source, tw_edit *edit, tw_error *error);

/* One of the source's cameras, or a fixed one of the user's. Zero is the source's default. */
typedef struct tw_viewpoint {
    int index;
    bool fixed;
    tw_camera camera;
} tw_viewpoint;

/* Changes the live camera; `camera` is as for tw_shot_aim. */
bool tw_engine_aim(tw_engine *engine, const cJSON *camera, tw_edit *edit, tw_error *error);
bool tw_engine_set_size(tw_engine *engine, int width, int height, tw_edit *edit, tw_error *error);

bool tw_engine_pause(tw_engine *engine, bool paused, tw_edit *edit, tw_error *error);
bool tw_engine_seek(tw_engine *engine, int64_t frame, tw_edit *edit, tw_error *error);

/* Pauses, then renders `frames` frames in order. Returns when the last is done. */
bool tw_engine_step(tw_engine *engine, int frames, tw_edit *edit, tw_task *task, tw_error *error);

/* Bytes of video memory that one stack may need. */
size_t tw_engine_memory_budget(const tw_engine *engine);

/* The engine: a post stack with a parameter store, a clock, and a queue of requests for pictures.
 *
 * The thread that calls tw_engine_attach is the render thread. It owns the loop and the OpenGL context, and
 * is the only one that may call the functions marked so. The rest may be called from any thread. */
#ifndef TONEWIRE_ENGINE_H
#define TONEWIRE_ENGINE_H

#include "post.h"

/* ---- A headless context, for programs that have none ---- */

typedef struct tw_context tw_context;

/* Makes an OpenGL 4.5 context current on this thread. `device` is NULL or "auto" (a GPU where there is one),
 * "gpu", "software", a device's number, or part of its name. */
TW_API tw_context *tw_context_create(const char *device, tw_error *error);
TW_API void tw_context_destroy(tw_context *context);
TW_API tw_gl_function tw_context_loader(const char *name);

/* ---- Life ---- */

typedef struct tw_engine tw_engine;

typedef struct tw_engine_desc {
    int width, height;      /* of the output; 0 lets each source choose */
    bool paused;            /* at the start */
    const char *preset_dir; /* default: $XDG_DATA_HOME/tonewire/presets */
    const char *cache_dir;  /* for compiled shaders; default: $XDG_CACHE_HOME/tonewire; "" for none */
    bool recover;           /* keep unsaved tuning on disk, and offer a crashed run's as a preset */
    tw_log log;
} tw_engine_desc;

/* Needs no OpenGL, so a server can answer while the context is still being made. */
TW_API tw_engine *tw_engine_create(const tw_engine_desc *desc, tw_error *error);

/* Render thread. Starts using the current context. `exclusive` is as in tw_device_desc. */
TW_API bool tw_engine_attach(tw_engine *engine, tw_gl_loader loader, bool exclusive, tw_error *error);

/* For a loop that has ended: fails every request that waits for the render thread, from now on. */
TW_API void tw_engine_refuse_requests(tw_engine *engine);

/* Render thread, with the context current, after every server on this engine is destroyed. */
TW_API void tw_engine_destroy(tw_engine *engine);

typedef struct tw_status {
    uint64_t revision;
    int64_t frame;
    bool paused, converged;
    int width, height; /* 0 until there is both a source and a device */
    int undo_steps, redo_steps;
} tw_status;

TW_API tw_status tw_engine_status(tw_engine *engine);
TW_API bool tw_engine_device(tw_engine *engine, tw_device_info *info); /* false until attached */

/* What is written here reaches the engine's own log, and its clients. */
TW_API const tw_log *tw_engine_log(tw_engine *engine);

/* ---- Parameters ---- */

/* Adds a parameter of the host's own. The row is copied, strings included; `offset` is ignored. */
TW_API bool tw_engine_add_param(tw_engine *engine, const tw_param *param, tw_error *error);

/* Sets one parameter from text, as `--set` does: "1.5", "agx", "true", "0.1,0,0", a file's path. */
TW_API bool tw_engine_set(tw_engine *engine, const char *name, const char *text, tw_error *error);

/* Applies a built-in or saved preset by name, a preset file, or the look recorded in a capture. */
TW_API bool tw_engine_use_preset(tw_engine *engine, const char *name_or_path, tw_error *error);

/* Sets the look that undo stops at: a preset as above, under a list of "NAME=VALUE" that ends with NULL.
 * Either may be NULL. */
TW_API bool tw_engine_start_look(tw_engine *engine, const char *preset, const char *const *assignments,
                                 tw_error *error);

/* Render thread. Adds a pass file to the stack, and reloads it whenever it is saved. */
TW_API bool tw_engine_add_pass(tw_engine *engine, const char *path, tw_error *error);

/* ---- Either the engine draws ... ---- */

/* Follows and ends long work. `progress` may be NULL. Cancelling is safe in a signal handler. */
typedef struct tw_task tw_task;
typedef void (*tw_progress)(void *user, double done, double total, const char *doing);
TW_API tw_task *tw_task_create(tw_progress progress, void *user);
TW_API void tw_task_cancel(tw_task *task);
TW_API void tw_task_destroy(tw_task *task);

/* Shows a built-in scene, a model, a picture or a folder of frames. Blocks while it loads; `task` may be
 * NULL. */
TW_API bool tw_engine_load(tw_engine *engine, const char *source, tw_task *task, tw_error *error);

/* Render thread. Renders a frame if one is due and takes a turn at waiting requests; with nothing to do,
 * first sleeps for at most `timeout` seconds. Fails only when the context is lost. */
TW_API bool tw_engine_tick(tw_engine *engine, double timeout, tw_error *error);

/* Ends tw_engine_tick's sleep. Safe in a signal handler. */
TW_API void tw_engine_wake(tw_engine *engine);

/* Turns the camera around its target by degrees, slides both by fractions of the view's height, and
 * multiplies the distance between them by `dolly`. */
TW_API bool tw_engine_orbit(tw_engine *engine, const float turn[2], const float pan[2], float dolly,
                            tw_error *error);
TW_API bool tw_engine_set_paused(tw_engine *engine, bool paused, tw_error *error);
TW_API bool tw_engine_resize(tw_engine *engine, int width, int height, tw_error *error);

/* ---- ... or the host does ---- */

typedef struct tw_settings tw_settings;

/* What to draw. Valid until the frame is handed over. */
typedef struct tw_plan {
    int width, height;          /* of the scene: the output size times render.scale */
    int64_t frame;              /* sixtieths of a second */
    double time, previous_time; /* in seconds; motion vectors lead from one to the other */
    float jitter[2];            /* for tw_jitter_projection */
    const tw_post_params *params;
    const tw_settings *settings;
} tw_plan;

/* Any parameter's value in this frame. The name must exist. */
TW_API tw_value tw_plan_value(const tw_plan *plan, const char *name);

/* Render thread. Starts a frame whose output is `width` by `height`. */
TW_API const tw_plan *tw_engine_begin_frame(tw_engine *engine, int width, int height);

/* Render thread. Runs the stack on the host's textures, and takes a turn at waiting requests. The engine
 * fills in the frame's `jitter`. */
TW_API bool tw_engine_end_frame(tw_engine *engine, const tw_frame *frame, tw_error *error);

/* A host that can draw any time on request gets exact captures, quality.measure and tune.run. `draw` is
 * called inside tw_engine_end_frame, once the live frame is done with, so it may reuse the same textures. */
typedef bool (*tw_host_draw)(void *user, const tw_plan *plan, tw_frame *frame, tw_error *error);
TW_API void tw_engine_draw_on_request(tw_engine *engine, tw_host_draw draw, void *user);

/* Render thread, while drawing. Times the host's own work beside the stack's passes. Sections do not nest. */
TW_API void tw_engine_begin_section(tw_engine *engine, const char *name);
TW_API void tw_engine_end_section(tw_engine *engine);

/* Render thread, while drawing. Offers a texture of this frame (linear colour or data, with rows in the
 * frame's order) as a capture target. */
TW_API void tw_engine_offer_target(tw_engine *engine, const char *name, uint32_t texture);

/* ---- The result ---- */

/* Render thread. The live picture, as tw_post_texture and tw_post_present give it. */
TW_API uint32_t tw_engine_texture(const tw_engine *engine);
TW_API bool tw_engine_present(tw_engine *engine, uint32_t framebuffer, tw_rect area, tw_error *error);

/* Counts the live pictures made so far, so that a window can tell when to present again. */
TW_API uint64_t tw_engine_picture_count(tw_engine *engine);

#endif

/* The engine's insides, for the files that implement it. */
#pragma once

#include <pthread.h>

#include "engine/errands.h"
#include "engine/events.h"
#include "engine/live.h"
#include "engine/registry.h"
#include "engine/timing.h"

enum { TW_MAX_LISTENERS = 16, TW_KEPT_WARNINGS = 16, TW_MAX_PASSES = 8 };

/* Settings that undo can return to, oldest first. `steps[at]` is what the live loop shows. */
typedef struct tw_history {
    tw_settings *steps[TW_UNDO_STEPS + 1];
    int count, at;
    uint64_t gesture; /* that made the current step, with its author and parameters mixed in */
} tw_history;

typedef struct tw_user_pass {
    char *path;
    uint64_t stamp;
    char error[sizeof(tw_error)]; /* why the file as it is now is not the pass; under the lock */
    tw_pass *pass, *replaced;     /* render thread */
} tw_user_pass;

struct tw_studio {
    tw_engine *engine;
    tw_task *task;
    bool open;
    bool rendered; /* the rig holds its shot exactly */
    size_t bytes;  /* of video memory, roughly */
    double closed_at;
    tw_rig rig; /* render thread */
};

struct tw_engine {
    /* Constant after creation. */
    tw_log log, host_log;
    char *preset_dir, *cache_dir;
    size_t memory_budget;
    int wake_fd;
    tw_registry registry;
    struct tw_watcher *watcher;

    /* Under `lock`. */
    pthread_mutex_t lock;
    pthread_cond_t studio_closed;
    tw_shot live; /* what the loop should show; its settings belong to `history` */
    tw_history history;
    bool paused, converged, size_chosen;
    int steps;       /* frames that loop.step still wants */
    int64_t stepped; /* and those that it has had */
    uint64_t cuts;   /* counts the changes that drop the history */
    int loading;     /* sources being loaded */
    int reruns;      /* live pictures since the scene was last drawn */
    bool attached, asleep;
    pthread_t render_thread;
    tw_device_info device_info;
    tw_errands errands;
    tw_source *unused_sources; /* released, for the render thread to destroy */
    tw_studio studios[TW_MAX_STUDIOS];
    tw_user_pass passes[TW_MAX_PASSES];
    int pass_count;
    struct {
        tw_listener call;
        void *user;
    } listeners[TW_MAX_LISTENERS];
    char warnings[TW_KEPT_WARNINGS][512];
    uint64_t warning_count, picture_count, timed_runs;
    tw_run_timing timings[TW_TIMING_HISTORY];

    /* Render thread. */
    tw_device *device;
    tw_readbacks *readbacks;
    tw_loop loop;
    tw_rig *drawing;      /* whose frame is being drawn */
    uint64_t pass_builds; /* counts the times that a user's pass was compiled */
    double
        new_work_at; /* when the source or size changed, until timings of the new replace the old; else 0 */
    tw_host_draw host_draw;
    void *host_user;
};

static inline void tw_lock(tw_engine *engine) {
    pthread_mutex_lock(&engine->lock);
}

static inline void tw_unlock(tw_engine *engine) {
    pthread_mutex_unlock(&engine->lock);
}

/* ---- With the lock held ---- */

tw_status tw_engine_status_locked(const tw_engine *engine);
void tw_engine_tell(tw_engine *engine, tw_event event); /* fills in the status */

/* An edit is: begin, which checks `if_revision`; change the live state; then commit, which gives it a
 * revision, wakes the loop and tells the listeners. `edit` may be NULL. */
bool tw_edit_begin(const tw_engine *engine, const tw_edit *edit, tw_error *error);
void tw_edit_commit(tw_engine *engine, tw_edit *edit, tw_event event);

/* Wakes the render thread if it sleeps. */
void tw_engine_rouse(tw_engine *engine);

/* Whether the device and the memory budget allow a shot's size and settings. */
bool tw_engine_can_hold(const tw_engine *engine, const tw_shot *shot, tw_error *error);

/* Gives the live shot its source's default size, unless the user chose one. */
void tw_engine_choose_size(tw_engine *engine);

/* ---- Without it ---- */

/* Makes a loader's source the engine's, with one reference. NULL stays NULL. */
tw_source *tw_source_adopt(tw_engine *engine, tw_source *source, const char *name);
uint64_t tw_source_stamp(const tw_source *source); /* of its files as they are now */
tw_source *tw_source_reopen(const tw_source *source, tw_task *task, tw_error *error);

/* Swaps a reloaded source in, keeping the frame and the camera. Does nothing if `old` is no longer live. */
bool tw_engine_replace_source(tw_engine *engine, tw_source *old, tw_source *fresh, tw_error *error);

void tw_engine_write_log(void *user, tw_log_level level, const char *message);
void tw_engine_retract_warnings(tw_engine *engine, const char *about, const char *file_name); /* with both */
void tw_engine_collect_timings(tw_engine *engine);  /* render thread */
void tw_engine_destroy_unused(tw_engine *engine);   /* render thread: sources that nobody holds */
double tw_engine_retire_studios(tw_engine *engine); /* render thread; returns when to call it again */
tw_shader_cache tw_engine_shader_cache(tw_engine *engine);

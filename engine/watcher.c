#include "engine/watcher.h"

#include <stdlib.h>

#include "engine/assets.h"
#include "engine/clock.h"
#include "engine/recovery.h"
#include "engine/state.h"
#include "engine/thread.h"
#include "image/file.h"

static const double interval = 0.2; /* seconds */

/* A file is read once its new stamp has held for an interval, so not while it is being written, and each
 * version is tried once. */
typedef struct sighting {
    uint64_t loaded, seen, tried;
} sighting;

struct tw_watcher {
    tw_engine *engine;
    pthread_t thread;
    pthread_cond_t stop;
    tw_task task; /* cancelled to stop */
    sighting source, frame, assets[TW_MAX_PARAMS], passes[TW_MAX_PASSES];
    bool recover;
    tw_recovery recovery;
};

static bool due(sighting *file, uint64_t loaded, uint64_t now) {
    if (loaded != file->loaded) file->loaded = file->tried = loaded;
    bool steady = now == file->seen;
    file->seen = now;
    if (!steady || now == file->tried) return false;
    file->tried = now;
    return true;
}

static void report(tw_watcher *watcher, const char *path, bool reloaded, const tw_error *error) {
    const tw_log *log = &watcher->engine->log;
    static const char kept[] = "keeping the last good version of";
    tw_engine_retract_warnings(watcher->engine, kept, tw_path_name(path));
    if (reloaded)
        tw_log_print(log, TW_LOG_INFO, "reloaded %s", tw_path_name(path));
    else if (error->id != TW_ERROR_CANCELLED)
        tw_log_print(log, TW_LOG_ERROR, "%s %s: %s", kept, tw_path_name(path), error->message);
}

/* Of a folder's frames only the one on show is watched: the others are read when their turn comes. */
static bool source_due(tw_watcher *watcher, const tw_source *source, int64_t frame) {
    return due(&watcher->source, source->stamp, tw_source_stamp(source)) ||
           (source->frame_stamps &&
            due(&watcher->frame, source->frame_stamps[frame], tw_file_stamp(source->files[frame], 0)));
}

static void check_source(tw_watcher *watcher, tw_source *source, int64_t frame) {
    if (!source || !source->path || !source_due(watcher, source, frame)) return;
    tw_error error;
    tw_source *fresh = tw_source_reopen(source, &watcher->task, &error);
    report(watcher, source->path, fresh && tw_engine_replace_source(watcher->engine, source, fresh, &error),
           &error);
    tw_source_release(fresh);
}

static void check_asset(tw_watcher *watcher, int index, const tw_asset *asset) {
    if (!asset || !due(&watcher->assets[index], asset->stamp, tw_file_stamp(asset->path, 0))) return;
    tw_error error;
    tw_asset *fresh = tw_asset_reload(asset, &error);
    if (fresh) tw_engine_replace_asset(watcher->engine, index, asset, fresh);
    report(watcher, asset->path, fresh, &error);
    tw_asset_release(fresh);
}

static void check_pass(tw_watcher *watcher, int index) {
    tw_user_pass *pass = &watcher->engine->passes[index];
    uint64_t stamp = tw_file_stamp(pass->path, 0);
    if (!due(&watcher->passes[index], pass->stamp, stamp)) return;
    tw_error error;
    bool reloaded = tw_engine_reload_pass(watcher->engine, index, &watcher->task, &error);
    if (!reloaded && error.id == TW_ERROR_TIMEOUT)
        watcher->passes[index].tried = 0; /* the host may come back */
    else
        report(watcher, pass->path, reloaded, &error);
}

static void *watch(void *argument) {
    tw_watcher *watcher = argument;
    tw_engine *engine = watcher->engine;
    tw_lock(engine);
    while (tw_task_check(&watcher->task, NULL)) {
        tw_shot live;
        tw_shot_copy(&engine->live, &live);
        int pass_count = engine->pass_count;
        tw_unlock(engine);

        if (watcher->recover) tw_recovery_update(engine, &watcher->recovery);
        check_source(watcher, live.source, live.frame);
        for (int i = 0; i < TW_MAX_PARAMS; i++)
            check_asset(watcher, i, tw_settings_asset(live.settings, i));
        for (int i = 0; i < pass_count; i++)
            check_pass(watcher, i);
        tw_shot_free(&live);

        tw_lock(engine);
        if (tw_task_check(&watcher->task, NULL)) tw_wait_at_most(&watcher->stop, &engine->lock, interval);
    }
    tw_unlock(engine);
    return NULL;
}

tw_watcher *tw_watcher_start(tw_engine *engine, bool recover, tw_error *error) {
    tw_watcher *watcher = calloc(1, sizeof *watcher);
    if (!watcher) return tw_fail(error, TW_ERROR_MEMORY, "out of memory"), NULL;
    watcher->engine = engine;
    watcher->recover = recover;
    if (recover) tw_recovery_start(engine, &watcher->recovery);
    pthread_cond_init(&watcher->stop, NULL);
    if (!tw_thread_start(&watcher->thread, watch, watcher)) return watcher;
    free(watcher);
    return tw_fail(error, TW_ERROR_MEMORY, "cannot start a thread"), NULL;
}

void tw_watcher_stop(tw_watcher *watcher, bool clean) {
    if (!watcher) return;
    tw_lock(watcher->engine);
    watcher->task.cancelled = true;
    pthread_cond_signal(&watcher->stop);
    tw_unlock(watcher->engine);
    pthread_join(watcher->thread, NULL);
    tw_recovery_stop(&watcher->recovery, clean);
    pthread_cond_destroy(&watcher->stop);
    free(watcher);
}

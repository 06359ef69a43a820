/* An engine's life, and its live picture. */
#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "engine/state.h"
#include "engine/watcher.h"
#include "image/file.h"

/* A folder of ours, by the XDG Base Directory rules. */
static char *user_folder(const char *chosen, const char *variable, const char *under_home, const char *ours) {
    const char *base = getenv(variable), *home = getenv("HOME");
    char path[PATH_MAX];
    if (base && *base == '/')
        snprintf(path, sizeof path, "%s/%s", base, ours);
    else
        snprintf(path, sizeof path, "%s/%s/%s", home ? home : ".", under_home, ours);
    return strdup(chosen ? chosen : path);
}

tw_engine *tw_engine_create(const tw_engine_desc *desc, tw_error *error) {
    bool size_chosen = desc->width || desc->height;
    if (size_chosen && !tw_size_check(desc->width, desc->height, error)) return NULL;
    tw_engine *engine = calloc(1, sizeof *engine);
    if (!engine) return tw_fail(error, TW_ERROR_MEMORY, "out of memory"), NULL;

    pthread_mutex_init(&engine->lock, NULL);
    pthread_cond_init(&engine->studio_closed, NULL);
    engine->host_log = desc->log;
    engine->log = (tw_log){tw_engine_write_log, engine};
    engine->preset_dir = user_folder(desc->preset_dir, "XDG_DATA_HOME", ".local/share", "tonewire/presets");
    engine->cache_dir = user_folder(desc->cache_dir, "XDG_CACHE_HOME", ".cache", "tonewire");
    engine->memory_budget = tw_memory_budget();
    tw_registry_init(&engine->registry);
    engine->history = (tw_history){.steps = {tw_settings_create(engine)}, .count = 1};
    engine->live = (tw_shot){.settings = engine->history.steps[0],
                             .width = desc->width,
                             .height = desc->height,
                             .warmup = TW_DEFAULT_WARMUP};
    engine->size_chosen = size_chosen;
    engine->paused = desc->paused;

    engine->wake_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (engine->wake_fd < 0)
        tw_fail_errno(error, "make", "an event descriptor");
    else if ((engine->watcher = tw_watcher_start(engine, desc->recover, error)))
        return engine;
    tw_engine_destroy(engine);
    return NULL;
}

static void detach(tw_engine *engine) {
    tw_device_enter(engine->device);
    tw_rig_free(&engine->loop.rig);
    for (int i = 0; i < TW_MAX_STUDIOS; i++)
        tw_rig_free(&engine->studios[i].rig);
    tw_engine_destroy_unused(engine);
    for (tw_user_pass *slot = engine->passes; slot < engine->passes + engine->pass_count; slot++) {
        tw_pass_destroy(slot->pass);
        if (slot->replaced) tw_pass_destroy(slot->replaced);
        free(slot->path);
    }
    if (engine->readbacks) tw_readbacks_destroy(engine->readbacks);
    tw_device_leave(engine->device);
    tw_device_destroy(engine->device);
    engine->device = NULL;
    engine->readbacks = NULL;
}

bool tw_engine_attach(tw_engine *engine, tw_gl_loader loader, bool exclusive, tw_error *error) {
    assert(!engine->device && "tw_engine_attach: attached already");
    tw_device_desc desc = {.loader = loader,
                           .cache = tw_engine_shader_cache(engine),
                           .log = engine->log,
                           .exclusive = exclusive};
    if (!(engine->device = tw_device_create(&desc, error))) return false;
    if (!(engine->loop.rig.post = tw_post_create(engine->device, error))) return detach(engine), false;
    engine->readbacks = tw_readbacks_create(engine->device);

    tw_lock(engine);
    engine->device_info = *tw_device_describe(engine->device);
    engine->render_thread = pthread_self();
    engine->attached = true;
    tw_engine_choose_size(engine);
    bool fits = tw_engine_can_hold(engine, &engine->live, error);
    if (engine->live.source) tw_engine_tell(engine, (tw_event){.kind = TW_EVENT_LOOP});
    tw_unlock(engine);
    return fits;
}

void tw_engine_destroy(tw_engine *engine) {
    if (!engine) return;
    tw_engine_refuse_requests(engine);
    tw_watcher_stop(engine->watcher, !engine->device || tw_device_check(engine->device, NULL));
    tw_source_release(engine->live.source);
    if (engine->device) detach(engine);
    tw_engine_destroy_unused(engine);
    for (int i = 0; i < engine->history.count; i++)
        tw_settings_destroy(engine->history.steps[i]);
    tw_registry_free(&engine->registry);
    if (engine->wake_fd >= 0) close(engine->wake_fd);
    pthread_cond_destroy(&engine->studio_closed);
    pthread_mutex_destroy(&engine->lock);
    free(engine->preset_dir);
    free(engine->cache_dir);
    free(engine);
}

bool tw_engine_device(tw_engine *engine, tw_device_info *info) {
    tw_lock(engine);
    *info = engine->device_info;
    bool attached = engine->attached;
    tw_unlock(engine);
    return attached;
}

size_t tw_engine_memory_budget(const tw_engine *engine) {
    return engine->memory_budget;
}

uint32_t tw_engine_texture(const tw_engine *engine) {
    return engine->loop.rig.drawn ? tw_post_texture(engine->loop.rig.post) : 0;
}

bool tw_engine_present(tw_engine *engine, uint32_t framebuffer, tw_rect area, tw_error *error) {
    if (!engine->loop.rig.drawn)
        return tw_fail(error, TW_ERROR_INVALID, "there is no picture to present yet");
    return tw_post_present(engine->loop.rig.post, framebuffer, area, error);
}

uint64_t tw_engine_picture_count(tw_engine *engine) {
    tw_lock(engine);
    uint64_t count = engine->picture_count;
    tw_unlock(engine);
    return count;
}

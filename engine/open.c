/* Finding the loader for a source's name, and the life of what it loads. */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "engine/assets.h"
#include "engine/names.h"
#include "engine/state.h"
#include "image/decode.h"
#include "image/file.h"

#if !TW_WITH_SCENES
const tw_builtin tw_builtins[] = {{0}};

tw_source *tw_gltf_load(const char *path, const tw_load *load, tw_error *error) {
    (void)load;
    tw_fail(error, TW_ERROR_UNSUPPORTED, "%s: this build has no models (TONEWIRE_SCENES is off)",
            tw_path_name(path));
    return NULL;
}
#endif

const char *tw_source_kind_name(tw_source_kind kind) {
    static const char *const names[] = {"scene", "model", "picture", "frames", "host"};
    return names[kind];
}

int tw_source_camera_count(const tw_source *source) {
    int count = 0;
    while (source->cameras && source->cameras[count])
        count++;
    return count;
}

uint64_t tw_source_stamp(const tw_source *source) {
    uint64_t stamp = source->path ? tw_file_stamp(source->path, 0) : 0;
    /* A folder's own stamp follows its list of frames, which may be too many to look at one by one. */
    for (int i = 0; source->kind != TW_SOURCE_FRAMES && source->files && source->files[i]; i++)
        stamp = tw_file_stamp(source->files[i], stamp);
    return stamp;
}

tw_source *tw_source_adopt(tw_engine *engine, tw_source *source, const char *name) {
    if (!source) return NULL;
    source->name = strdup(name);
    source->engine = engine;
    source->references = 1;
    return source;
}

static tw_source *load_path(const char *path, const tw_load *load, tw_error *error) {
    struct stat file;
    if (!stat(path, &file) && S_ISDIR(file.st_mode)) return tw_frames_load(path, load, error);
    if (tw_image_is_picture(path)) return tw_picture_load(path, load, error);
    if (tw_path_has_extension(path, "gltf") || tw_path_has_extension(path, "glb"))
        return tw_gltf_load(path, load, error);
    tw_fail(error, TW_ERROR_UNSUPPORTED,
            "%s is not a source: give a .gltf, .glb, .exr, .hdr, .png or .jpg file, or a folder of frames",
            tw_path_name(path));
    return NULL;
}

static tw_source *open_file(tw_engine *engine, const char *name, const char *path, const tw_roots *roots,
                            tw_task *task, tw_error *error) {
    uint64_t before = tw_file_stamp(path, 0);
    tw_source *source = load_path(path, &(tw_load){roots, task, &engine->log}, error);
    if (!tw_source_adopt(engine, source, name)) return NULL;
    source->path = strdup(path);
    source->roots = tw_roots_retain(roots);
    source->stamp = before == tw_file_stamp(path, 0) ? tw_source_stamp(source) : 0;
    return source;
}

static tw_source *open_named(tw_engine *engine, const char *name, const tw_origin *origin, tw_task *task,
                             tw_error *error) {
    tw_nearest nearest = {.typed = name};
    const char *scenes[16] = {0};
    for (int i = 0; tw_builtins[i].name && i < 15; i++) {
        if (!strcmp(tw_builtins[i].name, name))
            return tw_source_adopt(engine, tw_builtins[i].create(error), name);
        tw_nearest_offer(&nearest, scenes[i] = tw_builtins[i].name);
    }
    char path[PATH_MAX], list[128];
    if (tw_roots_resolve(origin->roots, origin->folder, name, path, error))
        return open_file(engine, name, path, origin->roots, task, error);
    if (strpbrk(name, "./")) return NULL;
    if (!*scenes)
        tw_fail(error, TW_ERROR_NOT_FOUND,
                "\"%.100s\" is not a folder, and this build has no scenes (TONEWIRE_SCENES is off)", name);
    else
        tw_fail(error, TW_ERROR_NOT_FOUND, "\"%.100s\" is neither a folder nor a built-in scene (%s)%s", name,
                tw_names_join(scenes, list, sizeof list), tw_nearest_hint(&nearest));
    return NULL;
}

static void count_load(tw_engine *engine, int change) {
    tw_lock(engine);
    engine->loading += change;
    tw_unlock(engine);
}

tw_source *tw_source_open(tw_engine *engine, const char *name, const tw_origin *origin, tw_task *task,
                          tw_error *error) {
    count_load(engine, +1);
    tw_source *source = open_named(engine, name, origin ? origin : &(tw_origin){0}, task, error);
    count_load(engine, -1);
    return source;
}

tw_source *tw_source_reopen(const tw_source *source, tw_task *task, tw_error *error) {
    char path[PATH_MAX]; /* it may have become a link */
    if (!tw_roots_resolve(source->roots, NULL, source->path, path, error)) return NULL;
    return open_file(source->engine, source->name, path, source->roots, task, error);
}

tw_source *tw_source_retain(tw_source *source) {
    if (source) source->references++;
    return source;
}

/* Its textures can only go on the render thread. */
void tw_source_release(tw_source *source) {
    if (!source || --source->references) return;
    tw_engine *engine = source->engine;
    tw_lock(engine);
    source->next_unused = engine->unused_sources;
    engine->unused_sources = source;
    tw_engine_rouse(engine);
    tw_unlock(engine);
}

void tw_engine_destroy_unused(tw_engine *engine) {
    tw_lock(engine);
    tw_source *source = engine->unused_sources;
    engine->unused_sources = NULL;
    tw_unlock(engine);
    for (tw_source *next; source; source = next) {
        next = source->next_unused;
        free(source->name);
        free(source->path);
        tw_roots_release(source->roots);
        source->ops->destroy(source);
    }
}

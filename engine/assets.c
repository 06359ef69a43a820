#include "engine/assets.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "engine/state.h"
#include "image/file.h"
#include "image/hash.h"
#include "image/lut.h"
#if TW_WITH_SCENES
#include "engine/sources/scene/environment.h"
#endif

typedef struct tw_asset_kind {
    const char *parameter;
    bool (*load)(tw_asset *asset, tw_error *error);
    void (*free)(void *data);
} tw_asset_kind;

static bool load_lut(tw_asset *asset, tw_error *error) {
    tw_lut *lut = asset->data = tw_lut_load(asset->path, error);
    if (lut) asset->hash = lut->hash;
    return lut;
}

static void free_lut(void *data) {
    tw_lut_free(data);
}

#if TW_WITH_SCENES
static bool load_environment(tw_asset *asset, tw_error *error) {
    tw_bytes file;
    if (!tw_file_read(asset->path, TW_ASSET_MAX_SIZE, &file, error)) return false;
    asset->hash = tw_hash(file.data, file.size, 0);
    free(file.data);
    return (asset->data = tw_environment_load(asset->path, error));
}

static void free_environment(void *data) {
    tw_environment_free(data);
}
#endif

static const tw_asset_kind kinds[] = {
    {"lut.file", load_lut, free_lut},
#if TW_WITH_SCENES
    {"scene.environment", load_environment, free_environment},
#endif
    {0},
};

uint64_t tw_file_stamp(const char *path, uint64_t seed) {
    struct stat file = {0};
    stat(path, &file); /* a missing file has a stamp too */
    int64_t facts[] = {(int64_t)file.st_ino, file.st_size, file.st_mtim.tv_sec, file.st_mtim.tv_nsec};
    return tw_hash(facts, sizeof facts, seed);
}

static tw_asset *load(const tw_asset_kind *kind, const char *name, const char *path, const tw_roots *roots,
                      tw_error *error) {
    tw_asset *asset = malloc(sizeof *asset);
    assert(asset);
    *asset = (tw_asset){.name = strdup(name),
                        .path = strdup(path),
                        .stamp = tw_file_stamp(path, 0),
                        .kind = kind,
                        .roots = tw_roots_retain(roots),
                        .references = 1};
    if (kind->load(asset, error)) return asset;
    tw_asset_release(asset);
    return NULL;
}

tw_asset *tw_asset_reload(const tw_asset *asset, tw_error *error) {
    char real[PATH_MAX]; /* it may have become a link */
    if (!tw_roots_resolve(asset->roots, NULL, asset->path, real, error)) return NULL;
    return load(asset->kind, asset->name, real, asset->roots, error);
}

/* Whatever params.get has shown can be set again, even a file that the user named from outside the roots. */
static tw_asset *find_shown(tw_engine *engine, int index, const char *name) {
    tw_asset *found = NULL;
    tw_lock(engine);
    for (int step = engine->history.count - 1; step >= 0 && !found; step--) {
        tw_asset *asset = tw_settings_asset(engine->history.steps[step], index);
        if (asset && !strcmp(asset->name, name)) found = tw_asset_retain(asset);
    }
    tw_unlock(engine);
    return found;
}

tw_asset *tw_asset_open(tw_engine *engine, const tw_param *row, const char *name, const tw_origin *origin,
                        tw_error *error) {
    const tw_asset_kind *kind = kinds;
    while (kind->parameter && strcmp(kind->parameter, row->name) != 0)
        kind++;
    assert(kind->parameter);

    char real[PATH_MAX];
    bool readable = tw_roots_resolve(origin->roots, origin->folder, name, real, error);
    if (readable && origin->folder) name = real;
    tw_asset *shown = find_shown(engine, tw_param_find(engine, row->name, NULL), name);
    if (shown && (readable ? !strcmp(shown->path, real) : !origin->folder)) {
        if (shown->stamp == tw_file_stamp(shown->path, 0)) return shown;
        tw_asset *fresh = tw_asset_reload(shown, error);
        tw_asset_release(shown);
        return fresh;
    }
    tw_asset_release(shown);
    return readable ? load(kind, name, real, origin->roots, error) : NULL;
}

tw_asset *tw_asset_retain(tw_asset *asset) {
    if (asset) asset->references++;
    return asset;
}

void tw_asset_release(tw_asset *asset) {
    if (!asset || --asset->references) return;
    if (asset->data) asset->kind->free(asset->data);
    tw_roots_release(asset->roots);
    free(asset->name);
    free(asset->path);
    free(asset);
}

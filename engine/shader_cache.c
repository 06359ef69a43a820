/* Compiled programs on disk, one file each. It is only a cache: a failure costs a compile. */
#include <inttypes.h>

#include "engine/state.h"
#include "image/file.h"

enum { MAX_PROGRAM_SIZE = 16 << 20 };

static const char *path_of(const tw_engine *engine, uint64_t key, char path[PATH_MAX]) {
    snprintf(path, PATH_MAX, "%s/%016" PRIx64 ".program", engine->cache_dir, key);
    return path;
}

static void *load(void *user, uint64_t key, size_t *size) {
    char path[PATH_MAX];
    tw_bytes file;
    if (!tw_file_read(path_of(user, key, path), MAX_PROGRAM_SIZE, &file, NULL)) return NULL;
    *size = file.size;
    return file.data;
}

static void store(void *user, uint64_t key, const void *data, size_t size) {
    const tw_engine *engine = user;
    char path[PATH_MAX];
    if (tw_folder_make(engine->cache_dir, 0700, NULL))
        tw_file_write(path_of(engine, key, path), data, size, true, NULL);
}

tw_shader_cache tw_engine_shader_cache(tw_engine *engine) {
    return *engine->cache_dir ? (tw_shader_cache){load, store, engine} : (tw_shader_cache){0};
}

#include "engine/batch/shelf.h"

#include <stdlib.h>
#include <string.h>

#include "engine/assets.h"
#include "engine/presets.h"
#include "engine/state.h"
#include "image/file.h"
#include "image/hash.h"

static void discard(tw_shelf *shelf, tw_shelved *item) {
    tw_source_release(item->source);
    tw_settings_destroy(item->settings);
    if (item->source) tw_engine_destroy_unused(shelf->engine);
    *item = (tw_shelved){0};
}

/* Brings an item to the front of its row. If it was not there, it is empty and the oldest has gone. */
static tw_shelved *take(tw_shelf *shelf, tw_shelved *row, int length, const char *name, const void *kind) {
    int i = 0;
    while (i < length && !(row[i].kind == kind && strcmp(row[i].name, name) == 0))
        i++;
    if (i == length) {
        discard(shelf, &row[--i]);
        row[i] = (tw_shelved){.name = name, .kind = kind};
    }
    tw_shelved item = row[i];
    memmove(row + 1, row, i * sizeof *row);
    row[0] = item;
    return row;
}

/* By contents, so that a fresh checkout resumes too. A folder of frames can be vast, and goes by its files'
 * sizes and times. */
static bool hash_source(const tw_source *source, uint64_t *hash, tw_error *error) {
    const char *const *files = source->files ? source->files : (const char *const[]){source->path, NULL};
    for (*hash = 0; *files; files++) {
        tw_bytes bytes = {0};
        if (source->kind != TW_SOURCE_FRAMES && !tw_file_read(*files, SIZE_MAX, &bytes, error)) return false;
        *hash = bytes.data ? tw_hash(bytes.data, bytes.size, *hash) : tw_file_stamp(*files, *hash);
        free(bytes.data);
    }
    return true;
}

const tw_shelved *tw_shelf_source(tw_shelf *shelf, const char *name, const tw_origin *origin,
                                  tw_error *error) {
    tw_shelved *item = take(shelf, shelf->sources, TW_SHELF_SOURCES, name, origin);
    if (item->source) return item;
    item->source = tw_source_open(shelf->engine, name, origin, shelf->task, error);
    if (item->source && hash_source(item->source, &item->source_hash, error)) return item;
    discard(shelf, item);
    return NULL;
}

const tw_settings *tw_shelf_preset(tw_shelf *shelf, const char *name, const tw_origin *origin,
                                   tw_error *error) {
    tw_shelved *item = take(shelf, shelf->settings, TW_SHELF_SETTINGS, name, origin);
    if (!item->settings) item->settings = tw_preset_open(shelf->engine, name, origin, error);
    return item->settings;
}

bool tw_shelf_set(tw_shelf *shelf, tw_settings *settings, const char *name, const cJSON *value,
                  const tw_origin *origin, tw_error *error) {
    int index = cJSON_IsString(value) ? tw_param_find(shelf->engine, name, NULL) : -1;
    const tw_param *row = index < 0 ? NULL : tw_param_at(shelf->engine, index);
    if (!row || row->type != TW_PARAM_FILE) return tw_settings_set(settings, name, value, origin, error);

    tw_shelved *item = take(shelf, shelf->settings, TW_SHELF_SETTINGS, value->valuestring, row);
    if (!item->settings) item->settings = tw_settings_create(shelf->engine);
    if (!tw_settings_assigned(item->settings, index) &&
        !tw_settings_set(item->settings, name, value, origin, error))
        return false;
    tw_settings_overlay(settings, item->settings);
    return true;
}

void tw_shelf_clear(tw_shelf *shelf) {
    for (int i = 0; i < TW_SHELF_SOURCES; i++)
        discard(shelf, &shelf->sources[i]);
    for (int i = 0; i < TW_SHELF_SETTINGS; i++)
        discard(shelf, &shelf->settings[i]);
}

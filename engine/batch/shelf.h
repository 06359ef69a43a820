/* What a job has loaded lately, so that its shots share it. The engine's render thread. */
#pragma once

#include "engine/control.h"

enum { TW_SHELF_SOURCES = 3, TW_SHELF_SETTINGS = 16 };

typedef struct tw_shelved {
    const char *name;
    const void *kind; /* tells equal names apart */
    tw_source *source;
    uint64_t source_hash;
    tw_settings *settings;
} tw_shelved;

/* Each row has the most recently used first. */
typedef struct tw_shelf {
    tw_engine *engine;
    tw_task *task;
    tw_shelved sources[TW_SHELF_SOURCES], settings[TW_SHELF_SETTINGS];
} tw_shelf;

/* Names and origins must outlive the shelf. What these return is borrowed until the next call. */
const tw_shelved *tw_shelf_source(tw_shelf *shelf, const char *name, const tw_origin *origin,
                                  tw_error *error);
const tw_settings *tw_shelf_preset(tw_shelf *shelf, const char *name, const tw_origin *origin,
                                   tw_error *error);

/* As tw_settings_set, sharing the file if the value names one. */
bool tw_shelf_set(tw_shelf *shelf, tw_settings *settings, const char *name, const cJSON *value,
                  const tw_origin *origin, tw_error *error);

void tw_shelf_clear(tw_shelf *shelf);

/* The files that parameters name, such as a LUT, loaded once and shared. Any thread. */
#pragma once

#include <stdatomic.h>

#include "engine/settings.h"

enum { TW_ASSET_MAX_SIZE = 1 << 30 };

typedef struct tw_asset {
    char *name;     /* as the parameter's value shows it */
    char *path;     /* real */
    uint64_t hash;  /* of the contents */
    uint64_t stamp; /* of the file, when it was read */
    void *data;     /* what the parameter's field points to */
    const struct tw_asset_kind *kind;
    tw_roots *roots;
    atomic_int references;
} tw_asset;

/* Loads the file that `name` stands for, or shares it if the live look or its history has it already. */
tw_asset *tw_asset_open(tw_engine *engine, const tw_param *row, const char *name, const tw_origin *origin,
                        tw_error *error);
tw_asset *tw_asset_reload(const tw_asset *asset, tw_error *error);
tw_asset *tw_asset_retain(tw_asset *asset);
void tw_asset_release(tw_asset *asset);

/* Changes whenever the file does. `seed` is 0, or the stamp of the files before it. */
uint64_t tw_file_stamp(const char *path, uint64_t seed);

tw_asset *tw_settings_asset(const tw_settings *settings, int index);           /* borrowed; NULL for none */
void tw_settings_set_asset(tw_settings *settings, int index, tw_asset *asset); /* takes the reference */

/* Swaps a reloaded file into the live look and its history, without an undo step. */
void tw_engine_replace_asset(tw_engine *engine, int index, const tw_asset *old, tw_asset *fresh);

/* A value for every parameter, or for some: a look, or a change to one.
 *
 * Settings belong to one thread while they are being filled in, and may be read by many afterwards. */
#pragma once

#include <cjson/cJSON.h>

#include "engine/roots.h"
#include "tonewire/engine.h"

enum { TW_MAX_PARAMS = 256 };

/* The engine's parameters: the stack's, the scenes', the host's and the user's passes'. Rows live as long as
 * the engine and keep their index. A row that a pass no longer declares is NULL. */
int tw_param_count(const tw_engine *engine);
const tw_param *tw_param_at(const tw_engine *engine, int index);
int tw_param_find(const tw_engine *engine, const char *name, tw_error *error); /* -1, naming the nearest */

/* Where file parameters are looked for. NULL is the user, in the working folder. */
typedef struct tw_origin {
    const tw_roots *roots;
    const char *folder;
    const tw_settings *overrides; /* a preset's files are not looked for where these will replace them */
} tw_origin;

tw_settings *tw_settings_create(tw_engine *engine); /* nothing assigned: every value is its default */
tw_settings *tw_settings_copy(const tw_settings *settings);
void tw_settings_destroy(tw_settings *settings);

/* These validate and assign. A file parameter's file is loaded, which can take a while. */
bool tw_settings_set(tw_settings *settings, const char *name, const cJSON *value, const tw_origin *origin,
                     tw_error *error);
bool tw_settings_set_all(tw_settings *settings, const cJSON *values, const tw_origin *origin,
                         tw_error *error);
bool tw_settings_set_text(tw_settings *settings, const char *name, const char *text, const tw_origin *origin,
                          tw_error *error);
bool tw_settings_set_value(tw_settings *settings, int index, tw_value value, tw_error *error); /* not files */

/* Settings that assign a list of "NAME=VALUE", and nothing else. The list ends with NULL, or is NULL. */
tw_settings *tw_settings_parse(tw_engine *engine, const char *const *assignments, tw_error *error);
void tw_settings_reset(tw_settings *settings, int index); /* assigns the default */

/* Whether tw_settings_set_all would load a file. */
bool tw_values_name_files(const tw_engine *engine, const cJSON *values);

/* Takes over the values that are assigned in `change`. */
void tw_settings_overlay(tw_settings *settings, const tw_settings *change);

bool tw_settings_assigned(const tw_settings *settings, int index);
tw_value tw_settings_value(const tw_settings *settings, int index);
cJSON *tw_settings_json(const tw_settings *settings, int index); /* the caller's to delete */
cJSON *tw_settings_json_all(const tw_settings *settings);        /* name: value, for every parameter */
tw_post_params tw_settings_post(const tw_settings *settings);

/* The first stage that a differing value affects; TW_STAGE_COUNT if none differs. */
tw_stage tw_settings_compare(const tw_settings *a, const tw_settings *b);

/* The values of `to` that differ from those of `from`, and no others. */
tw_settings *tw_settings_changes(const tw_settings *from, const tw_settings *to);

/* Fills the struct that the rows from `first` to before `end` describe. */
void tw_settings_store(const tw_settings *settings, int first, int end, void *fields);
tw_engine *tw_settings_engine(const tw_settings *settings);

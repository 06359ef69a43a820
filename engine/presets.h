/* Looks by name and on disk. Any thread; these read and write files. */
#pragma once

#include "engine/settings.h"

/* A built-in or saved preset, with every value assigned. */
tw_settings *tw_preset_load(tw_engine *engine, const char *name, tw_error *error);

/* The same, or else a preset file, or a capture that records its look. */
tw_settings *tw_preset_open(tw_engine *engine, const char *name_or_path, const tw_origin *origin,
                            tw_error *error);

/* From a preset file's JSON. */
tw_settings *tw_preset_parse(tw_engine *engine, const cJSON *preset, const tw_origin *origin,
                             tw_error *error);

bool tw_preset_save(tw_engine *engine, const char *name, const tw_settings *settings, bool overwrite,
                    tw_error *error);
bool tw_preset_delete(tw_engine *engine, const char *name, tw_error *error);
cJSON *tw_preset_list(tw_engine *engine); /* [{name, builtin}]; the caller's to delete */

/* A preset that names each file by its name and hash, not its path, as captures carry it. The caller's to
 * delete. */
cJSON *tw_preset_without_paths(const tw_settings *settings);

/* Writes a preset file at any path. The files that it names are copied to files/ beside it, so that the look
 * outlives an upload, or a later edit of its LUT. */
bool tw_preset_write(const char *path, const tw_settings *settings, bool overwrite, tw_error *error);

/* The same without the copies: files are named where they are. It replaces any file at `path`. */
bool tw_preset_write_draft(const char *path, const tw_settings *settings, tw_error *error);

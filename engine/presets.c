/* Presets by name: the built-in ones, and a folder of the user's. */
#include "engine/presets.h"

#include <dirent.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cmake/embedded.h"
#include "engine/json.h"
#include "engine/names.h"
#include "engine/state.h"
#include "image/decode.h"
#include "image/file.h"

extern const tw_embedded tw_builtin_presets[];

enum { MAX_NAME = 100 };
static const char suffix[] = ".json";

static int stem_length(const char *file_name) {
    return (int)(strlen(file_name) - strlen(suffix));
}

static const tw_embedded *find_builtin(const char *name) {
    for (const tw_embedded *file = tw_builtin_presets; file->name; file++)
        if ((int)strlen(name) == stem_length(file->name) && !strncmp(file->name, name, strlen(name)))
            return file;
    return NULL;
}

static bool is_name(const char *name) {
    for (const char *c = name; *c; c++)
        if ((unsigned char)*c < ' ' || *c == '/' || *c == '\\' || *c == 0x7f) return false;
    return *name && *name != '.' && strlen(name) <= MAX_NAME;
}

static bool path_of(const tw_engine *engine, const char *name, char path[PATH_MAX], tw_error *error) {
    snprintf(path, PATH_MAX, "%s/%s%s", engine->preset_dir, name, suffix);
    return is_name(name) ||
           tw_fail(error, TW_ERROR_INVALID,
                   "a preset's name is 1 to %d bytes, with no slash or control character and no dot first",
                   MAX_NAME);
}

static bool path_to_change(const tw_engine *engine, const char *name, char path[PATH_MAX], tw_error *error) {
    if (find_builtin(name)) return tw_fail(error, TW_ERROR_INVALID, "the preset \"%s\" is built in", name);
    return path_of(engine, name, path, error);
}

/* ---- Listing ---- */

static void add_entry(cJSON *list, const char *file_name, bool builtin) {
    char name[NAME_MAX + 1];
    snprintf(name, sizeof name, "%.*s", stem_length(file_name), file_name);
    if (!builtin && (!is_name(name) || find_builtin(name))) return;
    cJSON *entry = cJSON_CreateObject();
    cJSON_AddStringToObject(entry, "name", name);
    cJSON_AddBoolToObject(entry, "builtin", builtin);
    cJSON_AddItemToArray(list, entry);
}

static int is_preset_file(const struct dirent *entry) {
    const char *dot = strrchr(entry->d_name, '.');
    return dot && !strcmp(dot, suffix);
}

cJSON *tw_preset_list(tw_engine *engine) {
    cJSON *list = cJSON_CreateArray();
    for (const tw_embedded *file = tw_builtin_presets; file->name; file++)
        add_entry(list, file->name, true);
    struct dirent **entries = NULL;
    int count = scandir(engine->preset_dir, &entries, is_preset_file, versionsort);
    for (int i = 0; i < count; i++) {
        add_entry(list, entries[i]->d_name, false);
        free(entries[i]);
    }
    free(entries);
    return list;
}

static bool fail_unknown(tw_engine *engine, const char *name, tw_error *error) {
    cJSON *list = tw_preset_list(engine);
    const char *names[12] = {0};
    tw_nearest nearest = {.typed = name};
    int count = 0;
    for (const cJSON *entry = list->child; entry; entry = entry->next) {
        tw_nearest_offer(&nearest, entry->child->valuestring);
        if (count < 11) names[count++] = entry->child->valuestring;
    }
    char text[200];
    tw_fail(error, TW_ERROR_NOT_FOUND, "no preset is called \"%.100s\" (there are %s)%s", name,
            tw_names_join(names, text, sizeof text), tw_nearest_hint(&nearest));
    cJSON_Delete(list);
    return false;
}

/* ---- Loading ---- */

static cJSON *read_recipe(const char *path, tw_error *error) {
    char *note = tw_image_read_note(path, error);
    cJSON *recipe = note ? tw_json_parse(note, strlen(note), NULL) : NULL;
    if (note && !recipe)
        tw_fail(error, TW_ERROR_BAD_FILE, "%s: its recorded look is damaged", tw_path_name(path));
    free(note);
    return recipe;
}

static tw_settings *load_file(tw_engine *engine, const char *path, tw_origin origin, tw_error *error) {
    cJSON *preset = tw_image_is_picture(path) ? read_recipe(path, error) : tw_json_load(path, error);
    if (!preset) return NULL;
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s", path);
    origin.folder = dirname(folder);
    tw_error why;
    tw_settings *settings = tw_preset_parse(engine, preset, &origin, &why);
    if (!settings)
        tw_fail(error, why.id == TW_ERROR_INVALID ? TW_ERROR_BAD_FILE : why.id, "%s: %s", tw_path_name(path),
                why.message);
    cJSON_Delete(preset);
    return settings;
}

static bool exists(const tw_engine *engine, const char *name) {
    char path[PATH_MAX];
    return find_builtin(name) || (path_of(engine, name, path, NULL) && !access(path, F_OK));
}

/* A saved preset is the user's own file, so what it names is not held to a client's roots. */
static tw_settings *load_named(tw_engine *engine, const char *name, const tw_settings *overrides,
                               tw_error *error) {
    const tw_embedded *builtin = find_builtin(name);
    if (builtin) {
        cJSON *preset = tw_json_parse(builtin->data, tw_embedded_size(builtin), error);
        tw_settings *settings = preset ? tw_preset_parse(engine, preset, NULL, error) : NULL;
        cJSON_Delete(preset);
        return settings;
    }
    char path[PATH_MAX];
    if (!path_of(engine, name, path, error) || (access(path, F_OK) && !fail_unknown(engine, name, error)))
        return NULL;
    return load_file(engine, path, (tw_origin){.overrides = overrides}, error);
}

tw_settings *tw_preset_load(tw_engine *engine, const char *name, tw_error *error) {
    return load_named(engine, name, NULL, error);
}

tw_settings *tw_preset_open(tw_engine *engine, const char *name_or_path, const tw_origin *origin,
                            tw_error *error) {
    tw_origin from = origin ? *origin : (tw_origin){0};
    if (exists(engine, name_or_path)) return load_named(engine, name_or_path, from.overrides, error);
    char path[PATH_MAX];
    if (tw_roots_resolve(from.roots, from.folder, name_or_path, path, error))
        return load_file(engine, path, from, error);
    if (!strpbrk(name_or_path, "./")) fail_unknown(engine, name_or_path, error);
    return NULL;
}

/* ---- Changing ---- */

bool tw_preset_save(tw_engine *engine, const char *name, const tw_settings *settings, bool overwrite,
                    tw_error *error) {
    char path[PATH_MAX];
    if (!path_to_change(engine, name, path, error)) return false;
    if (!overwrite && !access(path, F_OK))
        return tw_fail(error, TW_ERROR_CONFLICT, "the preset \"%s\" exists; set overwrite to replace it",
                       name);
    return tw_folder_make(engine->preset_dir, 0777, error) &&
           tw_preset_write(path, settings, overwrite, error);
}

bool tw_preset_delete(tw_engine *engine, const char *name, tw_error *error) {
    char path[PATH_MAX];
    if (!path_to_change(engine, name, path, error)) return false;
    if (access(path, F_OK)) return fail_unknown(engine, name, error);
    return !unlink(path) || tw_fail_errno(error, "delete the preset", name);
}

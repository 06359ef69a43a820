/* The preset format, version 1 (docs/presets.md). */
#include <inttypes.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "engine/assets.h"
#include "engine/json.h"
#include "engine/presets.h"
#include "image/file.h"

enum { VERSION = 1, HASH_TEXT = 17 };

static const char *hash_text(const tw_asset *asset, char text[HASH_TEXT]) {
    snprintf(text, HASH_TEXT, "%016" PRIx64, asset->hash);
    return text;
}

/* ---- Reading ---- */

static bool check_version(const cJSON *preset, tw_error *error) {
    const cJSON *version = cJSON_GetObjectItemCaseSensitive(preset, "tonewire_preset");
    if (!cJSON_IsNumber(version) || version->valuedouble < VERSION)
        return tw_fail(error, TW_ERROR_INVALID, "%sa preset is {\"tonewire_preset\": 1, \"params\": {...}}",
                       version ? "tonewire_preset must be a number; " : "") ||
               tw_json_blame(version, error);
    return version->valuedouble == VERSION ||
           tw_fail(error, TW_ERROR_UNSUPPORTED, "tonewire_preset is %g, and this Tonewire reads up to %d",
                   version->valuedouble, VERSION);
}

/* Looks beside the preset and then in the working folder, for a file of this name with the recorded contents.
 */
static bool set_recorded_file(tw_settings *settings, const cJSON *value, const char *hash,
                              const tw_origin *origin, tw_error *error) {
    int index = tw_param_find(tw_settings_engine(settings), value->string, error);
    if (index < 0) return false;
    if (origin->overrides && tw_settings_assigned(origin->overrides, index)) return true;
    const tw_origin places[] = {*origin, {.roots = origin->roots}};
    bool other_contents = false;
    for (int i = 0; i < 2; i++) {
        char text[HASH_TEXT];
        if (!tw_settings_set(settings, value->string, value, &places[i], NULL)) continue;
        const tw_asset *asset = tw_settings_asset(settings, index);
        if (!asset || !strcmp(hash_text(asset, text), hash)) return true;
        other_contents = true;
    }
    return tw_fail(error, TW_ERROR_NOT_FOUND,
                   "the look needs the file %.100s (hash %.16s), %s; put it beside the picture, or name it "
                   "with --set %s=PATH",
                   value->valuestring, hash,
                   other_contents ? "and the one here differs" : "which is not here", value->string);
}

static bool read_values(tw_settings *settings, const cJSON *preset, const tw_origin *origin,
                        tw_error *error) {
    const cJSON *params = cJSON_GetObjectItemCaseSensitive(preset, "params");
    const cJSON *hashes = cJSON_GetObjectItemCaseSensitive(preset, "files");
    if (!cJSON_IsObject(params))
        return tw_fail(error, TW_ERROR_INVALID, "a preset's params must be an object");
    for (const cJSON *value = params->child; value; value = value->next) {
        const char *hash = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(hashes, value->string));
        bool set = hash && cJSON_IsString(value)
                       ? set_recorded_file(settings, value, hash, origin, error)
                       : tw_settings_set(settings, value->string, value, origin, error);
        if (!set) return tw_json_blame(value, error);
    }
    return true;
}

tw_settings *tw_preset_parse(tw_engine *engine, const cJSON *preset, const tw_origin *origin,
                             tw_error *error) {
    static const char *const keys[] = {"tonewire_preset", "params", "files", "shot", "$schema", NULL};
    if (!check_version(preset, error) || !tw_json_check_keys(preset, "a preset", keys, error)) return NULL;
    tw_settings *settings = tw_settings_create(engine);
    for (int i = 0; i < tw_param_count(engine); i++)
        tw_settings_reset(settings, i);
    if (read_values(settings, preset, origin ? origin : &(tw_origin){0}, error)) return settings;
    tw_settings_destroy(settings);
    return NULL;
}

/* ---- Writing ---- */

static cJSON *preset_of(const tw_settings *settings) {
    cJSON *preset = cJSON_CreateObject();
    cJSON_AddNumberToObject(preset, "tonewire_preset", VERSION);
    cJSON_AddItemToObject(preset, "params", tw_settings_json_all(settings));
    return preset;
}

static const char *rename_file(cJSON *preset, const tw_settings *settings, int index, const char *name) {
    const char *parameter = tw_param_at(tw_settings_engine(settings), index)->name;
    cJSON *params = cJSON_GetObjectItemCaseSensitive(preset, "params");
    cJSON_ReplaceItemInObjectCaseSensitive(params, parameter, cJSON_CreateString(name));
    return parameter;
}

cJSON *tw_preset_without_paths(const tw_settings *settings) {
    cJSON *preset = preset_of(settings), *hashes = cJSON_AddObjectToObject(preset, "files");
    for (int i = 0; i < TW_MAX_PARAMS; i++) {
        const tw_asset *asset = tw_settings_asset(settings, i);
        char hash[HASH_TEXT];
        if (asset)
            cJSON_AddStringToObject(hashes, rename_file(preset, settings, i, tw_path_name(asset->path)),
                                    hash_text(asset, hash));
    }
    return preset;
}

/* Copies the file to files/HASH/NAME beside the preset, and writes that to `relative`. */
static bool keep_file(const tw_asset *asset, const char *preset_path, char relative[PATH_MAX],
                      tw_error *error) {
    char hash[HASH_TEXT], path[2 * PATH_MAX], real[PATH_MAX];
    snprintf(relative, PATH_MAX, "files/%s/%s", hash_text(asset, hash), tw_path_name(asset->path));
    snprintf(path, sizeof path, "%.*s%s", (int)(tw_path_name(preset_path) - preset_path), preset_path,
             relative);
    if (!access(path, R_OK)) return true;
    if (asset->stamp != tw_file_stamp(asset->path, 0))
        return tw_fail(error, TW_ERROR_CONFLICT,
                       "%s has changed or gone since it was loaded; set it again first", asset->name);

    tw_bytes file = {0};
    char *folder = strdup(path);
    bool kept = tw_roots_resolve(asset->roots, NULL, asset->path, real, error) &&
                tw_file_read(real, TW_ASSET_MAX_SIZE, &file, error) &&
                tw_folder_make(dirname(folder), 0777, error) &&
                tw_file_save(path, file.data, file.size, true, error);
    free(folder);
    free(file.data);
    return kept;
}

static bool save(const char *path, const cJSON *preset, bool overwrite, tw_error *error) {
    char *text = tw_json_print(preset, true);
    if (!text) return tw_fail(error, TW_ERROR_MEMORY, "out of memory");
    size_t size = strlen(text);
    text[size++] = '\n';
    bool saved = tw_file_save(path, text, size, overwrite, error);
    free(text);
    return saved;
}

bool tw_preset_write(const char *path, const tw_settings *settings, bool overwrite, tw_error *error) {
    cJSON *preset = preset_of(settings);
    bool kept = true;
    for (int i = 0; kept && i < TW_MAX_PARAMS; i++) {
        const tw_asset *asset = tw_settings_asset(settings, i);
        char relative[PATH_MAX];
        if (asset && (kept = keep_file(asset, path, relative, error)))
            rename_file(preset, settings, i, relative);
    }
    bool written = kept && save(path, preset, overwrite, error);
    cJSON_Delete(preset);
    return written;
}

bool tw_preset_write_draft(const char *path, const tw_settings *settings, tw_error *error) {
    cJSON *preset = preset_of(settings);
    for (int i = 0; i < TW_MAX_PARAMS; i++) {
        const tw_asset *asset = tw_settings_asset(settings, i);
        if (asset) rename_file(preset, settings, i, asset->path);
    }
    bool written = save(path, preset, true, error);
    cJSON_Delete(preset);
    return written;
}

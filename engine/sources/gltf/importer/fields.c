#include <float.h>
#include <math.h>
#include <string.h>

#include "engine/sources/gltf/importer/importer.h"

static const double MAX_SIZE = 0x1p40; /* so that sums, and products with a stride, cannot overflow */

const char *tw_kind_key(tw_kind kind) {
    static const char *const keys[TW_KIND_COUNT] = {
        "accessors", "animations", "buffers", "bufferViews", "cameras", "images", "lights",
        "materials", "meshes",     "nodes",   "samplers",    "scenes",  "skins",  "textures",
    };
    return keys[kind];
}

const cJSON *tw_field(const cJSON *object, const char *key) {
    const cJSON *value = cJSON_GetObjectItemCaseSensitive(object, key);
    return cJSON_IsNull(value) ? NULL : value;
}

const cJSON *tw_extension(const cJSON *object, const char *name) {
    return tw_field(tw_field(object, "extensions"), name);
}

static const cJSON *typed_field(const cJSON *object, const char *key, cJSON_bool (*is)(const cJSON *),
                                const char *type) {
    const cJSON *value = tw_field(object, key);
    if (value && !is(value)) tw_damaged("\"%s\" must be %s", key, type);
    return value;
}

tw_items tw_field_items(const cJSON *object, const char *key) {
    const cJSON *array = typed_field(object, key, cJSON_IsArray, "an array"), *item;
    tw_items items = {tw_zeroed(cJSON_GetArraySize(array), sizeof *items.at), 0};
    cJSON_ArrayForEach(item, array) items.at[items.count++] = item;
    return items;
}

static float to_float(const cJSON *value, const char *key) {
    if (!cJSON_IsNumber(value)) tw_damaged("\"%s\" has a value that is not a number", key);
    return (float)fmax(fmin(value->valuedouble, FLT_MAX), -FLT_MAX);
}

float tw_field_number(const cJSON *object, const char *key, float fallback) {
    const cJSON *value = tw_field(object, key);
    return value ? to_float(value, key) : fallback;
}

void tw_field_floats(const cJSON *object, const char *key, float *values, int count) {
    const cJSON *array = typed_field(object, key, cJSON_IsArray, "an array"), *item;
    cJSON_ArrayForEach(item, array) if (count-- > 0) *values++ = to_float(item, key);
}

static bool is_whole_below(const cJSON *value, double limit) {
    double number = cJSON_GetNumberValue(value);
    return number >= 0 && number < limit && number == floor(number);
}

size_t tw_field_size(const cJSON *object, const char *key) {
    const cJSON *value = tw_field(object, key);
    if (value && !is_whole_below(value, MAX_SIZE)) tw_damaged("\"%s\" is not a possible size", key);
    return value ? (size_t)value->valuedouble : 0;
}

const char *tw_field_text(const cJSON *object, const char *key, const char *fallback) {
    const cJSON *value = typed_field(object, key, cJSON_IsString, "a string");
    return value ? value->valuestring : fallback;
}

int tw_field_choice(const cJSON *object, const char *key, const char *const *choices) {
    const char *text = tw_field_text(object, key, choices[0]);
    for (int i = 0; choices[i]; i++)
        if (!strcmp(text, choices[i])) return i;
    tw_damaged("\"%s\" cannot be \"%s\"", key, text);
}

int tw_index(const tw_import *import, tw_kind kind, const cJSON *value) {
    if (!value) return TW_NONE;
    if (!is_whole_below(value, import->items[kind].count))
        tw_damaged("it refers to %s[%g], but has only %d", tw_kind_key(kind), cJSON_GetNumberValue(value),
                   import->items[kind].count);
    return value->valueint;
}

const cJSON *tw_item(const tw_import *import, tw_kind kind, const cJSON *value) {
    return value ? import->items[kind].at[tw_index(import, kind, value)] : NULL;
}

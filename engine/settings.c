#include "engine/settings.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "engine/assets.h"
#include "engine/state.h"
#include "engine/values.h"

typedef struct slot {
    double number[3];
    tw_asset *asset;
} slot;

struct tw_settings {
    tw_engine *engine;
    int end; /* past the last assigned slot */
    bool assigned[TW_MAX_PARAMS];
    slot slots[TW_MAX_PARAMS]; /* only the assigned ones are initialised */
};

tw_settings *tw_settings_create(tw_engine *engine) {
    tw_settings *settings = malloc(sizeof *settings);
    assert(settings);
    settings->engine = engine;
    settings->end = 0;
    memset(settings->assigned, 0, sizeof settings->assigned);
    return settings;
}

tw_settings *tw_settings_copy(const tw_settings *settings) {
    tw_settings *copy = tw_settings_create(settings->engine);
    tw_settings_overlay(copy, settings);
    return copy;
}

void tw_settings_destroy(tw_settings *settings) {
    for (int i = 0; settings && i < settings->end; i++)
        tw_asset_release(tw_settings_asset(settings, i));
    free(settings);
}

tw_engine *tw_settings_engine(const tw_settings *settings) {
    return settings->engine;
}

/* ---- Assigning ---- */

static void assign(tw_settings *settings, int index, const double number[3], tw_asset *asset) {
    tw_asset_release(tw_settings_asset(settings, index));
    settings->slots[index] = (slot){{number[0], number[1], number[2]}, asset};
    settings->assigned[index] = true;
    if (index >= settings->end) settings->end = index + 1;
}

void tw_settings_set_asset(tw_settings *settings, int index, tw_asset *asset) {
    assign(settings, index, (double[3]){0}, asset);
}

void tw_settings_reset(tw_settings *settings, int index) {
    const tw_param *row = tw_param_at(settings->engine, index);
    if (row) assign(settings, index, row->initial, NULL);
}

void tw_settings_overlay(tw_settings *settings, const tw_settings *change) {
    for (int i = 0; i < change->end; i++)
        if (change->assigned[i])
            assign(settings, i, change->slots[i].number, tw_asset_retain(change->slots[i].asset));
}

static const tw_param *find_row(const tw_settings *settings, const char *name, int *index, tw_error *error) {
    *index = tw_param_find(settings->engine, name, error);
    const tw_param *row = *index < 0 ? NULL : tw_param_at(settings->engine, *index);
    if (!row && *index >= 0) tw_fail(error, TW_ERROR_INVALID, "the parameter %s was just removed", name);
    return row;
}

static bool set_file(tw_settings *settings, int index, const char *name, const tw_origin *origin,
                     tw_error *error) {
    if (origin->overrides && tw_settings_assigned(origin->overrides, index)) name = "";
    const tw_param *row = tw_param_at(settings->engine, index);
    tw_error why;
    tw_asset *asset = *name ? tw_asset_open(settings->engine, row, name, origin, &why) : NULL;
    if (*name && !asset) return tw_fail(error, why.id, "%s: %s", row->name, why.message);
    tw_settings_set_asset(settings, index, asset);
    return true;
}

bool tw_settings_set(tw_settings *settings, const char *name, const cJSON *value, const tw_origin *origin,
                     tw_error *error) {
    int index;
    const tw_param *row = find_row(settings, name, &index, error);
    if (!row) return false;
    if (row->type == TW_PARAM_FILE && cJSON_IsString(value))
        return set_file(settings, index, value->valuestring, origin ? origin : &(tw_origin){0}, error);
    tw_value read;
    if (!tw_value_from_json(row, value, &read, error)) return false;
    assign(settings, index, read.number, NULL);
    return true;
}

bool tw_settings_set_all(tw_settings *settings, const cJSON *values, const tw_origin *origin,
                         tw_error *error) {
    if (!cJSON_IsObject(values))
        return tw_fail(error, TW_ERROR_INVALID, "values must be an object, such as {\"exposure.ev\": 1}");
    for (const cJSON *value = values->child; value; value = value->next)
        if (!tw_settings_set(settings, value->string, value, origin, error)) return false;
    return true;
}

bool tw_settings_set_text(tw_settings *settings, const char *name, const char *text, const tw_origin *origin,
                          tw_error *error) {
    int index;
    const tw_param *row = find_row(settings, name, &index, error);
    cJSON *value = row ? tw_value_text_to_json(row, text) : NULL;
    bool set = row && tw_settings_set(settings, name, value, origin, error);
    cJSON_Delete(value);
    return set;
}

bool tw_settings_set_value(tw_settings *settings, int index, tw_value value, tw_error *error) {
    const tw_param *row = tw_param_at(settings->engine, index);
    if (!row) return tw_fail(error, TW_ERROR_INVALID, "a parameter was removed meanwhile");
    if (!tw_value_check(row, value, error)) return false;
    if (row->type != TW_PARAM_RGB) value.number[1] = value.number[2] = 0;
    assign(settings, index, value.number, NULL);
    return true;
}

bool tw_values_name_files(const tw_engine *engine, const cJSON *values) {
    for (const cJSON *value = cJSON_IsObject(values) ? values->child : NULL; value; value = value->next) {
        int index =
            cJSON_IsString(value) && *value->valuestring ? tw_param_find(engine, value->string, NULL) : -1;
        const tw_param *row = index < 0 ? NULL : tw_param_at(engine, index);
        if (row && row->type == TW_PARAM_FILE) return true;
    }
    return false;
}

/* ---- Reading ---- */

bool tw_settings_assigned(const tw_settings *settings, int index) {
    return settings->assigned[index];
}

tw_asset *tw_settings_asset(const tw_settings *settings, int index) {
    /* NOLINTNEXTLINE(clang-analyzer-core.uninitialized.UndefReturn): it loses track of the memset */
    return settings->assigned[index] ? settings->slots[index].asset : NULL;
}

static tw_value value_of(const tw_settings *settings, int index, const tw_param *row) {
    if (!row) return (tw_value){0};
    if (!settings->assigned[index]) return tw_value_default(row);
    const slot *held = &settings->slots[index];
    tw_value value = {{held->number[0], held->number[1], held->number[2]},
                      held->asset ? held->asset->data : NULL};
    /* A user's pass may have been saved with another range since the value was set. */
    bool outdated = index >= settings->engine->registry.builtin_count && !tw_value_check(row, value, NULL);
    return outdated ? tw_value_default(row) : value;
}

tw_value tw_settings_value(const tw_settings *settings, int index) {
    return value_of(settings, index, tw_param_at(settings->engine, index));
}

cJSON *tw_settings_json(const tw_settings *settings, int index) {
    const tw_param *row = tw_param_at(settings->engine, index);
    if (!row) return cJSON_CreateNull();
    if (row->type != TW_PARAM_FILE) return tw_value_to_json(row, value_of(settings, index, row));
    const tw_asset *asset = tw_settings_asset(settings, index);
    return cJSON_CreateString(asset ? asset->name : "");
}

cJSON *tw_settings_json_all(const tw_settings *settings) {
    cJSON *values = cJSON_CreateObject();
    for (int i = 0; i < tw_param_count(settings->engine); i++) {
        const tw_param *row = tw_param_at(settings->engine, i);
        if (row) cJSON_AddItemToObject(values, row->name, tw_settings_json(settings, i));
    }
    return values;
}

void tw_settings_store(const tw_settings *settings, int first, int end, void *fields) {
    for (int i = first; i < end; i++) {
        tw_value value = tw_settings_value(settings, i);
        tw_param_store(tw_param_at(settings->engine, i), &value, fields);
    }
}

tw_post_params tw_settings_post(const tw_settings *settings) {
    tw_post_params params;
    memset(&params, 0, sizeof params);
    tw_settings_store(settings, 0, settings->engine->registry.post_count, &params);
    return params;
}

tw_value tw_plan_value(const tw_plan *plan, const char *name) {
    int index = tw_param_find(plan->settings->engine, name, NULL);
    assert(index >= 0 && "tw_plan_value: no such parameter");
    return tw_settings_value(plan->settings, index);
}

/* ---- Comparing ---- */

static bool differs(const tw_settings *a, const tw_settings *b, int index) {
    if (!a->assigned[index] && !b->assigned[index]) return false;
    tw_value x = tw_settings_value(a, index), y = tw_settings_value(b, index);
    return x.number[0] != y.number[0] || x.number[1] != y.number[1] || x.number[2] != y.number[2] ||
           x.file != y.file;
}

tw_stage tw_settings_compare(const tw_settings *a, const tw_settings *b) {
    tw_stage first = TW_STAGE_COUNT;
    for (int i = 0; i < a->end || i < b->end; i++) {
        const tw_param *row = differs(a, b, i) ? tw_param_at(a->engine, i) : NULL;
        if (row && row->stage < first) first = row->stage;
    }
    return first;
}

tw_settings *tw_settings_changes(const tw_settings *from, const tw_settings *to) {
    tw_settings *changes = tw_settings_create(to->engine);
    for (int i = 0; i < from->end || i < to->end; i++)
        if (differs(from, to, i))
            assign(changes, i, tw_settings_value(to, i).number, tw_asset_retain(tw_settings_asset(to, i)));
    return changes;
}

static bool set_assignment(tw_settings *settings, const char *assignment, tw_error *error) {
    const char *equals = strchr(assignment, '=');
    if (!equals) return tw_fail(error, TW_ERROR_INVALID, "a setting is NAME=VALUE, not \"%s\"", assignment);
    char name[128];
    snprintf(name, sizeof name, "%.*s", (int)(equals - assignment), assignment);
    return tw_settings_set_text(settings, name, equals + 1, NULL, error);
}

tw_settings *tw_settings_parse(tw_engine *engine, const char *const *assignments, tw_error *error) {
    tw_settings *settings = tw_settings_create(engine);
    for (const char *const *set = assignments; set && *set; set++)
        if (!set_assignment(settings, *set, error)) return tw_settings_destroy(settings), NULL;
    return settings;
}

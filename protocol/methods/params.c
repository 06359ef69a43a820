/* The parameters. All of this is answered on the spot, unless a value names a file to load. */
#include <string.h>

#include "protocol/methods/shared.h"

static const char *const type_names[] = {"float", "int", "bool", "choice", "rgb", "file", NULL};
static const char *const stage_names[] = {"scene",     "resolve", "ao",    "taa",    "exposure", "bloom",
                                          "composite", "fxaa",    "scale", "finish", NULL};

static bool is_in_group(const tw_param *param, const char *group) {
    size_t length = strlen(group);
    return !strncmp(param->name, group, length) && param->name[length] == '.';
}

/* Marks the parameters that `names` lists, by their own name or their group's; all if there is no list. */
static bool choose(tw_call *call, bool chosen[TW_MAX_PARAMS], tw_error *error) {
    const cJSON *names = tw_member(call->params, "names");
    int count = tw_param_count(call->engine);
    for (int i = 0; i < TW_MAX_PARAMS; i++)
        chosen[i] = !names && i < count && tw_param_at(call->engine, i);
    for (const cJSON *name = names ? names->child : NULL; name; name = name->next) {
        bool is_group = false;
        for (int i = 0; i < count; i++) {
            const tw_param *param = tw_param_at(call->engine, i);
            if (param && is_in_group(param, name->valuestring)) is_group = chosen[i] = true;
        }
        if (is_group) continue;
        int index = tw_param_find(call->engine, name->valuestring, error);
        if (index < 0) return false;
        chosen[index] = true;
    }
    return true;
}

/* The value that turns the parameter's effect off, if it has one. */
static cJSON *bypass_json(const tw_param *param) {
    const char *dot = strrchr(param->name, '.');
    if (param->type == TW_PARAM_BOOL && dot && !strcmp(dot, ".enabled")) return cJSON_CreateFalse();
    if (!strcmp(param->name, "lut.strength")) return cJSON_CreateNumber(0);
    for (const char *const *choice = param->choices; choice && *choice; choice++)
        if (!strcmp(*choice, "off") || !strcmp(*choice, "none")) return cJSON_CreateString(*choice);
    return NULL;
}

static cJSON *row_json(const tw_param *param, bool brief) {
    cJSON *row = cJSON_CreateObject();
    cJSON_AddStringToObject(row, "name", param->name);
    cJSON_AddStringToObject(row, "type", type_names[param->type]);
    if (param->type == TW_PARAM_FLOAT || param->type == TW_PARAM_INT || param->type == TW_PARAM_RGB) {
        tw_add_float(row, "min", (float)param->min);
        tw_add_float(row, "max", (float)param->max);
    }
    cJSON_AddItemToObject(row, "choices", tw_param_choices_json(param));
    if (!brief || (param->unit && *param->unit))
        cJSON_AddStringToObject(row, "unit", param->unit ? param->unit : "");
    cJSON_AddStringToObject(row, "description", param->help ? param->help : "");
    if (brief) return row;
    char group[TW_FIELD_PATH];
    snprintf(group, sizeof group, "%.*s", (int)strcspn(param->name, "."), param->name);
    cJSON_AddStringToObject(row, "group", group);
    cJSON_AddStringToObject(row, "stage", stage_names[param->stage]);
    cJSON_AddItemToObject(row, "bypass", bypass_json(param));
    return row;
}

static const tw_schema row_fields[] = {
    TW_NEED("name", NULL, TW_STRING),
    TW_NEED("type", NULL, TW_CHOICE(type_names)),
    TW_NEED("default", NULL, TW_VALUE),
    TW_NEED("value", NULL, TW_VALUE),
    TW_MAY("min", "Of a float, an int, or each part of an rgb.", TW_NUMBER),
    TW_MAY("max", NULL, TW_NUMBER),
    TW_MAY("choices", "Names for a choice; numbers for an int that takes only some.",
           TW_ARRAY(TW_EITHER({TW_STRING}, {TW_NUMBER}))),
    TW_NEED("unit", NULL, TW_STRING),
    TW_NEED("description", NULL, TW_STRING),
    TW_NEED("group", NULL, TW_STRING),
    TW_NEED("stage", "The first that it affects.", TW_CHOICE(stage_names)),
    TW_MAY("bypass", "The value that turns its group's effect off.", TW_VALUE),
    {0}};

static bool list(tw_call *call, tw_error *error) {
    bool chosen[TW_MAX_PARAMS];
    if (!choose(call, chosen, error)) return false;
    uint64_t revision;
    tw_settings *live = tw_engine_settings(call->engine, &revision),
                *defaults = tw_settings_create(call->engine);
    bool only_changed = tw_flag_in(call->params, "changed", false);
    tw_add_revision(call->result, revision);
    cJSON *rows = cJSON_AddArrayToObject(call->result, "params");
    for (int i = 0; i < TW_MAX_PARAMS; i++) {
        const tw_param *param = chosen[i] ? tw_param_at(call->engine, i) : NULL;
        if (!param) continue;
        cJSON *row = row_json(param, call->for_agent);
        cJSON_AddItemToObject(row, "default", tw_settings_json(defaults, i));
        cJSON_AddItemToObject(row, "value", tw_settings_json(live, i));
        if (only_changed && cJSON_Compare(tw_member(row, "default"), tw_member(row, "value"), true))
            cJSON_Delete(row);
        else
            cJSON_AddItemToArray(rows, row);
    }
    tw_settings_destroy(live);
    tw_settings_destroy(defaults);
    return true;
}

static bool get(tw_call *call, tw_error *error) {
    bool chosen[TW_MAX_PARAMS];
    if (!choose(call, chosen, error)) return false;
    uint64_t revision;
    tw_settings *live = tw_engine_settings(call->engine, &revision);
    tw_add_revision(call->result, revision);
    cJSON *values = cJSON_AddObjectToObject(call->result, "values");
    for (int i = 0; i < TW_MAX_PARAMS; i++) {
        const tw_param *param = chosen[i] ? tw_param_at(call->engine, i) : NULL;
        if (param) cJSON_AddItemToObject(values, param->name, tw_settings_json(live, i));
    }
    tw_settings_destroy(live);
    return true;
}

bool tw_call_commit(tw_call *call, const tw_settings *change, tw_error *error) {
    tw_edit edit = tw_call_edit(call);
    if (!tw_task_check(&call->task, error) || !tw_engine_change(call->engine, change, &edit, error))
        return false;
    tw_add_revision(call->result, edit.revision);
    return true;
}

static bool set(tw_call *call, tw_error *error) {
    tw_settings *change = tw_settings_create(call->engine);
    bool done = tw_call_assign(call, tw_member(call->params, "values"), change, error) &&
                tw_call_commit(call, change, error);
    tw_settings_destroy(change);
    return done;
}

static bool set_unless_slow(tw_call *call, tw_error *error) {
    call->finished = !tw_values_name_files(call->engine, tw_member(call->params, "values"));
    return !call->finished || set(call, error);
}

static bool reset(tw_call *call, tw_error *error) {
    bool chosen[TW_MAX_PARAMS];
    if (!choose(call, chosen, error)) return false;
    tw_settings *change = tw_settings_create(call->engine);
    for (int i = 0; i < TW_MAX_PARAMS; i++)
        if (chosen[i]) tw_settings_reset(change, i);
    bool done = tw_call_commit(call, change, error);
    tw_settings_destroy(change);
    return done;
}

static bool travel(tw_call *call, bool (*step)(tw_engine *, tw_edit *, tw_error *), tw_error *error) {
    tw_edit edit = tw_call_edit(call);
    if (!step(call->engine, &edit, error)) return false;
    tw_add_revision(call->result, edit.revision);
    return true;
}

static bool undo(tw_call *call, tw_error *error) {
    return travel(call, tw_engine_undo, error);
}

static bool redo(tw_call *call, tw_error *error) {
    return travel(call, tw_engine_redo, error);
}

static const tw_schema names_fields[] = {TW_MAY("names",
                                                "Parameters, or groups such as \"taa\"; default all.",
                                                TW_ARRAY(TW_STRING), .max = TW_MAX_PARAMS),
                                         {0}};

const tw_method tw_params_methods[] = {
    {"params.list", "Parameters with their meaning, range, default and value.", .tool = "list_params",
     .advice = "Start with `changed` to see the present look, and read a group before you change it.",
     .params = TW_FIELDS(TW_INCLUDE(names_fields),
                         TW_MAY("changed", "Only those that are not at their default.", TW_BOOLEAN)),
     .result = TW_FIELDS(TW_INCLUDE(tw_revision_fields),
                         TW_NEED("params", NULL, TW_ARRAY(TW_NAMED("Param", row_fields)))),
     .start = list},
    {"params.get", "Parameters' values.", .params = names_fields,
     .result = TW_FIELDS(TW_INCLUDE(tw_revision_fields), TW_NEED("values", NULL, TW_VALUES)), .start = get},
    {"params.set", "Changes parameters of the live look: all or nothing, and all on the same frame.",
     .tool = "set_params", .advice = "Use it to keep a change; to only try one, give `set` to another tool.",
     .params =
         TW_FIELDS(TW_NEED("values", "Any of the parameters, such as {\"exposure.ev\": 1.5}.", TW_VALUES),
                   TW_INCLUDE(tw_edit_fields),
                   TW_MAY("gesture",
                          "A run of changes to the same parameters with the same number, not 0, is one "
                          "undo step: a slider's drag.",
                          TW_COUNTER, .plumbing = true)),
     .result = tw_revision_fields, .flags = TW_CHANGES, .lane = TW_LANE_CHANGE, .start = set_unless_slow,
     .work = set},
    {"params.reset", "Puts parameters back to their defaults.",
     .params = TW_FIELDS(TW_INCLUDE(names_fields), TW_INCLUDE(tw_edit_fields)), .result = tw_revision_fields,
     .flags = TW_CHANGES, .start = reset},
    {"params.undo", "Takes back the last change to the parameters, whoever made it.",
     "With nothing to undo, the error is `not_found`.", .tool = "undo",
     .advice = "Use it when a change made things worse.", .params = tw_edit_fields,
     .result = tw_revision_fields, .flags = TW_CHANGES, .start = undo},
    {"params.redo", "Makes the last undone change again.", .params = tw_edit_fields,
     .result = tw_revision_fields, .flags = TW_CHANGES, .start = redo},
    {0}};

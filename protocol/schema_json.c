/* Writes schemas, and the engine's parameter table, as JSON Schema. */
#include <stdlib.h>
#include <string.h>

#include "engine/json.h"
#include "engine/settings.h"
#include "protocol/schema.h"

/* MCP's tool list has a budget, so bounds that no agent would meet are left to the error. */
enum { BRIEF_BOUND = 4096 };

static cJSON *typed(const char *type) {
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "type", type);
    return json;
}

static void add_bounds(cJSON *json, const char *low, const char *high, double min, double max) {
    if (min == 0 && max == 0) return;
    cJSON_AddNumberToObject(json, low, min);
    cJSON_AddNumberToObject(json, high, max);
}

static cJSON *names_json(const char *const *names, bool numeric) {
    cJSON *json = cJSON_CreateArray();
    for (; *names; names++)
        cJSON_AddItemToArray(json, numeric ? cJSON_CreateNumber((double)strtol(*names, NULL, 10))
                                           : cJSON_CreateString(*names));
    return json;
}

cJSON *tw_param_choices_json(const tw_param *param) {
    return param->choices ? names_json(param->choices, param->type == TW_PARAM_INT) : NULL;
}

static cJSON *param_json(const tw_param *param, bool brief) {
    static const char *const types[] = {
        [TW_PARAM_FLOAT] = "number",  [TW_PARAM_INT] = "integer", [TW_PARAM_BOOL] = "boolean",
        [TW_PARAM_CHOICE] = "string", [TW_PARAM_RGB] = "array",   [TW_PARAM_FILE] = "string"};
    cJSON *json = typed(types[param->type]), *number = json;
    if (param->type == TW_PARAM_RGB) {
        number = typed("number");
        cJSON_AddItemToObject(json, "items", number);
        add_bounds(json, "minItems", "maxItems", 3, 3);
    }
    if (param->choices) {
        cJSON_AddItemToObject(json, "enum", tw_param_choices_json(param));
    } else if (param->type != TW_PARAM_BOOL && param->type != TW_PARAM_FILE) {
        cJSON_AddItemToObject(number, "minimum", tw_json_float((float)param->min));
        cJSON_AddItemToObject(number, "maximum", tw_json_float((float)param->max));
    }
    if (!brief && param->help) cJSON_AddStringToObject(json, "description", param->help);
    return json;
}

size_t tw_member_size(const char *name, const cJSON *value) {
    char *text = tw_json_print(value, false);
    size_t size = strlen(name) + strlen("\"\":,") + (text ? strlen(text) : 0);
    free(text);
    return size;
}

static cJSON *values_json(tw_schema_writer *writer) {
    cJSON *json = typed("object"), *properties = cJSON_AddObjectToObject(json, "properties");
    size_t bytes = 0;
    for (int i = 0, count = tw_param_count(writer->engine); i < count; i++) {
        const tw_param *param = tw_param_at(writer->engine, i);
        if (!param) continue;
        cJSON *property = param_json(param, writer->brief);
        if (writer->brief && (bytes += tw_member_size(param->name, property)) > writer->param_room)
            cJSON_Delete(property);
        else
            cJSON_AddItemToObject(properties, param->name, property);
    }
    /* Hosts and passes add parameters of their own. */
    if (!writer->brief)
        cJSON_AddItemToObject(json, "additionalProperties", tw_schema_json(writer, &(tw_schema){TW_VALUE}));
    return json;
}

static bool was_seen(const tw_schema_writer *writer, const tw_schema *schema) {
    for (int i = 0; i < writer->seen_count; i++)
        if (writer->seen[i] == schema) return true;
    return false;
}

/* Whether this was written before; all TW_VALUES count as one. */
static bool repeats(tw_schema_writer *writer, const tw_schema *schema) {
    static const tw_schema values = {TW_VALUES};
    if (schema->type == TW_TYPE_VALUES) schema = &values;
    if (was_seen(writer, schema)) return true;
    if (writer->seen_count < (int)(sizeof writer->seen / sizeof *writer->seen))
        writer->seen[writer->seen_count++] = schema;
    return false;
}

cJSON *tw_schema_object_json(tw_schema_writer *writer, const tw_schema *fields) {
    cJSON *json = typed("object"), *properties = cJSON_AddObjectToObject(json, "properties"),
          *required = NULL;
    const tw_schema *list[TW_MAX_FIELDS];
    for (int i = 0, count = tw_schema_fields(fields, list); i < count; i++) {
        const tw_schema *field = list[i];
        if (writer->brief && field->plumbing) continue;
        bool again = writer->brief && repeats(writer, field);
        bool known = field->type == TW_TYPE_VALUES
                         ? again
                         : field->type == TW_TYPE_OBJECT && was_seen(writer, field->of);
        cJSON *property = known ? typed("object") : tw_schema_json(writer, field);
        if (field->help && (!again || field->cryptic))
            cJSON_AddStringToObject(property, "description", field->help);
        cJSON_AddItemToObject(properties, field->name, property);
        if (!tw_schema_requires(fields, field)) continue;
        if (!required) required = cJSON_AddArrayToObject(json, "required");
        cJSON_AddItemToArray(required, cJSON_CreateString(field->name));
    }
    if (!writer->brief) cJSON_AddFalseToObject(json, "additionalProperties");
    return json;
}

static cJSON *either_json(tw_schema_writer *writer, const tw_schema *shapes) {
    cJSON *json = cJSON_CreateObject(), *list = cJSON_AddArrayToObject(json, "anyOf");
    for (const tw_schema *shape = shapes; shape->type; shape++)
        if (!writer->brief || !shape->plumbing) cJSON_AddItemToArray(list, tw_schema_json(writer, shape));
    if (cJSON_GetArraySize(list) > 1) return json;
    cJSON *only = cJSON_DetachItemFromArray(list, 0);
    cJSON_Delete(json);
    return only;
}

static cJSON *shape_json(tw_schema_writer *writer, const tw_schema *schema) {
    cJSON *json = NULL;
    switch (schema->type) {
    case TW_TYPE_BOOLEAN: return typed("boolean");
    case TW_TYPE_NULL: return typed("null");
    case TW_TYPE_VALUES: return values_json(writer);
    case TW_TYPE_EITHER: return either_json(writer, schema->of);
    case TW_TYPE_INTEGER:
    case TW_TYPE_NUMBER:
        json = typed(schema->type == TW_TYPE_INTEGER ? "integer" : "number");
        if (!writer->brief || schema->max < BRIEF_BOUND)
            add_bounds(json, "minimum", "maximum", schema->min, schema->max);
        return json;
    case TW_TYPE_STRING:
        json = typed("string");
        if (schema->choices) cJSON_AddItemToObject(json, "enum", names_json(schema->choices, false));
        if (!writer->brief) add_bounds(json, "minLength", "maxLength", schema->min, schema->max);
        return json;
    case TW_TYPE_ARRAY:
        json = typed("array");
        cJSON_AddItemToObject(json, "items", tw_schema_json(writer, schema->of));
        if (!writer->brief) add_bounds(json, "minItems", "maxItems", schema->min, schema->max);
        return json;
    case TW_TYPE_OBJECT:
        /* A model takes listed properties for the only ones. */
        if (schema->with_values && writer->brief) return typed("object");
        json = tw_schema_object_json(writer, schema->of);
        if (schema->with_values)
            cJSON_ReplaceItemInObjectCaseSensitive(json, "additionalProperties", cJSON_CreateTrue());
        return json;
    default:
        json = typed("object");
        if (schema->of)
            cJSON_AddItemToObject(json, "additionalProperties", tw_schema_json(writer, schema->of));
        return json;
    }
}

cJSON *tw_schema_json(tw_schema_writer *writer, const tw_schema *schema) {
    if (writer->brief && schema->plumbing) return cJSON_CreateObject(); /* an item that may be anything */
    if (!schema->title || !writer->components) return shape_json(writer, schema);
    if (!cJSON_GetObjectItemCaseSensitive(writer->components, schema->title))
        cJSON_AddItemToObject(writer->components, schema->title, shape_json(writer, schema));
    char pointer[64];
    snprintf(pointer, sizeof pointer, "#/components/schemas/%s", schema->title);
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "$ref", pointer);
    return json;
}

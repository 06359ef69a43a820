#include "protocol/query.h"

#include <stdlib.h>
#include <string.h>

#include "engine/json.h"

/* What reads neither as JSON nor as a list stays text, for the schema to take or to refuse by name. */
static cJSON *guess(const char *text) {
    cJSON *value = tw_json_parse(text, strlen(text), NULL);
    char *list;
    int size = !value && strchr(text, ',') ? asprintf(&list, "[%s]", text) : -1;
    if (size >= 0) {
        value = tw_json_parse(list, (size_t)size, NULL);
        free(list);
    }
    return value ? value : cJSON_CreateString(text);
}

static cJSON *read_value(const tw_schema *field, const char *text) {
    if (!field || field->type == TW_TYPE_STRING) return cJSON_CreateString(text);
    if (field->type == TW_TYPE_BOOLEAN && (!strcmp(text, "0") || !strcmp(text, "1") || !*text))
        return cJSON_CreateBool(*text != '0');
    return guess(text);
}

static bool put(cJSON *object, const char *name, cJSON *value, tw_error *error) {
    if (!cJSON_GetObjectItemCaseSensitive(object, name) && cJSON_AddItemToObject(object, name, value))
        return true;
    cJSON_Delete(value);
    return tw_fail(error, TW_ERROR_INVALID, "%.100s is given twice", name);
}

static bool assign(cJSON *params, const char *field, const char *text, tw_error *error) {
    cJSON *values = cJSON_GetObjectItemCaseSensitive(params, field);
    if (!values) values = cJSON_AddObjectToObject(params, field);
    size_t length = strcspn(text, "=");
    if (!text[length] || !cJSON_IsObject(values))
        return tw_fail(error, TW_ERROR_INVALID, "%s must be name=value or a JSON object, not \"%.100s\"",
                       field, text);
    char name[TW_FIELD_PATH];
    snprintf(name, sizeof name, "%.*s", (int)length, text);
    return put(values, name, guess(text + length + 1), error);
}

cJSON *tw_query_string_params(const tw_schema *fields, const cJSON *query, tw_error *error) {
    cJSON *params = cJSON_CreateObject();
    for (const cJSON *pair = query ? query->child : NULL; pair; pair = pair->next) {
        const char *name = pair->string, *text = pair->valuestring;
        const tw_schema *field = tw_schema_field(fields, name);
        bool assigns = field && field->type == TW_TYPE_VALUES && *text != '{';
        if (assigns ? assign(params, name, text, error) : put(params, name, read_value(field, text), error))
            continue;
        cJSON_Delete(params);
        return NULL;
    }
    return params;
}

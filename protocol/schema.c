/* Checks JSON against a schema. Messages name the field, what it takes, and the nearest name for a typo. */
#include "protocol/schema.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "engine/json.h"
#include "engine/names.h"

const tw_schema tw_value_shapes[] = {
    {TW_NUMBER}, {TW_BOOLEAN}, {TW_STRING}, {TW_TUPLE(3, TW_NUMBER)}, {.type = TW_TYPE_END}};

static int append_fields(const tw_schema *fields, const tw_schema **list, int count) {
    for (const tw_schema *field = fields; field && field->type; field++) {
        assert(count < TW_MAX_FIELDS);
        if (field->type == TW_TYPE_INCLUDE)
            count = append_fields(field->of, list, count);
        else
            list[count++] = field;
    }
    return count;
}

int tw_schema_fields(const tw_schema *fields, const tw_schema *list[TW_MAX_FIELDS]) {
    return append_fields(fields, list, 0);
}

const tw_schema *tw_schema_field(const tw_schema *fields, const char *name) {
    const tw_schema *list[TW_MAX_FIELDS];
    for (int i = 0, count = tw_schema_fields(fields, list); i < count; i++)
        if (!strcmp(list[i]->name, name)) return list[i];
    return NULL;
}

bool tw_schema_requires(const tw_schema *fields, const tw_schema *field) {
    for (const tw_schema *each = fields; field->required && each->type; each++)
        if (each == field ||
            (each->type == TW_TYPE_INCLUDE && each->required && tw_schema_requires(each->of, field)))
            return true;
    return false;
}

__attribute__((format(printf, 3, 4))) static void append(char *text, size_t size, const char *format, ...) {
    size_t used = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + used, size - used, format, arguments);
    va_end(arguments);
}

static void append_number(char *text, size_t size, double number) {
    char *digits = tw_json_print(&(cJSON){.type = cJSON_Number, .valuedouble = number}, false);
    append(text, size, "%s", digits ? digits : "");
    free(digits);
}

static void append_names(char *text, size_t size, const tw_schema *fields) {
    const tw_schema *list[TW_MAX_FIELDS];
    int count = tw_schema_fields(fields, list);
    for (int i = 0; i < count; i++)
        append(text, size, "%s%s", i ? ", " : "", list[i]->name);
    if (!count) append(text, size, "none");
}

static bool bounded(const tw_schema *schema) {
    return schema->min != 0 || schema->max != 0;
}

static bool within(const tw_schema *schema, double number) {
    return !bounded(schema) || (number >= schema->min && number <= schema->max);
}

static void describe_bounds(const tw_schema *schema, const char *before, const char *after, char *text,
                            size_t size) {
    if (!bounded(schema)) return;
    append(text, size, "%s", before);
    append_number(text, size, schema->min);
    if (schema->max > schema->min) {
        append(text, size, " to ");
        append_number(text, size, schema->max);
    }
    append(text, size, "%s", after);
}

static void describe(const tw_schema *schema, char *text, size_t size) {
    char names[256];
    switch (schema->type) {
    case TW_TYPE_BOOLEAN: append(text, size, "true or false"); break;
    case TW_TYPE_NULL: append(text, size, "null"); break;
    case TW_TYPE_VALUES: append(text, size, "an object of parameter names and values"); break;
    case TW_TYPE_INTEGER:
    case TW_TYPE_NUMBER:
        append(text, size, schema->type == TW_TYPE_INTEGER ? "an integer" : "a number");
        describe_bounds(schema, " from ", "", text, size);
        break;
    case TW_TYPE_STRING:
        if (schema->choices)
            append(text, size, "one of %s", tw_names_join(schema->choices, names, sizeof names));
        else
            append(text, size, "a string");
        describe_bounds(schema, " of ", " bytes", text, size);
        break;
    case TW_TYPE_ARRAY:
        append(text, size, "an array");
        describe_bounds(schema, " of ", " items", text, size);
        break;
    case TW_TYPE_EITHER:
        for (const tw_schema *shape = schema->of; shape->type; shape++) {
            if (shape != schema->of) append(text, size, ", or ");
            describe(shape, text, size);
        }
        break;
    case TW_TYPE_OBJECT:
        append(text, size, "an object (");
        append_names(text, size, schema->of);
        append(text, size, ")");
        break;
    default: append(text, size, "an object");
    }
}

/* A type says little about what belongs inside an array or an object, so the field's help follows. */
static bool explain(const tw_schema *field, tw_error *error) {
    if (error && field->help && field->type >= TW_TYPE_ARRAY && !strstr(error->message, " -- "))
        append(error->message, sizeof error->message, " -- %s: %s", field->name, field->help);
    return false;
}

static bool mismatch(const tw_schema *schema, const cJSON *value, const char *path, tw_error *error) {
    char allowed[300] = "", given[80] = "";
    describe(schema, allowed, sizeof allowed);
    tw_nearest nearest = {.typed = cJSON_GetStringValue(value)};
    if (cJSON_IsString(value)) {
        append(given, sizeof given, "\"%.60s\"", value->valuestring);
        for (const char *const *choice = schema->choices; choice && *choice; choice++)
            tw_nearest_offer(&nearest, *choice);
    } else if (cJSON_IsNumber(value)) {
        append_number(given, sizeof given, value->valuedouble);
    } else if (cJSON_IsArray(value)) {
        append(given, sizeof given, "an array of %d", cJSON_GetArraySize(value));
    } else {
        append(given, sizeof given, "%s",
               cJSON_IsObject(value) ? "an object"
               : cJSON_IsNull(value) ? "null"
               : cJSON_IsTrue(value) ? "true"
                                     : "false");
    }
    return tw_fail(error, TW_ERROR_INVALID, "%s must be %s, not %s%s", path, allowed, given,
                   tw_nearest_hint(&nearest));
}

static bool has_type(const tw_schema *schema, const cJSON *value) {
    switch (schema->type) {
    case TW_TYPE_BOOLEAN: return cJSON_IsBool(value);
    case TW_TYPE_INTEGER: return cJSON_IsNumber(value) && value->valuedouble == floor(value->valuedouble);
    case TW_TYPE_NUMBER: return cJSON_IsNumber(value);
    case TW_TYPE_STRING: return cJSON_IsString(value);
    case TW_TYPE_NULL: return cJSON_IsNull(value);
    case TW_TYPE_ARRAY: return cJSON_IsArray(value);
    default: return cJSON_IsObject(value);
    }
}

static bool is_allowed(const tw_schema *schema, const cJSON *value) {
    if (cJSON_IsNumber(value)) return within(schema, value->valuedouble);
    if (cJSON_IsArray(value)) return within(schema, cJSON_GetArraySize(value));
    if (!cJSON_IsString(value)) return true;
    for (const char *const *choice = schema->choices; choice && *choice; choice++)
        if (!strcmp(*choice, value->valuestring)) return true;
    return !schema->choices && within(schema, (double)strlen(value->valuestring));
}

static const tw_schema *first_missing(const tw_schema *fields, const cJSON *object) {
    const tw_schema *list[TW_MAX_FIELDS];
    for (int i = 0, count = tw_schema_fields(fields, list); i < count; i++)
        if (tw_schema_requires(fields, list[i]) && !cJSON_GetObjectItemCaseSensitive(object, list[i]->name))
            return list[i];
    return NULL;
}

static bool unknown_field(const tw_schema *fields, const cJSON *object, const char *name, const char *path,
                          tw_error *error) {
    const tw_schema *list[TW_MAX_FIELDS], *missing = first_missing(fields, object);
    tw_nearest nearest = {.typed = name};
    for (int i = 0, count = tw_schema_fields(fields, list); i < count; i++)
        tw_nearest_offer(&nearest, list[i]->name);
    char allowed[300] = "";
    append_names(allowed, sizeof allowed, fields);
    /* Unless it is a plain typo, it was more likely meant for the field that is missing. */
    if (!missing || (nearest.best && nearest.distance <= 2))
        return tw_fail(error, TW_ERROR_INVALID, "unknown field \"%s\" (allowed: %s)%s", path, allowed,
                       tw_nearest_hint(&nearest));
    tw_fail(error, TW_ERROR_INVALID, "unknown field \"%s\" (allowed: %s); \"%s\" is missing", path, allowed,
            missing->name);
    return explain(missing, error);
}

static void enter(char *path, const char *name) {
    append(path, TW_FIELD_PATH, "%s%s", *path ? "." : "", name);
}

static bool check(const tw_schema *schema, const cJSON *value, char *path, tw_error *error);

static bool check_members(const tw_schema *schema, const cJSON *parent, char *path, tw_error *error) {
    size_t length = strlen(path);
    int index = 0;
    for (const cJSON *member = parent ? parent->child : NULL; member; member = member->next, index++) {
        const tw_schema *shape = schema->of;
        if (schema->type == TW_TYPE_OBJECT) shape = tw_schema_field(schema->of, member->string);
        if (!shape && schema->with_values && strchr(member->string, '.')) continue;
        if (schema->type == TW_TYPE_ARRAY)
            append(path, TW_FIELD_PATH, "[%d]", index);
        else
            enter(path, member->string);
        if (!shape) return unknown_field(schema->of, parent, member->string, path, error);
        if (!check(shape, member, path, error)) return explain(shape, error);
        path[length] = '\0';
    }
    return true;
}

static bool check_required(const tw_schema *fields, const cJSON *object, char *path, tw_error *error) {
    const tw_schema *missing = first_missing(fields, object);
    if (!missing) return true;
    char allowed[300] = "";
    describe(missing, allowed, sizeof allowed);
    enter(path, missing->name);
    tw_fail(error, TW_ERROR_INVALID, "%s is missing; it must be %s", path, allowed);
    return explain(missing, error);
}

static bool check(const tw_schema *schema, const cJSON *value, char *path, tw_error *error) {
    if (schema->type == TW_TYPE_EITHER) {
        for (const tw_schema *shape = schema->of; shape->type; shape++)
            if (has_type(shape, value)) return check(shape, value, path, error);
        return mismatch(schema, value, path, error);
    }
    if (!has_type(schema, value) || !is_allowed(schema, value)) return mismatch(schema, value, path, error);
    if (!schema->of) return true;
    return check_members(schema, value, path, error) &&
           (schema->type != TW_TYPE_OBJECT || check_required(schema->of, value, path, error));
}

bool tw_schema_check(const tw_schema *fields, const cJSON *object, char path[TW_FIELD_PATH],
                     tw_error *error) {
    path[0] = '\0';
    const tw_schema schema = {.type = TW_TYPE_OBJECT, .of = fields};
    return check_members(&schema, object, path, error) && check_required(fields, object, path, error);
}

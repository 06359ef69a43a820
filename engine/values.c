#include "engine/values.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "engine/json.h"
#include "engine/names.h"
#include "image/number.h"

tw_value tw_value_default(const tw_param *row) {
    return (tw_value){.number = {row->initial[0], row->initial[1], row->initial[2]}};
}

static bool in_range(const tw_param *row, double number) {
    return number >= row->min && number <= row->max;
}

static bool is_choice(const tw_param *row, double number) {
    for (int i = 0; row->choices[i]; i++)
        if (number == (row->type == TW_PARAM_CHOICE ? i : tw_strtod(row->choices[i], NULL))) return true;
    return false;
}

static bool allowed(const tw_param *row, tw_value value) {
    const double *n = value.number;
    switch (row->type) {
    case TW_PARAM_FLOAT: return in_range(row, n[0]);
    case TW_PARAM_INT:
        return row->choices ? is_choice(row, n[0]) : in_range(row, n[0]) && n[0] == floor(n[0]);
    case TW_PARAM_BOOL: return n[0] == 0 || n[0] == 1;
    case TW_PARAM_CHOICE: return is_choice(row, n[0]);
    case TW_PARAM_RGB: return in_range(row, n[0]) && in_range(row, n[1]) && in_range(row, n[2]);
    default: return false;
    }
}

static bool refuse(const tw_param *row, const cJSON *given, tw_error *error) {
    static const char *const nouns[] = {[TW_PARAM_FLOAT] = "a number",
                                        [TW_PARAM_INT] = "a whole number",
                                        [TW_PARAM_RGB] = "three numbers, each"};
    char rule[256], list[200], low[TW_FLOAT_TEXT], high[TW_FLOAT_TEXT];
    if (row->choices)
        snprintf(rule, sizeof rule, "one of %s", tw_names_join(row->choices, list, sizeof list));
    else if (row->type == TW_PARAM_BOOL)
        snprintf(rule, sizeof rule, "true or false");
    else if (row->type == TW_PARAM_FILE)
        snprintf(rule, sizeof rule, "a file's path, or \"\" for none");
    else
        snprintf(rule, sizeof rule, "%s in %s..%s", nouns[row->type], tw_float_text((float)row->min, low),
                 tw_float_text((float)row->max, high));

    tw_nearest nearest = {.typed = cJSON_GetStringValue(given)};
    for (int i = 0; nearest.typed && row->type == TW_PARAM_CHOICE && row->choices && row->choices[i]; i++)
        tw_nearest_offer(&nearest, row->choices[i]);
    char *text = tw_json_print(given, false);
    tw_fail(error, TW_ERROR_INVALID, "%s must be %s, not %.60s%s", row->name, rule, text ? text : "nothing",
            tw_nearest_hint(&nearest));
    free(text);
    return false;
}

static cJSON *numbers_to_json(const tw_param *row, tw_value value) {
    return row->type == TW_PARAM_RGB ? cJSON_CreateDoubleArray(value.number, 3)
                                     : cJSON_CreateNumber(value.number[0]);
}

bool tw_value_check(const tw_param *row, tw_value value, tw_error *error) {
    if (allowed(row, value)) return true;
    cJSON *given = error ? numbers_to_json(row, value) : NULL;
    if (given) refuse(row, given, error);
    cJSON_Delete(given);
    return false;
}

bool tw_value_from_json(const tw_param *row, const cJSON *json, tw_value *value, tw_error *error) {
    *value = (tw_value){.number = {NAN}};
    if (row->type == TW_PARAM_BOOL) {
        if (cJSON_IsBool(json)) value->number[0] = cJSON_IsTrue(json);
    } else if (row->type == TW_PARAM_CHOICE) {
        for (int i = 0; cJSON_IsString(json) && row->choices[i]; i++)
            if (!strcmp(row->choices[i], json->valuestring)) value->number[0] = i;
    } else if (row->type == TW_PARAM_RGB) {
        if (!tw_json_numbers(json, value->number, 3)) value->number[0] = NAN;
    } else if (cJSON_IsNumber(json)) {
        value->number[0] = json->valuedouble;
    }
    return allowed(row, *value) || refuse(row, json, error);
}

cJSON *tw_value_to_json(const tw_param *row, tw_value value) {
    if (row->type == TW_PARAM_BOOL) return cJSON_CreateBool(value.number[0] != 0);
    if (row->type == TW_PARAM_CHOICE) return cJSON_CreateString(row->choices[(int)value.number[0]]);
    return numbers_to_json(row, value);
}

/* Reads "1.5", or "1, 2, 3" with or without brackets. */
static bool read_numbers(const char *text, double *numbers, int count) {
    bool brackets = count > 1 && *text == '[';
    text += brackets;
    for (int i = 0; i < count; i++) {
        char *end;
        numbers[i] = tw_strtod(text, &end);
        if (end == text || !isfinite(numbers[i])) return false;
        text = end + strspn(end, " ");
        if (i + 1 < count && *text++ != ',') return false;
    }
    return !strcmp(text, brackets ? "]" : "");
}

cJSON *tw_value_text_to_json(const tw_param *row, const char *text) {
    static const char *const truths[] = {"false", "true", "off", "on", "0", "1"};
    tw_value value = {0};
    if (row->type == TW_PARAM_BOOL) {
        for (int i = 0; i < (int)(sizeof truths / sizeof *truths); i++)
            if (!strcmp(text, truths[i])) return cJSON_CreateBool(i % 2);
    } else if (row->type != TW_PARAM_CHOICE && row->type != TW_PARAM_FILE &&
               read_numbers(text, value.number, row->type == TW_PARAM_RGB ? 3 : 1)) {
        return numbers_to_json(row, value);
    }
    return cJSON_CreateString(text);
}

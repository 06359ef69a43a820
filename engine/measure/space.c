#include "engine/measure/space.h"

#include <math.h>

#include "engine/json.h"
#include "engine/measure/objective.h"
#include "engine/values.h"
#include "image/number.h"

static bool is_discrete(const tw_param *row) {
    return row->type == TW_PARAM_BOOL || row->choices;
}

static bool read_choices(tw_axis *axis, const cJSON *list, tw_error *error) {
    const tw_param *row = axis->row;
    if (!list) {
        for (int i = 0; row->choices ? row->choices[i] != NULL : i < 2; i++)
            axis->choices[axis->choice_count++] =
                row->type == TW_PARAM_INT && row->choices ? tw_strtod(row->choices[i], NULL) : i;
        return true;
    }
    if (!cJSON_IsArray(list) || !list->child || cJSON_GetArraySize(list) > TW_AXIS_MAX_CHOICES)
        return tw_fail(error, TW_ERROR_INVALID, "%s takes a list of the values to try, or null for all",
                       row->name);
    for (const cJSON *item = list->child; item; item = item->next) {
        tw_value value;
        if (!tw_value_from_json(row, item, &value, error)) return false;
        axis->choices[axis->choice_count++] = value.number[0];
    }
    return true;
}

static bool read_bounds(tw_axis *axis, const cJSON *list, tw_error *error) {
    const tw_param *row = axis->row;
    double bounds[2] = {row->min, row->max};
    bool named = cJSON_IsObject(list);
    if (named && !(tw_json_check_keys(list, row->name, (const char *[]){"min", "max", NULL}, error) &&
                   tw_objective_number(list, "min", -INFINITY, &bounds[0], error) &&
                   tw_objective_number(list, "max", -INFINITY, &bounds[1], error)))
        return false;
    if ((list && !named && !tw_json_numbers(list, bounds, 2)) || bounds[0] >= bounds[1])
        return tw_fail(error, TW_ERROR_INVALID, "%s takes bounds [min, max] with min below max, or null",
                       row->name);
    axis->low = bounds[0];
    axis->high = bounds[1];
    return tw_value_check(row, (tw_value){.number = {axis->low, axis->low, axis->low}}, error) &&
           tw_value_check(row, (tw_value){.number = {axis->high, axis->high, axis->high}}, error);
}

static bool add_axes(const tw_engine *engine, const char *name, const cJSON *limits, tw_space *space,
                     tw_error *error) {
    tw_axis axis = {.index = tw_param_find(engine, name, error)};
    if (axis.index < 0) return false;
    axis.row = tw_param_at(engine, axis.index);
    if (!axis.row || axis.row->type == TW_PARAM_FILE)
        return tw_fail(error, TW_ERROR_INVALID, "%s cannot be tuned; frame.sweep can try a list of files",
                       name);
    if (!(is_discrete(axis.row) ? read_choices : read_bounds)(&axis, limits, error)) return false;
    for (; axis.channel < (axis.row->type == TW_PARAM_RGB ? 3 : 1); axis.channel++) {
        if (space->count == TW_SEARCH_MAX_DIMENSIONS)
            return tw_fail(error, TW_ERROR_LIMIT, "past the limit of %d values to tune (a colour is three)",
                           space->count);
        space->axes[space->count++] = axis;
    }
    return true;
}

bool tw_space_parse(const tw_engine *engine, const cJSON *parameters, tw_space *space, tw_error *error) {
    space->count = 0;
    bool named = cJSON_IsObject(parameters);
    for (const cJSON *item = named || cJSON_IsArray(parameters) ? parameters->child : NULL; item;
         item = item->next) {
        if (!named && !cJSON_IsString(item))
            return tw_fail(error, TW_ERROR_INVALID, "a list of parameters holds their names");
        if (!add_axes(engine, named ? item->string : item->valuestring,
                      named && !cJSON_IsNull(item) ? item : NULL, space, error))
            return false;
    }
    return space->count || tw_fail(error, TW_ERROR_INVALID,
                                   "name the parameters to tune, such as {\"exposure.ev\": [-3, 3]}");
}

/* A range of orders of magnitude, like a blend factor's, is searched by ratios. */
static bool by_ratios(const tw_axis *axis) {
    return axis->low > 0 && axis->high >= 20 * axis->low;
}

void tw_space_locate(const tw_space *space, const tw_settings *settings, double *point) {
    for (const tw_axis *axis = space->axes; axis < space->axes + space->count; axis++, point++) {
        double value = tw_settings_value(settings, axis->index).number[axis->channel];
        if (axis->choice_count) {
            int choice = axis->choice_count - 1;
            while (choice && axis->choices[choice] != value)
                choice--;
            *point = (choice + 0.5) / axis->choice_count;
        } else {
            value = fmin(fmax(value, axis->low), axis->high);
            *point = by_ratios(axis) ? log(value / axis->low) / log(axis->high / axis->low)
                                     : (value - axis->low) / (axis->high - axis->low);
        }
    }
}

static double value_at(const tw_axis *axis, double t) {
    if (axis->choice_count) return axis->choices[(int)fmin(t * axis->choice_count, axis->choice_count - 1)];
    double value = by_ratios(axis) ? axis->low * pow(axis->high / axis->low, t)
                                   : axis->low + t * (axis->high - axis->low);
    /* Digits that no picture could show would only clutter a preset. */
    double scale = pow(10, ceil(4 - log10(by_ratios(axis) ? value : axis->high - axis->low)));
    if (axis->row->type == TW_PARAM_INT) scale = 1;
    return fmin(fmax(round(value * scale) / scale, axis->low), axis->high) + 0.0;
}

void tw_space_assign(const tw_space *space, const double *point, tw_settings *settings) {
    for (const tw_axis *axis = space->axes; axis < space->axes + space->count; axis++) {
        tw_value value = tw_settings_value(settings, axis->index);
        value.number[axis->channel] = value_at(axis, *point++);
        tw_settings_set_value(settings, axis->index, value, NULL);
    }
}

double tw_space_size(const tw_space *space) {
    double size = 1;
    for (const tw_axis *axis = space->axes; axis < space->axes + space->count; axis++)
        size *= axis->choice_count                ? axis->choice_count
                : axis->row->type == TW_PARAM_INT ? axis->high - axis->low + 1
                                                  : INFINITY;
    return size;
}

cJSON *tw_space_values(const tw_space *space, const tw_settings *settings) {
    cJSON *values = cJSON_CreateObject();
    for (const tw_axis *axis = space->axes; axis < space->axes + space->count; axis++)
        if (!cJSON_GetObjectItemCaseSensitive(values, axis->row->name))
            cJSON_AddItemToObject(values, axis->row->name, tw_settings_json(settings, axis->index));
    return values;
}

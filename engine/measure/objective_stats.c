/* Reach given statistics. A residual is how far a figure lies outside its goal, times the goal's weight. */
#include <math.h>
#include <string.h>

#include "engine/json.h"
#include "engine/measure/objective.h"

static const struct {
    const char *name;
    size_t offset;
} figures[] = {
    {"luma.min", offsetof(tw_stats, luma.min)},       {"luma.p1", offsetof(tw_stats, luma.p1)},
    {"luma.median", offsetof(tw_stats, luma.median)}, {"luma.mean", offsetof(tw_stats, luma.mean)},
    {"luma.p99", offsetof(tw_stats, luma.p99)},       {"luma.max", offsetof(tw_stats, luma.max)},
    {"mean.r", offsetof(tw_stats, mean[0])},          {"mean.g", offsetof(tw_stats, mean[1])},
    {"mean.b", offsetof(tw_stats, mean[2])},          {"clipped_high", offsetof(tw_stats, clipped_high)},
    {"clipped_low", offsetof(tw_stats, clipped_low)},
};

enum { FIGURE_COUNT = sizeof figures / sizeof *figures };

typedef struct goal {
    int figure;
    double min, max, weight;
} goal;

typedef struct goals {
    const char *target;
    goal list[FIGURE_COUNT];
} goals;

static bool parse_goal(const cJSON *json, goal *g, tw_error *error) {
    *g = (goal){.min = -INFINITY, .max = INFINITY, .weight = 1};
    while (strcmp(figures[g->figure].name, json->string) != 0)
        g->figure++;
    if (cJSON_IsNumber(json)) return g->min = g->max = json->valuedouble, true;
    if (!tw_json_check_keys(json, json->string, (const char *[]){"min", "max", "weight", NULL}, error) ||
        !tw_objective_number(json, "min", -INFINITY, &g->min, error) ||
        !tw_objective_number(json, "max", g->min, &g->max, error) ||
        !tw_objective_number(json, "weight", 0, &g->weight, error))
        return false;
    return isfinite(g->min) || isfinite(g->max) ||
           tw_fail(error, TW_ERROR_INVALID, "the goal %s needs a number, a min or a max", json->string);
}

static bool parse(tw_objective *objective, tw_error *error) {
    goals *state = objective->state;
    const cJSON *json = objective->desc->objective, *list = cJSON_GetObjectItemCaseSensitive(json, "goals");
    const cJSON *target = cJSON_GetObjectItemCaseSensitive(json, "target");
    if (target && !(state->target = cJSON_GetStringValue(target)))
        return tw_fail(error, TW_ERROR_INVALID, "target must be a name, such as \"final\"");
    if (!list || !list->child)
        return tw_fail(error, TW_ERROR_INVALID, "give goals, such as {\"luma.median\": 0.45}");
    const char *names[FIGURE_COUNT + 1] = {0};
    for (int i = 0; i < FIGURE_COUNT; i++)
        names[i] = figures[i].name;
    if (!tw_json_check_keys(list, "goals", names, error)) return false;
    for (const cJSON *item = list->child; item; item = item->next)
        if (!parse_goal(item, &state->list[objective->residual_count++], error)) return false;
    objective->noise = 0.001;
    objective->good_enough = 0.0005;
    return true;
}

static bool judge(tw_objective *objective, const tw_shot *shot, double *score, float *residuals,
                  cJSON *measured, tw_error *error) {
    const goals *state = objective->state;
    tw_query query = {.kind = TW_QUERY_STATS, .target = state->target, .region = objective->desc->region};
    if (!tw_studio_render(objective->studio, shot, NULL, error) ||
        !tw_studio_ask(objective->studio, &query, 1, error))
        return false;
    for (int i = 0; i < objective->residual_count; i++) {
        const goal *g = &state->list[i];
        float value;
        memcpy(&value, (const char *)query.stats + figures[g->figure].offset, sizeof value);
        residuals[i] = (float)(g->weight * (value - fmin(fmax(value, g->min), g->max)));
        cJSON_AddItemToObject(measured, figures[g->figure].name, tw_json_float(value));
    }
    tw_query_free(&query);
    *score = tw_mean_magnitude(residuals, objective->residual_count);
    objective->effort.done++;
    return true;
}

const tw_objective_kind tw_stats_objective = {
    .type = "stats",
    .keys = (const char *const[]){"type", "goals", "target", NULL},
    .state_size = sizeof(goals),
    .parse = parse,
    .judge = judge,
};

/* The best anti-aliasing: a weighted sum of quality.h's figures, within a time budget. */
#include <math.h>

#include "engine/json.h"
#include "engine/measure/objective.h"

/* More than any picture's faults, so a trial within the budget always wins. */
static const double overrun_penalty = 1000;

/* A shorter trail counts for less, so that a handful of pixels cannot decide the search. */
static const double telling_trail = 0.005;

typedef struct weighing {
    double error, flicker, ghosting, sharpness, max_ms;
    tw_quality_desc run;
    tw_truth *truth;
} weighing;

static bool read_count(const cJSON *json, const char *key, int *count, tw_error *error) {
    double number = *count;
    if (!tw_objective_number(json, key, 1, &number, error)) return false;
    *count = (int)fmin(number, INT_MAX);
    return number == floor(number) || tw_fail(error, TW_ERROR_INVALID, "%s must be a whole number", key);
}

static bool read_weights(const cJSON *weights, weighing *w, tw_error *error) {
    return tw_json_check_keys(weights, "weights",
                              (const char *[]){"error", "flicker", "ghosting", "sharpness", NULL}, error) &&
           tw_objective_number(weights, "error", 0, &w->error, error) &&
           tw_objective_number(weights, "flicker", 0, &w->flicker, error) &&
           tw_objective_number(weights, "ghosting", 0, &w->ghosting, error) &&
           tw_objective_number(weights, "sharpness", 0, &w->sharpness, error);
}

static bool parse(tw_objective *objective, tw_error *error) {
    const cJSON *json = objective->desc->objective,
                *weights = cJSON_GetObjectItemCaseSensitive(json, "weights");
    weighing *w = objective->state;
    *w = (weighing){.error = 1,
                    .flicker = 1,
                    .ghosting = 0.1,
                    .sharpness = 1,
                    .max_ms = INFINITY,
                    .run = {.shot = objective->desc->shot,
                            .samples = objective->desc->shot->samples,
                            .region = objective->desc->region}};
    return (!weights || read_weights(weights, w, error)) &&
           tw_objective_number(json, "max_ms", 0.001, &w->max_ms, error) &&
           read_count(json, "frames", &w->run.frames, error) &&
           read_count(json, "samples", &w->run.samples, error) && tw_quality_check(&w->run, error);
}

static bool prepare(tw_objective *objective, const tw_shot *shot, tw_error *error) {
    weighing *w = objective->state;
    w->run.shot = shot;
    objective->effort.total = tw_truth_effort(&w->run) + objective->effort.total * tw_judging_effort(&w->run);
    return (w->truth = tw_truth_render(objective->studio, &w->run, &objective->effort, error));
}

static bool judge(tw_objective *objective, const tw_shot *shot, double *score, float *residuals,
                  cJSON *measured, tw_error *error) {
    const weighing *w = objective->state;
    tw_quality q;
    (void)residuals;
    if (!tw_truth_judge(w->truth, objective->studio, shot->settings, &q, &objective->effort, error))
        return false;
    double ghosting = q.ghosting * fmin(q.trail_share / telling_trail, 1);
    *score = w->error * q.error + w->flicker * q.flicker + w->ghosting * ghosting +
             w->sharpness * fabs(q.sharpness - 1);
    if (q.frame_ms > w->max_ms) *score += overrun_penalty * q.frame_ms / w->max_ms;
    cJSON_AddItemToObject(measured, "error", tw_json_float((float)q.error));
    cJSON_AddItemToObject(measured, "flicker", tw_json_float((float)q.flicker));
    cJSON_AddItemToObject(measured, "ghosting", tw_json_float((float)q.ghosting));
    cJSON_AddItemToObject(measured, "sharpness", tw_json_float((float)q.sharpness));
    cJSON_AddItemToObject(measured, "frame_ms", tw_json_float((float)q.frame_ms));
    return true;
}

static void release(tw_objective *objective) {
    tw_truth_destroy(((weighing *)objective->state)->truth);
}

const tw_objective_kind tw_quality_objective = {
    .type = "quality",
    .keys = (const char *const[]){"type", "weights", "max_ms", "frames", "samples", NULL},
    .state_size = sizeof(weighing),
    .parse = parse,
    .prepare = prepare,
    .judge = judge,
    .release = release,
};

#include "engine/measure/tune.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "engine/json.h"
#include "engine/measure/objective.h"
#include "engine/measure/space.h"

_Static_assert((int)TW_TUNE_MAX_DIMENSIONS == (int)TW_SEARCH_MAX_DIMENSIONS,
               "the stated limit is the search's");

enum { MAX_REPEATS = 500 }; /* in a row: by then, the search has nothing new to try */

typedef struct tuner {
    const tw_objective_kind *kind;
    tw_objective objective;
    tw_space space;
    tw_shot shot;
    int budget, count, repeats;
    cJSON *trials, *measured;
    double best_score, start_score;
    tw_settings *best;
    tw_error failure;
} tuner;

bool tw_objective_number(const cJSON *object, const char *key, double least, double *number,
                         tw_error *error) {
    const cJSON *field = cJSON_GetObjectItemCaseSensitive(object, key);
    if (!field) return true;
    if (!cJSON_IsNumber(field) || fabs(field->valuedouble) > 1e9)
        return tw_fail(error, TW_ERROR_INVALID, "%s must be a number within a billion of 0", key);
    *number = field->valuedouble;
    return *number >= least || tw_fail(error, TW_ERROR_INVALID, "%s must be at least %g", key, least);
}

double tw_mean_magnitude(const float *values, int count) {
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += fabsf(values[i]);
    return sum / count;
}

static const tw_objective_kind *find_kind(const cJSON *objective, tw_error *error) {
    const tw_objective_kind *kinds[] = {&tw_stats_objective, &tw_match_objective, &tw_quality_objective};
    const char *type = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(objective, "type"));
    for (int i = 0; type && i < 3; i++)
        if (!strcmp(type, kinds[i]->type))
            return tw_json_check_keys(objective, "objective", kinds[i]->keys, error) ? kinds[i] : NULL;
    tw_fail(error, TW_ERROR_INVALID, "the objective's type must be stats, match or quality");
    return NULL;
}

static bool parse(tuner *t, const tw_tune_desc *desc, tw_error *error) {
    *t = (tuner){.budget = desc->budget ? desc->budget : TW_TUNE_DEFAULT_BUDGET,
                 .objective.desc = desc,
                 .best_score = INFINITY};
    if (t->budget < 1 || t->budget > TW_TUNE_MAX_BUDGET)
        return tw_fail(error, t->budget < 1 ? TW_ERROR_INVALID : TW_ERROR_LIMIT,
                       "budget must be from 1 to the limit of %d trials, not %d", TW_TUNE_MAX_BUDGET,
                       t->budget);
    if (!tw_space_parse(tw_settings_engine(desc->shot->settings), desc->parameters, &t->space, error) ||
        !tw_shot_check(desc->shot, error) || !(t->kind = find_kind(desc->objective, error)))
        return false;
    t->budget = (int)fmin(t->budget, tw_space_size(&t->space));
    if (!(t->objective.state = calloc(1, t->kind->state_size)))
        return tw_fail(error, TW_ERROR_MEMORY, "out of memory");
    return t->kind->parse(&t->objective, error);
}

static void release(tuner *t) {
    if (t->objective.state && t->kind->release) t->kind->release(&t->objective);
    free(t->objective.state);
    tw_studio_close(t->objective.studio);
    tw_shot_free(&t->shot);
    tw_settings_destroy(t->best);
    cJSON_Delete(t->trials);
    cJSON_Delete(t->measured);
}

bool tw_tune_check(const tw_tune_desc *desc, tw_error *error) {
    tuner t;
    bool valid = parse(&t, desc, error);
    release(&t);
    return valid;
}

static const cJSON *earlier_score(const tuner *t, const cJSON *values) {
    for (const cJSON *trial = t->trials->child; trial; trial = trial->next)
        if (cJSON_Compare(trial->child, values, true)) return trial->child->next;
    return NULL;
}

static void record(tuner *t, const double *point, cJSON *values, double score, cJSON *measured) {
    cJSON *trial = cJSON_CreateObject();
    cJSON_AddItemToObject(trial, "values", values);
    cJSON_AddItemToObject(trial, "score", tw_json_float((float)score));
    cJSON_AddItemToArray(t->trials, trial);
    if (!t->count++) t->start_score = score;
    if (score < t->best_score) {
        cJSON *worse = t->measured;
        t->measured = measured;
        measured = worse;
        t->best_score = score;
        tw_space_assign(&t->space, point, t->best);
    }
    cJSON_Delete(measured);
}

/* Rounding maps many points to the same values. Those are one trial, though residuals have to be rendered
 * again. */
static bool try_point(void *user, const double *point, double *score, float *residuals) {
    tuner *t = user;
    tw_space_assign(&t->space, point, t->shot.settings);
    cJSON *values = tw_space_values(&t->space, t->shot.settings), *measured = cJSON_CreateObject();
    const cJSON *known = earlier_score(t, values);
    t->repeats = known ? t->repeats + 1 : 0;
    if (known) *score = known->valuedouble;

    /* Values that this device cannot hold, such as 8x MSAA, simply lose. */
    bool possible = tw_shot_check(&t->shot, t->count ? NULL : &t->failure);
    if (!possible) *score = 1e30;
    tw_effort *effort = &t->objective.effort, spent = *effort;
    bool judged = !possible || (known && !t->objective.residual_count) ||
                  t->kind->judge(&t->objective, &t->shot, score, residuals, measured, &t->failure);
    if (known) *effort = spent;
    if (judged && !known)
        record(t, point, values, *score, measured);
    else
        cJSON_Delete(values), cJSON_Delete(measured);

    return !t->failure.id &&
           tw_task_report(effort->task, effort->done, effort->total, "tuning", &t->failure) &&
           t->count < t->budget && t->best_score > t->objective.good_enough && t->repeats < MAX_REPEATS;
}

static bool search(tuner *t, uint64_t seed, tw_error *error) {
    tw_search_desc desc = {.dimensions = t->space.count,
                           .seed = seed,
                           .residual_count = t->objective.residual_count,
                           .noise = t->objective.noise,
                           .try = try_point,
                           .user = t};
    for (int i = 0; i < t->space.count; i++)
        desc.choices[i] = t->space.axes[i].choice_count;
    tw_space_locate(&t->space, t->shot.settings, desc.start);
    t->trials = cJSON_CreateArray();
    t->best = tw_settings_create(tw_settings_engine(t->shot.settings));
    if (!tw_search(&desc)) return tw_fail(error, TW_ERROR_MEMORY, "out of memory");
    if (t->failure.id) return tw_fail(error, t->failure.id, "%s", t->failure.message);
    if (t->best_score == INFINITY)
        return tw_fail(error, TW_ERROR_INVALID, "no trial had a finite score; check the objective's numbers");
    tw_settings_overlay(t->shot.settings, t->best);
    return !t->kind->conclude || t->kind->conclude(&t->objective, &t->shot, t->measured, error);
}

static void hand_over(tuner *t, tw_tuning *tuning) {
    *tuning = (tw_tuning){t->best, cJSON_CreateObject()};
    cJSON_AddItemToObject(tuning->report, "values", tw_space_values(&t->space, t->best));
    cJSON_AddItemToObject(tuning->report, "score", tw_json_float((float)t->best_score));
    cJSON_AddItemToObject(tuning->report, "start_score", tw_json_float((float)t->start_score));
    cJSON_AddItemToObject(tuning->report, "measured", t->measured ? t->measured : cJSON_CreateObject());
    cJSON_AddItemToObject(tuning->report, "trials", t->trials);
    t->best = NULL;
    t->measured = t->trials = NULL;
}

bool tw_tune_run(const tw_tune_desc *desc, tw_tuning *tuning, tw_task *task, tw_error *error) {
    tw_engine *engine = tw_settings_engine(desc->shot->settings);
    *tuning = (tw_tuning){0};
    tuner t;
    bool done = parse(&t, desc, error);
    tw_shot_copy(desc->shot, &t.shot);
    t.objective.effort = (tw_effort){.task = task, .total = t.budget};
    done = done && tw_shot_complete(engine, &t.shot, task, error) &&
           (t.objective.studio = tw_studio_open(engine, task, error)) &&
           (!t.kind->prepare || t.kind->prepare(&t.objective, &t.shot, error)) &&
           search(&t, desc->seed, error);
    if (done) hand_over(&t, tuning);
    release(&t);
    return done;
}

void tw_tuning_free(tw_tuning *tuning) {
    tw_settings_destroy(tuning->best);
    cJSON_Delete(tuning->report);
    *tuning = (tw_tuning){0};
}

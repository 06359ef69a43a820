/* What a search is after. Each kind is one file. */
#pragma once

#include "engine/measure/quality.h"
#include "engine/measure/tune.h"

typedef struct tw_objective {
    const tw_tune_desc *desc;
    tw_studio *studio;
    tw_effort effort; /* `total` starts as the budget, and a trial counts 1 unless the kind says otherwise */
    int residual_count;
    double noise;       /* as in tw_search_desc */
    double good_enough; /* a score that ends the search */
    void *state;        /* the kind's own, zeroed */
} tw_objective;

typedef struct tw_objective_kind {
    const char *type;
    const char *const *keys;
    size_t state_size;

    bool (*parse)(tw_objective *objective, tw_error *error);                        /* never blocks */
    bool (*prepare)(tw_objective *objective, const tw_shot *shot, tw_error *error); /* may be NULL */

    /* Scores a shot, and adds what it measured to an object. */
    bool (*judge)(tw_objective *objective, const tw_shot *shot, double *score, float *residuals,
                  cJSON *measured, tw_error *error);
    bool (*conclude)(tw_objective *objective, const tw_shot *best, cJSON *measured,
                     tw_error *error);        /* may be NULL */
    void (*release)(tw_objective *objective); /* may be NULL */
} tw_objective_kind;

extern const tw_objective_kind tw_stats_objective, tw_match_objective, tw_quality_objective;

/* Reads an optional number of at least `least`. */
bool tw_objective_number(const cJSON *object, const char *key, double least, double *number, tw_error *error);
double tw_mean_magnitude(const float *values, int count);

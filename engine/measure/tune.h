/* A seeded search for parameter values, made aside. docs/tuning.md describes it. Any thread; the check never
 * blocks. */
#pragma once

#include "engine/shot.h"

enum { TW_TUNE_MAX_BUDGET = 2000, TW_TUNE_MAX_DIMENSIONS = 16, TW_TUNE_DEFAULT_BUDGET = 100 };

typedef struct tw_tune_desc {
    const tw_shot *shot; /* its values are the first trial */

    /* For each name: [min, max] of a number, or of each channel of a colour; a list of choices to try; or
     * null for all that it allows. An array of names is short for null each. */
    const cJSON *parameters;

    /* One of
     *   {"type": "stats", "goals": {"luma.median": 0.45, "clipped_high": {"max": 0.01}}, "target": "final"}
     *   {"type": "match", "reference": "picture.png"}
     *   {"type": "quality", "weights": {"error": 1, "flicker": 1, "ghosting": 0.1, "sharpness": 1},
     * "max_ms": 8, "frames": 8, "samples": 64} Goals are luma.{min,p1,median,mean,p99,max}, mean.{r,g,b},
     * clipped_high and clipped_low; each is a number, or has `min`, `max` or both, and optionally `weight`.
     * Only `type` and `goals` or `reference` are required. */
    const cJSON *objective;

    const tw_origin *origin; /* for the reference */
    tw_rect region;
    int budget; /* trials; 0 for the default */
    uint64_t seed;
} tw_tune_desc;

typedef struct tw_tuning {
    tw_settings *best; /* only the tuned values are assigned: ready for tw_engine_change */

    /* {values, score, start_score, measured, trials: [{values, score}]}. Lower scores are better. `measured`
     * is of the best trial: each goal's value; flip_mean and rms; or error, flicker, ghosting, sharpness and
     * frame_ms. */
    cJSON *report;
} tw_tuning;

bool tw_tune_check(const tw_tune_desc *desc, tw_error *error);
bool tw_tune_run(const tw_tune_desc *desc, tw_tuning *tuning, tw_task *task, tw_error *error);
void tw_tuning_free(tw_tuning *tuning);

/* Every combination of some lists of values, as in {"exposure.ev": [-1, 0, 1], "tonemap.operator": ["aces",
 * "agx"]}. Combinations are numbered with the last list varying fastest. */
#pragma once

#include "engine/settings.h"

/* How many there are, or -1 unless each list has a value and a parameter's name, and there are at most
 * `limit`. */
int tw_permutation_count(const tw_engine *engine, const cJSON *lists, int limit, tw_error *error);

/* Combination `index`, as an object of name: value. The caller's to delete. */
cJSON *tw_permutation_values(const cJSON *lists, int index);

/* The options that say when two pictures differ, for `compare` and `batch`. */
#pragma once

#include <math.h>

#include "cli/cli.h"
#include "image/compare.h"

#define TW_TOLERANCE_OPTIONS(tolerance)                                                                      \
    {"max-mean",                                                                                             \
     0,                                                                                                      \
     POPT_ARG_DOUBLE | POPT_ARGFLAG_SHOW_DEFAULT,                                                            \
     &(tolerance).mean,                                                                                      \
     0,                                                                                                      \
     "the highest mean FLIP that passes, 0..1",                                                              \
     "FLIP"},                                                                                                \
    {                                                                                                        \
        "max-patch", 0, POPT_ARG_DOUBLE, &(tolerance).patch, 0,                                              \
            "the same for the worst patch of 16x16 pixels (default: 0.06, or 0.25 where two devices may be " \
            "the cause)",                                                                                    \
            "FLIP"                                                                                           \
    }

#define TW_TOLERANCE_UNSET ((tw_tolerance){.mean = TW_DEFAULT_TOLERANCE.mean, .patch = INFINITY})

/* After parsing. A patch limit that was given holds for every picture. */
static inline bool tw_tolerance_complete(tw_tolerance *tolerance, tw_error *error) {
    bool given = tolerance->patch != INFINITY;
    tolerance->strict_patch = given ? tolerance->patch : TW_DEFAULT_TOLERANCE.strict_patch;
    if (!given) tolerance->patch = TW_DEFAULT_TOLERANCE.patch;
    return (tolerance->mean >= 0 && tolerance->mean <= 1 && tolerance->patch >= 0 && tolerance->patch <= 1) ||
           tw_fail(error, TW_ERROR_INVALID, "--max-mean and --max-patch must be in 0..1");
}

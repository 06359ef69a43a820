/* The options that say when two pictures differ, for `compare` and `batch`. */
#pragma once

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
        "max-patch", 0, POPT_ARG_DOUBLE | POPT_ARGFLAG_SHOW_DEFAULT, &(tolerance).patch, 0,                  \
            "the same for the worst patch of 16x16 pixels", "FLIP"                                           \
    }

static inline bool tw_tolerance_check(tw_tolerance tolerance, tw_error *error) {
    return (tolerance.mean >= 0 && tolerance.mean <= 1 && tolerance.patch >= 0 && tolerance.patch <= 1) ||
           tw_fail(error, TW_ERROR_INVALID, "--max-mean and --max-patch must be in 0..1");
}

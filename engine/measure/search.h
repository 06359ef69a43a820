/* Minimises a costly function over the unit cube, without derivatives. The same seed gives the same trials.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { TW_SEARCH_MAX_DIMENSIONS = 16 };

typedef struct tw_search_desc {
    int dimensions;
    int choices[TW_SEARCH_MAX_DIMENSIONS]; /* above 0: the axis is this many equal cells, in no order */
    double start[TW_SEARCH_MAX_DIMENSIONS];
    uint64_t seed;

    /* Where the score is the mean magnitude of some residuals, giving them makes the search much shorter. */
    int residual_count;
    double noise; /* in each residual, as rounding makes it */

    /* Returns false to end the search: the budget is spent, the score is good enough, or something failed. */
    bool (*try)(void *user, const double *point, double *score, float *residuals);
    void *user;
} tw_search_desc;

/* Runs until `try` ends it; the caller keeps the best point. False if it ran out of memory. */
bool tw_search(const tw_search_desc *desc);

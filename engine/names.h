/* Helping with a mistyped name. */
#pragma once

#include <stddef.h>

/* Start with `(tw_nearest){.typed = name}` and offer every known name. */
typedef struct tw_nearest {
    const char *typed;
    const char *best; /* NULL while nothing is close */
    int distance;
    char hint[96];
} tw_nearest;

void tw_nearest_offer(tw_nearest *nearest, const char *name);
const char *tw_nearest_hint(tw_nearest *nearest); /* `; did you mean "x"?`, or nothing */

/* Writes "a, b, c" from a list that ends with NULL, and returns `text`. */
const char *tw_names_join(const char *const *names, char *text, size_t size);

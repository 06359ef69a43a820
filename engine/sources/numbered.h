/* Finds the run of numbered pictures in a folder. */
#pragma once

#include "engine/sources/source.h"

/* Their real paths in order of number, ending with NULL. The run is the largest set of names that differ only
 * in their last number; a tie is an error, and gaps and other pictures are warnings. */
char **tw_numbered_list(const char *folder, const tw_load *load, int *count, tw_error *error);
void tw_numbered_free(char **paths);

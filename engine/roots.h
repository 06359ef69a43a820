/* The folders that a client may read from. Shared and immutable. A NULL tw_roots is the user: anything goes.
 */
#pragma once

#include <limits.h>
#include <stddef.h>

#include "tonewire/error.h"

typedef struct tw_roots tw_roots;

tw_roots *tw_roots_create(const char *const *folders, size_t count, tw_error *error);
tw_roots *tw_roots_retain(const tw_roots *roots);
void tw_roots_release(tw_roots *roots);
const char *const *tw_roots_list(const tw_roots *roots); /* real paths, ending with NULL */

/* Before the roots are shared: one more start for a relative path. It opens nothing that they do not. */
void tw_roots_look_last_in(tw_roots *roots, const char *folder);

/* Finds the existing file or folder that `path` names, with links resolved. A relative path starts at `base`;
 * without one, at the working folder and then at each root. Outside the roots the answer is TW_ERROR_DENIED,
 * whether or not the file exists. */
bool tw_roots_resolve(const tw_roots *roots, const char *base, const char *path, char real[PATH_MAX],
                      tw_error *error);

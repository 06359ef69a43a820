#include "engine/roots.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "engine/names.h"

struct tw_roots {
    atomic_int references;
    char *last_resort;
    char *folders[];
};

static void destroy(tw_roots *roots) {
    for (char **folder = roots->folders; *folder; folder++)
        free(*folder);
    free(roots->last_resort);
    free(roots);
}

tw_roots *tw_roots_create(const char *const *folders, size_t count, tw_error *error) {
    tw_roots *roots = calloc(1, sizeof *roots + (count + 1) * sizeof *roots->folders);
    if (!roots) return tw_fail(error, TW_ERROR_MEMORY, "out of memory"), NULL;
    roots->references = 1;
    for (size_t i = 0; i < count; i++) {
        if ((roots->folders[i] = realpath(folders[i], NULL))) continue;
        tw_fail(error, TW_ERROR_NOT_FOUND, "root %s: %s", folders[i], strerror(errno));
        destroy(roots);
        return NULL;
    }
    return roots;
}

void tw_roots_look_last_in(tw_roots *roots, const char *folder) {
    roots->last_resort = strdup(folder);
}

tw_roots *tw_roots_retain(const tw_roots *roots) {
    tw_roots *shared = (tw_roots *)roots;
    if (shared) shared->references++;
    return shared;
}

void tw_roots_release(tw_roots *roots) {
    if (roots && !--roots->references) destroy(roots);
}

const char *const *tw_roots_list(const tw_roots *roots) {
    return (const char *const *)roots->folders;
}

static bool contains(const tw_roots *roots, const char *real) {
    if (!roots) return true;
    for (char *const *folder = roots->folders; *folder; folder++) {
        size_t length = strlen(*folder);
        if (!strncmp(real, *folder, length) && (length == 1 || !real[length] || real[length] == '/'))
            return true;
    }
    return false;
}

/* Returns 0, an errno, or -1 for a place outside the roots. A missing file is judged by its nearest folder
 * that exists, so that the answer tells nothing about what lies outside. */
static int look(const tw_roots *roots, const char *base, const char *path, char real[PATH_MAX]) {
    char whole[PATH_MAX];
    bool absolute = path[0] == '/';
    if (snprintf(whole, sizeof whole, "%s/%s", absolute ? "" : base, path + absolute) >= PATH_MAX)
        return ENAMETOOLONG;
    int failure = 0;
    while (!realpath(whole[0] ? whole : "/", real)) {
        if (!failure) failure = errno;
        char *slash = strrchr(whole, '/');
        if (!slash) return -1;
        *slash = '\0';
    }
    return contains(roots, real) ? failure : -1;
}

bool tw_roots_resolve(const tw_roots *roots, const char *base, const char *path, char real[PATH_MAX],
                      tw_error *error) {
    int failure = *path ? look(roots, base ? base : ".", path, real) : ENOENT;
    if (roots && !base && *path && path[0] != '/') {
        /* A working folder that is no root says nothing about the path. */
        char working[PATH_MAX];
        bool judged = look(roots, ".", ".", working) == 0;
        for (char *const *folder = roots->folders; failure && *folder; folder++, judged = true) {
            int here = look(roots, *folder, path, real);
            if (here == 0 || !judged) failure = here;
        }
        if (failure && roots->last_resort && !look(roots, roots->last_resort, path, real)) failure = 0;
    }
    if (!failure) return true;
    if (base && strchr(path, '\\')) { /* from a file that was written on Windows */
        char slashed[PATH_MAX];
        snprintf(slashed, sizeof slashed, "%s", path);
        for (char *c = slashed; (c = strchr(c, '\\'));)
            *c = '/';
        return tw_roots_resolve(roots, base, slashed, real, error);
    }
    if (base && *path && !strncmp(path + 1, ":/", 2))
        return tw_fail(error, TW_ERROR_NOT_FOUND,
                       "%.300s is on a Windows drive; give it relative to the file that names it", path);
    if (failure > 0 || !roots)
        return tw_fail(error, TW_ERROR_NOT_FOUND, "%.300s: %s", path,
                       strerror(failure > 0 ? failure : ENOENT));
    char list[200];
    return tw_fail(error, TW_ERROR_DENIED,
                   "%.200s is outside the folders that clients may read (%s); see --root", path,
                   tw_names_join(tw_roots_list(roots), list, sizeof list));
}

#include "engine/sources/numbered.h"

#include <assert.h>
#include <ctype.h>
#include <dirent.h>
#include <stdlib.h>
#include <string.h>

#include "image/decode.h"
#include "image/file.h"

/* "shot_0012.exr" is the prefix "shot_", the number 12 and the suffix ".exr". */
typedef struct numbered {
    int prefix_length;
    unsigned long long number;
    const char *suffix; /* NULL if the name has no number */
} numbered;

static numbered split(const char *name) {
    const char *end = strrchr(name, '.');
    while (end > name && !isdigit((unsigned char)end[-1]))
        end--;
    const char *start = end;
    while (start > name && isdigit((unsigned char)start[-1]))
        start--;
    return start == end ? (numbered){0} : (numbered){(int)(start - name), strtoull(start, NULL, 10), end};
}

/* Hidden files include the "._0001.exr" that macOS leaves on other file systems. */
static int is_frame(const struct dirent *entry) {
    return entry->d_name[0] != '.' && tw_image_is_picture(entry->d_name) && split(entry->d_name).suffix;
}

static int compare_runs(const char *a, const char *b) {
    numbered x = split(a), y = split(b);
    assert(x.suffix && y.suffix);
    if (x.prefix_length != y.prefix_length) return x.prefix_length - y.prefix_length;
    int order = strncmp(a, b, (size_t)x.prefix_length);
    return order ? order : strcasecmp(x.suffix, y.suffix);
}

static int by_run_and_number(const struct dirent **a, const struct dirent **b) {
    int order = compare_runs((*a)->d_name, (*b)->d_name);
    unsigned long long x = split((*a)->d_name).number, y = split((*b)->d_name).number;
    return order ? order : (x > y) - (x < y);
}

/* Returns the first entry of the longest run, or -1. */
static int longest_run(struct dirent **entries, int count, int *length, const char *folder, tw_error *error) {
    int best = -1, rival = -1;
    *length = 0;
    for (int first = 0, end = 0; first < count; first = end) {
        while (end < count && !compare_runs(entries[first]->d_name, entries[end]->d_name))
            end++;
        if (end - first == *length) rival = first;
        if (end - first > *length) best = first, rival = -1, *length = end - first;
    }
    if (best < 0)
        tw_fail(error, TW_ERROR_BAD_FILE, "%s holds no numbered pictures, such as 0001.exr", folder);
    if (rival < 0) return best;
    tw_fail(error, TW_ERROR_BAD_FILE,
            "%s holds two runs of frames, from %s and from %s; give each its own folder", folder,
            entries[best]->d_name, entries[rival]->d_name);
    return -1;
}

static bool check_numbers(struct dirent **run, int length, const char *folder, const tw_load *load,
                          tw_error *error) {
    bool warned = false;
    for (int i = 1; i < length; i++) {
        const char *before = run[i - 1]->d_name, *name = run[i]->d_name;
        unsigned long long step = split(name).number - split(before).number;
        if (!step)
            return tw_fail(error, TW_ERROR_BAD_FILE, "%s: %s and %s have the same number", folder, before,
                           name);
        if (step > 1 && !warned)
            tw_log_print(load->log, TW_LOG_WARNING,
                         "%s has a gap between %s and %s; the files play one after another", folder, before,
                         name);
        warned |= step > 1;
    }
    return true;
}

static char **resolve_all(struct dirent **run, int length, const char *folder, const tw_load *load,
                          tw_error *error) {
    char **paths = calloc((size_t)length + 1, sizeof *paths), real[PATH_MAX];
    if (!paths) return tw_fail(error, TW_ERROR_MEMORY, "out of memory"), NULL;
    for (int i = 0; i < length; i++) {
        if (!tw_roots_resolve(load->roots, folder, run[i]->d_name, real, error))
            return tw_numbered_free(paths), NULL;
        paths[i] = strdup(real);
    }
    return paths;
}

char **tw_numbered_list(const char *folder, const tw_load *load, int *count, tw_error *error) {
    struct dirent **entries;
    int found = scandir(folder, &entries, is_frame, by_run_and_number);
    if (found < 0) return tw_fail_errno(error, "read", folder), NULL;

    const char *name = tw_path_name(folder);
    int first = longest_run(entries, found, count, name, error);
    bool valid = first >= 0 && check_numbers(entries + first, *count, name, load, error);
    if (valid && *count < found)
        tw_log_print(load->log, TW_LOG_WARNING,
                     "%s: playing the %d frames from %s, and leaving out %d other pictures", name, *count,
                     entries[first]->d_name, found - *count);
    char **paths = valid ? resolve_all(entries + first, *count, folder, load, error) : NULL;
    for (int i = 0; i < found; i++)
        free(entries[i]);
    free(entries);
    return paths;
}

void tw_numbered_free(char **paths) {
    for (char **path = paths; path && *path; path++)
        free(*path);
    free(paths);
}

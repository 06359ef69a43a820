#include "engine/batch/folders.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "image/file.h"

enum { MAX_FOLDER = PATH_MAX - 2 * NAME_MAX };

char *tw_path_in(char path[PATH_MAX], const char *folder, const char *name) {
    snprintf(path, PATH_MAX, "%.*s/%.*s", PATH_MAX - NAME_MAX - 2, folder, NAME_MAX, name);
    return path;
}

char *tw_shard_path(char path[PATH_MAX], const tw_batch_folders *folders, const char *stem,
                    const char *ending) {
    char name[NAME_MAX];
    snprintf(name, sizeof name, "%s%s%s", stem, folders->shard, ending);
    return tw_path_in(path, folders->output, name);
}

char *tw_error_map_path(char path[PATH_MAX], const tw_batch_folders *folders, const char *file) {
    char name[NAME_MAX];
    snprintf(name, sizeof name, "%s.flip.png", file);
    return tw_path_in(path, folders->differences, name);
}

/* realpath, for a folder whose last parts may not exist yet. */
static bool resolve(const char *path, char real[PATH_MAX], tw_error *error) {
    if (!*path) return tw_fail(error, TW_ERROR_INVALID, "a folder's name must not be empty");
    if (!realpath(*path == '/' ? "/" : ".", real)) return tw_fail_errno(error, "find", path);
    for (const char *at = path; *(at += strspn(at, "/"));) {
        char longer[2 * PATH_MAX];
        int length = (int)strcspn(at, "/");
        snprintf(longer, sizeof longer, "%s/%.*s", strcmp(real, "/") ? real : "", length, at);
        if (strlen(longer) > MAX_FOLDER)
            return tw_fail(error, TW_ERROR_LIMIT, "a folder's path is past the limit of %d bytes",
                           MAX_FOLDER);
        if (!realpath(longer, real)) {
            if (errno != ENOENT || strspn(at, ".") == 2) return tw_fail_errno(error, "find", path);
            memcpy(real, longer, strlen(longer) + 1);
            if (length == 1 && *at == '.') *strrchr(real, '/') = 0;
        }
        at += length;
    }
    return true;
}

static bool is_within(const char *path, const char *folder) {
    size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 && (path[length] == 0 || path[length] == '/');
}

/* One folder can be mounted in two places, as containers often have it. */
static bool is_same(const char *a, const char *b) {
    struct stat x, y;
    return stat(a, &x) == 0 && stat(b, &y) == 0 && x.st_dev == y.st_dev && x.st_ino == y.st_ino;
}

bool tw_batch_folders_find(tw_batch_folders *folders, const tw_batch_desc *desc, tw_error *error) {
    *folders = (tw_batch_folders){0};
    if (desc->shard.count > 1)
        snprintf(folders->shard, sizeof folders->shard, "-%d-of-%d", desc->shard.index, desc->shard.count);
    char path[PATH_MAX];
    if (!resolve(desc->output, folders->output, error)) return false;
    if (!desc->against) return true;
    if (!resolve(desc->against, folders->approved, error) ||
        !resolve(tw_path_in(path, folders->output, TW_DIFFERENCES), folders->differences, error))
        return false;
    if (is_within(folders->output, folders->approved) || is_within(folders->differences, folders->approved) ||
        is_same(folders->output, folders->approved))
        return tw_fail(
            error, TW_ERROR_INVALID,
            "-o %s would write into the approved folder, %s; render elsewhere, and approve with --update",
            desc->output, desc->against);
    return desc->update || access(tw_path_in(path, folders->approved, "."), R_OK) == 0 ||
           tw_fail(error, TW_ERROR_NOT_FOUND, "there is no approved folder %s to read; --update makes it",
                   desc->against);
}

bool tw_folder_each(const char *folder, const char *pattern, bool (*visit)(void *user, const char *path),
                    void *user) {
    DIR *listing = opendir(folder);
    bool going = true;
    char path[PATH_MAX];
    for (const struct dirent *entry; going && listing && (entry = readdir(listing));)
        if (fnmatch(pattern, entry->d_name, FNM_PERIOD) == 0)
            going = visit(user, tw_path_in(path, folder, entry->d_name));
    if (listing) closedir(listing);
    return going;
}

static bool remove_if_old(void *age, const char *path) {
    struct stat file;
    if (*(int *)age == 0 || (stat(path, &file) == 0 && time(NULL) - file.st_mtime >= *(int *)age))
        unlink(path);
    return true;
}

void tw_folder_sweep(const char *folder, const char *pattern, int age) {
    tw_folder_each(folder, pattern, remove_if_old, &age);
}

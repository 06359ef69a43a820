#include "protocol/folders.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "image/file.h"

struct tw_folders {
    tw_roots *given;
    tw_roots *_Atomic with_uploads; /* a root must exist, and that folder may be made later */
    char captures[PATH_MAX];        /* absolute */
};

static bool too_long(tw_error *error) {
    return tw_fail(error, TW_ERROR_INVALID, "the path is too long");
}

static bool append_name(char path[PATH_MAX], const char *name, size_t length, tw_error *error) {
    size_t used = strlen(path);
    if (used + 1 + length >= PATH_MAX || length > NAME_MAX) return too_long(error);
    snprintf(path + used, PATH_MAX - used, "%s%.*s", used && path[used - 1] == '/' ? "" : "/", (int)length,
             name);
    return true;
}

/* Like realpath, for a path whose end need not exist yet. A link that leads nowhere is refused. */
static bool resolve(const char *start, const char *path, char real[PATH_MAX], tw_error *error) {
    snprintf(real, PATH_MAX, "%s", *path == '/' ? "/" : start);
    bool exists = true;
    for (const char *name = path; *(name += strspn(name, "/")); name += strcspn(name, "/")) {
        size_t length = strcspn(name, "/");
        if (length == 1 && *name == '.') continue;
        if (!append_name(real, name, length, error)) return false;
        char found[PATH_MAX];
        struct stat status;
        if ((exists = exists && realpath(real, found)))
            snprintf(real, PATH_MAX, "%s", found);
        else if (!lstat(real, &status) || !strcmp(tw_path_name(real), ".."))
            return tw_fail(error, TW_ERROR_DENIED, "%.300s does not lead into the capture folder", path);
    }
    return true;
}

static bool locate(const tw_folders *folders, const char *path, char real[PATH_MAX], tw_error *error) {
    char captures[PATH_MAX];
    if (!resolve("/", folders->captures, captures, error) || !resolve(captures, path, real, error))
        return false;
    size_t length = strlen(captures);
    return (!strncmp(real, captures, length) && (length == 1 || real[length] == '/')) ||
           tw_fail(error, TW_ERROR_DENIED, "%.200s is outside the capture folder, %.200s; see --capture-dir",
                   path, captures);
}

/* A capture can be read back under the name that it was written with. */
static tw_roots *make_roots(const tw_folders *folders, const char *const *list, size_t count,
                            tw_error *error) {
    tw_roots *roots = tw_roots_create(list, count, error);
    if (roots) tw_roots_look_last_in(roots, folders->captures);
    return roots;
}

static bool add_root(tw_folders *folders, const char *uploads, tw_error *error) {
    const char *const *given = tw_roots_list(folders->given);
    size_t count = 0;
    while (given[count])
        count++;
    const char *all[count + 1];
    memcpy(all, given, count * sizeof *all);
    all[count] = uploads;
    tw_roots *none = NULL, *roots = make_roots(folders, all, count + 1, error);
    if (!roots) return false;
    if (!atomic_compare_exchange_strong(&folders->with_uploads, &none, roots)) tw_roots_release(roots);
    return true;
}

tw_folders *tw_folders_create(const tw_protocol_desc *desc, tw_error *error) {
    tw_folders *folders = calloc(1, sizeof *folders);
    if (!folders) return tw_fail(error, TW_ERROR_MEMORY, "out of memory"), NULL;
    const char *captures = desc->capture_dir ? desc->capture_dir : "captures";
    char here[PATH_MAX] = "/", uploads[PATH_MAX];
    bool made = (*captures == '/' || getcwd(here, sizeof here) || tw_fail_errno(error, "find", captures)) &&
                resolve(here, captures, folders->captures, error) &&
                (folders->given = make_roots(folders, desc->roots, desc->root_count, error));
    if (!made) return tw_folders_destroy(folders), NULL;
    /* Those of earlier runs, which saved presets may name. */
    if (locate(folders, "uploads", uploads, NULL)) add_root(folders, uploads, NULL);
    return folders;
}

void tw_folders_destroy(tw_folders *folders) {
    if (!folders) return;
    tw_roots_release(folders->given);
    tw_roots_release(folders->with_uploads);
    free(folders);
}

const tw_roots *tw_folders_roots(tw_folders *folders) {
    const tw_roots *roots = folders->with_uploads;
    return roots ? roots : folders->given;
}

const char *tw_folders_captures(const tw_folders *folders) {
    return folders->captures;
}

bool tw_folders_check(tw_folders *folders, const char *path, bool overwrite, tw_error *error) {
    char real[PATH_MAX];
    if (!locate(folders, path, real, error)) return false;
    return overwrite || access(real, F_OK) != 0 ||
           tw_fail(error, TW_ERROR_CONFLICT, "%.300s exists; give overwrite: true to replace it", path);
}

bool tw_folders_write(tw_folders *folders, const char *path, bool overwrite, const void *data, size_t size,
                      char real[PATH_MAX], tw_error *error) {
    if (!locate(folders, path, real, error)) return false;
    char parent[PATH_MAX];
    snprintf(parent, sizeof parent, "%.*s", (int)(tw_path_name(real) - real), real);
    return tw_folder_make(parent, 0777, error) && tw_file_write(real, data, size, overwrite, error);
}

bool tw_folders_uploads(tw_folders *folders, char real[PATH_MAX], tw_error *error) {
    return tw_folder_make(folders->captures, 0777, error) && locate(folders, "uploads", real, error) &&
           tw_folder_make(real, 0700, error) && (folders->with_uploads || add_root(folders, real, error));
}

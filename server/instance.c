#include "server/instance.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "engine/json.h"
#include "image/file.h"

enum { FOLDER_SIZE = PATH_MAX - NAME_MAX - 1 };

struct tw_instance_file {
    int fd;
    char path[PATH_MAX];
};

void tw_instance_link(const tw_instance *instance, char link[TW_LINK_SIZE]) {
    link += sprintf(link, "%s/#token=", instance->url);
    /* As little as possible is escaped, so that scripts can cut the token out of the link. */
    for (const char *c = instance->token; *c; c++)
        link += sprintf(link, isalnum((unsigned char)*c) || strchr("-._~", *c) ? "%c" : "%%%02X", *c & 0xff);
}

static bool is_own_folder(const char *path) {
    struct stat status;
    return !lstat(path, &status) && S_ISDIR(status.st_mode) && status.st_uid == geteuid();
}

/* MCP clients start their servers with a bare environment. So without the variable, look where it would have
 * pointed, and only then in /tmp. */
static void name_folder(char folder[FOLDER_SIZE]) {
    char usual[32];
    snprintf(usual, sizeof usual, "/run/user/%u", geteuid());
    const char *runtime = getenv("XDG_RUNTIME_DIR");
    if (!runtime || runtime[0] != '/') runtime = is_own_folder(usual) ? usual : NULL;
    if (runtime)
        snprintf(folder, FOLDER_SIZE, "%s/tonewire", runtime);
    else
        snprintf(folder, FOLDER_SIZE, "/tmp/tonewire-%u", geteuid());
}

static bool make_folder(const char *folder, tw_error *error) {
    if (!tw_folder_make(folder, S_IRWXU, error)) return false;
    if (!is_own_folder(folder))
        return tw_fail(error, TW_ERROR_DENIED, "%.300s is not a folder of yours; set XDG_RUNTIME_DIR",
                       folder);
    return !chmod(folder, S_IRWXU) || tw_fail_errno(error, "protect", folder);
}

static char *describe(const tw_instance *instance) {
    char here[PATH_MAX];
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "url", instance->url);
    cJSON_AddStringToObject(json, "token", instance->token);
    cJSON_AddStringToObject(json, "fingerprint", instance->fingerprint);
    cJSON_AddNumberToObject(json, "port", instance->port);
    cJSON_AddBoolToObject(json, "transient", instance->transient);
    cJSON_AddNumberToObject(json, "pid", getpid());
    cJSON_AddStringToObject(json, "folder", getcwd(here, sizeof here) ? here : "");
    char *text = tw_json_print(json, true);
    cJSON_Delete(json);
    return text;
}

tw_instance_file *tw_instance_publish(const tw_instance *instance, tw_error *error) {
    char folder[FOLDER_SIZE], draft[PATH_MAX];
    name_folder(folder);
    if (!make_folder(folder, error)) return NULL;
    tw_instance_find(0, &(tw_instance){0}, NULL); /* clears up after crashed runs */

    tw_instance_file *file = malloc(sizeof *file);
    if (!file) return tw_fail(error, TW_ERROR_MEMORY, "out of memory"), NULL;
    snprintf(file->path, sizeof file->path, "%s/%d-%d.json", folder, getpid(), instance->port);
    snprintf(draft, sizeof draft, "%s/" TW_DRAFT_PREFIX "XXXXXX", folder);
    file->fd = mkostemp(draft, O_CLOEXEC); /* mode 0600 */

    /* Locked before it has its name, so that nobody takes it for stale. */
    char *text = describe(instance);
    if (file->fd < 0 || !text || flock(file->fd, LOCK_EX) || dprintf(file->fd, "%s\n", text) < 0 ||
        rename(draft, file->path)) {
        tw_fail_errno(error, "write", file->path);
        memcpy(file->path, draft, sizeof draft);
        tw_instance_withdraw(file);
        file = NULL;
    }
    free(text);
    return file;
}

void tw_instance_withdraw(tw_instance_file *file) {
    if (file && file->fd >= 0) {
        unlink(file->path);
        close(file->fd);
    }
    free(file);
}

typedef struct candidate {
    tw_instance instance;
    bool started_here;
    double started_at;
} candidate;

static bool copy_field(const cJSON *json, const char *key, char *text, size_t size) {
    const char *value = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(json, key));
    return value && (size_t)snprintf(text, size, "%s", value) < size;
}

static bool read_candidate(const char *path, candidate *found) {
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC);
    if (fd < 0) return false;
    struct stat status;
    bool stale = !flock(fd, LOCK_SH | LOCK_NB), ours = !fstat(fd, &status) && status.st_uid == geteuid();
    if (stale) unlink(path);
    close(fd);
    if (stale || !ours) return false;

    tw_instance *instance = &found->instance;
    char folder[PATH_MAX], here[PATH_MAX];
    cJSON *json = tw_json_load(path, NULL);
    const cJSON *port = cJSON_GetObjectItemCaseSensitive(json, "port");
    bool complete = cJSON_IsNumber(port) && copy_field(json, "url", instance->url, sizeof instance->url) &&
                    copy_field(json, "token", instance->token, sizeof instance->token) &&
                    copy_field(json, "fingerprint", instance->fingerprint, sizeof instance->fingerprint) &&
                    copy_field(json, "folder", folder, sizeof folder);
    if (complete) {
        instance->port = port->valueint;
        instance->transient = cJSON_IsTrue(cJSON_GetObjectItemCaseSensitive(json, "transient"));
        found->started_here = getcwd(here, sizeof here) && !strcmp(here, folder);
        found->started_at = (double)status.st_mtim.tv_sec + 1e-9 * (double)status.st_mtim.tv_nsec;
    }
    cJSON_Delete(json);
    return complete;
}

static bool is_better(const candidate *a, const candidate *b) {
    if (a->instance.transient != b->instance.transient) return b->instance.transient;
    return a->started_here != b->started_here ? a->started_here : a->started_at > b->started_at;
}

int tw_instance_find(int port, tw_instance *instance, tw_error *error) {
    char folder[FOLDER_SIZE], path[PATH_MAX];
    name_folder(folder);
    candidate best = {0}, next;
    int count = 0;
    DIR *listing = is_own_folder(folder) ? opendir(folder) : NULL;
    for (struct dirent *entry; listing && (entry = readdir(listing));) {
        snprintf(path, sizeof path, "%s/%s", folder, entry->d_name);
        if (!tw_path_has_extension(path, "json") || !read_candidate(path, &next)) continue;
        if (port && next.instance.port != port) continue;
        if (!count++ || is_better(&next, &best)) best = next;
    }
    if (listing) closedir(listing);

    *instance = best.instance;
    if (!count && port)
        tw_fail(error, TW_ERROR_NOT_FOUND, "no daemon of yours is running on port %d (looked in %.300s)",
                port, folder);
    else if (!count)
        tw_fail(error, TW_ERROR_NOT_FOUND,
                "no daemon is running (looked in %.300s); start one with `tonewire serve`", folder);
    return count;
}

/* Runs the importer and takes in its records.
 *
 * The importer is a program of its own, carried inside this one and started from memory. So the product stays
 * one file, a host's threads are never forked, and assimp is not loaded until a model is. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "cmake/embedded.h"
#include "engine/sources/gltf/gltf.h"
#include "image/file.h"

extern const tw_embedded tw_gltf_importer[];

enum { CANCEL_CHECK_MS = 20, PIPE_BYTES = 1 << 20, PROGRAM_FD = 3 };

typedef struct child {
    pid_t pid; /* 0 once reaped */
    int pipe;
    const char *name;
    const tw_load *load;
    tw_gltf_limits limits;
    double deadline;
    size_t received;
    tw_model *model;
    tw_gltf_array parts[TW_GLTF_PART_COUNT];
} child;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* ---- Starting and stopping ---- */

/* The child gets `output` as stdout and no other descriptor. In a group of its own, Ctrl-C does not reach it,
 * and so is never mistaken for a crash. Returns 0 or an errno. */
static int spawn(pid_t *pid, int program, int output, char *const *arguments) {
    char *environment[2] = {NULL}; /* nothing, the token least of all, but where its libraries are */
    for (char **entry = environ; entry && *entry; entry++)
        if (!strncmp(*entry, "LD_LIBRARY_PATH=", strlen("LD_LIBRARY_PATH="))) environment[0] = *entry;

    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, program, PROGRAM_FD);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_addclosefrom_np(&files, PROGRAM_FD + 1);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    int problem = posix_spawn(pid, "/proc/self/fd/3", &files, &attributes, arguments, environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return problem;
}

/* The arguments are as importer/main.c describes them. Returns 0 or an errno. */
static int start_program(child *c, const char *path, int output) {
    const char *const *roots = c->load->roots ? tw_roots_list(c->load->roots) : NULL;
    size_t root_count = 0;
    while (roots && roots[root_count])
        root_count++;
    char bytes[24];
    snprintf(bytes, sizeof bytes, "%zu", c->limits.bytes);
    const char *arguments[root_count + 5];
    memcpy(arguments, (const char *[]){"tonewire-gltf", path, bytes, roots ? "within" : "anywhere", NULL},
           5 * sizeof *arguments);
    if (roots) memcpy(arguments + 4, roots, (root_count + 1) * sizeof *roots);

    int program = memfd_create("tonewire-gltf", MFD_CLOEXEC);
    if (program < 0) return errno;
    size_t size = tw_embedded_size(tw_gltf_importer);
    int problem = write(program, tw_gltf_importer->data, size) == (ssize_t)size
                      ? spawn(&c->pid, program, output, (char *const *)arguments)
                      : ENOSPC;
    close(program);
    return problem;
}

static bool start(child *c, const char *path, tw_error *error) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC)) return tw_fail_errno(error, "start", "the importer");
    fcntl(ends[0], F_SETPIPE_SZ, PIPE_BYTES);
    c->pipe = ends[0];
    int problem = start_program(c, path, ends[1]);
    close(ends[1]);
    errno = problem;
    return !problem || tw_fail_errno(error, "start", "the importer");
}

/* Returns the child's wait status. */
static int stop(child *c) {
    int status = 0;
    if (c->pid > 0) {
        kill(c->pid, SIGKILL);
        TEMP_FAILURE_RETRY(waitpid(c->pid, &status, 0));
    }
    c->pid = 0;
    return status;
}

static bool explain_death(child *c, tw_error *error) {
    int status = stop(c);
    if (WIFEXITED(status) && WEXITSTATUS(status) == 127)
        return tw_fail(error, TW_ERROR_UNSUPPORTED, "the importer lacks a library; is assimp installed?");
    return tw_fail(error, TW_ERROR_BAD_FILE, "the importer stopped (%s), so the file is probably damaged",
                   WIFSIGNALED(status) ? sigdescr_np(WTERMSIG(status)) : "without a word");
}

/* ---- Receiving ---- */

static bool receive(child *c, void *into, size_t size, tw_error *error) {
    for (size_t done = 0; done < size;) {
        if (!tw_task_check(c->load->task, error)) return false;
        if (now() > c->deadline)
            return tw_fail(error, TW_ERROR_TIMEOUT, "not read within the limit of %.0f s", c->limits.seconds);
        if (poll(&(struct pollfd){.fd = c->pipe, .events = POLLIN}, 1, CANCEL_CHECK_MS) <= 0) continue;
        ssize_t count = TEMP_FAILURE_RETRY(read(c->pipe, (char *)into + done, size - done));
        if (count <= 0) return explain_death(c, error);
        done += count;
    }
    return true;
}

static bool nonsense(tw_error *error) {
    return tw_fail(error, TW_ERROR_BAD_FILE, "the importer's answer makes no sense, so the file is damaged");
}

/* Each `take` function sets `*data` to NULL if it keeps it. */
static bool take_file(tw_gltf *gltf, char **data, tw_error *error) {
    char **files = reallocarray(gltf->files, gltf->file_count + 2, sizeof *files);
    if (!files) return tw_fail(error, TW_ERROR_MEMORY, "out of memory");
    gltf->files = files;
    files[gltf->file_count++] = *data;
    files[gltf->file_count] = *data = NULL;
    return true;
}

static bool take_image(tw_model *model, tw_gltf_record record, char **data, tw_error *error) {
    size_t width = record.detail, height = width ? record.size / (4 * width) : 0;
    if (!height || width > TW_IMAGE_MAX_SIDE || height > TW_IMAGE_MAX_SIDE) return nonsense(error);
    tw_image *images = reallocarray(model->images, model->image_count + 1, sizeof *images);
    if (!images) return tw_fail(error, TW_ERROR_MEMORY, "out of memory");
    model->images = images;
    images[model->image_count++] = (tw_image){(int)width, (int)height, 4, TW_U8, *data};
    *data = NULL;
    return true;
}

static bool take_part(child *c, tw_gltf_record record, char **data, tw_error *error) {
    if (record.detail >= TW_GLTF_PART_COUNT || c->parts[record.detail].items) return nonsense(error);
    size_t count = record.size / tw_gltf_item_size(record.detail);
    if (count > INT_MAX) return nonsense(error);
    c->parts[record.detail] = (tw_gltf_array){*data, count};
    *data = NULL;
    return true;
}

static bool take(child *c, tw_gltf_record record, char **data, tw_error *error) {
    switch (record.kind) {
    case TW_GLTF_RECORD_PROGRESS: return tw_task_report(c->load->task, record.detail, 100, *data, error);
    case TW_GLTF_RECORD_LOG:
        tw_log_print(c->load->log, record.detail == TW_LOG_INFO ? TW_LOG_INFO : TW_LOG_WARNING, "%s: %s",
                     c->name, *data);
        return true;
    case TW_GLTF_RECORD_FAILURE:
        if (record.detail == TW_ERROR_MEMORY)
            return tw_fail(error, TW_ERROR_LIMIT, "reading it needs more memory than the limit of %zu MiB",
                           c->limits.bytes >> 20);
        if (record.detail == TW_OK || record.detail > TW_ERROR_IO) return nonsense(error);
        return tw_fail(error, record.detail, "%s", *data);
    case TW_GLTF_RECORD_FILE: return take_file(c->model->user, data, error);
    case TW_GLTF_RECORD_IMAGE: return take_image(c->model, record, data, error);
    case TW_GLTF_RECORD_PART: return take_part(c, record, data, error);
    default: return nonsense(error);
    }
}

static bool receive_all(child *c, tw_error *error) {
    tw_gltf_record record = {0};
    while (receive(c, &record, sizeof record, error)) {
        if (record.kind == TW_GLTF_RECORD_END) return true;
        if (record.size >= c->limits.bytes - c->received)
            return tw_fail(error, TW_ERROR_LIMIT,
                           "its meshes and textures unpack to more than the limit of %zu MiB",
                           c->limits.bytes >> 20);
        c->received += record.size + 1;
        char *data = malloc(record.size + 1);
        if (!data) return tw_fail(error, TW_ERROR_MEMORY, "out of memory");
        data[record.size] = 0;
        bool taken = receive(c, data, record.size, error) && take(c, record, &data, error);
        free(data);
        if (!taken) break;
    }
    return false;
}

static void hand_over(const tw_gltf_array *parts, tw_model *model) {
    tw_gltf *gltf = model->user;
#define MOVE(part, array, length) ((array) = parts[part].items, (length) = parts[part].count)
    MOVE(TW_GLTF_VERTICES, model->vertices, model->vertex_count);
    MOVE(TW_GLTF_INDICES, model->indices, model->index_count);
    MOVE(TW_GLTF_DELTAS, model->deltas, model->delta_count);
    MOVE(TW_GLTF_PRIMITIVES, model->primitives, model->primitive_count);
    MOVE(TW_GLTF_MATERIALS, model->materials, model->material_count);
    MOVE(TW_GLTF_NODES, model->nodes, model->node_count);
    MOVE(TW_GLTF_JOINTS, model->joints, model->joint_count);
    MOVE(TW_GLTF_SKINS, model->skins, model->skin_count);
    MOVE(TW_GLTF_LIGHTS, model->lights, model->light_count);
    MOVE(TW_GLTF_WEIGHTS, model->weights, model->weight_count);
    MOVE(TW_GLTF_TRACKS, gltf->tracks, gltf->track_count);
    MOVE(TW_GLTF_KEYS, gltf->keys, gltf->key_count);
    MOVE(TW_GLTF_CAMERAS, gltf->cameras, gltf->camera_count);
#undef MOVE
}

bool tw_gltf_import(const char *path, const tw_load *load, tw_gltf_limits limits, tw_model *model,
                    tw_error *error) {
    child c = {.pipe = -1,
               .name = tw_path_name(path),
               .load = load,
               .limits = limits,
               .deadline = now() + limits.seconds,
               .model = model};
    bool done = start(&c, path, error) && receive_all(&c, error);
    stop(&c);
    if (c.pipe >= 0) close(c.pipe);
    hand_over(c.parts, model);
    return done;
}

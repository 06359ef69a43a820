/* The render thread renders one picture while the device copies out the one before. Workers unpack, encode,
 * judge and write earlier ones, and their short queue holds the render thread back, so only a few pictures
 * are ever in memory. */
#include "engine/batch/batch.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "engine/batch/manifest.h"
#include "engine/batch/report.h"
#include "engine/clock.h"
#include "engine/json.h"
#include "engine/workers.h"
#include "image/file.h"
#include "image/parallel.h"

typedef struct batch {
    tw_engine *engine;
    const tw_batch_desc *desc;
    tw_batch_result *result;
    tw_task *task;
    tw_batch_folders folders;
    tw_job *job;
    tw_studio *studio;
    tw_schedule schedule;
    tw_manifest *manifest;
    tw_workers *workers;
    int worker_threads;      /* that each may spread over */
    struct picture *copying; /* the device has yet to finish it */
    tw_findings findings;    /* only with an approved folder; each is its worker's until they are joined */
    struct {
        double done, present, total; /* pictures that are up to date count for nothing */
    } work;
    atomic_bool failed;
    tw_error failure; /* the first; whoever sets `failed` writes it */
} batch;

/* ---- Checks that need more than the job ---- */

static bool lies_in_output(const batch *b, const char *path) {
    size_t length = strlen(b->folders.output);
    return path && strncmp(path, b->folders.output, length) == 0 &&
           (path[length] == 0 || path + length + 1 == tw_path_name(path));
}

/* Pictures must not be written over a source, nor among a folder's frames. */
static bool check_source(const batch *b, int shot, tw_error *error) {
    tw_order order;
    if (!tw_job_order(b->job, (tw_place){.shot = shot}, &order, error)) return false;
    const char *path = order.shot.source->path;
    bool clash = lies_in_output(b, path) &&
                 (strcmp(path, b->folders.output) == 0 || tw_schedule_has(&b->schedule, tw_path_name(path)));
    tw_shot_free(&order.shot);
    return !clash || tw_job_blame(b->job, shot, "source",
                                  &(tw_error){TW_ERROR_CONFLICT,
                                              "the job's pictures would overwrite it; choose another -o"},
                                  error);
}

/* Which targets there are depends on the source and the settings, so a thumbnail is rendered to find out. */
static bool check_target(const batch *b, int shot, const tw_order *order, tw_error *error) {
    tw_shot thumbnail = order->shot;
    thumbnail.width = thumbnail.height = 16;
    thumbnail.warmup = 0;
    thumbnail.samples = MIN(thumbnail.samples, 1);
    tw_capture capture;
    tw_error cause;
    if (!tw_capture_take(b->engine, &(tw_subject){.shot = &thumbnail, .studio = b->studio}, &order->capture,
                         &capture, NULL, b->task, &cause))
        return tw_job_blame(b->job, shot, "targets", &cause, error);
    tw_capture_free(&capture);
    return true;
}

typedef struct survey {
    const batch *batch;
    bool source_in_output;
} survey;

static bool check_order(void *user, tw_place place, const tw_order *order, tw_error *error) {
    survey *s = user;
    s->source_in_output |= lies_in_output(s->batch, order->shot.source->path);
    return tw_task_check(s->batch->task, error) &&
           (place.step > 0 || strcmp(order->capture.target, "final") == 0 ||
            check_target(s->batch, place.shot, order, error));
}

static bool check_job(batch *b, tw_error *error) {
    survey s = {.batch = b};
    if (!tw_schedule_make(&b->schedule, b->job, b->desc->shard, check_order, &s, error)) return false;
    for (int shot = 0; s.source_in_output && shot < tw_job_shot_count(b->job); shot++)
        if (!check_source(b, shot, error)) return false;
    return true;
}

/* ---- One picture ---- */

typedef struct picture {
    batch *batch;
    int number;
    char path[PATH_MAX];
    uint64_t inputs;
    cJSON *entry;
    bool reused;
    double render_seconds;
    tw_capture capture;
    tw_bytes bytes;
} picture;

static void add_time(cJSON *entry, const char *name, double seconds) {
    cJSON_AddNumberToObject(entry, name, round(seconds * 1e5) / 100);
}

static bool encode(picture *p, tw_error *error) {
    double started = tw_now();
    bool ok = tw_capture_unpack(&p->capture, error) && tw_capture_encode(&p->capture, &p->bytes, error);
    tw_capture_free(&p->capture);
    add_time(p->entry, "render_ms", p->render_seconds);
    add_time(p->entry, "encode_ms", tw_now() - started);
    return ok;
}

static bool judge(picture *p, tw_error *error) {
    const batch *b = p->batch;
    tw_finding *finding = &b->findings.items[p->number];
    if (!(finding->file = strdup(tw_path_name(p->path)))) return tw_fail_errno(error, "judge", p->path);
    if (!tw_judge(&b->folders, b->manifest, b->desc->tolerance, &p->bytes, finding, error)) return false;
    cJSON_AddStringToObject(p->entry, "verdict", tw_verdict_name(finding->verdict));
    if (finding->verdict > TW_DIFFERENT) return true;
    cJSON_AddItemToObject(p->entry, "flip_mean", tw_json_float((float)finding->comparison.flip_mean));
    cJSON_AddItemToObject(p->entry, "flip_patch", tw_json_float((float)finding->comparison.worst.flip_mean));
    return true;
}

static void free_picture(picture *p) {
    tw_capture_free(&p->capture);
    cJSON_Delete(p->entry);
    free(p->bytes.data);
    free(p);
}

static void finish_picture(void *user) {
    picture *p = user;
    batch *b = p->batch;
    tw_parallel_limit(b->worker_threads);
    tw_error error;
    bool made = (p->reused || encode(p, &error)) && (!b->desc->against || judge(p, &error));
    bool ok = tw_manifest_add(b->manifest, p->number, p->inputs, &p->bytes, made ? p->entry : NULL, &error) &&
              (p->reused || tw_file_write(p->path, p->bytes.data, p->bytes.size, true, &error));
    if (!ok && !atomic_exchange(&b->failed, true)) b->failure = error;
    free_picture(p);
}

/* Progress, with `done` of the present picture's `total` renders. */
static void report_progress(void *user, double done, double total, const char *doing) {
    const batch *b = user;
    (void)doing;
    tw_task_report(b->task, b->work.done + b->work.present * done / total, b->work.total, "pictures", NULL);
}

static bool render(batch *b, int shot, const tw_order *order, picture *p, tw_error *error) {
    double started = tw_now();
    tw_error cause;
    if (!tw_capture_start(b->studio, &order->shot, &order->capture, &p->capture,
                          &(tw_task){.progress = report_progress, .user = b}, &cause))
        return cause.id == TW_ERROR_CANCELLED ? tw_task_check(b->task, error)
                                              : tw_job_blame(b->job, shot, NULL, &cause, error);
    p->render_seconds = tw_now() - started;
    return true;
}

/* Passes the picture that is being copied, if any, to the workers. */
static bool hand_over(batch *b, tw_error *error) {
    picture *p = b->copying;
    if (!p) return true;
    b->copying = NULL;
    double started = tw_now();
    if (!p->reused && !tw_capture_wait(b->studio, &p->capture, error)) return free_picture(p), false;
    p->render_seconds += tw_now() - started;
    tw_workers_submit_waiting(b->workers, finish_picture, p);
    return true;
}

static bool start_picture(batch *b, int number, tw_error *error) {
    tw_place place = b->schedule.pictures[number].place;
    const char *name = tw_job_shot_name(b->job, place.shot);
    tw_order order;
    if (!tw_task_report(b->task, b->work.done, b->work.total, "pictures", error) ||
        !tw_job_order(b->job, place, &order, error))
        return false;
    picture *p = calloc(1, sizeof *p);
    if (!p) {
        tw_shot_free(&order.shot);
        return tw_fail_errno(error, "render", order.file);
    }
    p->batch = b;
    p->number = number;
    p->entry = tw_manifest_describe(b->manifest, name, &order, &p->inputs);
    p->reused = tw_manifest_recall(b->manifest, p->inputs, tw_path_in(p->path, b->folders.output, order.file),
                                   &p->bytes);
    cJSON_AddBoolToObject(p->entry, "reused", p->reused);
    if (b->desc->against) b->findings.items[number].shot = name;
    ++*(p->reused ? &b->result->reused : &b->result->rendered);

    b->work.present = b->schedule.pictures[number].work;
    bool ok = (p->reused || render(b, place.shot, &order, p, error)) && hand_over(b, error);
    if (p->reused)
        b->work.total -= b->work.present;
    else
        b->work.done += b->work.present;
    tw_shot_free(&order.shot);
    if (!ok) return free_picture(p), false;
    b->copying = p;
    /* Where the next may take long, this one must not wait for it. */
    bool more_of_scene = number + 1 < b->schedule.count &&
                         b->schedule.pictures[number + 1].scene == b->schedule.pictures[number].scene;
    return (more_of_scene && !p->reused) || hand_over(b, error);
}

/* ---- The job ---- */

/* An old verdict must not pass for this run's. Other shards may be writing their drafts at this moment. */
static void clear_leftovers(const batch *b) {
    char path[PATH_MAX];
    unlink(tw_shard_path(path, &b->folders, "report", ".html"));
    unlink(tw_shard_path(path, &b->folders, "junit", ".xml"));
    tw_folder_sweep(b->folders.output, TW_DRAFT_PREFIX "*", b->desc->shard.count > 1 ? 3600 : 0);
}

static bool make_pictures(batch *b, tw_error *error) {
    if (!tw_folder_make(b->folders.output, 0777, error) ||
        !(b->manifest = tw_manifest_open(b->engine, b->desc, &b->folders, error)))
        return false;
    clear_leftovers(b);
    b->work.total = b->schedule.work;
    if (b->desc->against) {
        if (!(b->findings.items = calloc(b->schedule.count + 1, sizeof *b->findings.items)))
            return tw_fail(error, TW_ERROR_MEMORY, "no memory for the job");
        b->findings.count = b->schedule.count;
    }

    /* A picture to each worker wastes the least. Only cores that are left over help with one. */
    enum { MAX_WORKERS = 16 };
    int cores = tw_core_count(), workers = MAX(MIN(MIN(cores, MAX_WORKERS), b->schedule.count), 1);
    b->worker_threads = cores / workers;
    bool ok = (b->workers = tw_workers_create(workers, 1)) ||
              tw_fail(error, TW_ERROR_MEMORY, "no memory for the encoders");
    for (int i = 0; ok && !b->failed && i < b->schedule.count; i++)
        ok = start_picture(b, i, error);
    hand_over(b, NULL); /* what a failure has left is whole */
    tw_workers_destroy(b->workers);
    if (b->failed) return tw_fail(error, b->failure.id, "%s", b->failure.message);
    return ok && tw_manifest_finish(b->manifest, error);
}

static bool conclude(batch *b, tw_error *error) {
    enum { MAX_LOGGED = 20 };
    const tw_batch_desc *desc = b->desc;
    if (desc->shard.index == 1 && !tw_find_extras(&b->folders, &b->schedule, &b->findings, error))
        return false;
    tw_device_info device;
    tw_engine_device(b->engine, &device);
    tw_report report = {desc, &b->folders, &b->findings, device.renderer, 0};
    for (const tw_finding *f = b->findings.items; f < b->findings.items + b->findings.count; f++)
        if (f->verdict != TW_SAME && report.failed++ < MAX_LOGGED && !desc->update)
            tw_log_print(&desc->log, TW_LOG_WARNING, "%s: %s", f->file, f->reason);

    /* The report comes first, as it shows the approved pictures that an update replaces. */
    char path[PATH_MAX];
    if (!tw_report_html(&report, tw_shard_path(b->result->report, &b->folders, "report", ".html"), error) ||
        !tw_report_junit(&report, tw_shard_path(path, &b->folders, "junit", ".xml"), error))
        return false;
    if (desc->update) return tw_approve(&b->folders, &b->findings, &desc->log, b->result, error);
    b->result->failed = report.failed;
    return true;
}

bool tw_batch_run(tw_engine *engine, const tw_batch_desc *desc, tw_batch_result *result, tw_task *task,
                  tw_error *error) {
    *result = (tw_batch_result){0};
    batch b = {.engine = engine, .desc = desc, .result = result, .task = task};
    bool ok = tw_batch_folders_find(&b.folders, desc, error) &&
              (b.job = tw_job_open(engine, desc->job, &desc->overrides, task, error)) &&
              (b.studio = tw_studio_open(engine, task, error)) && check_job(&b, error) &&
              make_pictures(&b, error) && (!desc->against || conclude(&b, error));
    tw_findings_free(&b.findings);
    tw_manifest_close(b.manifest);
    tw_schedule_free(&b.schedule);
    tw_studio_close(b.studio);
    tw_job_close(b.job);
    return ok;
}

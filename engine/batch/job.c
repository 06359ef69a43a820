#include "engine/batch/job.h"

#include <libgen.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "engine/batch/file_name.h"
#include "engine/batch/shelf.h"
#include "engine/json.h"
#include "engine/permute.h"
#include "image/file.h"

#define SHARED_FIELDS                                                                                        \
    "source", "size", "preset", "set", "permute", "camera", "frame", "frames", "turntable", "warmup",        \
        "samples", "targets", "format", "quality"

/* One shot, read. */
typedef struct reading {
    int index; /* -1 while there is none */
    const cJSON *json;
    const char *field; /* the one looked at last, to blame */
    bool inherited;    /* and whether it was the job's */
    const cJSON *item; /* in it, for its line */

    tw_shot base;
    uint64_t source_hash;
    tw_capture_options capture;
    tw_place extent;
    const cJSON *targets;
    bool numbered, turntable;
    int frame_step;
    int axis_count;
    struct axis {
        const cJSON *list, **values;
        int count;
    } axes[TW_MAX_PARAMS];
} reading;

struct tw_job {
    cJSON *json;
    const cJSON **shots;
    int shot_count;
    char name[NAME_MAX + 1], folder[PATH_MAX];
    tw_origin beside_job, by_user;
    const tw_job_overrides *overrides;
    tw_shelf shelf;
    reading current;
};

static const cJSON *member(const cJSON *object, const char *name) {
    return cJSON_GetObjectItemCaseSensitive(object, name);
}

/* cJSON's arrays are linked lists. */
static const cJSON **index_array(const cJSON *array, int *count, tw_error *error) {
    const cJSON **items = malloc(sizeof *items * cJSON_GetArraySize(array));
    *count = 0;
    for (const cJSON *item = array->child; items && item; item = item->next)
        items[(*count)++] = item;
    if (!items) tw_fail(error, TW_ERROR_MEMORY, "no memory for the job");
    return items;
}

/* ---- Fields ---- */

/* The shot's value, or else the job's. A null in the shot means neither. */
static const cJSON *field(tw_job *job, const char *name) {
    reading *r = &job->current;
    const cJSON *own = member(r->json, name), *value = own ? own : member(job->json, name);
    r->field = name;
    r->inherited = !own && value;
    r->item = value;
    return cJSON_IsNull(value) ? NULL : value;
}

/* These two leave `out` alone where the value is absent. */
static bool read_text(const cJSON *value, const char **out, tw_error *error) {
    if (value && (!cJSON_IsString(value) || !*value->valuestring))
        return tw_fail(error, TW_ERROR_INVALID, "must be a string that is not empty");
    if (value) *out = value->valuestring;
    return true;
}

static bool read_whole(const cJSON *value, int low, int high, int *out, tw_error *error) {
    double number = cJSON_GetNumberValue(value);
    if (value && !(number >= low && number <= high && number == floor(number)))
        return tw_fail(error, TW_ERROR_INVALID, "must be a whole number in %d..%d", low, high);
    if (value) *out = (int)number;
    return true;
}

static bool read_source(tw_job *job, tw_error *error) {
    reading *r = &job->current;
    const char *name = tw_builtins[0].name, *size = NULL;
    if (!read_text(field(job, "source"), &name, error)) return false;
    if (!name) return tw_fail(error, TW_ERROR_INVALID, "is needed, as this build has no scenes");
    const tw_shelved *source = tw_shelf_source(&job->shelf, name, &job->beside_job, error);
    if (!source) return false;
    tw_shot_from_source(source->source, &r->base);
    r->source_hash = source->source_hash;

    if (!read_text(field(job, "size"), &size, error)) return false;
    if (job->overrides->size && !member(r->json, "size")) size = job->overrides->size;
    return !size || tw_size_parse(size, &r->base.width, &r->base.height, error);
}

static bool apply_set(tw_job *job, const cJSON *owner, tw_error *error) {
    reading *r = &job->current;
    const cJSON *values = member(owner, r->field = "set");
    r->inherited = owner == job->json;
    r->item = values;
    if (values && !cJSON_IsObject(values))
        return tw_fail(error, TW_ERROR_INVALID, "must be an object, such as {\"exposure.ev\": 1}");
    for (const cJSON *value = values ? values->child : NULL; value; value = value->next)
        if (!tw_shelf_set(&job->shelf, r->base.settings, value->string, r->item = value, &job->beside_job,
                          error))
            return false;
    return true;
}

static bool read_look(tw_job *job, tw_error *error) {
    reading *r = &job->current;
    const char *name = NULL;
    if (!read_text(field(job, "preset"), &name, error)) return false;
    bool users = job->overrides->preset && !member(r->json, "preset");
    if (name || users) {
        tw_origin *origin = users ? &job->by_user : &job->beside_job;
        origin->overrides = job->overrides->set; /* a preset need not find a file that --set replaces */
        const tw_settings *preset =
            tw_shelf_preset(&job->shelf, users ? job->overrides->preset : name, origin, error);
        origin->overrides = NULL;
        if (!preset) return false;
        tw_settings_overlay(r->base.settings, preset);
    }
    if (!apply_set(job, job->json, error)) return false;
    if (job->overrides->set) tw_settings_overlay(r->base.settings, job->overrides->set);
    return apply_set(job, r->json, error);
}

static bool read_permute(tw_job *job, tw_error *error) {
    reading *r = &job->current;
    const cJSON *lists = field(job, "permute");
    if (!lists || (cJSON_IsObject(lists) && !lists->child)) return true;
    if ((r->extent.variant = tw_permutation_count(job->shelf.engine, lists, TW_JOB_MAX_PICTURES, error)) < 0)
        return false;
    for (const cJSON *list = lists->child; list; list = list->next) {
        struct axis *axis = &r->axes[r->axis_count++];
        axis->list = list;
        if (!(axis->values = index_array(list, &axis->count, error))) return false;
    }
    return true;
}

static bool read_range(reading *r, const cJSON *range, int *first, tw_error *error) {
    int count = cJSON_IsArray(range) ? cJSON_GetArraySize(range) : 0, last = 0;
    r->frame_step = 1;
    if (count < 2 || count > 3 || !read_whole(range->child, 0, TW_MAX_FRAME - 1, first, NULL) ||
        !read_whole(range->child->next, *first, TW_MAX_FRAME - 1, &last, NULL) ||
        !read_whole(range->child->next->next, 1, TW_MAX_FRAME, &r->frame_step, NULL))
        return tw_fail(error, TW_ERROR_INVALID,
                       "must be [first, last] or [first, last, step]: whole numbers below %d, counting up",
                       TW_MAX_FRAME);
    r->extent.step = (last - *first) / r->frame_step + 1;
    return true;
}

static bool read_time(tw_job *job, tw_error *error) {
    reading *r = &job->current;
    int frame = 0;
    if (!read_whole(field(job, "frame"), 0, TW_MAX_FRAME - 1, &frame, error) ||
        !read_whole(field(job, "warmup"), 0, TW_MAX_WARMUP, &r->base.warmup, error) ||
        !read_whole(field(job, "samples"), 1, TW_MAX_SAMPLES, &r->base.samples, error))
        return false;

    /* A shot that says when it is does not also take the job's series. */
    bool own = member(r->json, "frame") || member(r->json, "frames") || member(r->json, "turntable");
    const cJSON *owner = own ? r->json : job->json;
    const cJSON *turntable = member(owner, "turntable") ? field(job, "turntable") : NULL;
    if (!read_whole(turntable, 1, TW_JOB_MAX_PICTURES, &r->extent.step, error)) return false;
    const cJSON *range = member(owner, "frames") ? field(job, "frames") : NULL;
    if (range && (turntable || member(owner, "frame")))
        return tw_fail(error, TW_ERROR_INVALID, "cannot go together with frame or turntable");
    if (range && !read_range(r, range, &frame, error)) return false;
    r->base.frame = frame;
    r->turntable = turntable;
    r->numbered = turntable || range;
    return true;
}

static bool read_output(tw_job *job, tw_error *error) {
    reading *r = &job->current;
    const char *format = "png";
    if (!read_text(field(job, "format"), &format, error) ||
        !tw_format_parse(format, &r->capture.format, error) ||
        !read_whole(field(job, "quality"), 1, 100, &r->capture.quality, error))
        return false;
    if (r->capture.quality && !r->inherited && r->capture.format != TW_FORMAT_JPEG)
        return tw_fail(error, TW_ERROR_INVALID, "is only for the format jpeg");

    if (!(r->targets = field(job, "targets"))) return true;
    r->extent.target = cJSON_IsArray(r->targets) ? cJSON_GetArraySize(r->targets) : 0;
    bool valid = r->extent.target >= 1 && r->extent.target <= TW_MAX_TARGETS;
    for (const cJSON *target = r->targets->child; target; target = target->next)
        valid &= cJSON_IsString(target);
    return valid || tw_fail(error, TW_ERROR_INVALID,
                            "must list 1 to %d names, such as [\"final\", \"depth\"]", TW_MAX_TARGETS);
}

/* ---- Shots ---- */

static void forget_shot(reading *r) {
    tw_shot_free(&r->base);
    for (int i = 0; i < r->axis_count; i++)
        free(r->axes[i].values);
    *r = (reading){.index = -1};
}

bool tw_job_blame(const tw_job *job, int shot, const char *field, const tw_error *cause, tw_error *error) {
    const reading *r = &job->current;
    bool is_current = field && field == r->field;
    int line = tw_json_line(is_current && r->item ? r->item : job->shots[shot]);
    char place[32] = "";
    if (line && strncmp(cause->message, "line ", 5) != 0) snprintf(place, sizeof place, "line %d: ", line);
    return tw_fail(error, cause->id == TW_ERROR_INVALID ? TW_ERROR_BAD_FILE : cause->id,
                   "%s: %sshot \"%.60s\"%s%s%s: %s", job->name, place, tw_job_shot_name(job, shot),
                   field ? ", " : "", is_current && r->inherited ? "the job's " : "", field ? field : "",
                   cause->message);
}

static bool read_shot(tw_job *job, int shot, tw_error *error) {
    static const char *const keys[] = {"name", SHARED_FIELDS, NULL};
    reading *r = &job->current;
    if (r->index == shot) return true;
    forget_shot(r);
    r->json = job->shots[shot];
    r->extent = (tw_place){1, 1, 1, 1};
    tw_error cause;
    if (!tw_json_check_keys(r->json, "a shot", keys, &cause) || !read_source(job, &cause) ||
        !read_look(job, &cause) || !read_permute(job, &cause) || !read_time(job, &cause) ||
        !read_output(job, &cause))
        return tw_job_blame(job, shot, r->field, &cause, error);
    r->index = shot;
    return true;
}

bool tw_job_extent(tw_job *job, int shot, tw_place *extent, tw_error *error) {
    if (!read_shot(job, shot, error)) return false;
    *extent = job->current.extent;
    return true;
}

/* The last parameter varies fastest. */
static bool choose_variant(tw_job *job, int variant, tw_shot *shot, tw_file_name *name, tw_error *error) {
    reading *r = &job->current;
    field(job, "permute");
    for (int i = 0, stride = r->extent.variant; i < r->axis_count; i++) {
        const struct axis *axis = &r->axes[i];
        stride /= axis->count;
        const cJSON *value = r->item = axis->values[variant / stride % axis->count];
        if (!tw_shelf_set(&job->shelf, shot->settings, axis->list->string, value, &job->beside_job, error))
            return false;
        tw_file_name_add_value(name, axis->list, value);
    }
    return true;
}

static bool choose_step(tw_job *job, int step, tw_shot *shot, tw_error *error) {
    const reading *r = &job->current;
    shot->frame += (int64_t)step * r->frame_step;
    const cJSON *camera = field(job, "camera");
    if (camera && !tw_shot_aim(shot, camera, error)) return false;
    if (!r->turntable) return true;

    field(job, "turntable");
    cJSON *turn = cJSON_CreateObject();
    cJSON_AddItemToObject(turn, "orbit",
                          cJSON_CreateDoubleArray((double[]){360.0 * step / r->extent.step, 0}, 2));
    bool aimed = tw_shot_aim(shot, turn, error);
    cJSON_Delete(turn);
    return aimed;
}

static bool check_limits(tw_job *job, const tw_shot *shot, tw_error *error) {
    job->current.field = NULL; /* the engine's message names it */
    return tw_shot_check(shot, error);
}

bool tw_job_order(tw_job *job, tw_place place, tw_order *order, tw_error *error) {
    if (!read_shot(job, place.shot, error)) return false;
    const reading *r = &job->current;
    *order = (tw_order){.capture = r->capture, .source_hash = r->source_hash};
    tw_shot_copy(&r->base, &order->shot);
    tw_file_name name = {0};
    tw_file_name_add(&name, "", tw_job_shot_name(job, place.shot));
    tw_error cause;
    if (!choose_variant(job, place.variant, &order->shot, &name, &cause) ||
        !choose_step(job, place.step, &order->shot, &cause) || !check_limits(job, &order->shot, &cause)) {
        tw_shot_free(&order->shot);
        return tw_job_blame(job, place.shot, r->field, &cause, error);
    }
    order->capture.target = r->targets ? cJSON_GetArrayItem(r->targets, place.target)->valuestring : "final";
    if (strcmp(order->capture.target, "final") != 0) tw_file_name_add(&name, "__", order->capture.target);
    tw_file_name_finish(&name, r->numbered ? place.step : -1, tw_format_extension(r->capture.format),
                        order->file);
    return true;
}

/* ---- The job ---- */

int tw_job_shot_count(const tw_job *job) {
    return job->shot_count;
}

const char *tw_job_shot_name(const tw_job *job, int shot) {
    return member(job->shots[shot], "name")->valuestring;
}

static bool read_outline(tw_job *job, tw_error *error) {
    static const char *const keys[] = {"tonewire_job", "shots", SHARED_FIELDS, "$schema", NULL};
    const cJSON *version = member(job->json, "tonewire_job"), *shots = member(job->json, "shots");
    if (version && cJSON_GetNumberValue(version) != 1)
        return tw_fail(error, TW_ERROR_UNSUPPORTED,
                       "tonewire_job must be the number 1, which is all that this Tonewire reads") ||
               tw_json_blame(version, error);
    if (!tw_json_check_keys(job->json, "a job", keys, error)) return false;
    if (!cJSON_IsArray(shots) || !shots->child)
        return tw_fail(error, TW_ERROR_INVALID,
                       "shots must be a list of at least one, such as [{\"name\": \"hero\"}]");
    if (!(job->shots = index_array(shots, &job->shot_count, error))) return false;
    for (int i = 0; i < job->shot_count; i++) {
        const char *name = cJSON_GetStringValue(member(job->shots[i], "name"));
        if (!name || !name[strspn(name, " ")])
            return tw_fail(error, TW_ERROR_INVALID,
                           "shot %d, name: every shot is an object with a name, a string", i + 1) ||
                   tw_json_blame(job->shots[i], error);
    }
    return true;
}

tw_job *tw_job_create(tw_engine *engine, cJSON *json, const char *path, const tw_job_overrides *overrides,
                      tw_task *task, tw_error *error) {
    tw_job *job = malloc(sizeof *job);
    if (!job) {
        cJSON_Delete(json);
        tw_fail_errno(error, "read", path);
        return NULL;
    }
    *job = (tw_job){
        .json = json, .overrides = overrides, .shelf = {.engine = engine, .task = task}, .current.index = -1};
    snprintf(job->name, sizeof job->name, "%s", tw_path_name(path));
    snprintf(job->folder, sizeof job->folder, "%s", path);
    job->beside_job.folder = dirname(job->folder);
    tw_error cause;
    if (read_outline(job, &cause)) return job;
    tw_fail(error, cause.id == TW_ERROR_INVALID ? TW_ERROR_BAD_FILE : cause.id, "%s: %s", job->name,
            cause.message);
    tw_job_close(job);
    return NULL;
}

tw_job *tw_job_open(tw_engine *engine, const char *path, const tw_job_overrides *overrides, tw_task *task,
                    tw_error *error) {
    cJSON *json = tw_json_load(path, error);
    return json ? tw_job_create(engine, json, path, overrides, task, error) : NULL;
}

void tw_job_close(tw_job *job) {
    if (!job) return;
    forget_shot(&job->current);
    tw_shelf_clear(&job->shelf);
    cJSON_Delete(job->json);
    free(job->shots);
    free(job);
}

/* Times the post stack alone: every pass really run, on changing input, with its timers on. */
#include <cglm/cam.h>
#include <stdlib.h>
#include <string.h>

#include "cli/bench.h"
#include "post/status.h"

enum { PICTURES = 3, KEPT_RUNS = 64 };

static void tone_map_lut_dither(tw_post_params *params, const tw_lut *lut) {
    params->taa.mode = TW_TAA_OFF;
    params->bloom.enabled = false;
    params->lut.table = lut;
}

static void five_effects(tw_post_params *params, const tw_lut *lut) {
    (void)lut;
    params->taa.mode = TW_TAA_OFF;
    params->lens.vignette = params->lens.chromatic_aberration = 0.3f;
    params->fxaa.enabled = true;
}

static void whole_stack(tw_post_params *params, const tw_lut *lut) {
    five_effects(params, lut);
    params->taa.mode = TW_TAA_VARIANCE;
    params->tonemap.curve = TW_TONEMAP_AGX;
    params->grade.temperature = 0.1f;
    params->grade.contrast = params->grade.saturation = 1.1f;
    params->lut.table = lut;
    params->lens.distortion = 0.15f;
    params->output.sharpen = 0.5f;
}

/* Its `taa` pass over that of the whole stack is adaptive TAA's cost. */
static void whole_stack_adaptive(tw_post_params *params, const tw_lut *lut) {
    whole_stack(params, lut);
    params->taa.mode = TW_TAA_ADAPTIVE;
}

static void defaults_auto_exposure(tw_post_params *params, const tw_lut *lut) {
    (void)lut;
    params->exposure.automatic = true;
}

static const struct workload {
    const char *name;
    void (*set)(tw_post_params *params, const tw_lut *lut);
    bool regrade; /* the frame stands still while its grade changes, so only the later stages run */
} workloads[] = {
    {"whole_stack", whole_stack, false},
    {"whole_stack_adaptive", whole_stack_adaptive, false},
    {"five_effects", five_effects, false},
    {"tone_map_lut_dither", tone_map_lut_dither, false},
    {"defaults_auto_exposure", defaults_auto_exposure, false},
    {"whole_stack_regraded", whole_stack, true},
};

typedef struct trial {
    tw_device *device;
    tw_texture pictures[PICTURES], depth, motion;
    float lut_entries[TW_BENCH_LUT_SIZE * TW_BENCH_LUT_SIZE * TW_BENCH_LUT_SIZE][3];
    tw_lut lut;
    tw_error *error;

    const struct workload *workload;
    tw_post *post;
    tw_post_params params;
    tw_run_timing timings[KEPT_RUNS]; /* the latest */
    int timed;
} trial;

static bool make_input(trial *t, int width, int height) {
    for (int i = 0; i < PICTURES; i++)
        if (!tw_bench_picture(t->device, width, height, i, &t->pictures[i], t->error)) return false;
    tw_texture depth = {.format = GL_R32F, .width = width, .height = height}, motion = depth;
    motion.format = GL_RG16F;
    if (!tw_texture_ensure(t->device, &t->depth, "benchmark depth", depth, t->error) ||
        !tw_texture_ensure(t->device, &t->motion, "benchmark motion", motion, t->error))
        return false;
    t->device->gl.ClearTexImage(t->depth.id, 0, GL_RED, GL_FLOAT, (float[]){0.99f});
    t->device->gl.ClearTexImage(t->motion.id, 0, GL_RG, GL_FLOAT, (float[]){1.1f, 0.9f});
    return true;
}

static bool run_frame(void *user, int number) {
    trial *t = user;
    bool regrade = t->workload->regrade;
    if (regrade) t->params.grade.saturation = number % 2 ? 1.1f : 1.2f;
    tw_post_run_desc run = {
        .params = &t->params,
        .frame = {.color = t->pictures[regrade ? 0 : number % PICTURES].id,
                  .depth = t->depth.id,
                  .motion = t->motion.id,
                  .has_camera = true},
        .number = regrade ? 0 : number,
        .dt = 1.0f / 60,
        .again = regrade,
        .realtime = true,
    };
    mat4 view = GLM_MAT4_IDENTITY_INIT, projection;
    view[3][0] = number % 2 ? 0.001f : 0;
    glm_perspective(1, (float)t->depth.width / (float)t->depth.height, 0.1f, 100, projection);
    memcpy(run.frame.view, view, sizeof view);
    memcpy(run.frame.projection, projection, sizeof projection);
    tw_post_jitter(&t->params, run.number, run.frame.jitter);
    if (!tw_post_run(t->post, &run, t->error)) return false;
    while (tw_post_next_timing(t->post, &t->timings[t->timed % KEPT_RUNS]))
        t->timed++;
    return true;
}

/* Starts a new stack. Returns its time for a frame, or a negative one. */
static double begin(trial *t, const struct workload *workload) {
    t->workload = workload;
    t->timed = 0;
    t->params = tw_post_defaults();
    t->params.ao.enabled = t->params.gi.enabled = false;
    workload->set(&t->params, &t->lut);
    t->post = tw_post_create(t->device, t->error);
    return t->post ? tw_bench_frames(t->device, run_frame, t) : -1;
}

typedef struct sweep {
    double times[256];
    int count;
} sweep;

/* Sets each parameter in turn to the ends of its range, or to each choice, and times the first frame after.
 */
static bool sweep_switches(trial *t, sweep *s) {
    tw_post_params before = t->params;
    size_t left;
    s->count = 0;
    for (const tw_param *row = tw_post_param_table(&left); left--; row++) {
        if (row->stage < TW_STAGE_TAA || row->type == TW_PARAM_FILE) continue;
        int steps = row->type == TW_PARAM_CHOICE ? (int)row->max : 1;
        for (int i = 0; i <= steps && s->count < (int)TW_COUNT(s->times); i++) {
            double value = row->min + (row->max - row->min) * i / steps, start = tw_bench_clock_ms();
            tw_param_store(row, &(tw_value){.number = {value, value, value}}, &t->params);
            if (!run_frame(t, s->count)) return false;
            t->device->gl.Finish();
            s->times[s->count++] = tw_bench_clock_ms() - start;
            t->params = before;
        }
    }
    return true;
}

/* The sweep repeats for a second, to catch the frames that take up a program from the background. */
static bool measure_switches(trial *t, cJSON *result) {
    static const struct workload plain = {.set = defaults_auto_exposure};
    bool ok = begin(t, &plain) >= 0;
    double slowest = 0;
    sweep s = {0};
    for (double end = tw_bench_clock_ms() + 1000; ok && (!slowest || tw_bench_clock_ms() < end);)
        if ((ok = sweep_switches(t, &s))) slowest = fmax(slowest, tw_bench_percentile(s.times, s.count, 1));
    tw_post_destroy(t->post);
    if (!ok) return false;
    cJSON_AddNumberToObject(result, "median_frame_ms", tw_bench_percentile(s.times, s.count, 0.5));
    cJSON_AddNumberToObject(result, "slowest_frame_ms", slowest);
    return true;
}

static bool measure(trial *t, const struct workload *workload, cJSON *result) {
    double ms = begin(t, workload);
    tw_post_destroy(t->post);
    if (ms < 0) return false;
    cJSON_AddNumberToObject(result, "frame_ms", ms);
    tw_bench_add_passes(t->timings, t->timed < KEPT_RUNS ? t->timed : KEPT_RUNS, result);
    return true;
}

static bool measure_size(trial *t, int width, int height, cJSON *sizes) {
    char name[32];
    snprintf(name, sizeof name, "%dx%d", width, height);
    cJSON *size = cJSON_AddObjectToObject(sizes, name);
    bool ok = make_input(t, width, height) && measure_switches(t, cJSON_AddObjectToObject(size, "switches"));
    for (size_t i = 0; ok && i < TW_COUNT(workloads); i++)
        ok = measure(t, &workloads[i], cJSON_AddObjectToObject(size, workloads[i].name));
    for (int i = 0; i < PICTURES; i++)
        tw_texture_release(t->device, &t->pictures[i]);
    tw_texture_release(t->device, &t->depth);
    tw_texture_release(t->device, &t->motion);
    return ok;
}

cJSON *tw_bench_stack(const tw_bench *bench, tw_error *error) {
    trial *t = calloc(1, sizeof *t);
    if (!t) {
        tw_fail(error, TW_ERROR_MEMORY, "out of memory");
        return NULL;
    }
    t->device = bench->device;
    t->error = error;
    t->lut = tw_bench_lut(t->lut_entries);
    cJSON *sizes = cJSON_CreateObject();
    bool ok;
    if (bench->width)
        ok = measure_size(t, bench->width, bench->height, sizes);
    else if (bench->device->info.software)
        ok = measure_size(t, 1280, 720, sizes);
    else
        ok = measure_size(t, 3840, 2160, sizes) && measure_size(t, 1920, 1080, sizes);
    free(t);
    if (ok) return sizes;
    cJSON_Delete(sizes);
    return NULL;
}

/* Tone map + LUT + dither, from half floats to 8 bits, by Tonewire and by libplacebo in one OpenGL context.
 * libplacebo runs one shader with its cheapest filmic tone map, in each way that it can; its best counts. */
#include <EGL/egl.h>
#include <libplacebo/opengl.h>
#include <libplacebo/renderer.h>
#include <libplacebo/shaders/sampling.h>
#include <math.h>
#include <stdlib.h>

#include "cli/bench.h"
#include "engine/json.h"
#include "engine/shot.h"
#include "tonewire/engine.h"

enum { PICTURES = 3, N = TW_BENCH_LUT_SIZE };

static const struct way {
    const char *name;
    bool compute;
    enum pl_dither_method dither;
} ways[] = {
    {"fragment_blue_noise_ms", false, PL_DITHER_BLUE_NOISE},
    {"fragment_white_noise_ms", false, PL_DITHER_WHITE_NOISE},
    {"compute_blue_noise_ms", true, PL_DITHER_BLUE_NOISE},
    {"compute_white_noise_ms", true, PL_DITHER_WHITE_NOISE},
};

typedef struct trial {
    tw_device *device;
    tw_texture pictures[PICTURES];
    tw_lut lut;
    tw_error error;
    tw_post *post;
    tw_post_params params;

    const struct way *way;
    pl_dispatch dispatch;
    pl_tex sources[PICTURES], target;
    pl_shader_obj tone_map_state, lut_state, dither_state;
} trial;

static bool tonewire_frame(void *user, int number) {
    trial *t = user;
    tw_post_run_desc run = {.params = &t->params,
                            .frame.color = t->pictures[number % PICTURES].id,
                            .number = number,
                            .realtime = true};
    bool ok = tw_post_run(t->post, &run, &t->error);
    for (tw_run_timing timing; tw_post_next_timing(t->post, &timing);)
        continue;
    return ok;
}

static bool time_tonewire(trial *t, cJSON *report) {
    t->params = tw_post_defaults();
    t->params.taa.mode = TW_TAA_OFF;
    t->params.bloom.enabled = false;
    t->params.lut.table = &t->lut;
    t->post = tw_post_create(t->device, &t->error);
    double ms = t->post ? tw_bench_frames(t->device, tonewire_frame, t) : -1;
    tw_post_destroy(t->post);
    cJSON_AddNumberToObject(report, "tonewire_ms", ms);
    return ms >= 0;
}

static bool placebo_frame(void *user, int number) {
    trial *t = user;
    struct pl_color_space scene = {
        .primaries = PL_COLOR_PRIM_BT_709, .transfer = PL_COLOR_TRC_LINEAR, .hdr.max_luma = 2000};
    struct pl_color_map_params tone_map = pl_color_map_default_params;
    tone_map.tone_mapping_function = &pl_tone_map_hable;
    tone_map.tone_mapping_mode = PL_TONE_MAP_RGB;
    tone_map.tone_mapping_crosstalk = 0;
    struct pl_dither_params dither = {.method = t->way->dither, .lut_size = 6};
    struct pl_custom_lut lut = {.signature = 1, .size = {N, N, N}, .data = t->lut.cube.rgb};
    struct pl_custom_shader as_compute = {.input = PL_SHADER_SIG_COLOR,
                                          .output = PL_SHADER_SIG_COLOR,
                                          .compute = true,
                                          .compute_group_size = {16, 16}};

    pl_dispatch_reset_frame(t->dispatch);
    pl_shader shader = pl_dispatch_begin(t->dispatch);
    pl_shader_sample_nearest(shader, &(struct pl_sample_src){.tex = t->sources[number % PICTURES]});
    if (t->way->compute) pl_shader_custom(shader, &as_compute);
    pl_shader_color_map(shader, &tone_map, scene, pl_color_space_srgb, &t->tone_map_state, false);
    pl_shader_custom_lut(shader, &lut, &t->lut_state);
    pl_shader_dither(shader, 8, &t->dither_state, &dither);
    return pl_dispatch_finish(t->dispatch,
                              &(struct pl_dispatch_params){.shader = &shader, .target = t->target}) ||
           tw_fail(&t->error, TW_ERROR_DEVICE, "libplacebo could not run its shader");
}

static bool time_ways(trial *t, cJSON *report) {
    cJSON *figures = cJSON_AddObjectToObject(report, "libplacebo");
    double best = INFINITY;
    for (t->way = ways; best >= 0 && t->way < ways + TW_COUNT(ways); t->way++) {
        double ms = tw_bench_frames(t->device, placebo_frame, t);
        cJSON_AddNumberToObject(figures, t->way->name, ms);
        best = fmin(best, ms);
    }
    cJSON_AddNumberToObject(report, "libplacebo_ms", best);
    return best >= 0;
}

static bool time_placebo(trial *t, pl_gpu gpu, cJSON *report) {
    int width = t->pictures->width, height = t->pictures->height;
    t->dispatch = pl_dispatch_create(gpu->log, gpu);
    t->target =
        pl_tex_create(gpu, pl_tex_params(.w = width, .h = height, .format = pl_find_named_fmt(gpu, "rgba8"),
                                         .renderable = true, .storable = true));
    bool ok = t->target;
    for (int i = 0; ok && i < PICTURES; i++) {
        t->sources[i] =
            pl_opengl_wrap(gpu, pl_opengl_wrap_params(.texture = t->pictures[i].id, .width = width,
                                                      .height = height, .iformat = GL_RGBA16F));
        ok = t->sources[i];
    }
    ok = ok ? time_ways(t, report) : tw_fail(&t->error, TW_ERROR_DEVICE, "libplacebo refused a texture");
    pl_shader_obj_destroy(&t->tone_map_state);
    pl_shader_obj_destroy(&t->lut_state);
    pl_shader_obj_destroy(&t->dither_state);
    for (int i = 0; i < PICTURES; i++)
        pl_tex_destroy(gpu, &t->sources[i]);
    pl_tex_destroy(gpu, &t->target);
    pl_dispatch_destroy(&t->dispatch);
    return ok;
}

static bool compare(trial *t, int width, int height, cJSON *report) {
    static float entries[N * N * N][3];
    t->lut = tw_bench_lut(entries);
    cJSON_AddStringToObject(report, "device", t->device->info.renderer);
    for (int i = 0; i < PICTURES; i++)
        if (!tw_bench_picture(t->device, width, height, i, &t->pictures[i], &t->error)) return false;
    if (!time_tonewire(t, report)) return false;

    pl_log log = pl_log_create(
        PL_API_VER, pl_log_params(.log_cb = pl_log_simple, .log_priv = stderr, .log_level = PL_LOG_ERR));
    pl_opengl gl = pl_opengl_create(
        log, pl_opengl_params(.allow_software = true, .egl_display = eglGetCurrentDisplay()));
    bool ok = gl ? time_placebo(t, gl->gpu, report)
                 : tw_fail(&t->error, TW_ERROR_DEVICE, "libplacebo did not start");
    pl_opengl_destroy(&gl);
    pl_log_destroy(&log);
    return ok;
}

int main(int argc, char **argv) {
    static trial t;
    int width = 0, height = 0;
    bool sized = tw_size_parse(argc > 1 ? argv[1] : "1280x720", &width, &height, &t.error);
    tw_context *context = sized ? tw_context_create(argc > 2 ? argv[2] : NULL, &t.error) : NULL;
    if (context)
        t.device =
            tw_device_create(&(tw_device_desc){.loader = tw_context_loader, .exclusive = true}, &t.error);
    cJSON *report = cJSON_CreateObject();
    char *text = t.device && compare(&t, width, height, report) ? tw_json_print(report, true) : NULL;
    int status = !text;
    fprintf(text ? stdout : stderr, "%s\n", text ? text : t.error.message);
    free(text);
    cJSON_Delete(report);
    tw_device_destroy(t.device);
    tw_context_destroy(context);
    return status;
}

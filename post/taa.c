#include "post/taa.h"

#include <math.h>

#include "post/frame.h"

static const char *const shaders[] = {[TW_TAA_CLAMP] = "taa_clamp.glsl",
                                      [TW_TAA_VARIANCE] = "taa_variance.glsl",
                                      [TW_TAA_ADAPTIVE] = "taa_adaptive.glsl"};

/* Two textures take turns by the run's serial, so a run that is made `again` reads what it read before. */
typedef struct history {
    const tw_texture *last, *next;
    bool follows; /* `last` is from the run before */
} history;

bool tw_taa_active(const tw_post *post) {
    return post->params.taa.mode != TW_TAA_OFF && !post->run.frame.still && !post->run.sample;
}

bool tw_taa_upscales(const tw_post *post) {
    return tw_taa_active(post) && post->params.taa.upscale && post->run.width >= post->given.color.width &&
           post->run.height >= post->given.color.height;
}

static bool advance(tw_post *post, const char *const names[2], tw_texture shape, history *out,
                    tw_error *error) {
    int turn = (int)(post->serial & 1);
    tw_storage *last = tw_post_claim(post, names[!turn], shape.format, shape.width, shape.height, error);
    tw_storage *next =
        last ? tw_post_claim(post, names[turn], shape.format, shape.width, shape.height, error) : NULL;
    if (!next) return false;
    bool follows = last->serial && last->serial + 1 == post->serial;
    next->serial = post->serial;
    *out = (history){&last->texture, &next->texture, follows};
    return true;
}

/* Replaces the picture with a mix of `share` of it and the rest of the last run's mix. */
static bool average(tw_post *post, GLenum format, double share, tw_error *error) {
    static const char *const names[] = {"average 0", "average 1"};
    const tw_texture *color = &post->color;
    history mean;
    if (!advance(post, names, (tw_texture){.format = format, .width = color->width, .height = color->height},
                 &mean, error))
        return false;
    if (post->run.sample > 1 && !mean.follows)
        return tw_fail(error, TW_ERROR_INVALID, "sample %d does not follow a sample of the same size",
                       post->run.sample);
    tw_compute_desc pass = {
        .shader = "average.glsl",
        .inputs = {color, mean.last},
        .point_inputs = ~0u,
        .outputs = {mean.next},
        .uniforms = {TW_GRID("grid", color), TW_UNIFORM("share", mean.follows ? share : 1)},
        .rows = tw_strip_rows(post, color),
    };
    if (!tw_post_timed(post, "taa", &pass, error)) return false;
    post->color = *mean.next;
    return true;
}

static const tw_taa_state *state_of(const tw_post *post) {
    return &post->taa[post->serial & 1];
}

static void advance_state(tw_post *post, bool has_history) {
    const tw_post_run_desc *run = &post->run;
    tw_taa_state last = post->taa[~post->serial & 1], now = {0};
    if (has_history) {
        now.age = last.age + 1;
        tw_reprojection(post, now.reprojection);
        now.hurry = run->changed ? tw_taa_settle_frames(&post->params) : last.hurry - (last.hurry > 0);
        if (run->held && !run->again && post->params.taa.mode == TW_TAA_ADAPTIVE) now.held = last.held + 1;
    }
    post->taa[post->serial & 1] = now;
}

/* Which sample of a held picture's plain mean this run is, from 1. The first held run only sets aside the
 * picture that is on show, to fade from. */
static int64_t held_sample(const tw_post *post) {
    return state_of(post)->held - 1;
}

bool tw_taa_finished(const tw_post *post) {
    return tw_taa_active(post) && held_sample(post) >= post->params.taa.jitter_samples;
}

/* A mean starts out aliased, so it is faded in. Once it is whole, the picture stays as it is. */
static bool show_held(tw_post *post, tw_error *error) {
    double done = (double)held_sample(post) / post->params.taa.jitter_samples;
    return average(post, GL_RGBA16F, done > 1 ? 0 : done * done, error);
}

static bool add_memory(tw_post *post, tw_compute_desc *pass, tw_error *error) {
    static const char *const names[] = {"memory 0", "memory 1"};
    const tw_texture *target = pass->outputs[0];
    history memory;
    if (!advance(post, names,
                 (tw_texture){.format = GL_R32UI, .width = target->width, .height = target->height}, &memory,
                 error))
        return false;

    const tw_taa_state *state = state_of(post);
    int period = post->params.taa.jitter_samples, span = tw_divide_up(16, period) * period;
    bool plain_mean = held_sample(post) >= 1 && held_sample(post) <= period;
    double classic = 1 / post->params.taa.blend;
    double most_samples = plain_mean ? 1e6 : state->hurry ? classic : classic * classic;
    pass->outputs[2] = memory.next;
    tw_compute_add(pass,
                   &(tw_compute_desc){
                       .inputs = {[5] = memory.last},
                       .point_inputs = post->device->info.software ? ~0u : 0, /* see taa_past.glsl */
                       .uniforms = {
                           TW_UNIFORM("remembers", state->age && memory.follows && held_sample(post) != 1),
                           TW_FLOATS("last_reprojection", post->taa[~post->serial & 1].reprojection),
                           TW_UNIFORM("plain_mean", plain_mean),
                           TW_UNIFORM("span", span),
                           TW_UNIFORM("audit", state->age % span == 0),
                           TW_UNIFORM("count_steps", floor(255.0 / (span + 4))),
                           TW_UNIFORM("most_samples", most_samples),
                       }});
    return true;
}

/* With its two more textures, adaptive's strips outgrow a processor's cache sooner. */
static int strip_rows(const tw_post *post, const tw_texture *target) {
    tw_taa_mode mode = post->params.taa.mode;
    if (mode == TW_TAA_ADAPTIVE && post->device->info.software) return 8;
    return tw_strip_rows_of(post, target, mode == TW_TAA_VARIANCE ? 6 : 4);
}

static bool dispatch(tw_post *post, const history *past, const tw_texture *sharpened, tw_error *error) {
    const tw_post_params *params = &post->params;
    const tw_frame *frame = &post->run.frame;
    const tw_frame_textures *scene = &post->scene;
    const tw_texture *color = &post->color, *target = past->next;
    bool upscale = target->width != color->width || target->height != color->height;
    tw_texture data = {.width = color->width, .height = color->height, .bottom_up = frame->bottom_up};
    float reprojection[16];
    tw_compute_desc pass = {
        .shader = shaders[params->taa.mode],
        .defines = {{"HAS_DEPTH", scene->depth.id != 0},
                    {"HAS_MOTION", scene->motion.id != 0},
                    {"HAS_REACTIVE", scene->reactive.id != 0},
                    {"OBJECT_MOTION", !frame->motion_has_camera},
                    {"REVERSED", frame->reversed_depth},
                    {"CAMERA", tw_reprojection(post, reprojection)},
                    {"UPSCALE", upscale}},
        .switches = {{"SHARPEN", sharpened != NULL}},
        .inputs = {color, &scene->depth, &scene->motion, &scene->reactive, past->last},
        .point_inputs = ~(1u << 4),
        .outputs = {target, sharpened},
        .uniforms =
            {
                TW_GRID("color_grid", color),
                TW_GRID("data_grid", &data),
                TW_UNIFORM("history_size", target->width, target->height),
                TW_TEXEL("history_texel", target),
                TW_UNIFORM("magnification", (double)target->width / color->width,
                           (double)target->height / color->height),
                TW_FLOATS("jitter", frame->jitter),
                TW_FLOATS("reprojection", reprojection),
                TW_UNIFORM("far_depth", !frame->reversed_depth),
                TW_UNIFORM("age", (double)state_of(post)->age),
                TW_UNIFORM("blend", params->taa.blend),
                TW_UNIFORM("blend_moving", params->taa.blend_moving),
                TW_UNIFORM("clip_sigma", params->taa.clip_sigma),
                TW_UNIFORM("sharpen", params->taa.sharpen),
            },
        .barrier = TW_SAMPLED,
        .rows = upscale ? 1 : strip_rows(post, target),
    };
    return (params->taa.mode != TW_TAA_ADAPTIVE || add_memory(post, &pass, error)) &&
           tw_post_timed(post, "taa", &pass, error);
}

static bool resolve(tw_post *post, tw_error *error) {
    static const char *const names[] = {"history 0", "history 1"};
    const tw_post_params *params = &post->params;
    tw_texture shape = {.format = GL_RGBA16F, .width = post->color.width, .height = post->color.height};
    if (tw_taa_upscales(post)) {
        shape.width = post->run.width;
        shape.height = post->run.height;
    }
    history past;
    if (!advance(post, names, shape, &past, error)) return false;
    advance_state(post, post->has_history && past.follows);

    const tw_texture *sharpened = NULL;
    if (params->taa.mode != TW_TAA_CLAMP && params->taa.sharpen > 0) {
        sharpened = tw_post_storage(post, "sharpened", shape.format, shape.width, shape.height, error);
        if (!sharpened) return false;
    }
    if (!dispatch(post, &past, sharpened, error)) return false;
    post->color = sharpened ? *sharpened : *past.next;
    return !state_of(post)->held || show_held(post, error);
}

bool tw_taa_run(tw_post *post, tw_error *error) {
    if (!post->run.sample && !tw_taa_active(post)) return true;
    if (!(post->run.sample ? average(post, GL_RGBA32F, 1.0 / post->run.sample, error) : resolve(post, error)))
        return false;
    tw_post_publish_color(post, "taa", "The anti-aliased scene, before exposure.", &post->color);
    return true;
}

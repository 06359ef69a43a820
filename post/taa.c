#include "post/taa.h"

#include "post/frame.h"

static const char *const shaders[] = {
    [TW_TAA_CLAMP] = "taa_clamp.glsl", [TW_TAA_VARIANCE] = "taa_variance.glsl"};

/* Two textures take turns by the run's serial, so a run that is made `again` reads what it read before. */
typedef struct history {
    const tw_texture *last, *next;
    int age; /* frames since it was dropped */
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
    int age = post->history_age[!turn];
    next->serial = post->serial;
    *out = (history){&last->texture, &next->texture, follows ? age + (age < 1000000) : 0};
    return true;
}

static bool average(tw_post *post, tw_error *error) {
    static const char *const names[] = {"average 0", "average 1"};
    const tw_texture *color = &post->color;
    history mean;
    if (!advance(post, names,
                 (tw_texture){.format = GL_RGBA32F, .width = color->width, .height = color->height}, &mean,
                 error))
        return false;
    if (post->run.sample > 1 && !mean.age)
        return tw_fail(error, TW_ERROR_INVALID, "sample %d does not follow a sample of the same size",
                       post->run.sample);
    tw_compute_desc pass = {
        .shader = "average.glsl",
        .inputs = {color, mean.last},
        .point_inputs = ~0u,
        .outputs = {mean.next},
        .uniforms = {TW_GRID("grid", color), TW_UNIFORM("share", 1.0 / post->run.sample)},
        .rows = tw_strip_rows(post, color),
    };
    if (!tw_post_timed(post, "taa", &pass, error)) return false;
    post->color = *mean.next;
    return true;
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
                TW_UNIFORM("age", past->age),
                TW_UNIFORM("blend", params->taa.blend),
                TW_UNIFORM("blend_moving", params->taa.blend_moving),
                TW_UNIFORM("clip_sigma", params->taa.clip_sigma),
                TW_UNIFORM("sharpen", params->taa.sharpen),
            },
        .barrier = TW_SAMPLED,
        .rows = upscale ? 1 : tw_strip_rows(post, target),
    };
    return tw_post_timed(post, "taa", &pass, error);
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
    if (!post->has_history) past.age = 0;
    post->history_age[post->serial & 1] = past.age;

    const tw_texture *sharpened = NULL;
    if (params->taa.mode != TW_TAA_CLAMP && params->taa.sharpen > 0) {
        sharpened = tw_post_storage(post, "sharpened", shape.format, shape.width, shape.height, error);
        if (!sharpened) return false;
    }
    if (!dispatch(post, &past, sharpened, error)) return false;
    post->color = sharpened ? *sharpened : *past.next;
    return true;
}

bool tw_taa_run(tw_post *post, tw_error *error) {
    if (!post->run.sample && !tw_taa_active(post)) return true;
    if (!(post->run.sample ? average(post, error) : resolve(post, error))) return false;
    tw_post_publish_color(post, "taa", "The anti-aliased scene, before exposure.", &post->color);
    return true;
}

#include "post/display.h"

#include <math.h>

#include "post/stack.h"
#include "post/taa.h"

static bool bends_light(const tw_post_params *params) {
    return params->lens.distortion != 0 || params->lens.chromatic_aberration > 0;
}

static void describe_composite(const tw_post *post, tw_compute_desc *pass) {
    const tw_post_params *params = &post->params;
    double k = params->lens.distortion, theta = fmin(160, 1.6 * fmax(100 * fabs(k), 1)) * M_PI / 180;
    double sigma = 2 * tan(theta / 2), zoom = 1 / params->lens.scale;
    double fringe = params->lens.chromatic_aberration * 8 * 0.05 / 3;
    *pass = (tw_compute_desc){
        .shader = "composite.glsl",
        .switches = {{"DISTORTION", (k > 0) - (k < 0)},
                     {"FRINGE", params->lens.chromatic_aberration > 0},
                     {"BLOOM", post->bloom.id != 0},
                     {"VIGNETTE", params->lens.vignette > 0},
                     {"KEEP_BACKGROUND", params->tonemap.keep_background}},
        .inputs = {[2] = &post->bloom},
        .buffers = {post->exposure},
        .uniforms =
            {
                TW_UNIFORM("exposure", exp2f(params->exposure.ev)),
                TW_UNIFORM("bloom_intensity", params->bloom.intensity),
                TW_UNIFORM("lens", zoom * (k > 0 ? theta : sigma), k > 0 ? zoom * theta / sigma : 1 / theta),
                TW_UNIFORM("fringe", fringe, 2 * fringe),
                TW_UNIFORM("vignette", params->lens.vignette),
            },
    };
    tw_grade_prepare(post, pass);
}

static void describe_fxaa(const tw_post *post, tw_compute_desc *pass) {
    (void)post;
    *pass = (tw_compute_desc){.shader = "fxaa.glsl"};
}

static bool resizes(const tw_post *post, const tw_texture *source) {
    return source->width != post->run.width || source->height != post->run.height;
}

static bool changes_size(const tw_post *post) {
    return resizes(post, &post->given.color) && !tw_taa_upscales(post);
}

bool tw_display_fuses_fxaa(const tw_post *post) {
    return post->params.fxaa.enabled && post->params.output.sharpen > 0 && !changes_size(post) &&
           !post->device->info.software;
}

static void describe_scale(const tw_post *post, tw_compute_desc *pass) {
    const tw_texture *source = &post->color;
    double sharpen = post->params.output.sharpen;
    *pass = (tw_compute_desc){
        .shader = "scale.glsl",
        .defines = {{"FXAA", post->fxaa_fused}},
        .switches = {{"SHRINK", source->width > post->run.width || source->height > post->run.height},
                     {"SHARPEN", sharpen > 0}},
        .point_inputs = !resizes(post, source) && !post->fxaa_fused,
        .uniforms = {TW_UNIFORM("last_pixel", source->width - 1, source->height - 1),
                     TW_UNIFORM("peak", -1 / (8 - 3 * sharpen))},
    };
}

static void describe_finish(const tw_post *post, tw_compute_desc *pass) {
    *pass = (tw_compute_desc){
        .shader = "finish.glsl",
        .switches = {{"UNSHARP", post->params.output.unsharp > 0}},
        .uniforms = {TW_UNIFORM("unsharp", post->params.output.unsharp)},
    };
}

static const struct display_stage {
    const char *name, *help;
    void (*describe)(const tw_post *post, tw_compute_desc *pass);
} stages[TW_STAGE_COUNT] = {
    [TW_STAGE_COMPOSITE] = {"composite", "The graded picture in linear light, at the scene's size.",
                            describe_composite},
    [TW_STAGE_FXAA] = {"fxaa", "The graded picture with its edges smoothed.", describe_fxaa},
    [TW_STAGE_SCALE] = {"scale", "The picture at output size, sharpened, before it is encoded.",
                        describe_scale},
    [TW_STAGE_FINISH] = {"finish", NULL, describe_finish},
};

static bool has_work(const tw_post *post, tw_stage stage) {
    const tw_post_params *params = &post->params;
    switch (stage) {
    case TW_STAGE_FXAA: return params->fxaa.enabled && !tw_display_fuses_fxaa(post);
    case TW_STAGE_SCALE: return params->output.sharpen > 0 || changes_size(post);
    case TW_STAGE_FINISH: return params->output.unsharp > 0;
    default: return true;
    }
}

tw_stage tw_display_finisher(const tw_post *post, bool user_pass) {
    tw_stage stage = TW_STAGE_FINISH;
    while (!has_work(post, stage))
        stage--;
    return stage == TW_STAGE_COMPOSITE && user_pass ? TW_STAGE_FINISH : stage;
}

static tw_texture output_shape(const tw_post *post, const tw_texture *source) {
    bool resized = post->stage >= TW_STAGE_SCALE;
    return (tw_texture){.width = resized ? post->run.width : source->width,
                        .height = resized ? post->run.height : source->height};
}

/* Describes the running stage's dispatch, into the final picture or into a linear one of its own. */
static bool prepare(tw_post *post, const tw_texture *source, bool finish, tw_compute_desc *pass,
                    tw_error *error) {
    const struct display_stage *stage = &stages[post->stage];
    tw_texture shape = output_shape(post, source);
    const tw_texture *target = &post->final;
    if (finish) {
        shape.format = GL_RGBA8;
        if (!tw_texture_ensure(post->device, &post->final, "final", shape, error)) return false;
    } else {
        target = tw_post_storage(post, stage->name, GL_RGBA16F, shape.width, shape.height, error);
        if (!target) return false;
    }
    stage->describe(post, pass);
    pass->outputs[0] = target;
    pass->barrier = finish ? TW_ANY_ACCESS : TW_SAMPLED; /* the host may read `final` in any way */
    pass->rows = tw_strip_rows_of(post, target, post->stage == TW_STAGE_COMPOSITE ? 2 : 4);
    tw_compute_add(
        pass,
        &(tw_compute_desc){
            .switches = {{"FINISH", finish}},
            .inputs = {source, source},
            .point_inputs = 1 << 1,
            .uniforms =
                {
                    TW_GRID("grid", source),
                    TW_TEXEL("target_texel", target),
                    TW_UNIFORM("grain", 255 * post->params.output.grain),
                    /* Short of a whole step, so that a colour which 8 bits hold exactly stays as it is. */
                    TW_UNIFORM("dither", post->params.output.dither ? 0.9 : 0),
                    TW_UNIFORM("seed", (uint32_t)post->run.number),
                },
        });
    return true;
}

/* A stage that was fused into the next left `post->color` as it read it. */
static bool make_unfused(tw_post *post, tw_target *target, tw_error *error) {
    tw_compute_desc pass;
    if (!prepare(post, &post->color_before[post->stage + 1], false, &pass, error)) return false;
    pass.barrier = TW_ANY_ACCESS;
    if (!tw_compute(post->device, &pass, error)) return false;
    target->texture = *pass.outputs[0];
    return true;
}

static void publish_unfused(tw_post *post) {
    const struct display_stage *stage = &stages[post->stage];
    tw_texture shape = output_shape(post, &post->color);
    tw_target unfused = {
        .info = {.help = stage->help,
                 .kind = TW_TARGET_COLOR,
                 .width = shape.width,
                 .height = shape.height,
                 .channels = 4},
        .make = make_unfused,
    };
    snprintf(unfused.info.name, sizeof unfused.info.name, "%s", stage->name);
    tw_post_publish(post, unfused);
}

static void publish_final(tw_post *post) {
    if (post->stage != TW_STAGE_FINISH) publish_unfused(post);
    tw_target_info info = {
        .name = "final", .help = "The finished picture.", .kind = TW_TARGET_DISPLAY, .channels = 4};
    tw_post_publish(post, (tw_target){.info = info, .texture = post->final});
}

bool tw_display_run(tw_post *post, tw_error *error) {
    const struct display_stage *stage = &stages[post->stage];
    bool finish = post->stage == post->finisher;
    if (post->stage == TW_STAGE_FXAA && post->fxaa_fused) publish_unfused(post);
    if (!finish && !has_work(post, post->stage)) return true;
    if (post->stage == TW_STAGE_COMPOSITE) {
        if (!tw_grade_update(post, error)) return false;
        if (bends_light(&post->params) && !tw_post_make_safe(post, error)) return false;
    }
    char section[TW_NAME_SIZE];
    snprintf(section, sizeof section, "%s%s%s",
             post->stage == TW_STAGE_SCALE && post->fxaa_fused ? "fxaa+" : "", stage->name,
             finish && post->stage != TW_STAGE_FINISH ? "+finish" : "");
    tw_compute_desc pass;
    if (!prepare(post, &post->color, finish, &pass, error) || !tw_post_timed(post, section, &pass, error))
        return false;
    if (finish) {
        publish_final(post);
    } else {
        post->color = *pass.outputs[0];
        tw_post_publish_color(post, stage->name, stage->help, &post->color);
    }
    return true;
}

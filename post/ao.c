/* Traces at half resolution, blurs along each axis, and applies the result at full resolution. */
#include "post/ao.h"

#include <math.h>

#include "post/depth.h"
#include "post/taa.h"

enum output { OUTPUT_LIT, OUTPUT_AO, OUTPUT_GI }; /* as in shaders/ao_apply.glsl */

/* For position() in shaders/ao.glsl: from a pixel to view-space x and y, at distance 1 under perspective. */
static tw_uniform pixel_to_view(const tw_post *post) {
    const tw_frame *frame = &post->run.frame;
    const float *p = frame->projection;
    bool perspective = p[11] != 0;
    double w = perspective ? fabsf(p[11]) : p[15];
    const double ndc_step[2] = {2.0 / post->scene.depth.width, -2.0 / post->scene.depth.height};
    const double ndc_start[2] = {-1, 1};
    tw_uniform uniform = {.name = "pixel_to_view"};
    for (int axis = 0; axis < 2; axis++) {
        double ndc = ndc_start[axis] + (0.5 + frame->jitter[axis]) * ndc_step[axis];
        double shift = perspective ? p[8 + axis] * copysign(1, p[11]) : p[12 + axis];
        uniform.value[axis] = ndc_step[axis] * w / p[5 * axis];
        uniform.value[2 + axis] = (ndc * w - shift) / p[5 * axis];
    }
    return uniform;
}

static bool dispatch(tw_post *post, tw_compute_desc desc, tw_error *error) {
    tw_compute_add(&desc,
                   &(tw_compute_desc){
                       .defines = {{"PERSPECTIVE", post->run.frame.projection[11] != 0}},
                       .inputs = {&post->scene.color},
                       .uniforms = {pixel_to_view(post), TW_UNIFORM("base_radius", post->params.ao.radius),
                                    TW_GRID("color_grid", &post->scene.color)},
                   });
    tw_depth_bind(post, &desc);
    desc.point_inputs = ~0u;
    return tw_compute(post->device, &desc, error);
}

static const tw_texture *half_size_storage(tw_post *post, const char *name, tw_error *error) {
    const tw_texture *depth = &post->scene.depth;
    return tw_post_storage(post, name, GL_RGBA32UI, tw_divide_up(depth->width, 2),
                           tw_divide_up(depth->height, 2), error);
}

static bool trace_and_blur(tw_post *post, tw_error *error) {
    const tw_texture *traced = half_size_storage(post, "ao traced", error);
    const tw_texture *spare = traced ? half_size_storage(post, "ao half blurred", error) : NULL;
    if (!spare) return false;

    /* The spiral repeats with the jitter, so that a history can settle; a fixed one can't shimmer. */
    int64_t step = post->run.sample;
    if (tw_taa_active(post)) step = post->run.phase % post->params.taa.jitter_samples;
    tw_compute_desc trace = {
        .shader = "ao_trace.glsl",
        .defines = {{"BOUNCE", post->params.gi.enabled}},
        .outputs = {traced},
        .uniforms = {TW_UNIFORM("turn", fmod((double)step * 0.6180339887498949, 1))},
    };
    tw_compute_desc across = {.shader = "ao_blur.glsl",
                              .inputs = {[2] = traced},
                              .outputs = {spare},
                              .uniforms = {TW_UNIFORM("axis", 1, 0)}};
    tw_compute_desc down = {.shader = "ao_blur.glsl",
                            .inputs = {[2] = spare},
                            .outputs = {traced},
                            .uniforms = {TW_UNIFORM("axis", 0, 1)}};
    return dispatch(post, trace, error) && dispatch(post, across, error) && dispatch(post, down, error);
}

static bool apply(tw_post *post, enum output output, tw_texture *result, tw_error *error) {
    static const char *const names[] = {[OUTPUT_LIT] = "ao lit", [OUTPUT_AO] = "ao", [OUTPUT_GI] = "gi"};
    const tw_post_params *params = &post->params;
    const tw_texture *color = &post->scene.color;
    tw_compute_desc desc = {
        .shader = "ao_apply.glsl",
        .defines = {{"OUTPUT", output}},
        .inputs = {[2] = half_size_storage(post, "ao traced", error)},
        .outputs = {tw_post_storage(post, names[output], GL_RGBA16F, color->width, color->height, error)},
        .uniforms = {TW_UNIFORM("intensity", params->ao.intensity),
                     TW_UNIFORM("ao_strength", params->ao.enabled ? params->ao.strength : 0),
                     TW_UNIFORM("gi_strength", params->gi.enabled ? params->gi.strength : 0)},
    };
    if (!desc.inputs[2] || !desc.outputs[0] || !dispatch(post, desc, error)) return false;
    *result = *desc.outputs[0];
    return true;
}

static bool make_target(tw_post *post, tw_target *target, tw_error *error) {
    return apply(post, target->info.kind == TW_TARGET_MASK ? OUTPUT_AO : OUTPUT_GI, &target->texture, error);
}

static void publish(tw_post *post, tw_target_info info) {
    info.width = post->scene.color.width;
    info.height = post->scene.color.height;
    tw_post_publish(post, (tw_target){.info = info, .make = make_target});
}

bool tw_ao_run(tw_post *post, tw_error *error) {
    const tw_post_params *params = &post->params;
    if (!params->ao.enabled && !params->gi.enabled) return true;
    if (!post->scene.depth.id || !post->run.frame.has_camera) return true;

    tw_post_begin_section(post, "ao");
    bool ok = trace_and_blur(post, error) && apply(post, OUTPUT_LIT, &post->color, error);
    tw_post_end_section(post);
    if (ok && params->ao.enabled)
        publish(post, (tw_target_info){"ao", "Ambient occlusion: 1 in the open, less in corners.",
                                       .kind = TW_TARGET_MASK, .channels = 1});
    if (ok && params->gi.enabled)
        publish(post, (tw_target_info){"gi", "Light that arrives from nearby surfaces.",
                                       .kind = TW_TARGET_COLOR, .channels = 3});
    return ok;
}

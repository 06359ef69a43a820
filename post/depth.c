#include "post/depth.h"

#include <math.h>

/* Solves ndc = (p[10] z + p[14]) / (p[11] z + p[15]) for z, with ndc = scale * depth + bias. */
static tw_uniform mapping(const tw_frame *frame) {
    if (!frame->has_camera)
        return (tw_uniform)TW_UNIFORM("depth_mapping", frame->reversed_depth, frame->reversed_depth ? -1 : 1,
                                      1, 0);
    const float *p = frame->projection;
    double scale = frame->depth_zero_to_one ? 1 : 2, bias = frame->depth_zero_to_one ? 0 : -1;
    /* The camera looks down -z or +z: the way that w grows, or without perspective, that depth recedes. */
    double ahead = copysign(1, p[11] != 0 ? p[11] : frame->reversed_depth ? -p[10] : p[10]);
    return (tw_uniform)TW_UNIFORM("depth_mapping", ahead * (p[14] - bias * p[15]), ahead * -scale * p[15],
                                  bias * p[11] - p[10], scale * p[11]);
}

static tw_uniform sky(const tw_frame *frame) {
    if (!frame->depth) return (tw_uniform)TW_UNIFORM("depth_sky", 0, -1);
    if (!frame->has_camera) return (tw_uniform)TW_UNIFORM("depth_sky", 0, 1);
    return frame->reversed_depth ? (tw_uniform)TW_UNIFORM("depth_sky", -1, 0)
                                 : (tw_uniform)TW_UNIFORM("depth_sky", 1, 1);
}

void tw_depth_bind(const tw_post *post, tw_compute_desc *desc) {
    const tw_texture *depth = &post->scene.depth;
    tw_compute_add(desc, &(tw_compute_desc){
                             .inputs = {[1] = depth},
                             .uniforms = {TW_GRID("depth_grid", depth), mapping(&post->run.frame),
                                          sky(&post->run.frame)},
                         });
    desc->point_inputs |= 1 << 1;
}

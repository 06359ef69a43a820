/* Targets as queries read them. Depth and motion are stored as the renderer gave them, and derived here. */
#include <math.h>
#include <string.h>

#include "post/depth.h"
#include "post/frame.h"
#include "post/readback.h"

/* Dispatches `desc` over the view's region of a scratch texture, which becomes the view's. */
static bool derive(tw_post *post, tw_texture *scratch, GLenum format, tw_compute_desc *desc, tw_view *view,
                   tw_error *error) {
    tw_texture shape = {
        .format = format, .width = post->scene.color.width, .height = post->scene.color.height};
    if (!tw_texture_ensure(post->device, scratch, view->info.name, shape, error)) return false;
    view->texture = *scratch;
    desc->outputs[0] = scratch;
    desc->threads[0] = view->region.width;
    desc->threads[1] = view->region.height;
    tw_compute_add(desc,
                   &(tw_compute_desc){.uniforms = {TW_UNIFORM("origin", view->region.x, view->region.y)}});
    tw_depth_bind(post, desc);
    return tw_compute(post->device, desc, error);
}

static bool derive_distance(tw_post *post, tw_readbacks *pool, tw_view *view, tw_error *error) {
    tw_compute_desc desc = {.shader = "distance.glsl", .uniforms = {TW_UNIFORM("infinity", INFINITY)}};
    return derive(post, &pool->scratch[TW_SCRATCH_DEPTH], GL_R32F, &desc, view, error);
}

static bool derive_motion(tw_post *post, tw_readbacks *pool, bool with_camera, tw_view *view,
                          tw_error *error) {
    const tw_frame *frame = &post->run.frame;
    bool has_it = frame->motion && frame->motion_has_camera;
    float reprojection[16];
    tw_camera_reprojection(post, reprojection);
    tw_compute_desc desc = {
        .shader = "motion_target.glsl",
        .inputs = {&post->scene.motion},
        .point_inputs = 1,
        .uniforms = {TW_GRID("grid", &post->scene.color), TW_FLOATS("reprojection", reprojection),
                     TW_UNIFORM("has_motion", frame->motion != 0), TW_UNIFORM("has_depth", frame->depth != 0),
                     TW_UNIFORM("far_depth", !frame->reversed_depth),
                     TW_UNIFORM("camera_share", with_camera - has_it)},
    };
    return derive(post, &pool->scratch[TW_SCRATCH_MOTION], GL_RG32F, &desc, view, error);
}

static bool check_region(tw_rect *region, const tw_target_info *info, tw_error *error) {
    if (!region->x && !region->y && !region->width && !region->height)
        *region = (tw_rect){0, 0, info->width, info->height};
    if (region->x >= 0 && region->y >= 0 && region->width > 0 && region->height > 0 &&
        region->width <= info->width - region->x && region->height <= info->height - region->y)
        return true;
    return tw_fail(error, TW_ERROR_INVALID,
                   "region [%d, %d, %d, %d] must hold a pixel or more, and lie inside `%s`, which is %dx%d",
                   region->x, region->y, region->width, region->height, info->name, info->width,
                   info->height);
}

bool tw_view_open(tw_post *post, tw_readbacks *pool, const char *name, tw_rect region, tw_view *view,
                  tw_error *error) {
    const tw_target *target = tw_post_find_target(post, name ? name : "final", error);
    if (!target) return false;
    *view = (tw_view){target->info, target->texture, region};
    if (!check_region(&view->region, &view->info, error)) return false;
    if (!strcmp(view->info.name, "depth")) return derive_distance(post, pool, view, error);
    if (!strcmp(view->info.name, "motion")) return derive_motion(post, pool, true, view, error);
    return true;
}

bool tw_view_object_motion(tw_post *post, tw_readbacks *pool, tw_rect region, tw_view *view,
                           tw_error *error) {
    *view = (tw_view){.info = {.name = "motion", .kind = TW_TARGET_MOTION, .channels = 2}, .region = region};
    return !post->scene.motion.id || derive_motion(post, pool, false, view, error);
}

bool tw_view_bind(tw_readbacks *pool, const tw_view *view, bool to_eye, tw_compute_desc *desc,
                  tw_error *error) {
    tw_rect region = view->region;
    tw_uniform area = TW_UNIFORM("region", region.x, region.y, region.width, region.height);
    tw_compute_add(desc, &(tw_compute_desc){
                             .defines = {{"KIND", view->info.kind},
                                         {"CHANNELS", view->info.channels},
                                         {"UNSAFE", view->texture.unsafe},
                                         {"TO_EYE", to_eye}},
                             .inputs = {&view->texture},
                             .uniforms = {area, TW_GRID("target_grid", &view->texture)},
                         });
    desc->point_inputs = ~0u;
    if (!to_eye || view->info.kind != TW_TARGET_DEPTH) return true;

    const GladGLContext *gl = &pool->device->gl;
    if (!pool->depth_range) {
        gl->CreateBuffers(1, &pool->depth_range);
        gl->NamedBufferStorage(pool->depth_range, sizeof(float[2]), NULL, 0);
    }
    desc->buffers[1] = pool->depth_range;
    tw_compute_desc range = {.shader = "depth_range.glsl",
                             .inputs = {&view->texture},
                             .point_inputs = 1,
                             .buffers = {[1] = pool->depth_range},
                             .uniforms = {area},
                             .threads = {1, 1}};
    return tw_compute(pool->device, &range, error);
}

bool tw_find_non_finite(tw_post *post, const tw_texture *marks, GLuint counter, tw_error *error) {
    const tw_texture *color = &post->given.color;
    tw_compute_desc desc = {
        .shader = "non_finite.glsl",
        .defines = {{"SAMPLES", color->samples}, {"MARK", marks != NULL}},
        .inputs = {color},
        .point_inputs = 1,
        .outputs = {marks},
        .buffers = {counter},
        .uniforms = {TW_UNIFORM("size", color->width, color->height)},
        .threads = {color->width, color->height},
        .rows = 16,
    };
    return tw_compute(post->device, &desc, error);
}

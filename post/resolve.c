#include "post/resolve.h"

bool tw_resolve_run(tw_post *post, tw_error *error) {
    const tw_frame_textures *given = &post->given;
    const struct {
        const char *name, *define;
        GLenum format;
        const tw_texture *from;
        tw_texture *to;
    } parts[] = {
        {"resolved colour", "COLOR_SAMPLES", GL_RGBA16F, &given->color, &post->scene.color},
        {"resolved depth", "DEPTH_SAMPLES", GL_R32F, &given->depth, &post->scene.depth},
        {"resolved motion", "MOTION_SAMPLES", GL_RG32F, &given->motion, &post->scene.motion},
        {"resolved reactive", "REACTIVE_SAMPLES", GL_R16F, &given->reactive, &post->scene.reactive},
    };
    tw_compute_desc desc = {
        .shader = "resolve.glsl",
        .defines = {{"REVERSED", post->run.frame.reversed_depth}},
        .threads = {given->color.width, given->color.height},
    };
    bool any = false;
    for (size_t i = 0; i < TW_COUNT(parts); i++) {
        const tw_texture *from = parts[i].from;
        desc.defines[1 + i] = (tw_define){parts[i].define, from->samples};
        *parts[i].to = *from;
        if (!from->samples) continue;
        desc.inputs[i] = from;
        desc.outputs[i] =
            tw_post_storage(post, parts[i].name, parts[i].format, from->width, from->height, error);
        if (!desc.outputs[i]) return false;
        *parts[i].to = *desc.outputs[i];
        parts[i].to->bottom_up = from->bottom_up;
        any = true;
    }
    post->color = post->scene.color;
    return !any || tw_post_timed(post, "resolve", &desc, error);
}

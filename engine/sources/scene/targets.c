#include "engine/sources/scene/targets.h"

bool tw_targets_ensure(tw_device *device, tw_targets *targets, const tw_targets_desc *desc, tw_error *error) {
    const GladGLContext *gl = &device->gl;
    if (!targets->framebuffer) gl->CreateFramebuffers(1, &targets->framebuffer);
    GLenum buffers[TW_ATTACH_DEPTH] = {GL_NONE};
    for (int i = 0; i < TW_ATTACH_COUNT; i++) {
        if (!desc->formats[i]) continue;
        tw_texture shape = {.format = desc->formats[i],
                            .width = desc->width,
                            .height = desc->height,
                            .samples = desc->samples,
                            .levels = i == TW_ATTACH_COLOR ? desc->color_levels : 0};
        if (!tw_texture_ensure(device, &targets->textures[i], desc->label, shape, error)) return false;
        GLenum point = i == TW_ATTACH_DEPTH ? GL_DEPTH_ATTACHMENT : (buffers[i] = GL_COLOR_ATTACHMENT0 + i);
        gl->NamedFramebufferTexture(targets->framebuffer, point, targets->textures[i].id, 0);
    }
    gl->NamedFramebufferDrawBuffers(targets->framebuffer, TW_ATTACH_DEPTH, buffers);
    return true;
}

void tw_targets_release(tw_device *device, tw_targets *targets) {
    device->gl.DeleteFramebuffers(1, &targets->framebuffer);
    targets->framebuffer = 0;
    for (int i = 0; i < TW_ATTACH_COUNT; i++)
        tw_texture_release(device, &targets->textures[i]);
}

void tw_targets_bind(tw_device *device, const tw_targets *targets, tw_rect area) {
    const GladGLContext *gl = &device->gl;
    const tw_texture *depth = &targets->textures[TW_ATTACH_DEPTH];
    gl->BindFramebuffer(GL_FRAMEBUFFER, targets->framebuffer);
    gl->Viewport(0, 0, depth->width, depth->height);
    gl->Scissor(area.x, area.y, area.width, area.height);
    (area.width == depth->width && area.height == depth->height ? gl->Disable : gl->Enable)(GL_SCISSOR_TEST);
}

void tw_targets_clear(tw_device *device) {
    const GladGLContext *gl = &device->gl;
    static const float zero[4];
    gl->ColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    gl->DepthMask(GL_TRUE);
    for (int i = 0; i < TW_ATTACH_DEPTH; i++)
        gl->ClearBufferfv(GL_COLOR, i, zero);
    gl->ClearBufferfv(GL_DEPTH, 0, zero);
}

/* Where the stack meets a host's context: its state, and its framebuffer. */
#include "post/stack.h"

void tw_device_enter(tw_device *device) {
    if (!device->exclusive) tw_guard_enter(&device->guard, &device->gl);
}

void tw_device_leave(tw_device *device) {
    if (!device->exclusive) tw_guard_leave(&device->guard, &device->gl);
}

/* A triangle and not a blit, which cannot write to a multisampled window. */
static bool draw(tw_post *post, GLuint framebuffer, tw_rect area, tw_error *error) {
    tw_device *device = post->device;
    const GladGLContext *gl = &device->gl;
    if (framebuffer && !gl->IsFramebuffer(framebuffer))
        return tw_fail(error, TW_ERROR_INVALID, "%u is not a framebuffer of this context", framebuffer);
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    GLenum status = gl->CheckFramebufferStatus(GL_DRAW_FRAMEBUFFER);
    if (status != GL_FRAMEBUFFER_COMPLETE)
        return tw_fail(error, TW_ERROR_INVALID, "framebuffer %u is %s (status 0x%04X)", framebuffer,
                       status == GL_FRAMEBUFFER_UNDEFINED ? "missing: there is no window" : "incomplete",
                       status);
    const tw_program *program = tw_program_get(
        device, &(tw_program_desc){.vertex = "present.glsl", .fragment = "present.glsl"}, error);
    if (!program) return false;

    bool same_size = area.width == post->final.width && area.height == post->final.height;
    GLuint no_vertices;
    gl->CreateVertexArrays(1, &no_vertices);
    gl->BindVertexArray(no_vertices);
    gl->UseProgram(program->id);
    gl->BindTextureUnit(0, post->final.id);
    gl->BindSampler(0, same_size ? device->nearest : device->linear);
    gl->Viewport(area.x, area.y, area.width, area.height);
    gl->DrawArrays(GL_TRIANGLES, 0, 3);
    gl->DeleteVertexArrays(1, &no_vertices);
    return true;
}

bool tw_post_present(tw_post *post, uint32_t framebuffer, tw_rect area, tw_error *error) {
    tw_device *device = post->device;
    if (!tw_device_check(device, error)) return false;
    if (!post->final.id) return tw_fail(error, TW_ERROR_INVALID, "there is no picture to present yet");
    if (area.width < 0 || area.height < 0)
        return tw_fail(error, TW_ERROR_INVALID, "cannot present into %dx%d pixels", area.width, area.height);
    /* On an exclusive device too, where a scene may have left depth testing or blending on. */
    tw_guard_enter(&device->guard, &device->gl);
    bool ok = draw(post, framebuffer, area, error);
    tw_guard_leave(&device->guard, &device->gl);
    return ok;
}

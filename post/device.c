#include "post/device.h"

#include <stdlib.h>
#include <string.h>

#include "post/program.h"
#include "post/status.h"

static int get_integer(const GladGLContext *gl, GLenum name) {
    GLint value = 0;
    gl->GetIntegerv(name, &value);
    return value;
}

static int smaller(int a, int b) {
    return a < b ? a : b;
}

static bool describe(tw_device *device, int version, tw_error *error) {
    const GladGLContext *gl = &device->gl;
    tw_device_info *info = &device->info;
    if (!version) return tw_fail(error, TW_ERROR_DEVICE, "no OpenGL context is current on this thread");
    snprintf(info->renderer, sizeof info->renderer, "%s", (const char *)gl->GetString(GL_RENDERER));
    snprintf(info->version, sizeof info->version, "%s", (const char *)gl->GetString(GL_VERSION));
    if (!gl->VERSION_4_5)
        return tw_fail(error, TW_ERROR_DEVICE, "OpenGL 4.5 is needed, but this context has %s on %s",
                       info->version, info->renderer);
    info->software = strstr(info->renderer, "llvmpipe") || strstr(info->renderer, "softpipe");
    info->max_size = smaller(get_integer(gl, GL_MAX_TEXTURE_SIZE), 16384);
    info->max_msaa = smaller(
        smaller(get_integer(gl, GL_MAX_COLOR_TEXTURE_SAMPLES), get_integer(gl, GL_MAX_DEPTH_TEXTURE_SAMPLES)),
        8);
    return true;
}

static GLuint create_sampler(const GladGLContext *gl, GLint filter) {
    GLuint sampler;
    gl->CreateSamplers(1, &sampler);
    gl->SamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, filter);
    gl->SamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, filter);
    gl->SamplerParameteri(sampler, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    gl->SamplerParameteri(sampler, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    gl->SamplerParameteri(sampler, GL_TEXTURE_WRAP_R, GL_CLAMP_TO_EDGE);
    return sampler;
}

tw_device *tw_device_create(const tw_device_desc *desc, tw_error *error) {
    if (!desc->loader) {
        tw_fail(error, TW_ERROR_INVALID, "a device needs a loader, such as glfwGetProcAddress");
        return NULL;
    }
    tw_device *device = malloc(sizeof *device);
    if (!device) {
        tw_fail(error, TW_ERROR_MEMORY, "out of memory for a device");
        return NULL;
    }
    *device = (tw_device){.log = desc->log, .cache = desc->cache, .exclusive = desc->exclusive};
    if (!describe(device, gladLoadGLContext(&device->gl, desc->loader), error)) {
        free(device);
        return NULL;
    }
    device->linear = create_sampler(&device->gl, GL_LINEAR);
    device->nearest = create_sampler(&device->gl, GL_NEAREST);
    return device;
}

void tw_device_destroy(tw_device *device) {
    if (!device) return;
    tw_programs_destroy(device);
    device->gl.DeleteSamplers(1, &device->linear);
    device->gl.DeleteSamplers(1, &device->nearest);
    free(device);
}

const tw_device_info *tw_device_describe(const tw_device *device) {
    return &device->info;
}

bool tw_device_check(tw_device *device, tw_error *error) {
    if (device->gl.GetGraphicsResetStatus() != GL_NO_ERROR)
        return tw_fail(error, TW_ERROR_DEVICE, "the OpenGL context on %s was lost", device->info.renderer);
    if (!device->gl.GetString(GL_VERSION))
        return tw_fail(error, TW_ERROR_DEVICE, "no OpenGL context is current on this thread");
    return true;
}

/* A headless OpenGL context on an EGL device. */
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <glad/gl.h>
#include <stdlib.h>
#include <string.h>

#include "tonewire/engine.h"

enum { MAX_DEVICES = 32 };

struct tw_context {
    EGLDisplay display;
    EGLContext handle;
};

tw_gl_function tw_context_loader(const char *name) {
    return eglGetProcAddress(name);
}

static const char *gl_string(GLenum name) {
    return (const char *)((PFNGLGETSTRINGPROC)eglGetProcAddress("glGetString"))(name);
}

static bool is_software(EGLDeviceEXT device) {
    PFNEGLQUERYDEVICESTRINGEXTPROC query =
        (PFNEGLQUERYDEVICESTRINGEXTPROC)eglGetProcAddress("eglQueryDeviceStringEXT");
    const char *extensions = query(device, EGL_EXTENSIONS);
    return extensions && strstr(extensions, "EGL_MESA_device_software");
}

static bool make_current(tw_context *context, const EGLint *attributes) {
    context->handle = eglCreateContext(context->display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes);
    return context->handle &&
           eglMakeCurrent(context->display, EGL_NO_SURFACE, EGL_NO_SURFACE, context->handle);
}

/* The display is left initialised: EGL shares it with every other context on the same device. */
static void release(tw_context *context) {
    if (!context->handle) return;
    if (eglGetCurrentContext() == context->handle)
        eglMakeCurrent(context->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(context->display, context->handle);
    context->handle = EGL_NO_CONTEXT;
}

static bool open_device(tw_context *context, EGLDeviceEXT device, tw_error *error) {
    static const EGLint watched[] = {
        EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY,
        EGL_LOSE_CONTEXT_ON_RESET,
        EGL_CONTEXT_MAJOR_VERSION,
        4,
        EGL_CONTEXT_MINOR_VERSION,
        5,
        EGL_CONTEXT_OPENGL_PROFILE_MASK,
        EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
        EGL_NONE,
    };
    const EGLint *unwatched = watched + 2; /* not every driver can report a lost context */

    PFNEGLGETPLATFORMDISPLAYEXTPROC get_display =
        (PFNEGLGETPLATFORMDISPLAYEXTPROC)eglGetProcAddress("eglGetPlatformDisplayEXT");
    context->display = get_display(EGL_PLATFORM_DEVICE_EXT, device, NULL);
    if (!eglInitialize(context->display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API))
        return tw_fail(error, TW_ERROR_DEVICE, "the driver did not start (EGL error 0x%x)", eglGetError());
    if (make_current(context, watched) || make_current(context, unwatched)) return true;

    bool older = make_current(context, NULL);
    tw_fail(error, TW_ERROR_DEVICE, "Tonewire needs OpenGL 4.5 core, but %s offers %s; update the driver",
            older ? gl_string(GL_RENDERER) : "the device", older ? gl_string(GL_VERSION) : "no OpenGL");
    release(context);
    return false;
}

static bool open_chosen(tw_context *context, const char *choice, tw_error *error) {
    EGLDeviceEXT devices[MAX_DEVICES];
    EGLint count = 0;
    PFNEGLQUERYDEVICESEXTPROC list = (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    if (!list || !list(MAX_DEVICES, devices, &count) || count == 0)
        return tw_fail(error, TW_ERROR_DEVICE,
                       "EGL found no device; install a GPU driver, or libegl-mesa0 and libgl1-mesa-dri");

    char *end, passed_over[256] = "";
    long number = strtol(choice, &end, 10);
    bool by_number = !*end && number < count;
    bool gpu_only = !strcmp(choice, "gpu"), software_only = !strcmp(choice, "software");
    bool by_name = !by_number && !gpu_only && !software_only && strcmp(choice, "auto") != 0;

    tw_fail(error, TW_ERROR_DEVICE, "there is no %s device", choice);
    for (int software = software_only; software <= !gpu_only; software++) {
        for (int i = 0; i < count; i++) {
            if (is_software(devices[i]) != software || (by_number && i != number)) continue;
            if (!open_device(context, devices[i], error)) continue;
            if (!by_name || strcasestr(gl_string(GL_RENDERER), choice)) return true;
            size_t used = strlen(passed_over);
            snprintf(passed_over + used, sizeof passed_over - used, ", %d (%s)", i, gl_string(GL_RENDERER));
            release(context);
        }
    }
    if (!*passed_over) return false;
    return tw_fail(error, TW_ERROR_INVALID, "no device is called \"%s\"; choose auto, gpu, software%s",
                   choice, passed_over);
}

tw_context *tw_context_create(const char *device, tw_error *error) {
    tw_context *context = calloc(1, sizeof *context);
    if (!context) tw_fail(error, TW_ERROR_MEMORY, "out of memory");
    if (context && open_chosen(context, device && *device ? device : "auto", error)) return context;
    free(context);
    return NULL;
}

void tw_context_destroy(tw_context *context) {
    if (context) release(context);
    free(context);
}

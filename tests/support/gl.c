#include "tests/support/gl.h"

#include <stdlib.h>

#include "tonewire/engine.h"

static tw_context *context;
static tw_device *device;

static void close_device(void) {
    tw_device_destroy(device);
    tw_context_destroy(context);
}

static void on_gl_message(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length,
                          const GLchar *message, const void *user) {
    (void)id, (void)severity, (void)length, (void)user;
    if (source != GL_DEBUG_SOURCE_API || type != GL_DEBUG_TYPE_ERROR) return;
    print_error("OpenGL: %s\n", message);
    abort(); /* cmocka fails by longjmp, which must not leave the driver's locks held */
}

tw_device *test_device(void) {
    if (device) return device;
    tw_error error;
    assert_ok(context = tw_context_create(getenv("TONEWIRE_TEST_DEVICE"), &error));
    assert_ok(
        device = tw_device_create(&(tw_device_desc){.loader = tw_context_loader, .exclusive = true}, &error));
    device->gl.Enable(GL_DEBUG_OUTPUT);
    device->gl.Enable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    device->gl.DebugMessageCallback(on_gl_message, NULL);
    atexit(close_device);
    return device;
}

void test_upload(tw_texture *texture, GLenum format, int width, int height, int channels,
                 const float *pixels) {
    static const GLenum layouts[] = {GL_RED, GL_RG, GL_RGB, GL_RGBA};
    tw_error error;
    tw_texture shape = {.format = format, .width = width, .height = height};
    assert_ok(tw_texture_ensure(test_device(), texture, "test", shape, &error));
    bool is_depth = format == GL_DEPTH_COMPONENT32F || format == GL_DEPTH_COMPONENT24;
    device->gl.TextureSubImage2D(texture->id, 0, 0, 0, width, height,
                                 is_depth ? GL_DEPTH_COMPONENT : layouts[channels - 1], GL_FLOAT, pixels);
}

void *test_download(GLuint texture, GLenum type) {
    tw_error error;
    tw_texture shape;
    assert_ok(tw_texture_describe(test_device(), texture, "downloaded", &shape, &error));
    size_t size = (size_t)shape.width * shape.height * 4 * (type == GL_FLOAT ? sizeof(float) : 1);
    void *pixels = malloc(size);
    assert_non_null(pixels);
    device->gl.MemoryBarrier(GL_TEXTURE_UPDATE_BARRIER_BIT);
    device->gl.GetTextureImage(texture, 0, GL_RGBA, type, (GLsizei)size, pixels);
    return pixels;
}

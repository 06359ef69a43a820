#include "cli/window.h"

#include <math.h>
#include <stdlib.h>

#include <glad/gl.h>

#include <GLFW/glfw3.h>

#include "tonewire/engine.h"

enum { DEFAULT_WIDTH = 1280, DEFAULT_HEIGHT = 720 };

static const float DEGREES_PER_HEIGHT = 180; /* of a drag across the window's height */
static const float ZOOM_PER_NOTCH = 0.9f;

/* What the user did since the last update. */
typedef struct input {
    float turn[2], pan[2], notches;
    bool toggle_pause, exposed;
} input;

struct tw_window {
    GLFWwindow *handle;
    PFNGLCLEARNAMEDFRAMEBUFFERFVPROC clear;
    input input;
    double cursor[2];
    int width, height; /* in pixels, which on a HiDPI display are not the window's units */
    uint64_t shown;    /* tw_engine_picture_count at the last present */
    bool stale;
};

static bool held(GLFWwindow *handle, int button) {
    return glfwGetMouseButton(handle, button) == GLFW_PRESS;
}

/* The scene follows the hand: the left button turns it; the others, or shift, slide it. */
static void on_cursor(GLFWwindow *handle, double x, double y) {
    tw_window *window = glfwGetWindowUserPointer(handle);
    int height;
    glfwGetWindowSize(handle, NULL, &height);
    float right = (float)((x - window->cursor[0]) / fmax(height, 1));
    float down = (float)((y - window->cursor[1]) / fmax(height, 1));
    window->cursor[0] = x;
    window->cursor[1] = y;

    bool left = held(handle, GLFW_MOUSE_BUTTON_LEFT);
    bool shift = glfwGetKey(handle, GLFW_KEY_LEFT_SHIFT) || glfwGetKey(handle, GLFW_KEY_RIGHT_SHIFT);
    if (held(handle, GLFW_MOUSE_BUTTON_RIGHT) || held(handle, GLFW_MOUSE_BUTTON_MIDDLE) || (left && shift)) {
        window->input.pan[0] -= right;
        window->input.pan[1] += down;
    } else if (left) {
        window->input.turn[0] -= right * DEGREES_PER_HEIGHT;
        window->input.turn[1] += down * DEGREES_PER_HEIGHT;
    }
}

static void on_scroll(GLFWwindow *handle, double x, double y) {
    (void)x;
    tw_window *window = glfwGetWindowUserPointer(handle);
    window->input.notches += (float)y;
}

static void on_key(GLFWwindow *handle, int key, int scancode, int action, int modifiers) {
    (void)scancode, (void)modifiers;
    tw_window *window = glfwGetWindowUserPointer(handle);
    if (key == GLFW_KEY_SPACE && action == GLFW_PRESS) window->input.toggle_pause ^= true;
}

static void on_refresh(GLFWwindow *handle) {
    tw_window *window = glfwGetWindowUserPointer(handle);
    window->input.exposed = true;
}

static GLFWwindow *create_handle(int width, int height) {
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 5);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    glfwWindowHint(GLFW_ALPHA_BITS, 0);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    glfwWindowHintString(GLFW_X11_CLASS_NAME, "Tonewire");
    glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "tonewire");
    return glfwCreateWindow(width, height, "Tonewire", NULL, NULL);
}

tw_window *tw_window_open(int width, int height, tw_error *error) {
    if (width <= 0 || height <= 0) width = DEFAULT_WIDTH, height = DEFAULT_HEIGHT;
    tw_window *window = calloc(1, sizeof *window);
    if (!window || !glfwInit() || !(window->handle = create_handle(width, height))) {
        const char *why = NULL;
        glfwGetError(&why);
        tw_fail(error, TW_ERROR_DEVICE, "cannot open a window (%s); without --window no display is needed",
                why ? why : "out of memory");
        tw_window_close(window);
        return NULL;
    }
    window->width = width;
    window->height = height;
    glfwSetWindowUserPointer(window->handle, window);
    glfwGetCursorPos(window->handle, &window->cursor[0], &window->cursor[1]);
    glfwSetCursorPosCallback(window->handle, on_cursor);
    glfwSetScrollCallback(window->handle, on_scroll);
    glfwSetKeyCallback(window->handle, on_key);
    glfwSetWindowRefreshCallback(window->handle, on_refresh);
    glfwMakeContextCurrent(window->handle);
    /* The engine paces itself, and a swap that waits for a covered window's turn would stall every request.
     */
    glfwSwapInterval(0);
    window->clear = (PFNGLCLEARNAMEDFRAMEBUFFERFVPROC)glfwGetProcAddress("glClearNamedFramebufferfv");
    return window;
}

tw_gl_function tw_window_loader(const char *name) {
    return glfwGetProcAddress(name);
}

/* Refusals are dropped: a picture has no camera to turn, and a size past the limits keeps the last one. */
static void steer(const input *in, tw_engine *engine) {
    if (in->turn[0] || in->turn[1] || in->pan[0] || in->pan[1] || in->notches)
        tw_engine_orbit(engine, in->turn, in->pan, powf(ZOOM_PER_NOTCH, in->notches), NULL);
    if (in->toggle_pause) tw_engine_set_paused(engine, !tw_engine_status(engine).paused, NULL);
}

/* The output takes the window's size only when that changes, so a client's output.resize holds until then. */
static void follow_size(tw_window *window, tw_engine *engine) {
    int width, height;
    glfwGetFramebufferSize(window->handle, &width, &height);
    if (width <= 0 || height <= 0 || (width == window->width && height == window->height)) return;
    window->width = width;
    window->height = height;
    window->stale = true;
    tw_engine_resize(engine, width, height, NULL);
}

static void present(tw_window *window, tw_engine *engine) {
    tw_status status = tw_engine_status(engine);
    window->clear(0, GL_COLOR, 0, (const float[]){0, 0, 0, 1});
    if (status.width > 0) {
        double scale = fmin((double)window->width / status.width, (double)window->height / status.height);
        int width = (int)lround(status.width * scale), height = (int)lround(status.height * scale);
        tw_rect area = {(window->width - width) / 2, (window->height - height) / 2, width, height};
        tw_engine_present(engine, 0, area, NULL); /* black until there is a picture */
    }
    glfwSwapBuffers(window->handle);
    window->stale = false;
}

bool tw_window_update(tw_window *window, tw_engine *engine) {
    window->input = (input){0};
    glfwPollEvents();
    steer(&window->input, engine);

    uint64_t count = tw_engine_picture_count(engine);
    window->stale |= window->input.exposed || count != window->shown;
    window->shown = count;
    if (!glfwGetWindowAttrib(window->handle, GLFW_ICONIFIED) &&
        glfwGetWindowAttrib(window->handle, GLFW_VISIBLE)) {
        follow_size(window, engine);
        if (window->stale) present(window, engine);
    }
    return !glfwWindowShouldClose(window->handle);
}

void tw_window_close(tw_window *window) {
    glfwTerminate(); /* destroys the handle */
    free(window);
}

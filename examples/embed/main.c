/* An OpenGL program with its own window, loop and renderer, which gains the post stack, the inspector and
 * agent control. Usage: embed [WxH [PASS.glsl...]] */
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "renderer.h"

#include <GLFW/glfw3.h>
#include <tonewire/server.h>

typedef struct host {
    renderer renderer;
    tw_engine *engine;
    tw_server *server;
} host;

static const tw_param lamp = {
    .name = "host.lamp",
    .type = TW_PARAM_FLOAT,
    .initial = {3},
    .max = 20,
    .help = "Brightness of the lamp.",
    .stage = TW_STAGE_SCENE,
};

static volatile sig_atomic_t stopping;

static void stop(int signal_number) {
    stopping = signal_number;
}

static void print_log(void *user, tw_log_level level, const char *message) {
    (void)user;
    if (level >= TW_LOG_INFO) fprintf(stderr, "%s\n", message);
}

/* Draws whatever time and size the plan asks for: the live frame, or one for an exact capture. */
static bool draw(void *user, const tw_plan *plan, tw_frame *frame, tw_error *error) {
    (void)error;
    host *h = user;
    shot s = {
        .width = plan->width,
        .height = plan->height,
        .samples = plan->params->render.msaa,
        .time = (float)plan->time,
        .previous_time = (float)plan->previous_time,
        .lamp = (float)tw_plan_value(plan, lamp.name).number[0],
    };
    renderer_aim(&s);
    *frame =
        (tw_frame){.bottom_up = true, .reversed_depth = true, .depth_zero_to_one = true, .has_camera = true};
    memcpy(frame->view, s.view, sizeof frame->view);
    memcpy(frame->projection, s.projection, sizeof frame->projection);
    tw_jitter_projection(plan->jitter, plan->width, plan->height, (float *)s.projection);

    tw_engine_begin_section(h->engine, "cubes");
    renderer_draw(&h->renderer, &s);
    tw_engine_end_section(h->engine);

    tw_engine_offer_target(h->engine, "normals", h->renderer.normals);
    frame->color = h->renderer.attachments[COLOR];
    frame->depth = h->renderer.attachments[DEPTH];
    frame->motion = h->renderer.attachments[MOTION];
    frame->reactive = h->renderer.attachments[REACTIVE];
    return true;
}

static bool start(host *h, char **passes, tw_error *error) {
    const tw_log log = {.write = print_log};
    h->engine = tw_engine_create(&(tw_engine_desc){.log = log}, error);
    if (!h->engine || !tw_engine_attach(h->engine, glfwGetProcAddress, false, error)) return false;
    if (!tw_engine_add_param(h->engine, &lamp, error)) return false;
    for (; *passes; passes++)
        if (!tw_engine_add_pass(h->engine, *passes, error)) return false;
    tw_engine_draw_on_request(h->engine, draw, h);

    h->server = tw_server_create(&(tw_server_desc){.engine = h->engine, .log = log}, error);
    /* The link holds the token, so it is shown to a person and kept out of logs. */
    if (h->server && isatty(STDOUT_FILENO)) printf("Inspector: %s\n", tw_server_link(h->server));
    return h->server;
}

static bool loop(host *h, GLFWwindow *window, tw_error *error) {
    while (!glfwWindowShouldClose(window) && !stopping) {
        tw_rect area = {0};
        tw_frame frame;
        glfwGetFramebufferSize(window, &area.width, &area.height);
        draw(h, tw_engine_begin_frame(h->engine, area.width, area.height), &frame, error);
        if (!tw_engine_end_frame(h->engine, &frame, error) || !tw_engine_present(h->engine, 0, area, error))
            return false;
        glfwSwapBuffers(window);
        glfwPollEvents();
    }
    return true;
}

int main(int argc, char **argv) {
    int width = 960, height = 540;
    if (argc > 1 && sscanf(argv[1], "%dx%d", &width, &height) != 2)
        return fputs("usage: embed [WxH [PASS.glsl...]]\n", stderr), 2;
    signal(SIGINT, stop);
    signal(SIGTERM, stop);

    glfwInit();
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 5);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    GLFWwindow *window = glfwCreateWindow(width, height, "Tonewire, embedded", NULL, NULL);
    if (!window) return fputs("cannot open a window with OpenGL 4.5\n", stderr), 1;
    glfwMakeContextCurrent(window);
    glfwSwapInterval(1);

    host h = {.renderer = renderer_create()};
    tw_error error;
    bool ok = start(&h, argv + (argc > 1 ? 2 : 1), &error) && loop(&h, window, &error);
    if (!ok) fprintf(stderr, "%s\n", error.message);
    tw_server_destroy(h.server);
    tw_engine_destroy(h.engine);
    renderer_destroy(&h.renderer);
    glfwTerminate();
    return !ok;
}

/* A running daemon: an engine, a server, and the loop. The source loads and the server starts while the
 * OpenGL context is being made, so the first answer and the first picture both come early. */
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

#include "cli/cli.h"
#include "cli/window.h"
#include "server/turns.h"
#include "tonewire/server.h"

typedef struct daemon_state {
    const tw_daemon_desc *desc;
    tw_task *task;
    tw_engine *engine;
    tw_server *server;
    tw_context *context;
    tw_window *window;
    int width, height;
    bool opened;
    tw_error open_error;
} daemon_state;

static bool start_graphics(daemon_state *d, tw_error *error) {
    tw_give_way();
    if (d->desc->window)
        d->window = tw_window_open(d->width, d->height, error);
    else
        d->context = tw_context_create(d->desc->render->device, error);
    return (d->window || d->context) &&
           tw_engine_attach(d->engine, d->window ? tw_window_loader : tw_context_loader, true, error);
}

static bool start_server(daemon_state *d, tw_error *error) {
    tw_server_desc desc = *d->desc->server;
    desc.engine = d->engine;
    desc.source = d->desc->source;
    desc.log = *tw_engine_log(d->engine);
    return tw_render_options_apply(d->desc->render, d->engine, error) &&
           (d->server = tw_server_create(&desc, error));
}

static void *open_for_requests(void *argument) {
    daemon_state *d = argument;
    tw_error *error = &d->open_error;
    const char *source = d->desc->source ? d->desc->source : tw_cli_demo();
    d->opened = tw_engine_load(d->engine, source, d->task, error) && start_server(d, error);
    return NULL;
}

static bool start(daemon_state *d, tw_error *error) {
    const tw_render_options *render = d->desc->render;
    if (d->desc->window) d->width = 1280, d->height = 720;
    if (render->size && !tw_size_parse(render->size, &d->width, &d->height, error)) return false;
    tw_engine_desc desc = {.width = d->width,
                           .height = d->height,
                           .paused = d->desc->paused,
                           .preset_dir = d->desc->preset_dir,
                           .recover = true,
                           .log = tw_cli_log()};
    if (!(d->engine = tw_engine_create(&desc, error))) return false;

    /* A pass's parameters exist only once it is compiled, and the look may set them. */
    pthread_t opener;
    bool beside = !render->passes && !pthread_create(&opener, NULL, open_for_requests, d);
    bool drawing = start_graphics(d, error);
    if (!drawing) tw_task_cancel(d->task);
    if (beside)
        pthread_join(opener, NULL);
    else if (drawing)
        open_for_requests(d);
    tw_cli_end_progress();
    if (drawing && !d->opened) *error = d->open_error;
    return drawing && d->opened;
}

/* The link holds the token, so it goes only to a terminal. */
static void greet(const daemon_state *d) {
    tw_device_info device;
    tw_engine_device(d->engine, &device);
    tw_status status = tw_engine_status(d->engine);
    tw_log log = tw_cli_log();
    tw_log_print(&log, TW_LOG_INFO, "rendering at %dx%d on %s%s", status.width, status.height,
                 device.renderer, device.software ? ", a software renderer" : "");
    if (!d->desc->companion && isatty(STDOUT_FILENO))
        printf("\n  %s\n\n", tw_server_link(d->server));
    else
        tw_log_print(&log, TW_LOG_INFO, "serving %s; `tonewire url` prints the link with its token",
                     tw_server_url(d->server));
}

static void *accompany(void *argument) {
    daemon_state *d = argument;
    d->desc->companion(d->server, d->desc->user);
    tw_task_cancel(d->task);
    tw_engine_wake(d->engine);
    return NULL;
}

static bool loop(daemon_state *d, tw_error *error) {
    while (tw_task_check(d->task, NULL)) {
        if (!tw_engine_tick(d->engine, d->window ? 1.0 / 120 : 60, error)) return false;
        if (d->window && !tw_window_update(d->window, d->engine)) break;
    }
    return true;
}

static bool serve(daemon_state *d, tw_error *error) {
    greet(d);
    pthread_t companion;
    bool accompanied = d->desc->companion;
    if (accompanied && pthread_create(&companion, NULL, accompany, d))
        return tw_fail(error, TW_ERROR_MEMORY, "cannot start a thread");
    tw_cli_wake_on_signal(d->engine);
    bool ended_well = loop(d, error);
    tw_cli_wake_on_signal(NULL);
    tw_task_cancel(d->task);
    tw_engine_refuse_requests(d->engine);
    if (accompanied) pthread_join(companion, NULL);
    return ended_well;
}

int tw_daemon_run(const tw_daemon_desc *desc) {
    daemon_state d = {.desc = desc, .task = tw_cli_task()};
    tw_error error;
    signal(SIGPIPE, SIG_IGN);
    bool ended_well = (start(&d, &error) && serve(&d, &error)) || error.id == TW_ERROR_CANCELLED;
    tw_server_destroy(d.server);
    tw_engine_destroy(d.engine);
    if (d.window) tw_window_close(d.window);
    tw_context_destroy(d.context);
    return ended_well ? TW_EXIT_DONE : tw_cli_fail(&error);
}

/* What an engine and an idle server cost a host's render thread: its CPU time for a frame with the stack
 * alone, with an engine, and with a server on that. The frame is tiny, so that the stack's own work hides
 * little. */
#include <glad/gl.h>
#include <stdlib.h>
#include <time.h>

#include "tonewire/server.h"

enum { SIDE = 8, ROUNDS = 4001 };
enum { STACK, ENGINE, SERVER, HOSTS };

static tw_error error;

static void check(bool ok) {
    if (ok) return;
    fprintf(stderr, "%s\n", error.message);
    exit(1);
}

static double thread_microseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static int by_value(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

int main(int argc, char **argv) {
    tw_context *context = tw_context_create(argc > 1 ? argv[1] : NULL, &error);
    check(context);
    GladGLContext gl;
    gladLoadGLContext(&gl, tw_context_loader);
    tw_frame frame = {0};
    gl.CreateTextures(GL_TEXTURE_2D, 1, &frame.color);
    gl.TextureStorage2D(frame.color, 1, GL_RGBA16F, SIDE, SIDE);
    gl.ClearTexImage(frame.color, 0, GL_RGBA, GL_FLOAT, NULL);

    tw_device *device = tw_device_create(&(tw_device_desc){.loader = tw_context_loader}, &error);
    check(device);
    tw_post *post = tw_post_create(device, &error);
    check(post);
    tw_engine *engines[HOSTS];
    for (int host = ENGINE; host < HOSTS; host++) {
        engines[host] = tw_engine_create(&(tw_engine_desc){.cache_dir = ""}, &error);
        check(engines[host] && tw_engine_attach(engines[host], tw_context_loader, false, &error));
        check(tw_engine_use_preset(engines[host], "neutral", &error));
    }
    tw_server *server =
        tw_server_create(&(tw_server_desc){.engine = engines[SERVER], .unlisted = true}, &error);
    check(server);

    static double times[HOSTS][ROUNDS];
    tw_post_params params = *tw_engine_begin_frame(engines[ENGINE], SIDE, SIDE)->params;
    check(tw_engine_end_frame(engines[ENGINE], &frame, &error));
    for (int i = 0; i < ROUNDS * HOSTS; i++) {
        int round = i / HOSTS, host = (i + round) % HOSTS; /* each takes every place in the order */
        double start = thread_microseconds();
        if (host == STACK) {
            check(tw_post_run(post, &(tw_post_run_desc){&params, frame, .number = round}, &error));
        } else {
            tw_engine_begin_frame(engines[host], SIDE, SIDE);
            check(tw_engine_end_frame(engines[host], &frame, &error));
        }
        times[host][round] = thread_microseconds() - start;
        gl.Finish();
    }

    double median[HOSTS];
    for (int host = 0; host < HOSTS; host++) {
        qsort(times[host], ROUNDS, sizeof(double), by_value);
        median[host] = times[host][ROUNDS / 2];
    }
    printf("%s, median microseconds a frame\n", tw_device_describe(device)->renderer);
    printf("  the stack, with its state guard  %6.1f\n", median[STACK]);
    printf("  an engine adds                   %6.1f\n", median[ENGINE] - median[STACK]);
    printf("  an idle server adds              %6.1f\n", median[SERVER] - median[ENGINE]);

    tw_server_destroy(server);
    tw_engine_destroy(engines[SERVER]);
    tw_engine_destroy(engines[ENGINE]);
    tw_post_destroy(post);
    tw_device_destroy(device);
    tw_context_destroy(context);
    return 0;
}

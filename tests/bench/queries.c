/* How long each kind of question about a frame takes. Usage: bench_queries [WxH [DEVICE]] */
#include <math.h>
#include <stdlib.h>

#include "engine/clock.h"
#include "engine/shot.h"

enum { ROUNDS = 9 };

static const struct {
    const char *name;
    tw_query query;
} questions[] = {
    {"final, 8 bits", {0}},
    {"final, 8 bits, 1024 wide", {.max_size = 1024}},
    {"hdr, 8 bits", {.target = "hdr"}},
    {"hdr, halves, with frame data", {.target = "hdr", .type = TW_F16, .with_frame_data = true}},
    {"depth, false colour", {.target = "depth"}},
    {"statistics", {.kind = TW_QUERY_STATS}},
    {"statistics and scopes", {.kind = TW_QUERY_STATS, .with_scopes = true}},
    {"probe", {.kind = TW_QUERY_PROBE}},
    {"grade, 65 cubed", {.kind = TW_QUERY_GRADE}},
};

static bool measure(tw_studio *studio, tw_error *error) {
    for (size_t i = 0; i < sizeof questions / sizeof *questions; i++) {
        double best = INFINITY, cheapest = INFINITY;
        for (int round = 0; round < ROUNDS; round++) {
            tw_query query = questions[i].query;
            double start = tw_now();
            clock_t cpu_start = clock();
            if (!tw_studio_ask(studio, &query, 1, error)) return false;
            best = fmin(best, tw_now() - start);
            cheapest = fmin(cheapest, (double)(clock() - cpu_start) / CLOCKS_PER_SEC);
            tw_query_free(&query);
        }
        printf("  %-30s %8.2f ms, %8.2f ms of CPU\n", questions[i].name, best * 1e3, cheapest * 1e3);
    }
    return true;
}

static bool run(tw_engine *engine, const char *size, tw_error *error) {
    tw_source *source = tw_source_open(engine, "courtyard", NULL, NULL, error);
    if (!source) return false;
    tw_shot shot;
    tw_shot_from_source(source, &shot);
    tw_source_release(source);
    shot.warmup = 1;
    tw_device_info device;
    tw_engine_device(engine, &device);
    printf("courtyard at %s on %s, best of %d\n", size, device.renderer, ROUNDS);

    tw_studio *studio = NULL;
    bool ok = tw_size_parse(size, &shot.width, &shot.height, error) &&
              (studio = tw_studio_open(engine, NULL, error)) &&
              tw_studio_render(studio, &shot, NULL, error) && measure(studio, error);
    if (studio) tw_studio_close(studio);
    tw_shot_free(&shot);
    return ok;
}

int main(int argc, char **argv) {
    tw_error error;
    tw_context *context = tw_context_create(argc > 2 ? argv[2] : NULL, &error);
    tw_engine *engine = context ? tw_engine_create(&(tw_engine_desc){0}, &error) : NULL;
    bool ok = engine && tw_engine_attach(engine, tw_context_loader, true, &error) &&
              run(engine, argc > 1 ? argv[1] : "1280x720", &error);
    if (!ok) fprintf(stderr, "%s\n", error.message);
    tw_engine_destroy(engine);
    tw_context_destroy(context);
    return !ok;
}

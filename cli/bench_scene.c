/* Times the demo scene with default settings: whole frames, through the engine, as a capture renders them. */
#include "cli/bench.h"
#include "engine/shot.h"

enum { KEPT_RUNS = 32 };

typedef struct trial {
    tw_studio *studio;
    tw_error *error;
    tw_run_timing timings[KEPT_RUNS]; /* the latest */
    int timed;
} trial;

/* Waits for each frame, so the figure is its latency, and never flattered by frames that overlap. */
static bool run_frame(void *user, int number) {
    trial *t = user;
    t->timed = number + 1;
    return tw_studio_advance(t->studio, t->error) &&
           tw_studio_timing(t->studio, &t->timings[number % KEPT_RUNS], t->error);
}

static bool measure(const tw_bench *bench, tw_engine *engine, const tw_shot *shot, cJSON *result,
                    tw_error *error) {
    trial t = {.error = error};
    if (!(t.studio = tw_studio_open(engine, NULL, error))) return false;
    double start = tw_bench_clock_ms();
    bool ok = tw_studio_render(t.studio, shot, NULL, error) && tw_studio_timing(t.studio, t.timings, error);
    cJSON_AddNumberToObject(result, "first_frame_ms", tw_bench_clock_ms() - start);
    double ms = ok ? tw_bench_frames(bench->device, run_frame, &t) : -1;
    tw_studio_close(t.studio);
    if (ms < 0) return false;
    cJSON_AddNumberToObject(result, "frame_ms", ms);
    tw_bench_add_passes(t.timings, t.timed < KEPT_RUNS ? t.timed : KEPT_RUNS, result);
    return true;
}

static bool measure_demo(const tw_bench *bench, tw_engine *engine, cJSON *result, tw_error *error) {
    double start = tw_bench_clock_ms();
    tw_source *source = tw_source_open(engine, "courtyard", NULL, NULL, error);
    if (!source) return false;
    cJSON_AddNumberToObject(result, "load_ms", tw_bench_clock_ms() - start);
    tw_shot shot;
    tw_shot_from_source(source, &shot);
    tw_source_release(source);
    shot.warmup = 0;
    if (bench->width || bench->device->info.software) {
        shot.width = bench->width ? bench->width : 640;
        shot.height = bench->width ? bench->height : 360;
    }
    char size[32];
    snprintf(size, sizeof size, "%dx%d", shot.width, shot.height);
    bool ok = measure(bench, engine, &shot, cJSON_AddObjectToObject(result, size), error);
    tw_shot_free(&shot);
    return ok;
}

cJSON *tw_bench_scene(const tw_bench *bench, tw_error *error) {
    tw_engine *engine = tw_engine_create(&(tw_engine_desc){.paused = true}, error);
    if (!engine) return NULL;
    cJSON *result = cJSON_CreateObject();
    bool ok = tw_engine_attach(engine, tw_context_loader, true, error) &&
              measure_demo(bench, engine, cJSON_AddObjectToObject(result, "courtyard"), error);
    tw_engine_destroy(engine);
    if (ok) return result;
    cJSON_Delete(result);
    return NULL;
}

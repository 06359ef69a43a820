#include "engine/timing.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "engine/clock.h"
#include "engine/state.h"

void tw_engine_collect_timings(tw_engine *engine) {
    tw_run_timing run;
    while (tw_post_next_timing(engine->loop.rig.post, &run)) {
        if (!run.count) continue;
        tw_lock(engine);
        if (engine->new_work_at && run.queued_at >= engine->new_work_at) {
            engine->timed_runs = 0;
            engine->new_work_at = 0;
        }
        engine->timings[engine->timed_runs++ % TW_TIMING_HISTORY] = run;
        tw_unlock(engine);
    }
}

int tw_engine_trace(tw_engine *engine, tw_run_timing *runs) {
    tw_lock(engine);
    int count = engine->timed_runs < TW_TIMING_HISTORY ? (int)engine->timed_runs : TW_TIMING_HISTORY;
    for (int i = 0; i < count; i++)
        runs[i] = engine->timings[(engine->timed_runs - count + i) % TW_TIMING_HISTORY];
    tw_unlock(engine);
    return count;
}

static int ascending(const void *a, const void *b) {
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

/* Over the runs that have a pass of this name; with no name, over the sum of each run's passes. */
static tw_times summarise(const tw_run_timing *runs, int run_count, const char *name) {
    double ms[TW_TIMING_HISTORY], total = 0;
    int count = 0;
    for (const tw_run_timing *run = runs; run < runs + run_count; run++) {
        bool ran = false;
        double sum = 0;
        for (const tw_span *span = run->spans; span < run->spans + run->count; span++)
            if (!name || !strcmp(span->name, name)) sum += span->ms, ran = true;
        if (ran) total += ms[count++] = sum;
    }
    if (!count) return (tw_times){0};
    double last = ms[count - 1];
    qsort(ms, (size_t)count, sizeof *ms, ascending);
    return (tw_times){last, total / count, ms[(count - 1) / 2], ms[(int)ceil(0.95 * count) - 1],
                      ms[count - 1]};
}

static void add_pass(tw_timing *timing, const char *name) {
    for (int i = 0; i < timing->count; i++)
        if (!strcmp(timing->passes[i].name, name)) return;
    if (timing->count < TW_MAX_SPANS)
        snprintf(timing->passes[timing->count++].name, sizeof timing->passes->name, "%s", name);
}

/* The passes behind the current picture. A rerun starts part way, so the latest whole run comes first. */
static void list_passes(const tw_run_timing *runs, int count, int reruns, tw_timing *timing) {
    for (int i = count > reruns ? count - reruns - 1 : 0; i < count; i++)
        for (int span = 0; span < runs[i].count; span++)
            add_pass(timing, runs[i].spans[span].name);
}

void tw_engine_timing(tw_engine *engine, tw_timing *timing) {
    tw_run_timing *runs = calloc(TW_TIMING_HISTORY, sizeof *runs);
    assert(runs);
    int count = tw_engine_trace(engine, runs);
    tw_lock(engine);
    *timing = (tw_timing){.frames = engine->picture_count};
    int reruns = engine->reruns;
    tw_unlock(engine);

    timing->frame_ms = summarise(runs, count, NULL);
    list_passes(runs, count, reruns, timing);
    for (int i = 0; i < timing->count; i++)
        timing->passes[i].gpu_ms = summarise(runs, count, timing->passes[i].name);

    /* Counted from the last run before the second began, so that slow frames read true. */
    double now = tw_now();
    int first = count - 1;
    while (first > 0 && runs[first].queued_at > now - 1)
        first--;
    if (first >= 0 && first < count - 1)
        timing->fps = (count - 1 - first) / fmin(runs[count - 1].queued_at - runs[first].queued_at, 10);
    free(runs);
}

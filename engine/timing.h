/* The live loop's recent timings. Any thread. */
#pragma once

#include "post/status.h"
#include "tonewire/engine.h"

enum { TW_TIMING_HISTORY = 240 };

typedef struct tw_times {
    double last, mean, p50, p95, max;
} tw_times;

typedef struct tw_timing {
    uint64_t frames;   /* rendered since the start */
    double fps;        /* over the last second */
    tw_times frame_ms; /* the sum of a frame's passes */
    int count;
    struct tw_pass_timing {
        char name[48];
        tw_times gpu_ms;
    } passes[TW_MAX_SPANS]; /* in the order that they run */
} tw_timing;

void tw_engine_timing(tw_engine *engine, tw_timing *timing);

/* Copies the latest runs, oldest first, and returns how many. `runs` has room for TW_TIMING_HISTORY. */
int tw_engine_trace(tw_engine *engine, tw_run_timing *runs);

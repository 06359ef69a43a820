/* The parts of `tonewire bench`. Each returns an object of figures, or of further objects, whose keys end in
 * their unit ("frame_ms"); bench.c prints it. NULL is a failure. */
#pragma once

#include <cjson/cJSON.h>

#include "post/status.h"
#include "post/texture.h"

typedef struct tw_bench {
    tw_device *device;         /* its context is current, and must be again when a part returns */
    const char *device_choice; /* --device, or NULL */
    int width, height;         /* --size, or 0 for the part's own sizes */
} tw_bench;

cJSON *tw_bench_stack(const tw_bench *bench, tw_error *error);
cJSON *tw_bench_scene(const tw_bench *bench, tw_error *error);
cJSON *tw_bench_requests(const tw_bench *bench, tw_error *error);
cJSON *tw_bench_models(const tw_bench *bench, tw_error *error);

double tw_bench_clock_ms(void);

/* The value that `share` of the others lie below. Sorts `values`. */
double tw_bench_percentile(double *values, int count, double share);

/* The median time of one call of `frame`, the device's work included, over about a second. Negative if a call
 * fails. */
double tw_bench_frames(tw_device *device, bool (*frame)(void *user, int number), void *user);

/* Adds "passes_ms": each span's median over the runs that have as many spans as the first. */
void tw_bench_add_passes(const tw_run_timing *runs, int count, cJSON *result);

/* The stack's input: hard-edged HDR blocks with noise, which move with `frame`. */
bool tw_bench_picture(tw_device *device, int width, int height, int frame, tw_texture *texture,
                      tw_error *error);

/* A warm colour cube. */
enum { TW_BENCH_LUT_SIZE = 32 };
tw_lut tw_bench_lut(float rgb[TW_BENCH_LUT_SIZE * TW_BENCH_LUT_SIZE * TW_BENCH_LUT_SIZE][3]);

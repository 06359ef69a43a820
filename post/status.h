/* What a stack can tell its caller without waiting for the GPU: timings, exposure and convergence. */
#pragma once

#include "tonewire/post.h"

enum { TW_MAX_SPANS = 32 };

typedef struct tw_span {
    char name[48];
    double start_ms, ms; /* start is from the run's first span */
} tw_span;

/* The timed sections and stages of one run. */
typedef struct tw_run_timing {
    int64_t number;
    double queued_at; /* seconds on CLOCK_MONOTONIC */
    int count;
    tw_span spans[TW_MAX_SPANS];
} tw_run_timing;

/* Times a renderer's own work as part of the next run. Sections do not nest. */
void tw_post_begin_section(tw_post *post, const char *name);
void tw_post_end_section(tw_post *post);

/* Takes the oldest finished run's timings. False when none is ready. Unread ones are dropped in time. */
bool tw_post_next_timing(tw_post *post, tw_run_timing *timing);

typedef struct tw_post_status {
    bool taa_active;       /* the last run used a history */
    bool taa_finished;     /* it was `held`, and further held runs would give the same picture */
    bool exposure_pending; /* the GPU has not reported on the last run yet */
    float auto_exposure;   /* the multiplier; 1 while auto exposure is off */
    float exposure_gap;    /* stops from its target */
} tw_post_status;

/* With `wait`, blocks until the GPU has finished the last run. */
tw_post_status tw_post_poll(tw_post *post, bool wait);

/* Runs after a change until the old history weighs under 1%, in whole jitter periods. 0 while TAA is off. */
int tw_taa_settle_frames(const tw_post_params *params);

/* Point `index` (from 1) of the Halton (2,3) sequence, less a half. */
void tw_halton_jitter(int64_t index, float jitter[2]);

/* Video memory that a stack needs at this output size, roughly, in bytes. Any thread. */
size_t tw_post_memory_estimate(const tw_post_params *params, int width, int height);

/* Saves the context's state and puts it in OpenGL's default state, then puts it back. Calls nest, and cost
 * nothing on an exclusive device. Public functions do this themselves; the rest expect it done. */
void tw_device_enter(tw_device *device);
void tw_device_leave(tw_device *device);

/* Fails with TW_ERROR_DEVICE once the context is lost. */
bool tw_device_check(tw_device *device, tw_error *error);

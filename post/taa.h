/* Temporal anti-aliasing, and the plain average that stands in for it as ground truth. */
#pragma once

#include "tonewire/post.h"

/* What a run knows of those before it. All is zero when the history is dropped. */
typedef struct tw_taa_state {
    int64_t age;            /* runs since then */
    int64_t held;           /* runs in a row that were `held` */
    int hurry;              /* runs left until what came before the last change weighs under 1% */
    float reprojection[16]; /* from tw_reprojection */
} tw_taa_state;

bool tw_taa_run(tw_post *post, tw_error *error);

/* Whether this run blends with a history. */
bool tw_taa_active(const tw_post *post);

/* Whether a held picture has become the mean of one jitter period, and so will change no more. */
bool tw_taa_finished(const tw_post *post);

/* Whether the history, and so TAA's result, is at output size. */
bool tw_taa_upscales(const tw_post *post);

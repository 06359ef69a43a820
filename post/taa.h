/* Temporal anti-aliasing, and the plain average that stands in for it as ground truth. */
#pragma once

#include "tonewire/post.h"

bool tw_taa_run(tw_post *post, tw_error *error);

/* Whether this run blends with a history. */
bool tw_taa_active(const tw_post *post);

/* Whether that history, and so TAA's result, is at output size. */
bool tw_taa_upscales(const tw_post *post);

/* The glow around bright areas: a pyramid of halved pictures, blended back up. */
#pragma once

#include "tonewire/post.h"

/* Leaves the first level in `post->bloom`, which is empty while bloom is off. */
bool tw_bloom_run(tw_post *post, tw_error *error);

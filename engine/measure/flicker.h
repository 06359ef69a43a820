/* How much a picture's error changes from one frame to the next, for an eye that follows the surface. */
#pragma once

#include "image/image.h"

/* A frame and its ground truth: TW_U8 RGB, of one size. */
typedef struct tw_judged_frame {
    const tw_image *picture, *truth;
} tw_judged_frame;

/* The change at a pixel whose surface was `motion` pixels away in the frame before, in 8-bit steps, summed
 * over the channels. Negative where the truth itself is not steady, or the surface was out of view. */
float tw_flicker_at(tw_judged_frame now, tw_judged_frame before, int x, int y, const float motion[2]);

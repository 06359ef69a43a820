/* Follows which surfaces a moving object has lately uncovered. */
#pragma once

#include "image/image.h"

enum { TW_TRAIL_FRAMES = 4 };

/* Fills `age`, one TW_U8 channel whose size the caller has set: 0 on a mover, else the frames since one
 * covered this surface, up to 255. `before` is the last frame's, or NULL. Both motions are two floats a
 * pixel, and either may be empty. */
bool tw_trail_advance(const tw_image *before, const tw_image *object_motion, const tw_image *whole_motion,
                      tw_image *age, tw_error *error);

static inline bool tw_in_trail(uint8_t age) {
    return age >= 1 && age <= TW_TRAIL_FRAMES;
}

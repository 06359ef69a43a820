/* What a frame's depth texture means: the C side of shaders/depth.glsl. */
#pragma once

#include "post/stack.h"

/* Adds the scene's depth to a dispatch as input 1, with how to turn it into distance. Without a camera the
 * distance is the stored value, and without a depth texture everything is sky. */
void tw_depth_bind(const tw_post *post, tw_compute_desc *desc);

/* The `ao` stage: ambient occlusion and one bounce of light, from the depth buffer. */
#pragma once

#include "post/stack.h"

bool tw_ao_run(tw_post *post, tw_error *error);

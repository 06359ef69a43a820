/* The stages that turn scene light into the final picture: composite, fxaa, scale and finish. The last of
 * them that has work to do also does `finish`'s, which saves a pass over the picture. */
#pragma once

#include "tonewire/post.h"

/* That stage, for the run in progress. `user_pass` says whether one follows the composite. */
tw_stage tw_display_finisher(const tw_post *post, bool user_pass);

/* Runs `post->stage`. */
bool tw_display_run(tw_post *post, tw_error *error);

/* Whether `scale` does FXAA's work too. A GPU then saves a picture's trip through memory. */
bool tw_display_fuses_fxaa(const tw_post *post);

/* What the stack itself does with its parameter table. */
#pragma once

#include "tonewire/post.h"

/* Fails, naming the parameter and its range, unless every value is allowed. */
bool tw_params_check(const tw_post_params *params, tw_error *error);

/* The first stage that a difference affects, or TW_STAGE_COUNT. Files are not compared. */
tw_stage tw_params_first_change(const tw_post_params *a, const tw_post_params *b);

/* The users' own passes, as the chain sees them. */
#pragma once

#include "post/stack.h"

/* Runs the enabled passes of one place, in the order given. */
bool tw_passes_run(tw_post *post, bool after_tonemap, tw_error *error);

/* Whether that would run any. */
bool tw_passes_any(const tw_post_run_desc *run, bool after_tonemap);

/* Changes whenever what they make of the same picture does. */
uint64_t tw_passes_hash(const tw_post_run_desc *run, bool after_tonemap);

/* The `resolve` stage. */
#pragma once

#include "post/stack.h"

/* Replaces whatever is multisampled in `post->scene`, keeping the order of rows and the meaning of depth. */
bool tw_resolve_run(tw_post *post, tw_error *error);

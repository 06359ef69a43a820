/* A client of a real protocol and engine, in the working folder. There is no OpenGL: what would render fails.
 */
#pragma once

#include "protocol/protocol.h"

tw_engine *fuzz_engine(void);

/* Makes one HTTP request, and aborts unless it gets exactly one well-formed answer. */
void fuzz_request(tw_session_desc desc, const void *body, size_t size);

/* Takes "name=value" lines up to an empty one off the front of `*text`, as a list with room for `limit`. */
void fuzz_pairs(char **text, tw_pair *pairs, int limit);

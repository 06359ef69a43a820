// A thread walks down a strip of ROWS pixels, so what it read for one pixel is still in registers for the next.
// Strips may overhang the picture: OpenGL drops the stores that fall outside.
#include "fetch.glsl"

#if SOFTWARE
layout(local_size_x = 128) in;
#else
layout(local_size_x = 16, local_size_y = 8) in;
#endif

ivec2 strip_top() { return ivec2(gl_GlobalInvocationID.xy) * ivec2(1, max(ROWS, 1)); }

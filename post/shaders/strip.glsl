// A thread walks down a strip of ROWS pixels, so what it read for one pixel is still in registers for the next.
// That saves as many reads as a tile in shared memory, which a software renderer would pay dearly for.
// Strips may overhang the picture: OpenGL drops the stores that fall outside.
#include "fetch.glsl"

layout(local_size_x = 32, local_size_y = SOFTWARE == 1 ? 1 : 4) in;

ivec2 strip_top() { return ivec2(gl_GlobalInvocationID.xy) * ivec2(1, max(ROWS, 1)); }

// For a filter that needs each pixel's neighbours. Before including this, define the type `Texel` and the function
// `Texel read_texel(ivec2)`. On a GPU, load_tile reads a group's pixels and their border once, into shared memory.
// A software renderer is faster without; so is a shader that defines UNTILED, whose reads may fall anywhere.
#include "strip.glsl"

#if SOFTWARE || defined(UNTILED)
void load_tile() {}
Texel texel_at(ivec2 pixel) { return read_texel(pixel); }
#else
const int GROUP_THREADS = int(gl_WorkGroupSize.x * gl_WorkGroupSize.y);
const ivec2 GROUP_PIXELS = ivec2(gl_WorkGroupSize.xy) * ivec2(1, ROWS), TILE = GROUP_PIXELS + 2;
shared Texel tile[TILE.x * TILE.y];

ivec2 tile_corner() { return ivec2(gl_WorkGroupID.xy) * GROUP_PIXELS - 1; }

void load_tile() {
    for (uint i = gl_LocalInvocationIndex; i < TILE.x * TILE.y; i += GROUP_THREADS)
        tile[i] = read_texel(tile_corner() + ivec2(i % uint(TILE.x), i / uint(TILE.x)));
    barrier();
}

Texel texel_at(ivec2 pixel) {
    pixel -= tile_corner();
    return tile[pixel.y * TILE.x + pixel.x];
}
#endif

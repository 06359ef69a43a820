// For a filter whose every pixel needs its neighbours' values, where one of those is costly. Before including this,
// define the type `Texel` and the function `Texel read_texel(ivec2)`. load_tile then works out a group's pixels and
// their border once, into shared memory. Keep Texel small: under OpenGL, a GPU has little of that memory to spare.
#include "strip.glsl"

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

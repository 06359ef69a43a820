// Measures the picture's brightness, as partial sums or as a HISTOGRAM. Each of 16 x 16 groups takes one tile.
#include "color.glsl"
#include "exposure_state.glsl"
#include "fetch.glsl"
#include "noise.glsl"

layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) uniform sampler2D source;
uniform vec4 grid;
uniform ivec4 picture; // x, y, width, height
uniform int cell;      // one pixel stands for each square this wide

ivec2 cells, first, end;

float luma_of_cell(ivec2 index) {
    ivec2 pixel = index * cell;
    // A random place in each cell, so that a regular pattern cannot fool the meter.
    if (HISTOGRAM == 1) pixel += ivec2((noise(index, 0u) + 0.5) * (vec2(min(picture.zw - pixel, cell)) - 0.01));
    return luma(safe(fetch(source, grid, picture.xy + pixel).rgb));
}

#if HISTOGRAM
void meter() {
    for (int y = first.y; y < end.y; y += 16)
        for (int x = first.x; x < end.x; x += 16) {
            float stops = log2(max(luma_of_cell(ivec2(x, y)), 1e-10));
            atomicAdd(bins[clamp(int((stops - DARKEST) * BINS_PER_STOP + 0.5), 0, BINS - 1)], 1u);
        }
}
#else
shared float sums[256];

// Adds in a fixed order, so that the same picture always gives the same bits.
void meter() {
    float sum = 0.0;
    for (int y = first.y; y < end.y; y += 16)
        for (int x = first.x; x < end.x; x += 16)
            sum += luma_of_cell(ivec2(x, y));
    uint thread = gl_LocalInvocationIndex;
    sums[thread] = sum;
    for (uint stride = 64u; stride > 0u; stride /= 4u) {
        barrier();
        if (thread < stride) sums[thread] += sums[thread + stride] + sums[thread + 2u * stride] + sums[thread + 3u * stride];
    }
    if (thread == 0u) partial_sums[gl_WorkGroupID.y * 16u + gl_WorkGroupID.x] = sums[0] / float(cells.x * cells.y);
}
#endif

void main() {
    cells = (picture.zw + cell - 1) / cell;
    ivec2 tile = (cells + 15) / 16, corner = ivec2(gl_WorkGroupID.xy) * tile;
    first = corner + ivec2(gl_LocalInvocationID.xy);
    end = min(corner + tile, cells);
    meter();
}

// The nearest and farthest distance on a coarse grid, which is all that false colour needs. One group.

layout(local_size_x = 128) in;
layout(binding = 0) uniform sampler2D distances;
layout(binding = 1) writeonly buffer DepthRange { vec2 depth_range; };
uniform ivec4 region;

const int GRID = int(gl_WorkGroupSize.x);
const float NONE = 3.0e38;
shared vec2 ranges[GRID];

void main() {
    int column = int(gl_LocalInvocationIndex);
    vec2 range = vec2(NONE, -NONE);
    for (int row = 0; row < GRID; row++) {
        float distance = texelFetch(distances, region.xy + ivec2(column, row) * (region.zw - 1) / (GRID - 1), 0).r;
        if (abs(distance) < NONE) range = vec2(min(range.x, distance), max(range.y, distance));
    }
    ranges[column] = range;
    barrier();
    if (column != 0) return;
    for (int i = 1; i < GRID; i++) range = vec2(min(range.x, ranges[i].x), max(range.y, ranges[i].y));
    depth_range = range;
}

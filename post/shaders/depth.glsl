// Distance along the view axis, from a depth texture of any convention. See post/depth.h.
#include "fetch.glsl"

layout(binding = 1) uniform sampler2D depth_texture;
uniform vec4 depth_grid;
uniform vec4 depth_mapping; // distance = (x + y depth) / (z + w depth)
uniform vec2 depth_sky;     // the sky is where x depth >= y

const float SKY = 3.0e38;

float stored_depth(ivec2 p) { return fetch(depth_texture, depth_grid, p).r; }

float view_distance(ivec2 p) {
    float depth = stored_depth(p);
    float distance = fma(depth_mapping.y, depth, depth_mapping.x) / fma(depth_mapping.w, depth, depth_mapping.z);
    return depth_sky.x * depth < depth_sky.y && abs(distance) < SKY ? distance : SKY; // NaN is sky too
}

// One step of bloom's way up, in place.
#include "bloom_tent.glsl"
#include "strip.glsl"

layout(binding = 0) uniform sampler2D source;
layout(binding = 1) uniform sampler2D level; // the target, as it was
layout(binding = 0) writeonly uniform image2D target;
uniform vec4 grid;
uniform vec2 source_texel, ratio;

vec3 tap_smaller(vec2 position) { return tap(source, position * source_texel).rgb; }

void main() {
    ivec2 pixel = strip_top();
    for (int row = 0; row < ROWS; row++, pixel.y++)
        imageStore(target, pixel, round_to_half(vec4(blend_up(fetch(level, grid, pixel).rgb, pixel, ratio), 1.0)));
}

// Copies a renderer's colour top-down and without NaN or infinities, for the passes that filter it.
#include "color.glsl"
#include "strip.glsl"

layout(binding = 0) uniform sampler2D source;
layout(binding = 0) writeonly uniform image2D target;
uniform vec4 grid;

void main() {
    ivec2 pixel = strip_top();
    for (int row = 0; row < ROWS; row++, pixel.y++)
        imageStore(target, pixel, round_to_half(safe(fetch(source, grid, pixel))));
}

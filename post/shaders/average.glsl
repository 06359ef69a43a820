// Ground truth: the running mean of jittered renders, in full precision.
#include "color.glsl"
#include "strip.glsl"

layout(binding = 0) uniform sampler2D source;
layout(binding = 1) uniform sampler2D earlier;
layout(binding = 0) writeonly uniform image2D target;
uniform vec4 grid;
uniform float share; // of the new sample

void main() {
    ivec2 pixel = strip_top();
    for (int row = 0; row < ROWS; row++, pixel.y++) {
        vec4 current = safe(fetch(source, grid, pixel));
        vec4 mean = texelFetch(earlier, pixel, 0);
        imageStore(target, pixel, share < 1.0 ? mean + (current - mean) * share : current);
    }
}

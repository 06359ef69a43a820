// Blends a level, in place, with a 3x3 tent of taps of the next smaller one. Along one axis those taps weigh four
// texels by (1 - f, 2 - f, 1 + f, f) / 4, which two taps can do as well: so four stand for the nine.
#include "color.glsl"
#include "strip.glsl"

layout(binding = 0) uniform sampler2D source;
layout(binding = 0, rgba16f) uniform image2D target;
uniform vec2 source_texel;
uniform vec2 ratio;   // source pixels to a target pixel
uniform vec2 weights; // of the level, and of the tent

vec3 tent(ivec2 pixel) {
    vec2 position = (vec2(pixel) + 0.5) * ratio - 0.5, base = floor(position), f = position - base;
    vec2 share = 0.25 + 0.5 * f; // of the second tap
    vec2 first = (base - 0.5 + (2.0 - f) / (3.0 - 2.0 * f)) * source_texel;
    vec2 second = (base + 1.5 + f / (1.0 + 2.0 * f)) * source_texel;
    return mix(mix(tap(source, first).rgb, tap(source, vec2(second.x, first.y)).rgb, share.x),
               mix(tap(source, vec2(first.x, second.y)).rgb, tap(source, second).rgb, share.x), share.y);
}

void main() {
    ivec2 pixel = strip_top();
    for (int row = 0; row < ROWS; row++, pixel.y++) {
        vec3 c = weights.x * imageLoad(target, pixel).rgb + weights.y * tent(pixel);
        imageStore(target, pixel, round_to_half(vec4(min(c, MAX_COLOR), 1.0)));
    }
}

// Bloom's way up: a level blended with a 3x3 tent of taps of the next smaller one. Along one axis those taps weigh
// four texels by (1 - f, 2 - f, 1 + f, f) / 4, which two taps can do as well: so four stand for the nine.
#include "color.glsl"

uniform vec2 weights; // of the level, and of the tent

vec3 tap_smaller(vec2 position); // in its pixels; the including shader defines it

// `ratio` is the smaller level's size over this one's.
vec3 blend_up(vec3 level, ivec2 pixel, vec2 ratio) {
    vec2 position = (vec2(pixel) + 0.5) * ratio - 0.5, base = floor(position), f = position - base;
    vec2 share = 0.25 + 0.5 * f; // of the second tap
    vec2 first = base - 0.5 + (2.0 - f) / (3.0 - 2.0 * f), second = base + 1.5 + f / (1.0 + 2.0 * f);
    vec3 tent = mix(mix(tap_smaller(first), tap_smaller(vec2(second.x, first.y)), share.x),
                    mix(tap_smaller(vec2(first.x, second.y)), tap_smaller(second), share.x), share.y);
    return min(weights.x * level + weights.y * tent, MAX_COLOR);
}

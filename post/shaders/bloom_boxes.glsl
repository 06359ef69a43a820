// Bloom's way down halves a picture with five overlapping boxes (Jimenez, "Next Generation Post Processing in Call
// of Duty: Advanced Warfare"). The first level weighs them by their brightness.
#include "color.glsl"
#include "fetch.glsl"

layout(binding = 0) uniform sampler2D source;
uniform vec2 source_texel, target_texel;

#if SOFTWARE // llvmpipe takes longer to compile a program than to run it, so one serves every level.
uniform int first_level, rows;
#else
const int first_level = FIRST, rows = ROWS;
#endif

// The tap at an offset, in source pixels, from a target pixel's centre.
vec3 tap_near(ivec2 pixel, int x, int y) {
    return tap(source, (vec2(pixel) + 0.5) * target_texel + vec2(x, y) * source_texel).rgb;
}

#if TILED // The source is exactly twice the size, so every tap is some pixel's at (0, 0) or at (1, 1).
#define Texel uvec3
Texel read_texel(ivec2 pixel) {
    vec3 even = tap_near(pixel, 0, 0), odd = tap_near(pixel, 1, 1);
    return Texel(packHalf2x16(vec2(even.r, odd.r)), packHalf2x16(vec2(even.g, odd.g)),
                 packHalf2x16(vec2(even.b, odd.b)));
}
#include "tile.glsl"
vec3 at(ivec2 pixel, int x, int y) {
    Texel t = texel_at(pixel + (ivec2(x, y) >> 1));
    return vec3(unpackHalf2x16(t.r)[x & 1], unpackHalf2x16(t.g)[x & 1], unpackHalf2x16(t.b)[x & 1]);
}
#else
#define at tap_near
#endif

// The sums of the left two and of the right two taps, of three in a row.
mat2x3 outer_row(ivec2 pixel, int y) {
    vec3 centre = at(pixel, 0, y);
    return mat2x3(at(pixel, -2, y) + centre, centre + at(pixel, 2, y));
}

vec3 inner_row(ivec2 pixel, int y) { return at(pixel, -1, y) + at(pixel, 1, y); }

// A weighted colour and its weight. Dimming bright boxes keeps single pixels from flashing.
vec4 box(vec3 sum_of_four) {
    vec3 c = 0.25 * sum_of_four;
    return vec4(c, 1.0) * (first_level == 1 ? 1.0 / (1.0 + luma(c)) : 1.0);
}

vec4 outer_boxes(mat2x3 above, mat2x3 below) { return box(above[0] + below[0]) + box(above[1] + below[1]); }

vec3 mean_of_boxes(vec3 inner_taps, vec4 four_outer_boxes) {
    vec4 sum = 4.0 * box(inner_taps) + four_outer_boxes;
    return sum.rgb * (1.0 / sum.a);
}

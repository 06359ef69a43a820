// Halves a picture with five overlapping boxes (Jimenez, "Next Generation Post Processing in Call of Duty:
// Advanced Warfare"). The FIRST level also exposes and thresholds it. ROWS is above 1 only where the source is
// exactly twice as high: each pixel then shares eight of its thirteen taps with the one above.
#include "color.glsl"
#include "exposure_state.glsl"
#include "strip.glsl"

layout(binding = 0) uniform sampler2D source;
layout(binding = 0) writeonly uniform image2D target;
uniform vec2 source_texel, target_texel;
uniform float exposure, threshold, knee;

vec3 at(vec2 uv, float x, float y) { return tap(source, uv + vec2(x, y) * source_texel).rgb; }

// The sums of the left two and of the right two taps, of three in a row.
mat2x3 outer_row(vec2 uv, float y) {
    vec3 centre = at(uv, 0.0, y);
    return mat2x3(at(uv, -2.0, y) + centre, centre + at(uv, 2.0, y));
}

vec3 inner_row(vec2 uv, float y) { return at(uv, -1.0, y) + at(uv, 1.0, y); }

// A weighted colour and its weight. Dimming bright boxes keeps single pixels from flashing.
vec4 box(vec3 sum_of_four) {
    vec3 c = 0.25 * sum_of_four;
    return vec4(c, 1.0) * (FIRST == 1 ? 1.0 / (1.0 + luma(c)) : 1.0);
}

vec4 outer_boxes(mat2x3 above, mat2x3 below) { return box(above[0] + below[0]) + box(above[1] + below[1]); }

vec3 above_threshold(vec3 c) {
    float brightness = max3(c), soft = clamp(brightness - threshold + knee, 0.0, 2.0 * knee);
    return c * (max(soft * soft / (4.0 * knee + 1e-4), brightness - threshold) / max(brightness, 1e-4));
}

void main() {
    float gain = exposure * auto_multiplier;
    ivec2 pixel = strip_top();
    vec2 uv = (vec2(pixel) + 0.5) * target_texel;
    mat2x3 level = outer_row(uv, 0.0);
    vec4 upper_boxes = outer_boxes(outer_row(uv, -2.0), level);
    vec3 inner_above = inner_row(uv, -1.0);
    for (int row = 0; row < ROWS; row++, pixel.y++) {
        uv = (vec2(pixel) + 0.5) * target_texel;
        mat2x3 below = outer_row(uv, 2.0);
        vec4 lower_boxes = outer_boxes(level, below);
        vec3 inner_below = inner_row(uv, 1.0);
        vec4 sum = 4.0 * box(inner_above + inner_below) + upper_boxes + lower_boxes;
        vec3 c = sum.rgb * (1.0 / sum.a);
        if (FIRST == 1) c = above_threshold(c * gain);
        imageStore(target, pixel, round_to_half(vec4(min(c, MAX_COLOR), 1.0)));
        level = below, upper_boxes = lower_boxes, inner_above = inner_below;
    }
}

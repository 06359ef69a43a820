// One step of bloom's way down. The first also exposes and thresholds. `rows` is above 1 only where the source is
// exactly twice as high: each pixel then shares eight of its thirteen taps with the one above.
#include "strip.glsl"
#include "bloom_boxes.glsl"
#include "exposure_state.glsl"

layout(binding = 0) writeonly uniform image2D target;
uniform float exposure, threshold, knee;

vec3 above_threshold(vec3 c) {
    float brightness = max3(c), soft = clamp(brightness - threshold + knee, 0.0, 2.0 * knee);
    return c * (max(soft * soft / (4.0 * knee + 1e-4), brightness - threshold) / max(brightness, 1e-4));
}

void main() {
#if TILED
    load_tile();
#endif
    float gain = exposure * auto_multiplier;
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy) * ivec2(1, rows);
    mat2x3 level = outer_row(pixel, 0);
    vec4 upper_boxes = outer_boxes(outer_row(pixel, -2), level);
    vec3 inner_above = inner_row(pixel, -1);
    for (int row = 0; row < rows; row++, pixel.y++) {
        mat2x3 below = outer_row(pixel, 2);
        vec4 lower_boxes = outer_boxes(level, below);
        vec3 inner_below = inner_row(pixel, 1);
        vec3 c = mean_of_boxes(inner_above + inner_below, upper_boxes + lower_boxes);
        c = mix(c, above_threshold(c * gain), bvec3(first_level));
        imageStore(target, pixel, round_to_half(vec4(min(c, MAX_COLOR), 1.0)));
        level = below, upper_boxes = lower_boxes, inner_above = inner_below;
    }
}

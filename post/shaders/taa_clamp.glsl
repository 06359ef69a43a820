// TAA that clamps its history to the range of the current neighbourhood.
#include "taa_frame.glsl"

struct Row {
    vec4 low, high, centre;
};

Row read_row(ivec2 pixel) {
    vec4 left = color_at(pixel - ivec2(1, 0)), centre = color_at(pixel), right = color_at(pixel + ivec2(1, 0));
    return Row(min(min(left, centre), right), max(max(left, centre), right), centre);
}

void main() {
    // A true running mean at first, because a fixed weight over periodic jitter never settles.
    float share = max(blend, 1.0 / (age + 1.0));
    ivec2 pixel = strip_top(), source = scene_pixel(pixel);
    Row above = read_row(source - ivec2(0, 1)), level = read_row(source);
    for (int row = 0; row < ROWS; row++, pixel.y++, source.y++) {
        Row below = read_row(source + ivec2(0, 1));
        vec2 position = vec2(pixel) + 0.5 + whole_motion(source, depth_at(source), object_motion_at(source));
        vec4 past = clamp(tap(history, position * history_texel), min(min(above.low, level.low), below.low),
                          max(max(above.high, level.high), below.high));
        vec4 color = has_history_at(position) ? mix(past, level.centre, with_reactive(share, source)) : level.centre;
        imageStore(new_history, pixel, round_to_half(color));
        above = level, level = below;
    }
}

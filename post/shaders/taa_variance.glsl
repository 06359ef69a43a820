// TAA that clips its history to the variance of the current neighbourhood, and follows the nearest surface.
#include "taa_window.glsl"

bool moves(vec2 motion) { return dot(motion, motion) > 1e-8; }

vec4 resolve(ivec2 pixel, ivec2 source, Window w) {
    vec2 object_motion = object_motion_at(w.nearest);
    vec2 motion = whole_motion(w.nearest, w.depth, object_motion);
    vec2 position = vec2(pixel) + 0.5 + motion;
    bool uncovered = HAS_DEPTH == 1 && OBJECT_MOTION == 1 && moves(object_motion) && !moves(object_motion_at(source));
    if (uncovered || !has_history_at(position)) return min(w.centre, MAX_COLOR);

    float share = mix(blend, blend_moving, min(length(motion) / 6.0, 1.0));
    vec4 blended = blend_in(clip_to(w, sharp_history_at(position)), w.centre, with_reactive(share, source));
    return min(blended, MAX_COLOR);
}

void main() {
    load_tile();
    ivec2 pixel = strip_top(), source = scene_pixel(pixel);
    Window above = window_of_row(source - ivec2(0, 1)), level = window_of_row(source);
    for (int row = 0; row < ROWS; row++, pixel.y++, source.y++) {
        Window below = window_of_row(source + ivec2(0, 1));
        Window w = merge(above, level, below);
        store_resolved(pixel, w, resolve(pixel, source, w));
        above = level, level = below;
    }
}

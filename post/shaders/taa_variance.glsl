// TAA that clips its history to the variance of the current neighbourhood, and follows the nearest surface.
#include "taa_window.glsl"

uniform float clip_sigma, sharpen;

// Pulls a colour towards the centre of the window's variance box until it is inside (Salvi, "An Excursion in
// Temporal Supersampling"). The result is packed.
vec3 clip_to(Window w, vec3 color) {
    vec3 mean = w.sum * (1.0 / 9.0);
    vec3 reach = sqrt(max((w.squares * (1.0 / 9.0) - mean * mean) * (clip_sigma * clip_sigma), 1e-4 * 1e-4));
    vec3 low = max(mean - reach, w.low.xyz), high = min(mean + reach, w.high.xyz);
    vec3 centre = 0.5 * (low + high), offset = packed_ycocg(color) - centre;
    return from_ycocg(centre + offset * min(min3(max(high - centre, 1e-4) / abs(offset)), 1.0));
}

// Colours are mixed with weights of 1 / heft. In this form, packed rgb and that weight, mixing is plain.
vec4 weighed(vec3 color, float divisor) { return vec4(color, divisor) * (1.0 / (divisor + luma(color))); }

bool moves(vec2 motion) { return dot(motion, motion) > 1e-8; }

void store_sharpened(ivec2 pixel, Window w, vec4 mixed, float alpha) {
    vec3 c = max(mixed.rgb + sharpen * (mixed.rgb - from_ycocg(w.sum) * (1.0 / 9.0)), 0.0);
    // Unpacking has a pole, which would turn a bright hairline into a firefly.
    float brightest = max(w.heft, 1.0 / mixed.a) - 1.0;
    c *= min(1.0 / headroom(c), 2.0 * max(brightest, 1e-6) / luma(c));
    imageStore(sharpened, pixel, round_to_half(vec4(c, alpha)));
}

void resolve(ivec2 pixel, ivec2 source, Window w) {
    vec2 object_motion = object_motion_at(w.nearest), own_motion = object_motion_at(source);
    vec2 motion = whole_motion(w.nearest, w.depth, object_motion), position = vec2(pixel) + 0.5 + motion;
    bool uncovered = all(bvec3(HAS_DEPTH == 1 && OBJECT_MOTION == 1, moves(object_motion), !moves(own_motion)));
    bool known = has_history_at(position);

    float share = with_reactive(mix(blend, blend_moving, min(length(motion) * (1.0 / 6.0), 1.0)), source);
    vec4 current = weighed(w.centre.rgb, 1.0), past = sharp_history_at(position);
    vec3 clipped = clip_to(w, past.rgb);
    vec4 mixed = (1.0 - share) * weighed(max(clipped, 0.0), headroom(clipped)) + share * current;
    float alpha = mix(clamp(past.a, w.low.a, w.high.a), w.centre.a, share);
    if (uncovered || !known) mixed = current, alpha = w.centre.a;
    imageStore(new_history, pixel, round_to_half(vec4(mixed.rgb * (1.0 / mixed.a), alpha)));
    if (SHARPEN == 1) store_sharpened(pixel, w, mixed, alpha);
}

// Resolves the strip's next pixel. Returns the row below it.
Window advance(inout ivec2 pixel, inout ivec2 source, Window above, Window level) {
    Window below = window_of_row(source + ivec2(0, 1));
    resolve(pixel, source, merge(above, level, below));
    pixel.y++, source.y++;
    return below;
}

void main() {
    ivec2 pixel = strip_top(), source = scene_pixel(pixel);
    Window a = window_of_row(source - ivec2(0, 1)), b = window_of_row(source);
    // Three rows to a turn, where they fit, so that none has to be copied.
    for (int row = 0; row < ROWS; row += ROWS % 3 == 0 ? 3 : 1) {
        Window c = advance(pixel, source, a, b);
        if (ROWS % 3 == 0) a = advance(pixel, source, b, c), b = advance(pixel, source, c, a);
        else a = b, b = c;
    }
}

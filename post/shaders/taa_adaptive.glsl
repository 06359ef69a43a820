// TAA that keeps a running mean in each pixel, and counts how many samples that mean is still worth. What speaks
// against the history is a `doubt`: a variance, relative to one sample's, added as in a Kalman filter's prediction.
// docs/taa.md has the reasoning, and what the constants were fitted on.
#include "taa_past.glsl"
#include "taa_watch.glsl"

uniform int remembers;      // 1 if there is a history, and a memory to go with it
uniform int plain_mean;     // 1 if nothing but the jitter changes, so that nothing is doubted
uniform float most_samples; // that a whole mean is worth
uniform mat4 last_reprojection;
uniform float clip_sigma, sharpen;

const float STILL = 0.002; // pixels a frame that are only rounding

// With upscaling, a sample counts as far as it falls inside the pixel. The mean weight is under 1, so that a count
// never runs ahead of the frames that were watched.
const float MEAN_WEIGHT = UPSCALE == 1 ? 0.6 : 1.0;

float weight_of(vec2 offset) {
    vec2 inside = clamp(0.5 + 1.5 * (0.5 - abs(offset * magnification)), 0.0, 1.0) * min(magnification, 2.0);
    return UPSCALE == 1 ? MEAN_WEIGHT * (inside.x * inside.y + 0.1) : 1.0;
}

float square(float x) { return x * x; }

// A history that moved otherwise than this surface must have is of another one, which has just uncovered it.
float same_surface(Memory m, Samples s, vec2 object_motion) {
    vec2 centre = vec2(s.nearest) + 0.5;
    vec4 change = CAMERA == 1 ? last_reprojection * vec4(centre, clamp(s.depth, 0.0, 1.0), 1.0) : vec4(0.0);
    vec2 motion = object_motion + change.xy - centre * change.w; // camera_motion, near enough
    float expected = min(length(UPSCALE == 1 ? motion * magnification : motion), TOP_SPEED);
    return square(clamp(1.0 + SPEED_STEP + 0.15 * expected - abs(expected - m.speed), 0.0, 1.0));
}

// How surely the samples' contrast comes from a feature that they could miss: a ridge, or what the picture's edge
// cuts off.
float thinness(ivec2 pixel, Samples s) {
    vec2 inset = 0.5 * history_size - abs(vec2(pixel) + 0.5 - 0.5 * history_size);
    return any(lessThan(inset, 1.4 * magnification)) ? 1.0 : 8.0 * s.ridge - 0.6;
}

// To the box of the new samples, made wide enough for a thin feature that they may have missed.
vec4 clip_to(Samples s, float slack, vec4 color) {
    return clamp(color, min(s.low, s.high - slack), max(s.high, s.low + slack));
}

// Resampling wears a history out, which matters less beside a sample that hit a thin feature and is itself far off.
// And the light may have changed by more than detail explains.
float doubt_of_motion(Past past, Samples s, float speed, float detail) {
    float wear = (0.16 + 3.0 * past.blur) * past.blur + square(0.25 * blend_moving * min(speed, 6.0));
    float relit = (s.blurred - past.blurred) / (detail + 0.09 * (s.blurred + abs(past.blurred)) + 1e-6);
    return wear / (1.0 + 3.0 * s.ridge) + square(square(relit));
}

void resolve(ivec2 pixel, ivec2 source, Samples s, float weight) {
    vec2 object_motion = object_motion_at(s.nearest), motion = whole_motion(s.nearest, s.depth, object_motion);
    // On a mover's rim, the history holds a background that has slid away.
    float doubt = 1.8 * min(length(object_motion - object_motion_at(source)), 2.0);
    bool known = all(bvec2(remembers == 1, has_history_at(vec2(pixel) + 0.5 + motion)));
    float speed = min(length(remembers == 1 ? motion : object_motion), TOP_SPEED);
    float reactive = plain_mean == 1 ? 0.0 : with_reactive(0.0, source);
    bool moving = speed > STILL || reactive > 0.01;
    if (!known || speed <= STILL) motion = vec2(0.0);

    Memory m = recall(vec2(pixel) + 0.5 + motion, known);
    Past past = past_at(pixel, motion, s, m.count);
    if (!known) past = Past(s.middle, 0.0, s.blurred, 0.0);
    float kept = same_surface(m, s, object_motion), lowest = luma(s.low.rgb), highest = luma(s.high.rgb);
    m.count *= kept;
    float thin = min(thinness(pixel, s), (highest - lowest) / (highest + 1e-6));
    m.thin = max(max(thin - THIN_STEP, m.thin * kept - (moving ? THIN_STEP : 0.0)), 0.0);

    float slack = clip_sigma * max3(max(past.color.rgb, s.high.rgb));
    if (moving) {
        slack *= 2.5 * max(m.thin, 0.1);
        doubt += doubt_of_motion(past, s, speed, (UPSCALE == 1 ? 0.2 : 0.5) * (highest - lowest) + 0.45 * slack);
        m.speed = max(speed, SPEED_STEP);
    } else {
        watch(m, vec2(level_of(lowest), level_of(highest)), level_of(luma(past.color.rgb)), plain_mean == 0);
        slack *= (thin > 0.8 * m.thin ? 0.25 : 1.2) * m.thin; // little where this frame shows the feature
    }

    vec4 clipped = clip_to(s, plain_mean == 1 ? 4.0 * MAX_COLOR : slack, past.color);
    float cut = max3(abs(clipped.rgb - past.color.rgb)) / (0.17 * highest - 0.12 * lowest + 1e-6);
    doubt += min(square(cut), 4.0);
    m.count /= 1.0 + m.count * doubt * (UPSCALE == 1 ? 0.5 : 1.0);
    if (HAS_REACTIVE == 1) m.count = min(m.count, (1.0 - reactive) / max(1.25 * reactive, 1e-4));

    // Once a mean is whole, a further sample only unbalances it.
    float worth = !moving && plain_mean == 0 && m.count > span - 0.5 ? most_samples : m.count;
    float share = weight / (weight + min(worth, (most_samples - 1.0) * MEAN_WEIGHT));
    // Raw samples add up to the true mean. A history that stays short is better served by centred ones.
    vec4 fresh = s.middle;
    if (UPSCALE == 1) fresh = mix(fresh, s.centred, 0.7 * square(share));
    else if (moving) fresh = mix(fresh, s.centred, min(0.5 + 0.9 * square(share), 1.0));
    vec4 color = mix(clipped, fresh, share);
    imageStore(new_history, pixel, round_to_half(color));
    m.count += weight;
    remember(pixel, m);

    // There is little softness to offset, so sharpening starts gently.
    float gain = 1.0 + 0.5 * square(sharpen) * (1.0 - share) * past.peak;
    if (SHARPEN == 1) imageStore(sharpened, pixel, round_to_half(vec4(min(color.rgb * gain, MAX_COLOR), color.a)));
}

void main() {
    ivec2 pixel = strip_top(), source = scene_pixel(pixel);
    vec2 offset = UPSCALE == 1 ? (vec2(pixel) + 0.5) / magnification - (vec2(source) + 0.5 + jitter) : -jitter;
    offset = clamp(offset, -0.5, 0.5);
    Kernel across = kernel_for(offset.x), down = kernel_for(offset.y);
    float weight = weight_of(offset);
    Samples above = samples_of_row(source - ivec2(0, 1), across), level = samples_of_row(source, across);
    for (int row = 0; row < ROWS; row++, pixel.y++, source.y++) {
        Samples below = samples_of_row(source + ivec2(0, 1), across);
        resolve(pixel, source, merge(above, level, below, down), weight);
        above = level, level = below;
    }
}

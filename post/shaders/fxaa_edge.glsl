// Blurs along the edges that the lumas of a pixel's corners reveal (Lottes, "FXAA", the console variant).
#include "emit.glsl"

// The lumas left and right of a pixel.
vec2 sides(ivec2 pixel) {
    return vec2(luma(source_at(pixel - ivec2(1, 0)).rgb), luma(source_at(pixel + ivec2(1, 0)).rgb));
}

vec4 smooth_edge(ivec2 pixel, vec2 north, vec2 south) {
    vec4 centre = source_at(pixel);
    vec2 lows = min(north, south), highs = max(north, south);
    float low = min3(vec3(lows, luma(centre.rgb))), high = max3(vec3(highs, luma(centre.rgb)));
    if (high - low < max(0.0312, high / 8.0)) return centre;

    vec2 columns = north + south;
    vec2 d = vec2(south.x + south.y - north.x - north.y, columns.x - columns.y);
    float damping = max((columns.x + columns.y) / 32.0, 1.0 / 128.0);
    d = clamp(d * (1.0 / (min(abs(d.x), abs(d.y)) + damping)), -8.0, 8.0) * target_texel;
    vec2 uv = uv_of(pixel);
    vec4 two = tap(source, uv - d * (1.0 / 6.0)) + tap(source, uv + d * (1.0 / 6.0));
    vec4 four = two + tap(source, uv - 0.5 * d) + tap(source, uv + 0.5 * d);
    float wide = 0.25 * luma(four.rgb);
    return wide < low || wide > high ? 0.5 * two : 0.25 * four;
}

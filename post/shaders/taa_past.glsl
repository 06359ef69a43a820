// What adaptive TAA takes from its history: a cross of five taps. The arms undo the blur of the middle one, as
// Catmull-Rom's lobes would, and being symmetric they also show the neighbourhood free of jitter.
#include "taa_samples.glsl"

struct Cross {
    vec4 middle;
    vec4 across, down; // the sum of two arms
};

#if SOFTWARE
// llvmpipe would fetch four texels for each tap, but the five share twelve. Its own filter would also leak up to a
// ten-thousandth of a neighbour at a texel's centre, which a long mean gathers. So `history` is unfiltered here.
Cross cross_at(ivec2 pixel, vec2 motion) {
    vec2 f = fract(motion), uv = (vec2(pixel) + 0.5 + floor(motion)) * history_texel;
#define TEXEL(x, y) tap(history, uv + vec2(x, y) * history_texel)
    vec4 a = TEXEL(0, 0), b = TEXEL(1, 0), c = TEXEL(0, 1), d = TEXEL(1, 1);
    vec4 upper = mix(a, b, f.x), lower = mix(c, d, f.x);
    return Cross(mix(upper, lower, f.y),
                 mix(mix(TEXEL(-1, 0) + b, a + TEXEL(2, 0), f.x), mix(TEXEL(-1, 1) + d, c + TEXEL(2, 1), f.x), f.y),
                 mix(mix(TEXEL(0, -1), TEXEL(1, -1), f.x) + lower, upper + mix(TEXEL(0, 2), TEXEL(1, 2), f.x), f.y));
}
#else
Cross cross_at(ivec2 pixel, vec2 motion) {
    vec2 uv = (vec2(pixel) + 0.5 + motion) * history_texel;
    vec2 right = vec2(history_texel.x, 0.0), down = vec2(0.0, history_texel.y);
    return Cross(tap(history, uv), tap(history, uv - right) + tap(history, uv + right),
                 tap(history, uv - down) + tap(history, uv + down));
}
#endif

struct Past {
    vec4 color;
    float blur;    // the variance that the middle tap alone would have spread it by, in square pixels
    float blurred; // luma, over as wide an area as a 3x3
    float peak;    // -1..1: how far it stands above its four neighbours
};

Past past_at(ivec2 pixel, vec2 motion, Samples s, float count) {
    Cross taps = cross_at(pixel, motion);
    vec4 middle = taps.middle, bend_x = 2.0 * middle - taps.across, bend_y = 2.0 * middle - taps.down;
    vec2 f = fract(motion), blur = f * (1.0 - f);
    float here = luma(middle.rgb), bend = luma(bend_x.rgb + bend_y.rgb);
    // At rest the lobes add nothing, and a GPU skips them.
    vec4 color = middle;
    if (SOFTWARE == 1 || motion != vec2(0.0)) {
        // A short history is mostly centred samples, which are soft as well. Upscaling centres few.
        vec2 lobe = blur * (UPSCALE == 1 ? 0.63 : 0.1 + 1.6 / max(count, 1.0));
        // They may sharpen as far as the new samples go; further would be ringing.
        color = clamp(middle + lobe.x * bend_x + lobe.y * bend_y, min(s.low, middle), max(s.high, middle));
    }
    return Past(color, blur.x + blur.y, here - bend * (1.0 / 3.0), bend / (4.0 * here - min(bend, 0.0) + 1e-6));
}

// What adaptive TAA takes from its history: a cross of five taps. The arms undo the blur of the middle one, as
// Catmull-Rom's lobes would, and being symmetric they also show the neighbourhood free of jitter.
#include "taa_samples.glsl"

layout(binding = 6) uniform sampler2D unfiltered_history;

struct Past {
    vec4 color;
    float blur;    // the variance that the middle tap alone would have spread it by, in square pixels
    float blurred; // luma, over as wide an area as a 3x3
    float peak;    // -1..1: how far it stands above its four neighbours
};

Past past_at(ivec2 pixel, vec2 motion, Samples s) {
    vec2 uv = (vec2(pixel) + 0.5 + motion) * history_texel;
    vec2 right = vec2(history_texel.x, 0.0), down = vec2(0.0, history_texel.y);
    vec4 middle = tap(history, uv);
    // llvmpipe's tap at a texel's centre leaks up to a ten-thousandth of its neighbour, which a long mean gathers.
    if (SOFTWARE == 1 && motion == vec2(0.0)) middle = tap(unfiltered_history, uv);
    vec4 bend_x = 2.0 * middle - tap(history, uv - right) - tap(history, uv + right);
    vec4 bend_y = 2.0 * middle - tap(history, uv - down) - tap(history, uv + down);
    vec2 f = fract(motion), blur = f * (1.0 - f), lobe = 0.57 * blur;
    float here = luma(middle.rgb), bend = luma(bend_x.rgb + bend_y.rgb);
    // The lobes may sharpen as far as the new samples go; further would be ringing.
    // At rest they add nothing, and a GPU skips them.
    vec4 color = middle;
    if (SOFTWARE == 1 || motion != vec2(0.0))
        color = clamp(middle + lobe.x * bend_x + lobe.y * bend_y, min(s.low, middle), max(s.high, middle));
    return Past(color, blur.x + blur.y, here - bend * (1.0 / 3.0), bend / (4.0 * here - min(bend, 0.0) + 1e-6));
}

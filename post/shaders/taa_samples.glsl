// What adaptive TAA takes from the new frame: the 3x3 samples around a pixel, kept row by row as a thread walks
// down its strip. An `offset` leads from the middle sample to the pixel's centre, in pixels of the scene.
#include "taa_frame.glsl"

// How one axis's three samples count.
struct Kernel {
    vec3 centred, blurred;
    int side; // the centre lies between the middle sample and this neighbour
};

// Quadratic interpolation, spread further the further it has to reach.
Kernel kernel_for(float offset) {
    float lean = 0.55 * offset, spread = 1.2 * offset * offset;
    return Kernel(vec3(spread - lean, 1.0 - 2.0 * spread, spread + lean), 1.0 / 3.0 + vec3(-0.5, 0.0, 0.5) * offset,
                  offset < 0.0 ? -1 : 1);
}

struct Samples {
    vec4 middle, centred; // the sample as it is, and moved to the pixel's centre
    vec4 low, high;
    float luma, blurred;  // the middle one's, and the mean about the centre
    float ridge;          // 0..1: how far the middle one stands out from both its neighbours, across or down
    float depth;          // the nearest of the samples that surround the centre, and
    ivec2 nearest;        // whose it is
};

float ridge_of(vec3 luma) {
    float nearer = clamp(luma.y, min(luma.x, luma.z), max(luma.x, luma.z));
    return abs(luma.y - nearer) / (luma.y + nearer + 1e-3);
}

void keep_nearer(inout Samples s, float depth, ivec2 pixel) {
    if (HAS_DEPTH == 1 && (REVERSED == 1 ? depth > s.depth : depth < s.depth)) s.depth = depth, s.nearest = pixel;
}

Samples samples_of_row(ivec2 pixel, Kernel across) {
    mat3x4 c = mat3x4(color_at(pixel - ivec2(1, 0)), color_at(pixel), color_at(pixel + ivec2(1, 0)));
    vec3 lumas = vec3(luma(c[0].rgb), luma(c[1].rgb), luma(c[2].rgb));
    Samples s = Samples(c[1], c * across.centred, min(min(c[0], c[1]), c[2]), max(max(c[0], c[1]), c[2]), lumas.y,
                        dot(lumas, across.blurred), ridge_of(lumas), depth_at(pixel), pixel);
    ivec2 beside = pixel + ivec2(across.side, 0);
    keep_nearer(s, depth_at(beside), beside);
    return s;
}

Samples merge(Samples above, Samples level, Samples below, Kernel down) {
    Samples s = level;
    s.low = min(min(above.low, level.low), below.low);
    s.high = max(max(above.high, level.high), below.high);
    s.centred = clamp(mat3x4(above.centred, level.centred, below.centred) * down.centred, s.low, s.high);
    s.blurred = dot(vec3(above.blurred, level.blurred, below.blurred), down.blurred);
    s.ridge = max(level.ridge, ridge_of(vec3(above.luma, level.luma, below.luma)));
    keep_nearer(s, down.side < 0 ? above.depth : below.depth, down.side < 0 ? above.nearest : below.nearest);
    return s;
}

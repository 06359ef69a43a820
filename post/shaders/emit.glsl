// How the stages from composite on get their source and deliver a pixel: as linear colour for the next, or, where
// the switch FINISH says that there is none, encoded and with its noise.
#include "color.glsl"
#include "noise.glsl"
#include "strip.glsl"

layout(binding = 0) uniform sampler2D source;        // to tap, and
layout(binding = 1) uniform sampler2D source_pixels; // the same, to fetch
uniform vec4 grid;
layout(binding = 0) writeonly uniform image2D target;
uniform vec2 target_texel;
uniform float grain, dither; // widths, in 8-bit steps
uniform uint seed;

vec4 source_at(ivec2 pixel) { return fetch(source_pixels, grid, pixel); }
vec2 uv_of(ivec2 pixel) { return (vec2(pixel) + 0.5) * target_texel; }

void emit_encoded(ivec2 pixel, vec4 c) {
    vec2 n = noise(pixel, seed);
    vec4 steps = 255.0 * c + vec4(vec3(n.x * grain * (1.0 - 0.4 * luma(c.rgb)) + n.y * dither), 0.0);
    // OpenGL lets a driver pick either neighbouring step, and NVIDIA's does not always pick the nearer.
    imageStore(target, pixel, roundEven(steps) * (1.0 / 255.0));
}

// `c` is in 0..1.
void emit(ivec2 pixel, vec4 c) {
    if (FINISH == 1)
        emit_encoded(pixel, vec4(srgb_encode(c.rgb), c.a));
    else
        imageStore(target, pixel, round_to_half(c));
}

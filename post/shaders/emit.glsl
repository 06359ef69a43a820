// How the stages from composite on deliver a pixel: as linear colour for the next, or, where the switch FINISH says
// that there is none, encoded and with its noise. tw_emit_prepare supplies the uniforms.
#include "color.glsl"
#include "noise.glsl"

layout(binding = 0) writeonly uniform image2D target;
uniform vec2 target_texel;
uniform float grain, dither;
uniform uint seed;

vec2 uv_of(ivec2 pixel) { return (vec2(pixel) + 0.5) * target_texel; }

void emit_encoded(ivec2 pixel, vec4 c) {
    vec2 n = noise(pixel, seed);
    imageStore(target, pixel, vec4(c.rgb + (n.x * grain * (1.0 - 0.4 * luma(c.rgb)) + n.y * dither), c.a));
}

// `c` is in 0..1.
void emit(ivec2 pixel, vec4 c) {
    if (FINISH == 1)
        emit_encoded(pixel, vec4(srgb_encode(c.rgb), c.a));
    else
        imageStore(target, pixel, round_to_half(c));
}

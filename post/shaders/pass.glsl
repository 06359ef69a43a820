// What surrounds a user's pass (docs/passes.md). The stack's names take a prefix, to leave the user's free.
#define luma tw_luma
#define min3 tw_min3
#define max3 tw_max3
#define safe tw_safe
#define srgb_encode tw_srgb_encode
#define srgb_decode tw_srgb_decode
#define MAX_COLOR TW_MAX_COLOR
#define round_to_half tw_round_to_half
#define SKY TW_SKY
#define fetch tw_fetch
#define tap tw_tap
#include "color.glsl"
#include "depth.glsl"
#undef luma
#undef min3
#undef max3
#undef safe
#undef srgb_encode
#undef srgb_decode
#undef MAX_COLOR
#undef round_to_half
#undef SKY
#undef fetch
#undef tap

layout(local_size_x = 16, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D tw_input;
layout(binding = 0, rgba16f) writeonly uniform image2D tw_output;
uniform vec2 tw_size;
uniform int tw_frame;
uniform float tw_time;

vec4 tw_color(vec2 uv) { return textureLod(tw_input, uv, 0.0); }
vec4 tw_pixel(ivec2 p) { return texelFetch(tw_input, clamp(p, ivec2(0), ivec2(tw_size) - 1), 0); }

float tw_distance(vec2 uv) { return view_distance(ivec2(uv * vec2(textureSize(depth_texture, 0)))); }

vec4 shade(vec2 uv);

void main() {
    vec4 c = tw_safe(shade((vec2(gl_GlobalInvocationID.xy) + 0.5) / tw_size));
    imageStore(tw_output, ivec2(gl_GlobalInvocationID.xy), TW_AFTER_TONEMAP != 0 ? min(c, 1.0) : c);
}

#include "<pass>"

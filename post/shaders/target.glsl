// Reads a region of any target, as it is or as it looks to the eye. See tw_view_bind.
#include "color.glsl"
#include "fetch.glsl"

#define DISPLAY 0 // tw_target_kind
#define COLOR 1
#define DEPTH 2
#define MOTION 3
#define MASK 4

layout(binding = 0) uniform sampler2D target;
uniform ivec4 region; // x, y, width, height
uniform vec4 target_grid;

// `p` counts from the region's corner.
vec4 read_target(ivec2 p) {
    vec4 value = fetch(target, target_grid, region.xy + p);
#if UNSAFE
    value = safe(value);
#endif
#if CHANNELS == 1
    return vec4(value.rrr, 1.0);
#elif CHANNELS == 2
    return vec4(value.rg, 0.0, 1.0);
#elif CHANNELS == 3
    return vec4(value.rgb, 1.0);
#else
    return value;
#endif
}

bool is_finite(float x) { return (floatBitsToUint(x) & 0x7f800000u) != 0x7f800000u; }

#if TO_EYE && KIND == DEPTH
layout(binding = 1) readonly buffer DepthRange { vec2 depth_range; };

// Near is pale yellow and far is deep blue, in equal steps for equal ratios. The sky is black.
vec3 look(vec4 value) {
    float near = depth_range.x, far = depth_range.y;
    float t = near > 0.0 ? log2(value.r / near) / max(log2(far / near), 1e-6)
                         : (value.r - near) / max(far - near, 1e-12);
    t = 3.0 * clamp(t, 0.0, 1.0);
    vec3 c = mix(vec3(1.0, 0.96, 0.7), vec3(0.96, 0.5, 0.2), min(t, 1.0));
    c = mix(c, vec3(0.62, 0.16, 0.5), clamp(t - 1.0, 0.0, 1.0));
    c = mix(c, vec3(0.1, 0.1, 0.38), max(t - 2.0, 0.0));
    return is_finite(value.r) ? c : vec3(0.0);
}
#elif KIND == MOTION
// Hue is direction, with red to the right. Rest is black, and a pixel a frame is half bright.
vec3 look(vec4 value) {
    float speed = length(value.xy);
    vec2 way = value.xy / max(speed, 1e-12);
    vec3 hue = 0.5 + 0.8 * vec3(way.x, dot(way, vec2(-0.5, 0.866)), dot(way, vec2(-0.5, -0.866)));
    return safe(clamp(hue, 0.0, 1.0) * sqrt(speed / (speed + 3.0)));
}
#elif KIND == COLOR
vec3 look(vec4 value) { return srgb_encode(min(safe(value.rgb), 1.0)); }
#elif KIND == DISPLAY
vec3 look(vec4 value) { return value.rgb; }
#else
vec3 look(vec4 value) { return min(safe(value.rgb), 1.0); }
#endif

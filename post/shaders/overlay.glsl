// Paints what a colourist or a debugger looks for over a picture. All colours here are sRGB-encoded.
#include "color.glsl"

#define EXPOSURE 1 // tw_overlay
#define CLIPPING 2
#define NON_FINITE 3

layout(binding = 1) uniform sampler2D evidence; // the scene's light, or the marks of non-finite pixels
uniform bool evidence_bottom_up;

vec4 evidence_at(vec2 uv) { return textureLod(evidence, vec2(uv.x, evidence_bottom_up ? 1.0 - uv.y : uv.y), 0.0); }

#if OVERLAY == EXPOSURE
layout(binding = 2) readonly buffer Exposure { float auto_exposure; };
uniform float manual_exposure;

// One colour for each stop from 6 under middle grey to 6 over.
const vec3 ZONES[13] = vec3[](vec3(0.16, 0.0, 0.24), vec3(0.35, 0.05, 0.6), vec3(0.1, 0.15, 0.8),
                              vec3(0.1, 0.45, 0.9), vec3(0.1, 0.65, 0.7), vec3(0.32), vec3(0.2, 0.75, 0.25),
                              vec3(0.68), vec3(0.95, 0.7, 0.7), vec3(1.0, 0.9, 0.2), vec3(1.0, 0.55, 0.1),
                              vec3(0.95, 0.1, 0.1), vec3(1.0));

vec3 overlay(vec3 shown, vec2 uv) {
    float light = luma(safe(evidence_at(uv).rgb)) * manual_exposure * auto_exposure;
    return ZONES[int(clamp(log2(max(light, 1e-12) / 0.18) + 6.5, 0.0, 12.0))];
}
#elif OVERLAY == CLIPPING
vec3 overlay(vec3 shown, vec2 uv) {
    float top = 255.0 * max3(shown);
    return top >= 254.5 ? vec3(1.0, 0.0, 0.0) : top < 0.5 ? vec3(0.0, 0.3, 1.0) : shown;
}
#elif OVERLAY == NON_FINITE
vec3 overlay(vec3 shown, vec2 uv) { return evidence_at(uv).r > 0.0 ? vec3(1.0, 0.0, 1.0) : vec3(0.5 * luma(shown)); }
#else
vec3 overlay(vec3 shown, vec2 uv) { return shown; }
#endif

// What the passes of ambient occlusion share. Positions are in view space, with z as the distance.
//
// Texel h of a half-size texture describes exactly pixel 2h. Rebuilding positions anywhere else than where
// their depth was sampled is what draws bands on flat ground.
#include "color.glsl"
#include "depth.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D scene_color;
layout(binding = 2) uniform usampler2D patches;
uniform vec4 color_grid;
uniform vec4 pixel_to_view;
uniform float base_radius;

vec4 color_at(ivec2 p) { return safe(fetch(scene_color, color_grid, p)); }

float radius_at(float distance) { return base_radius * (1.0 + 0.01 * abs(distance)); }

// The sky is brought near enough for arithmetic on it to stay finite.
const float FAR = 1.0e12;
float distance_at(ivec2 p) { return min(view_distance(p), FAR); }

vec3 position(ivec2 p, float distance) {
    return vec3((vec2(p) * pixel_to_view.xy + pixel_to_view.zw) * (PERSPECTIVE != 0 ? distance : 1.0), distance);
}

// A piece of surface, and what it sees. It fits one texel, so that a filter's tap is one fetch.
struct Patch {
    vec3 position, normal;
    vec4 seen; // bounced light, and the share of rays that were blocked
};

uvec4 pack_patch(Patch it) {
    return uvec4(floatBitsToUint(it.position.z), packSnorm4x8(vec4(it.normal, 0.0)), packHalf2x16(it.seen.xy),
                 packHalf2x16(it.seen.zw));
}

Patch patch_at(ivec2 h) {
    uvec4 bits = texelFetch(patches, h, 0);
    return Patch(position(2 * h, uintBitsToFloat(bits.x)), unpackSnorm4x8(bits.y).xyz,
                 vec4(unpackHalf2x16(bits.z), unpackHalf2x16(bits.w)));
}

// 1 for a point in the patch's plane, falling to 0 away from it. Unlike a difference of depths, this keeps
// ground at a grazing angle together.
float likeness(Patch it, vec3 point, float tolerance) {
    vec3 apart = point - it.position;
    float off_plane = abs(dot(apart, it.normal)) + 0.02 * abs(apart.z);
    return max(1.0 - off_plane * tolerance, 0.0);
}

// The factor for likeness(): a share of the radius, or a few pixels where those are larger.
float tolerance_at(float distance) {
    float pixel = abs(pixel_to_view.x) * (PERSPECTIVE != 0 ? distance : 1.0);
    return 1.0 / max(0.15 * radius_at(distance), 4.0 * pixel);
}

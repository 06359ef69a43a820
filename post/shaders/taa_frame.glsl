// What every TAA mode reads and writes. Defines: HAS_DEPTH, HAS_MOTION, HAS_REACTIVE; CAMERA, to derive the
// camera's motion from depth; UPSCALE, where the history is larger than the scene and ROWS is 1.
#include "color.glsl"
#include "reproject.glsl"
#include "strip.glsl"

layout(binding = 0) uniform sampler2D scene_color;
layout(binding = 1) uniform sampler2D scene_depth;
layout(binding = 2) uniform sampler2D scene_motion;
layout(binding = 3) uniform sampler2D scene_reactive;
layout(binding = 4) uniform sampler2D history;
layout(binding = 0) writeonly uniform image2D new_history;
layout(binding = 1) writeonly uniform image2D sharpened;

uniform vec4 color_grid, data_grid;
uniform vec2 history_size, history_texel;
uniform vec2 magnification; // history pixels to a scene pixel
uniform vec2 jitter;
uniform float far_depth;    // 1, or 0 where depth is reversed
uniform float age;          // frames since the history was dropped
uniform float blend, blend_moving;

// The scene's pixel whose jittered footprint covers a pixel of the history.
ivec2 scene_pixel(ivec2 pixel) {
    if (UPSCALE == 0) return pixel;
    return clamp(ivec2(floor((vec2(pixel) + 0.5) / magnification - jitter)), ivec2(0), textureSize(scene_color, 0) - 1);
}

vec4 color_at(ivec2 pixel) { return safe(fetch(scene_color, color_grid, pixel)); }
float depth_at(ivec2 pixel) { return HAS_DEPTH == 1 ? fetch(scene_depth, data_grid, pixel).r : far_depth; }
vec2 object_motion_at(ivec2 pixel) { return HAS_MOTION == 1 ? fetch(scene_motion, data_grid, pixel).xy : vec2(0.0); }

// In pixels of the history.
vec2 whole_motion(ivec2 pixel, float depth, vec2 object_motion) {
    vec2 motion = CAMERA == 1 ? object_motion + camera_motion(pixel, depth) : object_motion;
    return UPSCALE == 1 ? motion * magnification : motion;
}

// Also false for a position that is not a number.
bool has_history_at(vec2 position) {
    vec2 apart = abs(position - 0.5 * history_size);
    return all(bvec3(lessThanEqual(apart, 0.5 * history_size), age > 0.0));
}

// Raises the new frame's share where the renderer says that its motion vectors mislead.
float with_reactive(float share, ivec2 pixel) {
    return HAS_REACTIVE == 1 ? mix(share, 1.0, safe(fetch(scene_reactive, data_grid, pixel).rrrr).a) : share;
}

// Catmull-Rom in five taps: each axis's two middle weights merge into one, and the corners are dropped
// (Jimenez, "Filmic SMAA").
vec4 sharp_history_at(vec2 position) {
    vec2 base = floor(position - 0.5), f = position - 0.5 - base;
    vec2 outer = 0.5 * f * (f - 1.0), per_middle = 1.0 / (1.0 - outer);
    vec2 both = outer * per_middle, after = both * f, before = both - after; // where the middle tap weighs 1
    vec2 first = base * history_texel + 0.5 * history_texel;
    vec2 low = first - history_texel, high = first + 2.0 * history_texel;
    vec2 uv = first + f * (f * (2.0 - 1.5 * f) + 0.5) * per_middle * history_texel;
    vec4 sum = tap(history, uv) +
               before.x * tap(history, vec2(low.x, uv.y)) + after.x * tap(history, vec2(high.x, uv.y)) +
               before.y * tap(history, vec2(uv.x, low.y)) + after.y * tap(history, vec2(uv.x, high.y));
    return vec4(max(sum.rgb, 0.0), sum.a) * (1.0 / (1.0 + both.x + both.y));
}

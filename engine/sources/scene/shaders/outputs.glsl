// The render targets, and how far things moved on screen.
#include "blocks.glsl"

// All three blend as premultiplied colour.
layout(location = 0) out vec4 out_color;
layout(location = 1) out vec4 out_motion;
layout(location = 2) out vec4 out_reactive;

// Where last frame's camera saw a point (w = 1) or a direction (w = 0), in pixels.
vec2 previous_pixel(vec4 world) {
    vec4 clip = view.previous_to_clip * world;
    return (clip.xy / max(clip.w, 1e-9) * vec2(0.5, -0.5) + 0.5) * view.size;
}

// The stack adds the camera's own motion, which it finds from depth.
vec2 object_motion(vec3 position, vec3 moved) {
    vec2 motion = previous_pixel(vec4(position + moved, 1.0)) - previous_pixel(vec4(position, 1.0));
    return moved == vec3(0.0) ? vec2(0.0) : clamp(motion, -view.size, view.size);
}

// How many pixels a surface slid against what is seen far away in it or through it. History follows the
// surface, so it would drag that picture along by as much.
float parallax(vec3 position, vec3 moved, vec3 to_eye) {
    vec2 distant = view.eye.w > 0.0 ? previous_pixel(vec4(-to_eye, 0.0)) : gl_FragCoord.xy + view.jitter;
    return max(distance(previous_pixel(vec4(position + moved, 1.0)), distant) - 0.02, 0.0);
}

vec3 towards_eye(vec3 position) { return normalize(view.eye.xyz - position * view.eye.w); }

vec4 unproject(vec2 uv, float depth) { return view.from_clip * vec4(uv * vec2(2.0, -2.0) + vec2(-1.0, 1.0), depth, 1.0); }

vec3 hazed(vec3 color, vec3 position, float alpha) {
    return mix(haze_color * alpha, color, exp(-haze * distance(position, view.eye.xyz) * view.eye.w));
}

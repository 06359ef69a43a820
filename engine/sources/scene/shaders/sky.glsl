// The background, wherever nothing was drawn: the user's picture, or the scene's own sky with sun and clouds.
#include "blocks.glsl"

#ifdef VERTEX
void main() { gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 0.0, 1.0); }
#else
#include "color.glsl"
#include "outputs.glsl"

layout(binding = 15) uniform samplerCube reflections;
layout(binding = 18) uniform sampler2D backdrop;

// Parallel rays would all see one colour, so they get the sky of a modest lens.
vec3 ray() {
    vec2 uv = gl_FragCoord.xy / view.size;
    if (view.eye.w > 0.0) return normalize(unproject(uv, 0.0).xyz);
    vec3 across = (unproject(uv, 0.0) - unproject(vec2(0.5), 0.0)).xyz;
    return normalize(0.4 * across / length(view.from_clip[1].xyz) - view.eye.xyz);
}

// A layer seen from below. It is lit where it thins out towards the sun, and more so on the sun's side.
vec4 clouds(vec3 d, vec3 sun) {
    vec2 at = d.xz / (max(d.y, 0.0) + 0.1) * vec2(0.07, 0.13) + vec2(time / 1200.0, 0.0);
    float mass = texture(backdrop, at).r - (1.0 - cloud_cover), detail = texture(backdrop, at * 3.0).g;
    float density = mass + 0.35 * (detail - 0.5), sunward = texture(backdrop, at * 3.0 + sun.xz * 0.012).g;
    float near_sun = 0.5 + 0.5 * dot(d, sun);
    float lit = clamp(0.8 + 1.6 * (detail - sunward) - 2.4 * density, 0.0, 1.0) * (0.15 + 1.6 * near_sun * near_sun);
    return vec4(cloud_shaded + cloud_lit * lit, smoothstep(0.0, 0.22, density) * smoothstep(0.0, 0.1, d.y) * 0.92);
}

void main() {
    vec3 world = ray(), d = to_sky(world);
#if PICTURE
    vec2 uv = vec2(atan(d.x, -d.z) / (2.0 * PI) + 0.5, acos(clamp(d.y, -1.0, 1.0)) / PI);
    vec3 color = textureLod(backdrop, uv, 0.0).rgb * sky_gain;
#else
    float from_sun = distance(world, sun_direction);
    vec3 color = textureLod(reflections, d, 0.0).rgb * sky_gain;
    color += sun_color * (40.0 * (1.0 - smoothstep(0.008, 0.011, from_sun)) + 0.25 * exp(-14.0 * from_sun));
#endif
#if CLOUDS
    vec4 cloud = clouds(d, to_sky(sun_direction));
    color = mix(color, cloud.rgb * sky_gain, cloud.a);
#endif
    out_color = vec4(safe(color), 1.0);
    out_motion = out_reactive = vec4(0.0);
}
#endif

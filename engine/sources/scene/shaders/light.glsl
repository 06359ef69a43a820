// A surface under the sun, the lamps and the sky.
#include "brdf.glsl"

#define SPOT_LAMPS 2 // LAMPS is 0 for none, and 1 where none has a cone

layout(binding = 14) uniform sampler2DShadow shadow_map;
layout(binding = 15) uniform samplerCube reflections;
layout(binding = 16) uniform sampler3D volume_sky;
layout(binding = 17) uniform sampler3D volume_lamps;

// The light that is not the sun's or a lamp's own.
struct Surroundings {
    vec4 open;    // how much of the sky a direction sees, as a linear function of it
    vec3 bounced; // lamp light from other surfaces
    float lamps;  // the share of the lamps' light that nothing blocks
};

// Whether to work out light that will be multiplied by `factor`. llvmpipe only loses by the branch.
bool worth_adding(float factor) { return SOFTWARE != 0 || factor > 0.0; }

// Four filtered comparisons make a tent three texels wide. The point is first lifted off its own surface.
float sunlit(Surface s) {
    vec3 lifted = s.position + (1.6 * s.smooth_normal + 0.7 * sun_direction) * shadow_texel;
    vec3 at = (shadow_matrix * vec4(lifted, 1.0)).xyz;
    float lit = 0.0, reach = 0.5 / 2048.0;
    for (int i = 0; i < 4; i++)
        lit += textureLod(shadow_map, at + vec3((i & 1) == 0 ? -reach : reach, i < 2 ? -reach : reach, 3e-5), 0.0);
    return at.xy == clamp(at.xy, 0.0, 1.0) ? 0.25 * lit : 1.0;
}

// llvmpipe runs a `for` loop's body once more than it says, so this tests last; an unused first lamp is black.
vec3 lamp_light(Surface s) {
    vec3 sum = vec3(0.0);
#if LAMPS
    int i = 0;
    do {
        vec3 ray = item.lamps[i].position - s.position;
        float distance2 = max(dot(ray, ray), 1e-20), reach = distance2 * item.lamps[i].inverse_range2;
        vec3 to_light = ray * inversesqrt(distance2);
        float fade = max(1.0 - reach * reach, 0.0), light = fade * fade / (distance2 + lamp_radius * lamp_radius);
#if LAMPS == SPOT_LAMPS
        float cone = clamp(item.lamps[i].cone_offset - dot(to_light, item.lamps[i].axis) * item.lamps[i].cone_scale, 0.0, 1.0);
        light *= cone * cone;
#endif
        if (worth_adding(light)) sum += reflected(s, to_light) * item.lamps[i].color * light;
    } while (++i < item.lamp_count);
#endif
    return sum;
}

// The sky's irradiance over pi.
vec3 sky_light(vec3 normal) {
    vec3 n = to_sky(normal);
    vec4 sum = harmonics[0] + harmonics[1] * n.x + harmonics[2] * n.y + harmonics[3] * n.z +
               harmonics[4] * (n.x * n.y) + harmonics[5] * (n.y * n.z) + harmonics[6] * (n.z * n.x) +
               harmonics[7] * (3.0 * n.y * n.y - 1.0) + harmonics[8] * (n.x * n.x - n.z * n.z);
    return max(sum.rgb, 0.0);
}

Surroundings surroundings(vec3 position, vec3 normal) {
#if BAKED
    // A cell away from the surface, clear of the dark cells inside it.
    vec3 at = (position + normal * volume_cell - volume_origin) * volume_scale;
    vec4 lamps = textureLod(volume_lamps, at, 0.0);
    return Surroundings(textureLod(volume_sky, at, 0.0), lamps.rgb * lamp_gain, lamps.a);
#else
    return Surroundings(vec4(0.0, 0.0, 0.0, 1.0), vec3(0.0), 1.0);
#endif
}

float openness(Surroundings around, vec3 direction) { return clamp(dot(around.open, vec4(direction, 1.0)), 0.25 * around.open.w, 1.0); }

vec3 ambient(Surroundings around, vec3 normal) {
    // The baked share already leaves the ground out, so look towards the sky that is left.
    vec3 facing = BAKED != 0 ? normalize(normal + vec3(0.0, 1.1, 0.0)) : normal;
    return sky_light(facing) * openness(around, normal) + around.bounced;
}

vec3 mirrored(Surroundings around, Gloss g, vec3 to_eye) {
    vec3 direction = mix(reflect(-to_eye, g.normal), g.normal, g.roughness * g.roughness * g.roughness);
    vec3 sky = textureLod(reflections, to_sky(direction), 4.0 * g.roughness).rgb * sky_gain;
    return sky * openness(around, direction) + around.bounced;
}

// `within` is light that comes out of the surface: its glow, and what shows through it.
vec3 shade(Surface s, vec3 within) {
    Surroundings around = surroundings(s.position, s.smooth_normal);
    vec3 scattered = ambient(around, s.gloss.normal) * s.occlusion;
    vec3 seen = GLOSSY != 0 ? mirrored(around, s.gloss, s.to_eye) * s.occlusion : scattered;
    vec3 base = within + s.diffuse * scattered + reflectance(s.gloss, s.to_eye) * seen;
    vec3 coat = reflectance(s.coat, s.to_eye) * mirrored(around, s.coat, s.to_eye) * s.occlusion;
    vec3 color = layered(s, base, sheen_reflectance(s) * scattered, coat) + lamp_light(s) * around.lamps;
    float facing = max(dot(s.gloss.normal, sun_direction), dot(s.smooth_normal, sun_direction));
    float sun = worth_adding(facing) ? sunlit(s) : 0.0;
    if (worth_adding(sun)) color += reflected(s, sun_direction) * sun_color * sun;
    return color;
}

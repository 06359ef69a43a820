// glTF's metallic-roughness model under the sun, the lamps and the sky.
#include "blocks.glsl"

layout(binding = 6) uniform sampler2DShadow shadow_map;
layout(binding = 7) uniform samplerCube reflections;
layout(binding = 8) uniform sampler3D volume_sky;
layout(binding = 9) uniform sampler3D volume_lamps;

struct Surface {
    vec3 position, to_eye;
    vec3 normal, smooth_normal; // with and without the normal map
    vec3 diffuse, f0;
    float roughness, occlusion;
};

// The light that is not the sun's or a lamp's own.
struct Surroundings {
    vec4 open;    // how much of the sky a direction sees, as a linear function of it
    vec3 bounced; // lamp light from other surfaces
    float lamps;  // the share of the lamps' light that nothing blocks
};

// GGX, with Hammon's fit of Smith's visibility ("PBR Diffuse Lighting for GGX+Smith Microsurfaces").
vec3 reflected(Surface s, vec3 to_light) {
    vec3 sum = to_light + s.to_eye;
    float scale = inversesqrt(max(dot(sum, sum), 1e-8)), alpha = s.roughness * s.roughness;
    float nl = max(dot(s.normal, to_light), 0.0), nv = max(dot(s.normal, s.to_eye), 1e-3);
    float nh = clamp(dot(s.normal, sum) * scale, 0.0, 1.0), grazing = 1.0 - dot(to_light, sum) * scale;
    float d = nh * nh * (alpha * alpha - 1.0) + 1.0;
    float lobe = 0.5 * alpha * alpha / (d * d * mix(2.0 * nl * nv, nl + nv, alpha));
    float fresnel = grazing * grazing * grazing * grazing * grazing;
    return (s.diffuse + mix(s.f0, vec3(1.0), fresnel) * lobe) * (nl / PI);
}

// Four filtered comparisons make a tent three texels wide. The point is first lifted off its own surface.
float sunlit(Surface s) {
    vec3 lifted = s.position + (1.6 * s.smooth_normal + 0.7 * sun_direction) * shadow_texel;
    vec3 at = (shadow_matrix * vec4(lifted, 1.0)).xyz;
    float lit = 0.0, reach = 0.5 / 2048.0;
    for (int i = 0; i < 4; i++)
        lit += textureLod(shadow_map, at + vec3((i & 1) == 0 ? -reach : reach, i < 2 ? -reach : reach, 3e-5), 0.0);
    return at.xy == clamp(at.xy, 0.0, 1.0) ? 0.25 * lit : 1.0;
}

vec3 lamp_light(Surface s) {
    vec3 sum = vec3(0.0);
    for (int i = 0; i < item.lamp_count; i++) {
        Lamp lamp = item.lamps[i];
        vec3 ray = lamp.position - s.position;
        float distance2 = max(dot(ray, ray), 1e-20), reach = distance2 * lamp.inverse_range2;
        vec3 to_light = ray * inversesqrt(distance2);
        float fade = max(1.0 - reach * reach, 0.0) *
                     clamp(lamp.cone_offset - dot(to_light, lamp.axis) * lamp.cone_scale, 0.0, 1.0);
        sum += reflected(s, to_light) * lamp.color * (fade * fade / (distance2 + lamp_radius * lamp_radius));
    }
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

// The split sum's second factor, by Karis's fit ("Physically Based Shading on Mobile").
vec3 sky_reflectance(Surface s) {
    vec4 r = s.roughness * vec4(-1.0, -0.0275, -0.572, 0.022) + vec4(1.0, 0.0425, 1.04, -0.04);
    float a = min(r.x * r.x, exp2(-9.28 * max(dot(s.normal, s.to_eye), 0.0))) * r.x + r.y;
    return s.f0 * (r.z - 1.04 * a) + max(r.w + 1.04 * a, 0.0);
}

vec3 shade(Surface s) {
    Surroundings around = surroundings(s.position, s.smooth_normal);
    vec3 scattered = ambient(around, s.normal);
#if GLOSSY
    vec3 mirrored = mix(reflect(-s.to_eye, s.normal), s.normal, s.roughness * s.roughness * s.roughness);
    vec3 seen = textureLod(reflections, to_sky(mirrored), 4.0 * s.roughness).rgb * sky_gain;
    seen = seen * openness(around, mirrored) + around.bounced;
#else
    vec3 seen = scattered;
#endif
    return (s.diffuse * scattered + sky_reflectance(s) * seen) * s.occlusion +
           reflected(s, sun_direction) * sun_color * sunlit(s) + lamp_light(s) * around.lamps;
}

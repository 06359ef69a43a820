// Every surface but water.
#include "color.glsl"
#include "light.glsl"
#include "maps.glsl"
#include "outputs.glsl"

layout(binding = 19) uniform sampler2D opaque;

vec3 unit(vec3 v) { return v * inversesqrt(max(dot(v, v), 1e-36)); }

// Without tangents, the frame comes from how position and uv change across the screen.
vec3 bumped(vec3 normal, int slot, vec4 texel, float scale) {
    if (!has_map(slot)) return normal;
    float side = gl_FrontFacing ? 1.0 : -1.0;
#if TANGENTS
    vec3 tangent = unit(v_tangent.xyz) * side, bitangent = cross(normal, tangent) * v_tangent.w * side;
#else
    vec3 dx = dFdx(v_position), dy = dFdy(v_position);
    vec2 uv = map_uv(slot), du = dFdx(uv), dv = dFdy(uv);
    float turn = du.x * dv.y < du.y * dv.x ? -side : side;
    vec3 tangent = (dx * dv.y - dy * du.y) * turn, bitangent = (dx * dv.x - dy * du.x) * turn;
    tangent = unit(tangent - normal * dot(normal, tangent));
    bitangent = unit(bitangent - normal * dot(normal, bitangent));
#endif
    vec3 bump = texel.xyz * 2.0 - 1.0;
    return unit((tangent * bump.x + bitangent * bump.y) * scale + normal * bump.z);
}

// A highlight smaller than a pixel would sparkle: widen it by the curvature across the pixel.
float filtered(float roughness, vec3 normal) {
    vec3 bend = GLOSSY != 0 ? fwidth(normal) : vec3(0.0);
    return sqrt(clamp(roughness * roughness + min(0.25 * dot(bend, bend), 0.2), 0.06 * 0.06, 1.0));
}

Surface describe(vec3 albedo) {
    Surface s;
    s.position = v_position;
    s.to_eye = towards_eye(v_position);
    vec3 face = cross(unit(dFdx(v_position)), unit(dFdy(v_position)));
    vec3 normal = unit(item.faceted != 0 ? faceforward(face, -s.to_eye, face) : gl_FrontFacing ? v_normal : -v_normal);
    s.smooth_normal = normal;
    s.occlusion = mix(1.0, READ(occlusion_map).r, material.occlusion_strength);

    vec4 metal_rough = READ(metal_rough_map), tint = READ(specular_color_map);
    float metallic = material.metallic * metal_rough.b, specular = material.specular * READ(specular_map).a;
    float roughness = material.glossiness ? mix(1.0, material.roughness, tint.a) : material.roughness * metal_rough.g;
    vec3 f0 = min(material.f0 * tint.rgb, 1.0) * specular;
    s.diffuse = albedo * ((1.0 - metallic) * (1.0 - max3(f0)));
    s.gloss = Gloss(bumped(normal, normal_map_slot, READ(normal_map), material.normal_scale),
                    mix(f0, albedo, metallic), mix(specular, 1.0, metallic), filtered(roughness, normal));

    s.sheen = material.sheen_color * READ(sheen_color_map).rgb;
    s.sheen_roughness = max(material.sheen_roughness * READ(sheen_roughness_map).a, 0.1);
    float coat = material.coat * READ(coat_map).r;
    s.coat = Gloss(bumped(normal, coat_normal_map_slot, READ(coat_normal_map), material.coat_normal_scale),
                   vec3(0.04 * coat), coat, filtered(material.coat_roughness * READ(coat_roughness_map).g, normal));
    return s;
}

// The opaque scene where the refracted ray leaves the body, blurred by its roughness and dimmed on the way.
vec3 behind(Surface s) {
    mat3 m = mat3(item.world);
    vec3 inside = refract(-s.to_eye, s.gloss.normal, 1.0 / material.ior) * material.thickness * READ(thickness_map).g;
    inside *= vec3(length(m[0]), length(m[1]), length(m[2]));
    vec4 exit = view.to_clip * vec4(s.position + inside, 1.0);
    float spread = s.gloss.roughness * s.gloss.roughness * min(2.0 * material.ior - 2.0, 1.0);
    vec3 color = textureLod(opaque, exit.xy / exit.w * vec2(0.5, -0.5) + 0.5, log2(1.0 + 0.08 * view.size.y * spread)).rgb;
    return color * exp(-material.absorption * length(inside));
}

void main() {
    vec4 base = base_color();
    float alpha = BLENDED != 0 ? clamp(base.a, 0.0, 1.0) : 1.0, see_through = 1.0 - alpha;
    vec3 color = material.emissive * emissive_gain * READ(emissive_map).rgb;
#if UNLIT
    color += base.rgb;
#else
    Surface s = describe(base.rgb);
#if TRANSMISSIVE
    float transmission = material.transmission * READ(transmission_map).r;
    color += behind(s) * s.diffuse * transmission * min(1.0 + s.gloss.f0 - reflectance(s.gloss, s.to_eye), 1.0);
    s.diffuse *= 1.0 - transmission;
    see_through = max(see_through, 0.5 * transmission);
#endif
    color = shade(s, color);
#endif
    color = hazed(color * alpha, v_position, alpha);
    out_color = vec4(safe(color), alpha);

    // Motion belongs to the surface that wrote depth; in a mix of two layers, no one motion is right.
    float solid = BLENDED != 0 ? step(solid_from(), alpha) : 1.0;
    out_motion = vec4(object_motion(v_position, v_moved), 0.0, 1.0) * solid;
    out_reactive = vec4(0.0, 0.0, 0.0, alpha);
#if BLENDED || TRANSMISSIVE
    float slid = min(parallax(v_position, v_moved, towards_eye(v_position)), 1.0);
    out_reactive.r = 2.0 * min(alpha, see_through) * 0.6 * slid;
#endif
}

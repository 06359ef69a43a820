// Every surface but water.
#include "color.glsl"
#include "light.glsl"
#include "maps.glsl"
#include "outputs.glsl"

layout(binding = 11) uniform sampler2D opaque;

vec3 unit(vec3 v) { return v * inversesqrt(max(dot(v, v), 1e-36)); }

// Without tangents, the frame comes from how position and uv change across the screen.
vec3 bumped(vec3 normal, vec3 dx, vec3 dy, float side) {
    if (!has_map(NORMAL)) return normal;
#if TANGENTS
    vec3 tangent = unit(v_tangent.xyz) * side, bitangent = cross(normal, tangent) * v_tangent.w * side;
#else
    vec2 uv = map_uv(NORMAL), du = dFdx(uv), dv = dFdy(uv);
    float turn = du.x * dv.y < du.y * dv.x ? -side : side;
    vec3 tangent = (dx * dv.y - dy * du.y) * turn, bitangent = (dx * dv.x - dy * du.x) * turn;
    tangent = unit(tangent - normal * dot(normal, tangent));
    bitangent = unit(bitangent - normal * dot(normal, bitangent));
#endif
    vec3 bump = read_map(normal_map, NORMAL).xyz * 2.0 - 1.0;
    return unit((tangent * bump.x + bitangent * bump.y) * material.normal_scale + normal * bump.z);
}

Surface describe(vec3 albedo) {
    Surface s;
    s.position = v_position;
    s.to_eye = towards_eye(v_position);
    vec3 dx = dFdx(v_position), dy = dFdy(v_position), face = cross(unit(dx), unit(dy));
    float side = gl_FrontFacing ? 1.0 : -1.0;
    s.smooth_normal = unit(item.faceted != 0 ? faceforward(face, -s.to_eye, face) : v_normal * side);
    s.normal = bumped(s.smooth_normal, dx, dy, side);

    vec4 metal_rough = read_map(metal_rough_map, METAL_ROUGH);
    float metallic = material.metallic * metal_rough.b;
    s.diffuse = albedo * (1.0 - metallic);
    s.f0 = mix(vec3(0.04), albedo, metallic);
    s.roughness = clamp(material.roughness * metal_rough.g, 0.06, 1.0);
#if GLOSSY
    // A highlight smaller than a pixel would sparkle: widen it by the curvature across the pixel.
    vec3 bend = fwidth(s.smooth_normal);
    s.roughness = sqrt(min(s.roughness * s.roughness + min(0.25 * dot(bend, bend), 0.2), 1.0));
#endif
    s.occlusion = mix(1.0, read_map(occlusion_map, OCCLUSION).r, material.occlusion_strength);
    return s;
}

void main() {
    vec4 base = base_color();
    float alpha = BLENDED != 0 ? clamp(base.a, 0.0, 1.0) : 1.0, see_through = 1.0 - alpha;
#if UNLIT
    vec3 color = base.rgb * alpha;
#else
    Surface s = describe(base.rgb);
    vec3 color = material.emissive * emissive_gain * read_map(emissive_map, EMISSIVE).rgb;
#if TRANSMISSIVE
    float transmission = material.transmission * read_map(transmission_map, TRANSMISSION).r;
    float blur = log2(1.0 + 0.08 * view.size.y * s.roughness * s.roughness);
    vec3 behind = textureLod(opaque, gl_FragCoord.xy / view.size, blur).rgb;
    color += behind * s.diffuse * transmission * (1.0 - sky_reflectance(s));
    s.diffuse *= 1.0 - transmission;
    see_through = max(see_through, 0.5 * transmission);
#endif
    color = hazed((color + shade(s)) * alpha, v_position, alpha);
#endif
    out_color = vec4(safe(color), alpha);

    // Motion belongs to the surface that wrote depth; in a mix of two layers, no one motion is right.
    float solid = BLENDED != 0 ? step(material.alpha_cutoff, alpha) : 1.0;
    out_motion = vec4(object_motion(v_position, v_moved), 0.0, 1.0) * solid;
    out_reactive = vec4(0.0, 0.0, 0.0, alpha);
#if BLENDED || TRANSMISSIVE
    float slid = min(parallax(v_position, v_moved, towards_eye(v_position)), 1.0);
    out_reactive.r = 2.0 * min(alpha, see_through) * 0.6 * slid;
#endif
}

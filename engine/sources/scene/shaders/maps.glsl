// A material's textures. MAPS has a bit for each slot that is in use.
#include "blocks.glsl"
#include "varyings.glsl"

#define MAP(slot, sampler) layout(binding = slot) uniform sampler2D sampler; const int sampler##_slot = slot;

MAP(0, base_color_map)
MAP(1, metal_rough_map)
MAP(2, normal_map)
MAP(3, occlusion_map)
MAP(4, emissive_map)
MAP(5, transmission_map)
MAP(6, thickness_map)
MAP(7, specular_map)
MAP(8, specular_color_map)
MAP(9, sheen_color_map)
MAP(10, sheen_roughness_map)
MAP(11, coat_map)
MAP(12, coat_roughness_map)
MAP(13, coat_normal_map)

bool has_map(int slot) { return (MAPS >> slot & 1) != 0; }

vec2 map_uv(int slot) {
    vec4 u = material.uv_rows[2 * slot], v = material.uv_rows[2 * slot + 1];
    vec3 uv = vec3(u.w == 0.0 ? v_uv.xy : v_uv.zw, 1.0);
    return vec2(dot(u.xyz, uv), dot(v.xyz, uv));
}

// llvmpipe's anisotropic filter is far too slow. A sharper level on slanted surfaces stands in for it, and keeps
// the picture close to a GPU's; TAA gathers the samples along the pixel's long axis.
float mip_bias() {
#if SOFTWARE
    vec2 dx = dFdx(v_uv.xy), dy = dFdy(v_uv.xy);
    float slant = max(dot(dx, dx), dot(dy, dy)) / max(abs(dx.x * dy.y - dx.y * dy.x), 1e-30);
    return view.mip_bias - 0.8 * log2(clamp(slant, 1.0, 8.0));
#else
    return view.mip_bias;
#endif
}

// White where the material has no such map, which the compiler knows.
#define READ(map) (has_map(map##_slot) ? texture(map, map_uv(map##_slot), mip_bias()) : vec4(1.0))

vec4 base_color() { return material.base_color * v_color * READ(base_color_map); }

// What is all but opaque in a blended surface hides what lies behind it, and so writes depth.
float solid_from() { return BLENDED != 0 ? 0.98 : material.alpha_cutoff; }

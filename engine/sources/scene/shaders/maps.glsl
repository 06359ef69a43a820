// A material's textures. MAPS has a bit for each slot that is in use.
#include "blocks.glsl"
#include "varyings.glsl"

#define BASE_COLOR 0
#define METAL_ROUGH 1
#define NORMAL 2
#define OCCLUSION 3
#define EMISSIVE 4
#define TRANSMISSION 5

layout(binding = 0) uniform sampler2D base_color_map;
layout(binding = 1) uniform sampler2D metal_rough_map;
layout(binding = 2) uniform sampler2D normal_map;
layout(binding = 3) uniform sampler2D occlusion_map;
layout(binding = 4) uniform sampler2D emissive_map;
layout(binding = 5) uniform sampler2D transmission_map;

bool has_map(int slot) { return (MAPS >> slot & 1) != 0; }

vec2 map_uv(int slot) {
    vec4 u = material.uv_rows[2 * slot], v = material.uv_rows[2 * slot + 1];
    vec3 uv = vec3(u.w == 0.0 ? v_uv.xy : v_uv.zw, 1.0);
    return vec2(dot(u.xyz, uv), dot(v.xyz, uv));
}

// llvmpipe's anisotropic filter is far too slow. While TAA gathers samples along a slanted pixel's long axis,
// a sharper level does the same job.
float mip_bias() {
#if SOFTWARE
    vec2 dx = dFdx(v_uv.xy), dy = dFdy(v_uv.xy);
    float slant = max(dot(dx, dx), dot(dy, dy)) / max(abs(dx.x * dy.y - dx.y * dy.x), 1e-30);
    if (view.mip_bias < 0.0) return view.mip_bias - 0.75 * log2(clamp(slant, 1.0, 6.0));
#endif
    return view.mip_bias;
}

// White where the material has no such map, which the compiler knows.
vec4 read_map(sampler2D map, int slot) { return has_map(slot) ? texture(map, map_uv(slot), mip_bias()) : vec4(1.0); }

vec4 base_color() { return material.base_color * v_color * read_map(base_color_map, BASE_COLOR); }

// Brings occlusion and bounce to full size, from the patches that lie on each pixel's own surface.
#include "ao.glsl"

#define LIT 0 // the scene with both applied
#define AO 1
#define GI 2

layout(binding = 0, rgba16f) writeonly uniform image2D result;
uniform float intensity, ao_strength, gi_strength;

vec4 upsample(ivec2 p) {
    vec3 here = position(p, distance_at(p));
    float tolerance = tolerance_at(here.z), total = 1e-4; // what matches no patch, such as a wire, is open
    ivec2 last = textureSize(patches, 0) - 1;
    vec2 between = vec2(p & 1) * 0.5;
    vec4 sum = vec4(0.0);
    for (int i = 0; i < 4; i++) {
        ivec2 corner = ivec2(i & 1, i >> 1);
        vec2 share = mix(1.0 - between, between, vec2(corner));
        Patch tap = patch_at(min((p >> 1) + corner, last));
        float weight = share.x * share.y * likeness(tap, here, tolerance);
        sum += tap.seen * weight;
        total += weight;
    }
    return here.z < FAR ? sum / total : vec4(0.0);
}

void main() {
    ivec2 p = min(ivec2(gl_GlobalInvocationID.xy), imageSize(result) - 1);
    vec4 seen = upsample(p);
    float ao = max(1.0 - intensity * seen.a, 0.0);
#if OUTPUT == AO
    vec4 c = vec4(ao);
#elif OUTPUT == GI
    vec4 c = vec4(seen.rgb, 1.0);
#else
    vec4 c = color_at(p);
    c.rgb *= mix(1.0, ao, ao_strength);
    c.rgb += seen.rgb * c.rgb / max(luma(c.rgb), 1e-4) * gi_strength;
#endif
    imageStore(result, ivec2(gl_GlobalInvocationID.xy), min(c, MAX_COLOR));
}

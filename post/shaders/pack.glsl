// Writes a band of a target's rows to a buffer that the CPU maps, in the sample type of the file to come.
#include "overlay.glsl"
#include "target.glsl"

layout(local_size_x = 64, local_size_y = 2) in;
#if WORDS == 1
layout(binding = 3) writeonly buffer Band { uint band[]; };
#elif WORDS == 2
layout(binding = 3) writeonly buffer Band { uvec2 band[]; };
#else
layout(binding = 3) writeonly buffer Band { uvec4 band[]; };
#endif
uniform ivec2 size;      // of the packed picture
uniform ivec2 band_rows; // the first, and how many

// What is stored for a pixel: sRGB for the eye, or else the raw value or linear light.
vec4 read(ivec2 p) {
    vec4 value = read_target(p);
#if TO_EYE
    vec2 uv = (vec2(region.xy + p) + 0.5) / vec2(textureSize(target, 0));
    value.rgb = overlay(look(value), uv);
#elif KIND == DISPLAY
    value.rgb = srgb_decode(value.rgb);
#endif
    return value;
}

// The mean over a packed pixel's exact footprint, in linear light.
vec4 shrink(ivec2 p) {
    vec2 step = vec2(region.zw) / vec2(size), low = vec2(p) * step, high = min(low + step, vec2(region.zw));
    vec4 sum = vec4(0.0);
    float total = 0.0;
    for (int y = int(low.y); float(y) < high.y; y++)
        for (int x = int(low.x); float(x) < high.x; x++) {
            vec2 covered = min(high, vec2(x, y) + 1.0) - max(low, vec2(x, y));
            vec4 value = read(ivec2(x, y));
            if (TO_EYE != 0) value.rgb = srgb_decode(value.rgb);
            sum += value * (covered.x * covered.y);
            total += covered.x * covered.y;
        }
    sum /= total;
    return TO_EYE != 0 ? vec4(srgb_encode(sum.rgb), sum.a) : sum;
}

void main() {
    ivec2 p = ivec2(gl_GlobalInvocationID.xy);
    if (p.x >= size.x || p.y >= band_rows.y) return;
    int at = p.y * size.x + p.x;
    p.y += band_rows.x;
#if SHRINK
    vec4 value = shrink(p);
#else
    vec4 value = read(p);
#endif

#if TO_EYE
    band[at] = packUnorm4x8(value);
#elif HALF && WORDS == 1
    band[at] = packHalf2x16(value.xy);
#elif HALF
    band[at] = uvec2(packHalf2x16(value.xy), packHalf2x16(value.zw));
#elif WORDS == 1
    band[at] = floatBitsToUint(value.x);
#elif WORDS == 2
    band[at] = floatBitsToUint(value.xy);
#else
    band[at] = floatBitsToUint(value);
#endif
}

// Marks or counts the pixels in which any channel of any sample is NaN or infinite.

layout(local_size_x = 16, local_size_y = 8) in;
#if SAMPLES
layout(binding = 0) uniform sampler2DMS color;
#else
layout(binding = 0) uniform sampler2D color;
#endif
layout(binding = 0, r8) writeonly uniform image2D marks;
layout(binding = 0) buffer Counter { uint count; };
uniform ivec2 size;

// By its bits, because a compiler may assume that isnan() is false.
bool is_non_finite(ivec2 p) {
    bool found = false;
    for (int i = 0; i < max(SAMPLES, 1); i++) {
        uvec4 exponents = floatBitsToUint(texelFetch(color, p, i)) & 0x7f800000u;
        found = found || any(equal(exponents, uvec4(0x7f800000u)));
    }
    return found;
}

void main() {
    ivec2 first = ivec2(gl_GlobalInvocationID.xy) * ivec2(1, ROWS);
    if (first.x >= size.x) return;
    uint found = 0u;
    for (ivec2 p = first; p.y < min(first.y + ROWS, size.y); p.y++) {
#if MARK
        imageStore(marks, p, vec4(is_non_finite(p)));
#else
        found += uint(is_non_finite(p));
#endif
    }
    if (found > 0u) atomicAdd(count, found);
}

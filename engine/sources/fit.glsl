// Fits a picture into `area` of the target, and pads the rest.
#include "color.glsl"

layout(local_size_x = 16, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D picture;
layout(binding = 0) writeonly uniform image2D target;

uniform ivec4 area; // x, y, width, height
uniform vec4 padding, factor;

const uint INFINITE_BITS = 0x7f800000u;
const int MAX_TAPS = 160; // along an axis; llvmpipe ends a loop silently after 65535 turns

// By its bits, because a compiler may assume that isnan() is false.
bool is_non_finite(vec4 c) { return any(equal(floatBitsToUint(c) & INFINITE_BITS, uvec4(INFINITE_BITS))); }

// A tent as wide as a target pixel or a source texel, whichever is larger. The colour is safe. Where the pixel covers a
// non-finite texel, alpha is infinite, so that the stack still counts it and shows where it is, and then makes it 0 or 1.
vec4 filtered(vec2 centre, vec2 ratio, ivec2 size) {
    vec2 radius = max(ratio, 1.0);
    ivec2 first = max(ivec2(ceil(centre - 0.5 - radius)), 0), last = min(ivec2(centre - 0.5 + radius), size - 1);
    ivec2 stride = (last - first) / MAX_TAPS + 1;
    vec4 sum = vec4(0.0);
    float total = 0.0;
    bool spoilt = false;
    for (int y = first.y; y <= last.y; y += stride.y) {
        for (int x = first.x; x <= last.x; x += stride.x) {
            vec2 weight = max(1.0 - abs(vec2(x, y) + 0.5 - centre) / radius, 0.0);
            vec4 texel = texelFetch(picture, ivec2(x, y), 0);
            if (min(weight.x, weight.y) > 0.499 && is_non_finite(texel)) spoilt = true;
            sum += weight.x * weight.y * safe(texel);
            total += weight.x * weight.y;
        }
    }
    sum /= total;
    if (spoilt) sum.a = uintBitsToFloat(INFINITE_BITS | (sum.a < 0.5 ? 0x80000000u : 0u));
    return sum;
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), inside = pixel - area.xy, size = textureSize(picture, 0);
    if (any(greaterThanEqual(pixel, imageSize(target)))) return;
    vec4 value = padding;
    if (all(greaterThanEqual(inside, ivec2(0))) && all(lessThan(inside, area.zw))) {
        vec2 ratio = vec2(size) / vec2(area.zw), centre = (vec2(inside) + 0.5) * ratio;
        value = factor * texelFetch(picture, min(ivec2(centre), size - 1), 0);
#if COLOR
        if (size != area.zw) value = filtered(centre, ratio, size);
        else if (!is_non_finite(value)) value = safe(value);
#endif
    }
    imageStore(target, pixel, value);
}

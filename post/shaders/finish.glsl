// Encodes the picture where no earlier stage could: after a user's pass, or for an UNSHARP mask on luma.
#include "emit.glsl"

uniform float unsharp;

vec4 encoded_at(ivec2 pixel) {
    vec4 c = clamp(source_at(pixel), 0.0, 1.0);
    return vec4(srgb_encode(c.rgb), c.a);
}

// Scales the colour, which keeps its hue, to change its luma.
vec3 unsharp_mask(vec3 c, vec3 sum_of_neighbours) {
    float change = clamp((0.5 * luma(c) - 0.125 * luma(sum_of_neighbours)) * unsharp, -0.08, 0.08);
    return clamp(c * (1.0 + change / max(luma(c), 1e-4)), 0.0, 1.0);
}

void main() {
    ivec2 pixel = strip_top();
    vec4 north = encoded_at(pixel - ivec2(0, 1)), level = encoded_at(pixel);
    for (int row = 0; row < ROWS; row++, pixel.y++) {
        vec4 south = encoded_at(pixel + ivec2(0, 1)), c = level;
        vec4 sides = encoded_at(pixel - ivec2(1, 0)) + encoded_at(pixel + ivec2(1, 0));
        if (UNSHARP == 1) c.rgb = unsharp_mask(c.rgb, (north + south + sides).rgb);
        emit_encoded(pixel, c);
        north = level, level = south;
    }
}

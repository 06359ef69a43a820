// Blurs along the edges that the lumas of a pixel's corners reveal (Lottes, "FXAA", the console variant).
#include "emit.glsl"

#define Texel vec4
Texel read_texel(ivec2 pixel) { return source_at(pixel); }
#include "tile.glsl"

// The lumas left and right of a pixel.
vec2 sides(ivec2 pixel) { return vec2(luma(texel_at(pixel - ivec2(1, 0)).rgb), luma(texel_at(pixel + ivec2(1, 0)).rgb)); }

vec4 smooth_edge(ivec2 pixel, vec2 north, vec2 south) {
    vec4 centre = texel_at(pixel);
    vec2 lows = min(north, south), highs = max(north, south);
    float low = min3(vec3(lows, luma(centre.rgb))), high = max3(vec3(highs, luma(centre.rgb)));
    if (high - low < max(0.0312, high / 8.0)) return centre;

    vec2 columns = north + south;
    vec2 d = vec2(south.x + south.y - north.x - north.y, columns.x - columns.y);
    float damping = max((columns.x + columns.y) / 32.0, 1.0 / 128.0);
    d = clamp(d * (1.0 / (min(abs(d.x), abs(d.y)) + damping)), -8.0, 8.0) * target_texel;
    vec2 uv = uv_of(pixel);
    vec4 narrow = 0.5 * (tap(source, uv - d * (1.0 / 6.0)) + tap(source, uv + d * (1.0 / 6.0)));
    vec4 wide = 0.5 * narrow + 0.25 * (tap(source, uv - 0.5 * d) + tap(source, uv + 0.5 * d));
    return luma(wide.rgb) < low || luma(wide.rgb) > high ? narrow : wide;
}

void main() {
    load_tile();
    ivec2 pixel = strip_top();
    vec2 north = sides(pixel - ivec2(0, 1)), level = sides(pixel);
    for (int row = 0; row < ROWS; row++, pixel.y++) {
        vec2 south = sides(pixel + ivec2(0, 1));
        emit(pixel, smooth_edge(pixel, north, south));
        north = level, level = south;
    }
}

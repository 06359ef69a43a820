// Resamples to the output's size, and sharpens by local contrast (Lottes, AMD FidelityFX CAS).
// Switches: RESIZE, SHRINK, SHARPEN.
#include "emit.glsl"

uniform float peak; // the neighbours' weight where there is most room to sharpen

#define Texel vec4
Texel read_texel(ivec2 pixel) { return RESIZE == 1 ? tap(source, uv_of(pixel)) : source_at(pixel); }
#include "tile.glsl"

vec4 box(ivec2 pixel) {
    vec2 low = uv_of(pixel) - 0.25 * target_texel, high = uv_of(pixel) + 0.25 * target_texel;
    return 0.25 * (tap(source, low) + tap(source, vec2(high.x, low.y)) + tap(source, vec2(low.x, high.y)) + tap(source, high));
}

vec3 sharpen(vec3 c, vec3 north, vec3 south, vec3 west, vec3 east) {
    vec3 low = min(min(min(north, south), min(west, east)), c), high = max(max(max(north, south), max(west, east)), c);
    vec3 weight = peak * sqrt(clamp(min(low, 1.0 - high) / max(high, 1e-4), 0.0, 1.0));
    return clamp((weight * (north + south + west + east) + c) / (1.0 + 4.0 * weight), 0.0, 1.0);
}

void main() {
    load_tile();
    ivec2 pixel = strip_top();
    vec4 north = texel_at(pixel - ivec2(0, 1)), level = texel_at(pixel);
    for (int row = 0; row < ROWS; row++, pixel.y++) {
        vec4 south = texel_at(pixel + ivec2(0, 1));
        vec4 c = SHRINK == 1 ? box(pixel) : level;
        if (SHARPEN == 1) c.rgb = sharpen(c.rgb, north.rgb, south.rgb, texel_at(pixel - ivec2(1, 0)).rgb, texel_at(pixel + ivec2(1, 0)).rgb);
        emit(pixel, c);
        north = level, level = south;
    }
}

// Resamples to the output's size, and sharpens by local contrast (Lottes, AMD FidelityFX CAS).
// Switches: SHRINK, SHARPEN. With the define FXAA, that pass's result is made here, a tile at a time.
#include "fxaa_edge.glsl"

uniform float peak; // the neighbours' weight where there is most room to sharpen

#if FXAA
uniform ivec2 last_pixel;

#define Texel uvec2
Texel read_texel(ivec2 pixel) {
    pixel = clamp(pixel, ivec2(0), last_pixel);
    vec4 c = smooth_edge(pixel, sides(pixel - ivec2(0, 1)), sides(pixel + ivec2(0, 1)));
    return Texel(packHalf2x16(c.rg), packHalf2x16(c.ba));
}
#include "tile.glsl"
vec4 read(ivec2 pixel) { return vec4(unpackHalf2x16(texel_at(pixel).x), unpackHalf2x16(texel_at(pixel).y)); }
#else
vec4 read(ivec2 pixel) { return tap(source, uv_of(pixel)); }
#endif

vec4 box(ivec2 pixel) {
    vec2 low = uv_of(pixel) - 0.25 * target_texel, high = uv_of(pixel) + 0.25 * target_texel;
    return 0.25 * (tap(source, low) + tap(source, vec2(high.x, low.y)) +
                   tap(source, vec2(low.x, high.y)) + tap(source, high));
}

vec3 sharpen(vec3 c, vec3 north, vec3 south, vec3 west, vec3 east) {
    vec3 low = min(min(min(north, south), min(west, east)), c), high = max(max(max(north, south), max(west, east)), c);
    vec3 room = max(min(low, 1.0 - high), 1e-20);
    vec3 weight = peak * room * inversesqrt(room * max(high, 1e-4)); // the root of room / high
    return clamp((weight * (north + south + west + east) + c) / (1.0 + 4.0 * weight), 0.0, 1.0);
}

void main() {
#if FXAA
    load_tile();
#endif
    ivec2 pixel = strip_top();
    vec4 north = read(pixel - ivec2(0, 1)), level = read(pixel);
    for (int row = 0; row < ROWS; row++, pixel.y++) {
        vec4 south = read(pixel + ivec2(0, 1));
        vec4 c = SHRINK == 1 ? box(pixel) : level;
        if (SHARPEN == 1)
            c.rgb = sharpen(c.rgb, north.rgb, south.rgb, read(pixel - ivec2(1, 0)).rgb, read(pixel + ivec2(1, 0)).rgb);
        emit(pixel, c);
        north = level, level = south;
    }
}

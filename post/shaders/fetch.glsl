// The two ways in which passes read a texture.

// A pixel of a texture, counted from the picture's top and clamped to its edge. `extent` is from TW_EXTENT.
vec4 fetch(sampler2D source, ivec3 extent, ivec2 pixel) {
    pixel = clamp(pixel, ivec2(0), extent.xy);
    return texelFetch(source, ivec2(pixel.x, abs(extent.z - pixel.y)), 0);
}

vec4 tap(sampler2D source, vec2 uv) { return textureLod(source, uv, 0.0); }

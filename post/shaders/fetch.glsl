// The two ways in which passes read a texture.

// A pixel, counted from the picture's top and clamped to its edge. `extent` is from TW_EXTENT, and the texture is
// one of the pass's `point_inputs`.
vec4 fetch(sampler2D source, ivec3 extent, ivec2 pixel) {
#if SOFTWARE // llvmpipe samples in half the time that it takes to check a texelFetch's bounds
    vec2 uv = (vec2(pixel) + 0.5) / vec2(extent.xy + 1);
    return textureLod(source, vec2(uv.x, extent.z > 0 ? 1.0 - uv.y : uv.y), 0.0);
#else
    pixel = clamp(pixel, ivec2(0), extent.xy);
    return texelFetch(source, ivec2(pixel.x, abs(extent.z - pixel.y)), 0);
#endif
}

vec4 tap(sampler2D source, vec2 uv) { return textureLod(source, uv, 0.0); }

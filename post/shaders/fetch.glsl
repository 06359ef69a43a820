// The two ways in which passes read a texture.

vec4 tap(sampler2D source, vec2 uv) { return textureLod(source, uv, 0.0); }

// A pixel, counted from the picture's top and clamped to its edge. `grid` is from TW_GRID, and the texture is one
// of the pass's `point_inputs`. The sampler clamps for less than a texelFetch would need.
vec4 fetch(sampler2D source, vec4 grid, ivec2 pixel) { return tap(source, vec2(pixel) * grid.xy + grid.zw); }

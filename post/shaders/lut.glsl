// A colour table, indexed by and holding sRGB-encoded colour. Switches: LUT_CURVES, LUT_CUBE.
// The textures hold each entry's difference from its own position, which keeps half floats precise, and an
// identity table exact.
#include "color.glsl"

layout(binding = 6) uniform sampler2D lut_curves; // 256 entries to a row
layout(binding = 7) uniform sampler3D lut_cube;
uniform vec3 curves_scale, curves_offset, cube_scale, cube_offset; // from colour to 0..1
uniform float curves_last, cube_last;                              // the last entry's index
uniform float cube_texel, lut_strength;

vec3 curve_entry(int index) { return texelFetch(lut_curves, ivec2(index & 255, index >> 8), 0).rgb; }

vec3 through_curves(vec3 c) {
    c = clamp(c * curves_scale + curves_offset, 0.0, 1.0);
    ivec3 index = ivec3(min(c * curves_last, curves_last - 1.0));
    vec3 f = c * curves_last - vec3(index);
    for (int i = 0; i < 3; i++)
        c[i] += mix(curve_entry(index[i])[i], curve_entry(index[i] + 1)[i], f[i]);
    return c;
}

// A corner of the cell whose first entry is at `uvw`.
vec3 corner(vec3 uvw, bvec3 far) { return textureLod(lut_cube, mix(uvw, uvw + cube_texel, far), 0.0).rgb; }

// Tetrahedral: crosses the cell one axis at a time, from the largest fraction to the smallest. On a tie, the
// corner that is in doubt has no weight.
vec3 through_cube(vec3 c) {
    c = clamp(c * cube_scale + cube_offset, 0.0, 1.0);
    vec3 index = floor(c * cube_last), f = c * cube_last - index;
    float most = max3(f), least = min3(f), middle = f.r + f.g + f.b - most - least;
    vec3 uvw = (index + 0.5) * cube_texel;
    return c + (1.0 - most) * corner(uvw, bvec3(false)) + (most - middle) * corner(uvw, equal(f, vec3(most))) +
           (middle - least) * corner(uvw, greaterThan(f, vec3(least))) + least * corner(uvw, bvec3(true));
}

bool has_lut() { return LUT_CURVES + LUT_CUBE > 0; }

// From linear colour to sRGB-encoded.
vec3 apply_lut(vec3 linear) {
    vec3 encoded = srgb_encode(linear), c = encoded;
    if (LUT_CURVES == 1) c = through_curves(c);
    if (LUT_CUBE == 1) c = through_cube(c);
    return clamp(mix(encoded, c, lut_strength), 0.0, 100.0);
}

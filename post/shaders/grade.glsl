// From exposed scene colour to display colour. tw_grade_prepare supplies the switches and uniforms.
#include "lut.glsl"
#include "tonemap.glsl"

uniform mat3 white_balance;
uniform float contrast, saturation;
uniform vec3 lift, gain;

vec3 grade_before_lut(vec3 c) {
    c = max(white_balance * c, 0.0);
    if (CONTRAST == 1) c = 0.18 * pow(c * (1.0 / 0.18) + 1e-6, vec3(contrast));
    c = min(c, 1e15); // the tone maps square it
    c = tone_map(max(mix(vec3(luma(c)), c, saturation), 0.0));
    return max(c * (gain - lift) + lift, 0.0);
}

// The result is linear. Gain may take it past 1.
vec3 grade(vec3 exposed) {
    vec3 c = grade_before_lut(exposed);
    return has_lut() ? srgb_decode(apply_lut(c)) : c;
}

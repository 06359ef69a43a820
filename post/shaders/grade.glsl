// From exposed scene colour to display colour. tw_grade_prepare supplies the uniforms, and the switch GRADE,
// which is 0 while the grade's own parameters are neutral.
#include "lut.glsl"
#include "tonemap.glsl"

uniform mat3 white_balance;
uniform vec2 contrast; // the power, and the stops that keep middle grey in place
uniform float saturation;
uniform vec3 lift, gain_less_lift;

vec3 grade_before_lut(vec3 c) {
    if (GRADE == 0) return tone_map(c);
    c = max(white_balance * c, 0.0);
    // 0.18 (c / 0.18 + 1e-6)^contrast, held to what the tone maps can square.
    c = exp2(min(contrast.x * log2(c + 0.18e-6) + contrast.y, 50.0));
    c = tone_map(max(c * saturation + luma(c) * (1.0 - saturation), 0.0));
    return max(c * gain_less_lift + lift, 0.0);
}

// The result is linear. Gain may take it past 1.
vec3 grade(vec3 exposed) {
    vec3 c = grade_before_lut(exposed);
    return has_lut() ? srgb_decode(apply_lut(c)) : c;
}

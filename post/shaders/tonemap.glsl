// Scene light to display light. Switch: TONE_MAP, a tw_tonemap.
#include "color.glsl"

// Narkowicz, "ACES Filmic Tone Mapping Curve".
vec3 aces(vec3 c) { return c * (2.51 * c + 0.03) / (c * (2.43 * c + 0.59) + 0.14); }

// Sobotka's AgX, with Wrensch's polynomial for its curve. The matrices are written by rows.
vec3 agx(vec3 c) {
    const mat3 inset = mat3(0.84247906, 0.0784336, 0.07922375,
                            0.04232824, 0.87846864, 0.07916613,
                            0.04237565, 0.0784336, 0.87914297);
    const mat3 outset = mat3(1.19687901, -0.09802088, -0.09902974,
                             -0.05289685, 1.15190313, -0.09896118,
                             -0.05297164, -0.09804345, 1.15107367);
    const float darkest = -12.47393, stops = 4.026069 - darkest;
    vec3 x = clamp(log2(c * inset + 1e-10) * (1.0 / stops) - darkest / stops, 0.0, 1.0);
    x = (((((15.5 * x - 40.14) * x + 31.96) * x - 6.868) * x + 0.4298) * x + 0.1191) * x - 0.00232;
    return pow(max(x * outset, 1e-10), vec3(2.2));
}

// Khronos PBR Neutral.
vec3 neutral(vec3 c) {
    float least = min3(c);
    c -= least < 0.08 ? least - 6.25 * least * least : 0.04;
    float peak = max3(c);
    if (peak < 0.76) return c;
    float compressed = 1.0 - 0.24 * 0.24 / (peak - 0.52);
    return mix(vec3(compressed), c * (compressed / peak), 1.0 / (0.15 * (peak - compressed) + 1.0));
}

vec3 tone_map(vec3 c) {
    if (TONE_MAP == 0) c = aces(c);
    if (TONE_MAP == 1) c = agx(c);
    if (TONE_MAP == 2) c = neutral(c);
    return clamp(c, 0.0, 1.0);
}

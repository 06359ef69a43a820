// Lens, exposure, bloom and grade. Switches: BLOOM, FRINGE, MASKED (by a vignette or a kept background).
// The source is safe and top-down, unless the lens is idle.
#include "emit.glsl"
#include "exposure_state.glsl"
#include "grade.glsl"
#include "lens.glsl"

layout(binding = 2) uniform sampler2D bloom;
uniform float exposure, bloom_intensity;
uniform float keep_background;

void composite(ivec2 pixel, float whole_exposure) {
    vec2 uv = uv_of(pixel), red_uv = distort(uv);
    vec4 scene = DISTORTION != 0 ? tap(source, red_uv) : safe(source_at(pixel));
    if (FRINGE == 1) {
        vec2 d = fringe_step(uv);
        scene.g = tap(source, distort(uv + d)).g;
        scene.b = tap(source, distort(uv + 2.0 * d)).b;
    }
    vec3 c = scene.rgb * whole_exposure;
    if (BLOOM == 1) c += tap(bloom, red_uv).rgb * bloom_intensity;

    if (FINISH == 1 && MASKED == 0 && has_lut()) { // the table's result is encoded already
        emit_encoded(pixel, vec4(min(apply_lut(grade_before_lut(c)), 1.0), scene.a));
        return;
    }
    c = grade(c);
    if (MASKED == 1) c = mix(c * vignette_at(uv), scene.rgb, keep_background * (1.0 - scene.a));
    emit(pixel, vec4(clamp(c, 0.0, 1.0), scene.a));
}

void main() {
    float whole_exposure = exposure * auto_multiplier;
    ivec2 pixel = strip_top();
    for (int row = 0; row < ROWS; row++, pixel.y++)
        composite(pixel, whole_exposure);
}

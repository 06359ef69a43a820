// Lens, exposure, bloom and grade. Switches: BLOOM, VIGNETTE, KEEP_BACKGROUND.
// The source is safe and top-down, unless the lens is idle.
#include "emit.glsl"
#include "exposure_state.glsl"
#include "grade.glsl"
#include "lens.glsl"

layout(binding = 2) uniform sampler2D bloom;
uniform float exposure, bloom_intensity;

void composite(ivec2 pixel, float whole_exposure) {
    vec2 from_centre = uv_of(pixel) - 0.5;
    vec3 s = stretch(from_centre);
    vec2 red_uv = 0.5 + from_centre * s.r;
    vec4 scene = DISTORTION != 0 ? tap(source, red_uv) : safe(source_at(pixel));
    if (FRINGE == 1) scene.gb = vec2(tap(source, 0.5 + from_centre * s.g).g, tap(source, 0.5 + from_centre * s.b).b);
    vec3 c = scene.rgb * whole_exposure;
    if (BLOOM == 1) c += tap(bloom, red_uv).rgb * bloom_intensity;

    if (FINISH == 1 && VIGNETTE + KEEP_BACKGROUND == 0 && has_lut()) { // the table's result is encoded already
        emit_encoded(pixel, vec4(min(apply_lut(grade_before_lut(c)), 1.0), scene.a));
        return;
    }
    c = grade(c);
    if (VIGNETTE == 1) c *= vignette_at(from_centre);
    if (KEEP_BACKGROUND == 1) c = mix(scene.rgb, c, scene.a);
    emit(pixel, vec4(clamp(c, 0.0, 1.0), scene.a));
}

void main() {
    float whole_exposure = exposure * auto_multiplier;
    ivec2 pixel = strip_top();
    for (int row = 0; row < ROWS; row++, pixel.y++)
        composite(pixel, whole_exposure);
}

// Depth for alpha-masked surfaces. Coverage is set by hand, which every driver does alike, with no dither.
#include "maps.glsl"

void main() {
    float over = base_color().a - solid_from();
    float coverage = clamp(over / max(fwidth(over), 1e-4) + 0.5, 0.0, 1.0);
    int samples = view.coverage_samples > 0 && fwidth(over) > 0.0 ? int(coverage * float(view.coverage_samples) + 0.5)
                                                                  : over >= 0.0 ? 16 : 0;
    if (samples == 0) discard;
    gl_SampleMask[0] = (1 << samples) - 1;
}

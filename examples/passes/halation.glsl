// Film halation: bright light scatters in the film's base and comes back as a red fringe.
#pragma tonewire place before_tonemap
#pragma tonewire float amount = 0.3 [0, 2]       // Strength of the fringe.
#pragma tonewire float radius = 6 [1, 24] px     // How far it reaches.
#pragma tonewire float threshold = 1 [0, 16]     // Only light above this scatters.
#pragma tonewire rgb tint = 1, 0.25, 0.08 [0, 1] // Colour of the fringe.

const int TAPS = 16;

vec4 shade(vec2 uv) {
    float scattered = 0.0;
    for (int i = 0; i < TAPS; i++) {
        float reach = sqrt((float(i) + 0.5) / float(TAPS)), angle = float(i) * 2.39996;
        vec2 offset = reach * radius * vec2(cos(angle), sin(angle)) / tw_size;
        scattered += max(tw_luma(tw_color(uv + offset).rgb) - threshold, 0.0) * (1.0 - reach);
    }
    vec4 c = tw_color(uv);
    return vec4(c.rgb + tint * amount * scattered / float(TAPS), c.a);
}

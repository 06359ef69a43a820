#version 450
#pragma tonewire place before_tonemap
#pragma tonewire float gain = 0.5f [0, 4] px // Café.
/* #pragma tonewire float hidden = 1 [0, 1]
*/ #  pragma tonewire int steps = 2 [-3, 8]
#pragma tonewire bool swap = false
#pragma tonewire rgb tint = 1, 0.5, 0.25 [0, 1]
#pragma tonewire choice mode = add [keep, add]
vec4 shade(vec2 uv) { return tw_color(uv) * gain; }

// Fills a colour table by running the composite's own grade on each entry's input. See post/bake.c.
#include "grade.glsl"

#define LINEAR 0 // tw_grade_form
#define SRGB 1
#define CURVE 2

layout(local_size_x = 64) in;
layout(binding = 2) readonly buffer Exposure { float auto_exposure; };
layout(binding = 3) writeonly buffer Table { float table[]; };
uniform int size, entries;
uniform float manual_exposure;
uniform vec2 shaper;      // its toe, and its range in stops
uniform vec2 curve_stops; // the first and last

vec3 exposed_input(int entry) {
    float exposure = manual_exposure * auto_exposure;
    vec3 node = vec3(entry % size, entry / size % size, entry / (size * size)) / float(size - 1);
#if FORM == LINEAR
    return shaper.x * (exp2(node * shaper.y) - 1.0); // the shaper holds the exposure
#elif FORM == SRGB
    return srgb_decode(node) * exposure;
#else
    return vec3(exp2(mix(curve_stops.x, curve_stops.y, node.r)) * exposure);
#endif
}

void main() {
    int entry = int(gl_GlobalInvocationID.x);
    if (entry >= entries) return;
    vec3 c = srgb_encode(clamp(grade(max(exposed_input(entry), 0.0)), 0.0, 1.0));
    for (int i = 0; i < 3; i++) table[3 * entry + i] = c[i];
}

// Copies one texel to a buffer.
#include "color.glsl"

layout(local_size_x = 1) in;
layout(binding = 0) uniform sampler2D target;
layout(binding = 0) writeonly buffer Values { vec4 values[]; };
uniform ivec2 texel;
uniform int index;
uniform bool unsafe;

void main() {
    vec4 value = texelFetch(target, texel, 0);
    values[index] = unsafe ? safe(value) : value;
}

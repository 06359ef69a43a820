// What adaptive TAA remembers of a pixel besides its colour. It fits 32 bits, as a GPU's time goes into traffic.
#include "taa_frame.glsl"

layout(binding = 5) uniform usampler2D memory;
layout(binding = 2) writeonly uniform uimage2D new_memory;

uniform float count_steps; // to one sample: as many as 8 bits leave room for

struct Memory {
    float count;  // how many samples the history is worth
    float thin;   // 0..1: the contrast of features that a frame may miss altogether
    float speed;  // in pixels a frame. Only a pixel that has none remembers the rest:
    vec2 range;   // the lowest and the highest level that its 3x3 has shown, and
    int revisits; // a bit for each of the two that it has shown again since the last audit
};

// A float's bits are a piecewise linear logarithm. Levels run from 1 to 498, at 20 to a stop.
float level_of(float luma) {
    const float DARK = 1.0 / 512.0;
    return floor(float(floatBitsToInt(luma + DARK) - floatBitsToInt(DARK)) * (20.0 / 8388608.0)) + 1.0;
}

const float THIN_STEP = 1.0 / 15.0, SPEED_STEP = 1.0 / 16.0, TOP_SPEED = 511.0 * SPEED_STEP;

// From the lowest bit: count 8, thin 4, revisits 2, then the two levels, or the speed and 0, at 9 each.
Memory recall(vec2 position, bool known) {
    uint word = textureLod(memory, position * history_texel, 0.0).r & (known ? ~0u : 0u);
    vec4 field = vec4(ivec4(uvec4(word, word >> 8, word >> 14, word >> 23) & uvec4(255, 15, 511, 511)));
    float speed = field.w == 0.0 ? field.z * SPEED_STEP : 0.0;
    return Memory(field.x * (1.0 / count_steps), field.y * THIN_STEP, speed, field.zw, int(word >> 12) & 3);
}

void remember(ivec2 pixel, Memory m) {
    vec2 last = m.speed > 0.0 ? vec2(ceil(m.speed * (1.0 / SPEED_STEP)), 0.0) : m.range;
    ivec4 field = ivec4(min(m.count * count_steps + 0.5, 255.0), m.thin * (1.0 / THIN_STEP) + 0.5, last);
    imageStore(new_memory, pixel, uvec4(field.x | field.y << 8 | m.revisits << 12 | field.z << 14 | field.w << 23));
}

// One group turns the meter's readings into a target, and moves the exposure towards it.
#include "exposure_state.glsl"

const int THREADS = 128;
layout(local_size_x = THREADS) in;

layout(std430, binding = 1) writeonly buffer Report { vec2 report; }; // mapped, for the CPU to read

uniform float key;
uniform vec2 bounds; // of the multiplier
uniform vec2 rates;  // the share of the gap to close when brightening, and when darkening

shared float values[THREADS];

// The sum of `value` over the threads before this one, and over all of them.
vec2 add_up(float value) {
    barrier();
    values[gl_LocalInvocationIndex] = value;
    barrier();
    vec2 sums = vec2(0.0);
    for (uint i = 0u; i < THREADS; i++)
        sums += vec2(i < gl_LocalInvocationIndex ? values[i] : 0.0, values[i]);
    return sums;
}

#if HISTOGRAM
// The mean between the 10th and 90th percentile. Leaves the bins empty for the next frame.
float metered_stops() {
    int first = int(gl_LocalInvocationIndex) * (BINS / THREADS);
    float counts[BINS / THREADS], count = 0.0;
    for (int i = 0; i < BINS / THREADS; i++)
        count += counts[i] = float(bins[first + i]);
    vec2 sums = add_up(count);
    float below = sums.x, low = 0.1 * sums.y, high = 0.9 * sums.y, weighted = 0.0;
    for (int i = 0; i < BINS / THREADS; i++) {
        weighted += (clamp(below + counts[i], low, high) - clamp(below, low, high)) * float(first + i);
        below += counts[i];
        bins[first + i] = 0u;
    }
    return DARKEST + add_up(weighted).y / ((high - low) * BINS_PER_STOP);
}
#else
float metered_stops() {
    uint thread = gl_LocalInvocationIndex;
    return log2(max(add_up(partial_sums[thread] + partial_sums[thread + THREADS]).y, 1e-10));
}
#endif

void main() {
    float wanted = key * exp2(-metered_stops());
    if (gl_LocalInvocationIndex != 0u) return;
    float target = min(max(wanted, bounds.x), bounds.y);
    float gap = log2(target) - log2(auto_multiplier);
    gap *= 1.0 - (gap > 0.0 ? rates.x : rates.y);
    // Arriving exactly lets the stack skip this stage while the picture stands still.
    if (abs(gap) < 1e-3) gap = 0.0;
    report = vec2(target * exp2(-gap), abs(gap));
    auto_multiplier = target * exp2(-gap);
    auto_gap = abs(gap);
}

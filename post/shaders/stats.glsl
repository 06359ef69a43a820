// Reduces a region of a target. Counts are integer atomics, and floats are summed in a fixed order, so the
// result is the same on every run. The structs are those of post/stats.c.
#include "target.glsl"

layout(local_size_x = COLUMNS) in;

struct Partial {
    vec4 sum; // red, green, blue, luma
    float low, high;
    uint clipped_high, clipped_low;
};

layout(binding = 0) buffer Counters {
    uint non_finite;
    uint channels[3 * BINS];
    uint lumas[];
};
layout(binding = 2) writeonly buffer Partials { Partial partials[]; };

shared uint group_channels[3 * BINS];
shared Partial columns[COLUMNS];

// A float's bits rise with its size, so its leading bits make bins of equal relative width.
int luma_bin(float value) {
    int step = clamp((floatBitsToInt(abs(value)) >> (23 - MANTISSA_BITS)) - FIRST_STEP, 0, STEPS - 1);
    return value < 0.0 ? STEPS - 1 - step : STEPS + step;
}

ivec3 channel_bins(vec3 c) {
#if IN_STOPS
    c = (log2(max(abs(c), 1e-30)) / float(2 * STOPS) + 0.5) * float(BINS);
#else
    c = c * float(BINS - 1) + 0.5;
#endif
    return ivec3(clamp(c, 0.0, float(BINS - 1)));
}

float luma_of(vec3 c) { return KIND == MOTION ? length(c) : CHANNELS == 1 ? c.r : luma(c); }

// 8-bit colour clips where it rounds to an end of its range.
const float MARGIN = KIND == DISPLAY ? 0.5 / 255.0 : 0.0;
const bool CLIPS = KIND != DEPTH && KIND != MOTION;

Partial reduce_column(int x, int top, int bottom) {
    Partial partial = Partial(vec4(0.0), 3.0e38, -3.0e38, 0u, 0u);
    int run_bin = 0; // flat areas would otherwise queue up at one counter
    uint run_length = 0u;
    for (int y = top; y < bottom; y++) {
        vec3 c = read_target(ivec2(x, y)).rgb;
        float value = luma_of(c);
        bool finite = is_finite(value);
        partial.clipped_high += uint(!finite || (CLIPS && max3(c) >= 1.0 - MARGIN));
        if (!finite) continue; // such as the sky's depth
        partial.clipped_low += uint(CLIPS && max3(c) <= MARGIN);
        partial.sum += vec4(c, value);
        partial.low = min(partial.low, value);
        partial.high = max(partial.high, value);

        ivec3 bins = channel_bins(c);
        for (int i = 0; i < 3; i++) atomicAdd(group_channels[i * BINS + bins[i]], 1u);
        int bin = luma_bin(value);
        if (bin != run_bin && run_length > 0u) atomicAdd(lumas[run_bin], run_length);
        run_length = bin == run_bin ? run_length + 1u : 1u;
        run_bin = bin;
    }
    if (run_length > 0u) atomicAdd(lumas[run_bin], run_length);
    return partial;
}

void main() {
    int column = int(gl_LocalInvocationIndex), x = int(gl_GlobalInvocationID.x), top = int(gl_WorkGroupID.y) * ROWS;
    for (int i = column; i < 3 * BINS; i += COLUMNS) group_channels[i] = 0u;
    barrier();
    columns[column] = reduce_column(x, top, x < region.z ? min(top + ROWS, region.w) : top);
    barrier();
    for (int i = column; i < 3 * BINS; i += COLUMNS)
        if (group_channels[i] > 0u) atomicAdd(channels[i], group_channels[i]);

    Partial total = columns[0];
    for (int i = 1; i < (column == 0 ? COLUMNS : 0); i++) {
        Partial next = columns[i];
        total = Partial(total.sum + next.sum, min(total.low, next.low), max(total.high, next.high),
                        total.clipped_high + next.clipped_high, total.clipped_low + next.clipped_low);
    }
    if (column == 0) partials[gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x] = total;
}

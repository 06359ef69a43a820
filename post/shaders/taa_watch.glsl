// Tells jitter from change in a pixel at rest. Jitter repeats, so a range that was watched for a span holds all
// that the pixel will show, and the pixel shows both its ends again in each span.
#include "taa_memory.glsl"

uniform float span; // frames that make a mean whole: a multiple of the jitter's period
uniform int audit;  // 1 once in each span

// A range covers the frames since the count was last this low.
const float RESTART = 3.0;

// A change is seldom over in one frame. It leaves a speed that is no motion, and that runs out a step at a time.
const float UNREST = 3.0 * SPEED_STEP;

bool is_watched(Memory m) { return m.count >= span + RESTART; }
float tolerance_of(Memory m) { return 1.0 + 0.07 * (m.range.y - m.range.x); }

// `seen` is the new 3x3's lowest and highest level, and `mean` the history's.
bool has_changed(Memory m, vec2 seen, float mean) {
    vec2 shift = seen - m.range;
    float outside = max(m.range.x - min(seen.x, mean), max(seen.y, mean) - m.range.y);
    if (is_watched(m)) return outside > tolerance_of(m) || (audit == 1 && m.revisits != 3);
    // Until then, only a shift of both ends at once is beyond what jitter does.
    float together = max(min(shift.x, shift.y), -max(shift.x, shift.y));
    return (together - 1.0) * m.count > 30.0 + 0.3 * (m.range.y - m.range.x);
}

void watch(inout Memory m, vec2 seen) {
    float tolerance = tolerance_of(m);
    if (m.count <= RESTART) m.range = seen;
    if (!is_watched(m)) m.range = vec2(min(m.range.x, seen.x), max(m.range.y, seen.y));
    int revisits = (seen.x <= m.range.x + tolerance ? 1 : 0) | (seen.y >= m.range.y - tolerance ? 2 : 0);
    m.revisits = audit == 1 ? revisits : m.revisits | revisits;
}

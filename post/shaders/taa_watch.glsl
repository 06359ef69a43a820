// Tells jitter from change in a pixel at rest. Jitter repeats, so a range that was watched for a span holds all
// that the pixel will show, and the pixel shows both its ends again in each span.
#include "taa_memory.glsl"

uniform float span; // frames that make a mean whole: a multiple of the jitter's period
uniform int audit;  // 1 once in each span

// A range covers the frames since the count was last this low.
const float RESTART = 3.0;

// A change is seldom over in one frame. It leaves a speed that is no motion, and that runs out a step at a time.
const float UNREST = 3.0 * SPEED_STEP;

// `seen` is the new 3x3's lowest and highest level, and `mean` the history's. A change drops the count.
void watch(inout Memory m, vec2 seen, float mean, bool may_change) {
    float width = m.range.y - m.range.x, tolerance = 1.0 + 0.07 * width;
    float outside = max(m.range.x - min(seen.x, mean), max(seen.y, mean) - m.range.y);
    bool strayed = any(bvec2(outside > tolerance, all(bvec2(audit == 1, m.revisits != 3))));
    // Until a span was watched, only a shift of both ends at once is beyond what jitter does.
    vec2 shift = seen - m.range;
    float together = max(min(shift.x, shift.y), -max(shift.x, shift.y));
    bool shifted = (together - 1.0) * m.count > 24.0 + 0.3 * width;
    bool changed = all(bvec3(may_change, m.speed == 0.0, m.count >= span + RESTART ? strayed : shifted));

    if (m.speed > 0.0) m.count = min(m.count, RESTART);
    if (changed) m.count = min(m.count, together > 1.0 ? 0.25 : RESTART), m.thin = 0.0; // one end may be noise
    m.speed = changed ? UNREST : m.speed > UNREST ? 0.0 : m.speed - SPEED_STEP;

    if (m.count <= RESTART) m.range = seen;
    if (m.count < span + RESTART) m.range = vec2(min(m.range.x, seen.x), max(m.range.y, seen.y));
    int revisits = (seen.x <= m.range.x + tolerance ? 1 : 0) | (seen.y >= m.range.y - tolerance ? 2 : 0);
    m.revisits = audit == 1 ? revisits : m.revisits | revisits;
}

// One axis of a depth-aware blur: a centred box four patches wide, which is the period of the rays' pattern.
#include "ao.glsl"

layout(binding = 0, rgba32ui) writeonly uniform uimage2D blurred;
uniform ivec2 axis;

void main() {
    ivec2 last = textureSize(patches, 0) - 1, h = min(ivec2(gl_GlobalInvocationID.xy), last);
    Patch centre = patch_at(h);
    float tolerance = tolerance_at(centre.position.z), total = 1.0;
    vec4 sum = centre.seen;
    for (int i = -2; i <= 2; i++) {
        if (i == 0) continue;
        Patch tap = patch_at(clamp(h + i * axis, ivec2(0), last));
        float weight = likeness(centre, tap.position, tolerance) * (abs(i) == 2 ? 0.5 : 1.0);
        weight *= smoothstep(0.0, 0.8, dot(centre.normal, tap.normal));
        sum += tap.seen * weight;
        total += weight;
    }
    centre.seen = sum / total;
    imageStore(blurred, ivec2(gl_GlobalInvocationID.xy), pack_patch(centre));
}

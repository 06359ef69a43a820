// Colour is averaged. Depth and motion are the nearest sample's, since a mean of two surfaces describes
// neither. The reactive mask is the largest. A texture with 0 samples is not multisampled, and is left alone.
#include "color.glsl"

layout(local_size_x = 16, local_size_y = 8) in;
layout(binding = 0) uniform sampler2DMS color_samples;
layout(binding = 1) uniform sampler2DMS depth_samples;
layout(binding = 2) uniform sampler2DMS motion_samples;
layout(binding = 3) uniform sampler2DMS reactive_samples;
layout(binding = 0, rgba16f) writeonly uniform image2D color;
layout(binding = 1, r32f) writeonly uniform image2D depth;
layout(binding = 2, rg32f) writeonly uniform image2D motion;
layout(binding = 3, r16f) writeonly uniform image2D reactive;

void main() {
    ivec2 p = ivec2(gl_GlobalInvocationID.xy);
    int nearest = 0;
#if COLOR_SAMPLES
    vec4 sum = vec4(0.0);
    for (int i = 0; i < COLOR_SAMPLES; i++) sum += safe(texelFetch(color_samples, p, i));
    imageStore(color, p, sum / float(COLOR_SAMPLES));
#endif
#if DEPTH_SAMPLES
    float best = texelFetch(depth_samples, p, 0).r;
    for (int i = 1; i < DEPTH_SAMPLES; i++) {
        float next = texelFetch(depth_samples, p, i).r;
        bool nearer = REVERSED != 0 ? next > best : next < best;
        best = nearer ? next : best;
        nearest = nearer ? i : nearest;
    }
    imageStore(depth, p, vec4(best));
#endif
#if MOTION_SAMPLES
    imageStore(motion, p, texelFetch(motion_samples, p, min(nearest, MOTION_SAMPLES - 1)));
#endif
#if REACTIVE_SAMPLES
    vec4 largest = vec4(0.0);
    for (int i = 0; i < REACTIVE_SAMPLES; i++) largest = max(largest, safe(texelFetch(reactive_samples, p, i)));
    imageStore(reactive, p, largest);
#endif
}

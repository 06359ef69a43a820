// The `depth` target: distance along the view axis, and infinity in the sky.
#include "depth.glsl"

layout(local_size_x = 16, local_size_y = 8) in;
layout(binding = 0, r32f) writeonly uniform image2D distances;
uniform ivec2 origin;
uniform float infinity; // a compiler may not let a shader make one

void main() {
    ivec2 p = origin + ivec2(gl_GlobalInvocationID.xy);
    float distance = view_distance(p);
    imageStore(distances, p, vec4(distance < SKY ? distance : infinity));
}

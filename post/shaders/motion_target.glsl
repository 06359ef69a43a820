// The renderer's motion, with the camera's share added to it or taken out of it.
#include "depth.glsl"
#include "reproject.glsl"

layout(local_size_x = 16, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D given;
layout(binding = 0, rg32f) writeonly uniform image2D motions;
uniform ivec2 origin;
uniform vec4 grid;
uniform bool has_motion, has_depth;
uniform float far_depth, camera_share;

void main() {
    ivec2 p = origin + ivec2(gl_GlobalInvocationID.xy);
    vec2 motion = has_motion ? fetch(given, grid, p).xy : vec2(0.0);
    if (camera_share != 0.0) motion += camera_share * camera_motion(p, has_depth ? stored_depth(p) : far_depth);
    imageStore(motions, p, vec4(mix(vec2(0.0), motion, lessThan(abs(motion), vec2(1e30))), 0.0, 0.0));
}

// Places vertices, now and a frame ago: morph targets first, then the skin or the node's matrix.
#include "blocks.glsl"
#include "varyings.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 tangent;
layout(location = 3) in vec4 uv;
layout(location = 4) in vec4 color;

// The colour pass keeps only fragments whose depth equals the depth pass's.
invariant gl_Position;

struct Placed {
    vec3 position, normal;
    mat4 matrix;
};

#if DEFORMED
layout(location = 5) in vec4 joints;
layout(location = 6) in vec4 weights;
layout(std430, binding = 0) readonly buffer Deltas { float deltas[]; };
layout(std430, binding = 1) readonly buffer Pose { float pose[]; };

vec3 delta_at(int i) { return vec3(deltas[i], deltas[i + 1], deltas[i + 2]); }
vec3 column_at(int i) { return vec3(pose[i], pose[i + 1], pose[i + 2]); }

mat4x3 joint_at(int first, float joint) {
    int i = first + 16 * int(joint);
    return mat4x3(column_at(i), column_at(i + 4), column_at(i + 8), column_at(i + 12));
}

Placed place(mat4 world, int pose_start) {
    Placed p = Placed(position, normal, world);
    for (int target = 0; target < item.target_count; target++) {
        float weight = pose[pose_start + item.first_weight + target];
        if (weight == 0.0) continue;
        int i = 6 * (item.first_delta + target * item.vertex_count + gl_VertexID);
        p.position += weight * delta_at(i);
        p.normal += weight * delta_at(i + 3);
    }
    if (item.first_joint >= 0) {
        int first = pose_start + item.first_joint;
        p.matrix = mat4(weights.x * joint_at(first, joints.x) + weights.y * joint_at(first, joints.y) +
                        weights.z * joint_at(first, joints.z) + weights.w * joint_at(first, joints.w));
    }
    return p;
}
#else
Placed place(mat4 world, int pose_start) { return Placed(position, normal, world); }
#endif

vec3 direction(vec3 v) { return v * inversesqrt(max(dot(v, v), 1e-36)); }

void main() {
    Placed now = place(item.world, 0);
    precise vec3 world = (now.matrix * vec4(now.position, 1.0)).xyz;
    gl_Position = view.to_clip * vec4(world, 1.0);
#if SHADED || MASKED
    v_uv = uv;
    v_color = color;
#endif
#if SHADED
    // Cofactors turn normals as the inverse transpose does, up to the determinant's sign.
    mat3 m = mat3(now.matrix), cofactors = mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
    float handedness = dot(m[0], cofactors[0]) < 0.0 ? -1.0 : 1.0;
    v_position = world;
    v_normal = direction(cofactors * now.normal) * handedness;
    // Written as differences, so that what stands still gives exactly zero.
    Placed before = place(item.previous_world, item.previous_pose);
    v_moved = ((before.matrix - now.matrix) * vec4(before.position, 1.0)).xyz + m * (before.position - now.position);
#endif
#if TANGENTS
    v_tangent = vec4(direction(m * tangent.xyz), tangent.w * handedness);
#endif
}

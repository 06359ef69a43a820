// Tests points in the hemisphere over each patch against the depth buffer, and gathers the colour of whatever
// blocks them. That is this frame's direct light, so the bounce neither lags nor feeds on itself.
#include "ao.glsl"

layout(binding = 0, rgba32ui) writeonly uniform uimage2D traced;
uniform float turn; // of the spiral, 0..1

const int RAYS = 8;
const float TAU = 6.28318531, GOLDEN_ANGLE = 2.39996323;

// The surface's direction along one axis, from the neighbour that is nearer in depth. Zero on a wire, whose
// neighbours both lie far behind it.
vec3 surface_step(ivec2 p, vec3 here, ivec2 axis, ivec2 last) {
    ivec2 before = p - axis, after = p + axis;
    float behind = any(lessThan(before, ivec2(0))) ? FAR : distance_at(before);
    float ahead = any(greaterThan(after, last)) ? FAR : distance_at(after);
    bool forward = abs(ahead - here.z) <= abs(behind - here.z);
    vec3 step = position(forward ? after : before, forward ? ahead : behind) - here;
    return min(behind, ahead) < min(here.z + radius_at(here.z), FAR) ? normalize(step) : vec3(0.0);
}

// False where there is no slope to find; the surface then faces the camera, and nothing shades it.
bool find_normal(ivec2 p, vec3 here, ivec2 last, out vec3 normal) {
    normal = cross(surface_step(p, here, ivec2(1, 0), last), surface_step(p, here, ivec2(0, 1), last));
    bool found = dot(normal, normal) > 1e-12 && here.z < FAR;
    normal = found ? normalize(normal) : vec3(0.0, 0.0, -1.0);
    if (found && dot(normal, PERSPECTIVE != 0 ? here : vec3(0.0, 0.0, 1.0)) > 0.0) normal = -normal;
    return found;
}

// Duff et al., "Building an Orthonormal Basis, Revisited", with the tangents turned by `angle`.
mat3 basis(vec3 n, float angle) {
    float side = n.z < 0.0 ? -1.0 : 1.0, a = -1.0 / (side + n.z), b = n.x * n.y * a;
    vec3 u = vec3(1.0 + side * n.x * n.x * a, side * b, -side * n.x), v = vec3(b, side + n.y * n.y * a, -n.y);
    float c = cos(angle), s = sin(angle);
    return mat3(c * u + s * v, c * v - s * u, n);
}

ivec2 pixel_of(vec3 point, ivec2 last) {
    vec2 view = PERSPECTIVE != 0 ? point.xy / max(point.z, 1e-6) : point.xy;
    return ivec2(clamp((view - pixel_to_view.zw) / pixel_to_view.xy + 0.5, vec2(0.0), vec2(last)));
}

void main() {
    ivec2 h = ivec2(gl_GlobalInvocationID.xy), last = textureSize(depth_texture, 0) - 1, p = min(2 * h, last);
    vec3 here = position(p, distance_at(p)), normal;
    bool on_surface = find_normal(p, here, last, normal);
    float radius = radius_at(here.z);

    // Each patch of a 4x4 block has its own rays, and the blur spans exactly one block: 128 rays in all.
    float cell = (float((h.x & 3) * 4 + ((h.x + h.y) & 3)) + 0.5) / 16.0;
    mat3 frame = basis(normal, TAU * (cell + turn));
    vec2 offset = fract(cell * vec2(7.0, 3.0) + turn * vec2(2.0, 3.0));

    // Too few rays find a lamp for it to be anything but blotches, and its light is in the scene already.
    float brightest = 8.0 * luma(color_at(p).rgb);
    vec4 seen = vec4(0.0);
    for (int i = 0; i < RAYS; i++) {
        float spread = (float(i) + offset.x) / float(RAYS), angle = float(i) * GOLDEN_ANGLE;
        float cosine = sqrt(1.0 - spread), reach = mix(0.2, 1.0, (float(i * 3 & 7) + offset.y) / float(RAYS));
        vec3 point = here + frame * vec3(sqrt(spread) * vec2(cos(angle), sin(angle)), cosine) * (reach * radius);

        ivec2 q = pixel_of(point, last);
        vec3 blocker = position(q, distance_at(q)), apart = blocker - here;
        // Nothing in the patch's own plane can shade it, however coarse the pixels are there.
        bool above = dot(apart, normal) > 0.02 * (radius + abs(apart.z));
        bool blocked = above && blocker.z < point.z - 0.02 * radius;
        float weight = blocked ? smoothstep(0.0, 1.0, radius / max(abs(apart.z), 1e-9)) : 0.0;
        seen.a += weight;
#if BOUNCE
        vec3 light = color_at(q).rgb;
        seen.rgb += light * (min(brightest / max(luma(light), 1e-9), 1.0) * cosine * weight);
#endif
    }
    seen = on_surface ? seen / float(RAYS) : vec4(0.0);
    imageStore(traced, h, pack_patch(Patch(here, normal, seen)));
}

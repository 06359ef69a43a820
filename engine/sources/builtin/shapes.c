#include "engine/sources/builtin/shapes.h"

#include <stdlib.h>

enum { MAX_BALL_SIDES = 32, WIRE_SEGMENTS = 10 };

static void join(tw_builder *b, uint32_t v0, uint32_t v1, uint32_t v2, uint32_t v3) {
    tw_build_face(b, v0, v1, v2);
    tw_build_face(b, v0, v2, v3);
}

/* Unlike a double-sided material, this keeps the vertices' normals on both sides. */
static void join_both_sides(tw_builder *b, uint32_t v0, uint32_t v1, uint32_t v2, uint32_t v3) {
    join(b, v0, v1, v2, v3);
    join(b, v0, v3, v2, v1);
}

static vec3s normal_of(vec3s p0, vec3s p1, vec3s p2, vec3s p3) {
    return glms_vec3_normalize(glms_vec3_cross(glms_vec3_sub(p2, p0), glms_vec3_sub(p3, p1)));
}

void tw_build_quad(tw_builder *b, vec3s p0, vec3s p1, vec3s p2, vec3s p3) {
    vec3s corners[4] = {p0, p1, p2, p3};
    vec3s normal = normal_of(p0, p1, p2, p3);
    vec3s across =
        fabsf(normal.y) > 0.99f ? GLMS_XUP : glms_vec3_normalize(glms_vec3_cross(GLMS_YUP, normal));
    vec3s down = glms_vec3_cross(across, normal);
    uint32_t v[4];
    for (int i = 0; i < 4; i++)
        v[i] = tw_build_vertex(b, corners[i], normal, glms_vec3_dot(corners[i], across),
                               glms_vec3_dot(corners[i], down));
    join(b, v[0], v[1], v[2], v[3]);
}

void tw_build_panel(tw_builder *b, vec3s p0, vec3s p1, vec3s p2, vec3s p3) {
    vec3s n = normal_of(p0, p1, p2, p3);
    uint32_t first = tw_build_vertex(b, p0, n, 0, 0);
    tw_build_vertex(b, p1, n, 1, 0);
    tw_build_vertex(b, p2, n, 1, 1);
    tw_build_vertex(b, p3, n, 0, 1);
    join(b, first, first + 1, first + 2, first + 3);
}

void tw_build_floor(tw_builder *b, float x0, float x1, float z0, float z1, float y) {
    tw_build_quad(b, V3(x0, y, z1), V3(x1, y, z1), V3(x1, y, z0), V3(x0, y, z0));
}

void tw_build_wall(tw_builder *b, float x0, float x1, float y0, float y1, float z) {
    tw_build_quad(b, V3(x0, y0, z), V3(x1, y0, z), V3(x1, y1, z), V3(x0, y1, z));
}

void tw_build_box(tw_builder *b, vec3s min, vec3s max) {
    static const int sides[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                    {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    tw_box box = {min, max};
    for (int i = 0; i < 6; i++)
        tw_build_quad(b, tw_box_corner(box, sides[i][0]), tw_box_corner(box, sides[i][1]),
                      tw_box_corner(box, sides[i][2]), tw_box_corner(box, sides[i][3]));
}

static vec2s outward(const vec2s *profile, int segment) {
    vec2s along = glms_vec2_normalize(glms_vec2_sub(profile[segment + 1], profile[segment]));
    return (vec2s){{along.y, -along.x}};
}

void tw_build_lathe(tw_builder *b, vec3s base, const vec2s *profile, int count, int sides) {
    for (int segment = 0; segment + 1 < count; segment++) {
        uint32_t first = b->model.vertex_count;
        for (int end = 0; end < 2; end++) {
            /* A gentle bend is shaded smooth, and a sharp one keeps its edge. */
            vec2s normal = outward(profile, segment), at = profile[segment + end];
            int other = segment - 1 + 2 * end;
            if (other >= 0 && other + 1 < count && glms_vec2_dot(normal, outward(profile, other)) > 0.6f)
                normal = glms_vec2_add(normal, outward(profile, other));
            for (int side = 0; side <= sides; side++) {
                float angle = 2 * GLM_PIf * (side + 0.5f) / sides, x = sinf(angle), z = cosf(angle);
                tw_build_vertex(b, glms_vec3_add(base, V3(x * at.x, at.y, z * at.x)),
                                V3(x * normal.x, normal.y, z * normal.x), angle * profile[1].x, at.x - at.y);
            }
        }
        for (uint32_t v = first; v < first + sides; v++)
            join(b, v, v + 1, v + sides + 2, v + sides + 1);
    }
}

void tw_build_ball(tw_builder *b, vec3s centre, float radius, int sides) {
    vec2s profile[MAX_BALL_SIDES / 2 + 1];
    int steps = sides / 2;
    for (int i = 0; i <= steps; i++)
        profile[i] = (vec2s){{radius * sinf(GLM_PIf * i / steps), -radius * cosf(GLM_PIf * i / steps)}};
    tw_build_lathe(b, centre, profile, steps + 1, sides);
}

/* Two unit vectors that make a right-handed frame with `axis`. */
static void perpendiculars(vec3s axis, vec3s *first, vec3s *second) {
    *first = glms_vec3_normalize(glms_vec3_cross(fabsf(axis.y) < 0.9f ? GLMS_YUP : GLMS_XUP, axis));
    *second = glms_vec3_cross(axis, *first);
}

void tw_build_rod(tw_builder *b, vec3s from, vec3s to, float radius, int sides) {
    vec3s x, y;
    perpendiculars(glms_vec3_normalize(glms_vec3_sub(to, from)), &x, &y);
    uint32_t first = b->model.vertex_count;
    for (int side = 0; side < sides; side++) {
        float angle = 2 * GLM_PIf * side / sides;
        vec3s normal = glms_vec3_muladds(x, cosf(angle), glms_vec3_scale(y, sinf(angle)));
        tw_build_vertex(b, glms_vec3_muladds(normal, radius, from), normal, angle * radius, 0);
        tw_build_vertex(b, glms_vec3_muladds(normal, radius, to), normal, angle * radius,
                        glms_vec3_distance(from, to));
        uint32_t here = first + 2 * side, next = first + 2 * ((side + 1) % sides);
        join(b, here, next, next + 1, here + 1);
    }
}

vec3s tw_wire_point(vec3s from, vec3s to, float sag, float t) {
    return glms_vec3_sub(glms_vec3_mix(from, to, t), V3(0, 4 * sag * t * (1 - t), 0));
}

void tw_build_wire(tw_builder *b, vec3s from, vec3s to, float sag, float radius) {
    for (int i = 0; i < WIRE_SEGMENTS; i++)
        tw_build_rod(b, tw_wire_point(from, to, sag, (float)i / WIRE_SEGMENTS),
                     tw_wire_point(from, to, sag, (i + 1.0f) / WIRE_SEGMENTS), radius, 3);
}

void tw_build_shade(tw_builder *b, vec3s base, vec2s low, vec2s high, int sides) {
    vec3s bottom = V3(base.x, base.y + low.y, base.z), top = V3(base.x, base.y + high.y, base.z);
    for (int side = 0; side < sides; side++) {
        vec3s right = tw_direction(360 * (side + 0.5f) / sides, 0),
              left = tw_direction(360 * (side + 1.5f) / sides, 0);
        tw_build_panel(b, glms_vec3_muladds(left, low.x, bottom), glms_vec3_muladds(right, low.x, bottom),
                       glms_vec3_muladds(right, high.x, top), glms_vec3_muladds(left, high.x, top));
    }
}

void tw_build_frond(tw_builder *b, vec3s root, vec3s direction, float length) {
    enum { JOINTS = 5 };
    vec3s across = glms_vec3_crossn(direction, GLMS_YUP), at = root;
    for (int joint = 0; joint <= JOINTS; joint++) {
        /* Leaflets hang from the rib like a roof, so that the frond is never seen edge on. */
        vec3s up = glms_vec3_cross(across, direction);
        uint32_t row = b->model.vertex_count;
        for (int side = -1; side <= 1; side++) {
            vec3s edge = glms_vec3_muladds(up, -0.7f * abs(side), glms_vec3_scale(across, side));
            tw_build_vertex(b, glms_vec3_muladds(edge, 0.13f * length, at),
                            glms_vec3_muladds(across, side, up), 0.5f + 0.5f * side, (float)joint / JOINTS);
        }
        for (uint32_t v = row; joint && v < row + 2; v++)
            join_both_sides(b, v - 3, v - 2, v + 1, v);
        at = glms_vec3_muladds(direction, length / JOINTS, at);
        direction = glms_vec3_normalize(V3(direction.x, direction.y - 0.13f * (joint + 1), direction.z));
    }
}

void tw_build_foliage(tw_builder *b, vec3s centre, vec3s radii, int sprays, float size) {
    vec3s color = b->color;
    for (int i = 0; i < sprays; i++) {
        vec3s out = tw_random_direction(b), x, y;
        float reach = sqrtf(tw_random(b, 0.2f, 1));
        vec3s middle = glms_vec3_muladds(glms_vec3_mul(out, radii), reach, centre);
        vec3s facing = glms_vec3_normalize(glms_vec3_muladds(out, 0.8f, tw_random_direction(b)));
        perpendiculars(facing, &x, &y);
        x = glms_vec3_rotate(x, tw_random(b, 0, 2 * GLM_PIf), facing);
        y = glms_vec3_cross(facing, x);

        /* Shaded as the crown is, not as the card is: darker inside and below, with the crown's normal. */
        b->color = glms_vec3_scale(color, tw_random(b, 0.7f, 1.3f) * reach * (0.9f + 0.2f * out.y));
        b->color.x *= tw_random(b, 0.8f, 1.3f);
        vec3s normal = glms_vec3_add(glms_vec3_muladds(facing, 0.7f, out), V3(0, 0.4f, 0));
        uint32_t v[4];
        for (int corner = 0; corner < 4; corner++) {
            float s = corner == 1 || corner == 2, t = corner >= 2;
            vec3s at =
                glms_vec3_muladds(y, (t - 0.5f) * size, glms_vec3_muladds(x, (s - 0.5f) * size, middle));
            v[corner] = tw_build_vertex(b, at, normal, s, t);
        }
        join_both_sides(b, v[0], v[1], v[2], v[3]);
    }
    b->color = color;
}

/* The walls around the court: arcades, a gallery, a tower and a red house. */
#include "engine/sources/builtin/courtyard.h"

#define OCHRE V3(0.78f, 0.44f, 0.22f)
#define COBALT V3(0.02f, 0.3f, 0.42f)
#define CLAY V3(0.42f, 0.16f, 0.08f)

static const float THICK = 0.4f, AISLE = 2.7f, EAVES = 7.5f;

typedef struct arch {
    float middle, spring, radius;
    int stones;
} arch;

static vec3s arch_point(arch a, int i, float outset, float z) {
    float angle = GLM_PIf * i / a.stones;
    return V3(a.middle + (a.radius + outset) * cosf(angle), a.spring + (a.radius + outset) * sinf(angle), z);
}

/* A ring of stones, in two colours by turns, from `back` to a little proud of the wall. */
static void arch_ring(tw_builder *b, arch a, float width, float back, vec3s even, vec3s odd) {
    const float z = 0.035f;
    for (int i = 0; i < a.stones; i++) {
        tw_build_paint(b, PLASTER, i % 2 ? odd : even);
        tw_build_quad(b, arch_point(a, i, 0, z), arch_point(a, i, width, z), arch_point(a, i + 1, width, z),
                      arch_point(a, i + 1, 0, z));
        tw_build_quad(b, arch_point(a, i, 0, back), arch_point(a, i, 0, z), arch_point(a, i + 1, 0, z),
                      arch_point(a, i + 1, 0, back));
    }
}

/* Both faces of the wall between an arch and the height `top`. */
static void spandrels(tw_builder *b, arch a, float top) {
    for (int i = 0; i < a.stones; i++) {
        vec3s r = arch_point(a, i, 0, 0), l = arch_point(a, i + 1, 0, 0);
        tw_build_quad(b, l, r, V3(r.x, top, 0), V3(l.x, top, 0));
        tw_build_quad(b, V3(r.x, r.y, -THICK), V3(l.x, l.y, -THICK), V3(l.x, top, -THICK),
                      V3(r.x, top, -THICK));
    }
}

static void column(tw_builder *b, float x, float floor, float top, float half) {
    float z = -THICK / 2, r = 0.52f * half, h = top - floor;
    tw_build_paint(b, PLASTER, LIMESTONE);
    TW_LATHE(b, V3(x, floor, z), 8, 1.6f * r, 0, 1.6f * r, 0.14f, r, 0.22f, 0.86f * r, h - 0.42f, 1.9f * r,
             h - 0.12f);
    tw_build_box(b, V3(x - half - 0.04f, top - 0.13f, -THICK - 0.05f), V3(x + half + 0.04f, top, 0.07f));
}

/* One bay from `x`, with the column on its left. */
static void open_bay(tw_builder *b, float x, float width, float floor, float top, vec3s trim) {
    float pier = 0.08f * width;
    arch a = {x + width / 2, top - width / 2 - 0.32f, width / 2 - pier, width > 2 ? 15 : 9};
    column(b, x, floor, a.spring, pier);
    tw_build_paint(b, PLASTER, CREAM);
    spandrels(b, a, top);
    tw_build_box(b, V3(x - pier + 0.002f, a.spring, -THICK), V3(x + pier - 0.002f, top, 0));
    arch_ring(b, a, pier, -THICK, CREAM, trim);
}

/* An arched door or window on the wall at z = 0: a panel, glazing bars and a surround. */
static void opening(tw_builder *b, float x, float sill, float width, float height, int material,
                    vec3s color) {
    arch a = {x, sill + height - width / 2, width / 2, 7};
    tw_build_paint(b, material, color);
    for (int i = 0; i < a.stones; i++) {
        vec3s r = arch_point(a, i, 0, 0.01f), l = arch_point(a, i + 1, 0, 0.01f);
        vec3s corners[] = {V3(l.x, sill, l.z), V3(r.x, sill, r.z), r, l};
        uint32_t v = b->model.vertex_count;
        for (int c = 0; c < 4; c++)
            tw_build_vertex(b, corners[c], GLMS_ZUP, 0.5f + 0.6f * (corners[c].x - x) / width,
                            0.8f * (corners[c].y - sill) / height);
        tw_build_face(b, v, v + 1, v + 2);
        tw_build_face(b, v, v + 2, v + 3);
    }
    tw_build_paint(b, PLASTER, TIMBER);
    tw_build_wall(b, x - 0.025f, x + 0.025f, sill, sill + height, 0.02f);
    for (int bar = 1; bar <= 3; bar++) {
        float y = glm_lerp(sill, a.spring, bar / 3.0f);
        tw_build_wall(b, x - a.radius, x + a.radius, y - 0.015f, y + 0.015f, 0.025f);
    }
    arch_ring(b, a, 0.13f, 0, LIMESTONE, LIMESTONE);
    tw_build_box(b, V3(x - a.radius - 0.13f, sill, 0), V3(x - a.radius, a.spring, 0.05f));
    tw_build_box(b, V3(x + a.radius, sill, 0), V3(x + a.radius + 0.13f, a.spring, 0.05f));
    tw_build_box(b, V3(x - a.radius - 0.2f, sill - 0.08f, 0), V3(x + a.radius + 0.2f, sill, 0.14f));
}

static void railing(tw_builder *b, vec3s from, vec3s to) {
    int bars = (int)(glms_vec3_distance(from, to) / 0.14f);
    tw_build_paint(b, PLASTER, IRON);
    for (int i = 0; i <= bars; i++) {
        vec3s foot = glms_vec3_mix(from, to, (float)i / bars);
        tw_build_rod(b, foot, V3(foot.x, foot.y + 0.95f, foot.z), 0.009f, 3);
    }
    static const float rails[][2] = {{0.1f, 0.01f}, {0.8f, 0.01f}, {0.95f, 0.022f}};
    for (int i = 0; i < 3; i++)
        tw_build_rod(b, V3(from.x, from.y + rails[i][0], from.z), V3(to.x, to.y + rails[i][0], to.z),
                     rails[i][1], 4);
}

/* A moulding on brackets, whose top is at `y`. */
static void cornice(tw_builder *b, float x0, float x1, float y, float reach, vec3s color) {
    int brackets = (int)((x1 - x0) / 0.43f);
    tw_build_paint(b, PLASTER, color);
    tw_build_box(b, V3(x0, y - 0.08f, -0.05f), V3(x1, y, reach));
    for (int i = 0; i < brackets; i++) {
        float x = glm_lerp(x0, x1, (i + 0.5f) / brackets);
        tw_build_box(b, V3(x - 0.05f, y - 0.2f, 0), V3(x + 0.05f, y - 0.08f, 0.8f * reach));
    }
}

static void pitched_roof(tw_builder *b, float x0, float x1, float y, float depth) {
    float ridge = y + 0.33f * depth, z = -depth / 2;
    cornice(b, x0, x1, y, 0.62f, TIMBER);
    tw_build_paint(b, ROOF, CLAY);
    tw_build_wall(b, x0, x1, y, y + 0.09f, 0.62f);
    tw_build_quad(b, V3(x0, y + 0.09f, 0.62f), V3(x1, y + 0.09f, 0.62f), V3(x1, ridge, z), V3(x0, ridge, z));
    tw_build_quad(b, V3(x1, y, -depth - 0.3f), V3(x0, y, -depth - 0.3f), V3(x0, ridge, z), V3(x1, ridge, z));
    tw_build_paint(b, PLASTER, CREAM);
    tw_build_quad(b, V3(x0, y, -depth - 0.3f), V3(x0, y, 0.6f), V3(x0, ridge, z), V3(x0, ridge, z));
    tw_build_quad(b, V3(x1, y, 0.6f), V3(x1, y, -depth - 0.3f), V3(x1, ridge, z), V3(x1, ridge, z));
}

static void hanging_lantern(tw_builder *b, float x, float ceiling, float drop, float power) {
    vec3s hook = V3(x, ceiling, -0.56f * AISLE), base = V3(x, ceiling - drop, hook.z);
    tw_build_paint(b, PLASTER, IRON);
    tw_build_rod(b, V3(x, base.y + 0.5f, base.z), hook, 0.007f, 3);
    tw_courtyard_lantern(b, base, 0.6f, power, 4.2f);
}

/* Moves the frame away from the court. */
static void step_back(tw_builder *b, float distance) {
    b->frame = glms_translate_z(b->frame, -distance);
}

static void arcade_bay(tw_builder *b, int index, vec3s wall, bool door, float power) {
    float x = index * BAY;
    tw_build_part(b, TW_NONE);
    open_bay(b, x, BAY, 0.12f, STOREY, TERRACOTTA);
    cornice(b, x, x + BAY, STOREY + 0.1f, 0.2f, LIMESTONE);
    tw_build_paint(b, PAVING, V3(0.55f, 0.36f, 0.24f));
    tw_build_box(b, V3(x, -0.3f, -AISLE), V3(x + BAY, 0.12f, 0.25f));
    tw_build_paint(b, PLASTER, CREAM);
    tw_build_box(b, V3(x, STOREY - 0.2f, -AISLE), V3(x + BAY, STOREY + 0.09f, -0.06f));
    if (power > 0) hanging_lantern(b, x + BAY / 2, STOREY - 0.2f, 1.55f, power);
    step_back(b, AISLE);
    tw_build_paint(b, PLASTER, wall);
    tw_build_box(b, V3(x, 0, -0.5f), V3(x + BAY, STOREY + 0.09f, 0));
    tw_build_paint(b, MOSAIC, GLMS_VEC3_ONE);
    tw_build_wall(b, x, x + BAY, 0.12f, 1.2f, 0.005f);
    if (door) opening(b, x + BAY / 2, 0.12f, 1.2f, 2.3f, PLASTER, COBALT);
    step_back(b, -AISLE);
}

static void gallery_bay(tw_builder *b, int index) {
    float x = index * BAY;
    tw_build_part(b, TW_NONE);
    for (int half = 0; half < 2; half++)
        open_bay(b, x + half * BAY / 2, BAY / 2, STOREY + 0.09f, EAVES - 0.2f, CREAM);
    railing(b, V3(x, STOREY + 0.1f, 0.1f), V3(x + BAY, STOREY + 0.1f, 0.1f));
    tw_build_paint(b, PLASTER, CREAM);
    tw_build_box(b, V3(x, EAVES - 0.2f, -AISLE), V3(x + BAY, EAVES, 0));
    if (index % 2) hanging_lantern(b, x + BAY / 4 * (index == 1 ? 1 : 3), EAVES - 0.2f, 1.15f, 4.5f);
    step_back(b, AISLE);
    tw_build_paint(b, PLASTER, TERRACOTTA);
    tw_build_box(b, V3(x, STOREY + 0.09f, -0.5f), V3(x + BAY, EAVES, 0));
    step_back(b, -AISLE);
}

static void far_wing(tw_builder *b) {
    tw_build_at(b, V3(-COURT, 0, FAR), 0);
    for (int i = 0; i < 5; i++) {
        arcade_bay(b, i, OCHRE, i % 2 == 0, 4.6f);
        gallery_bay(b, i);
    }
    tw_build_part(b, TW_NONE);
    pitched_roof(b, -0.9f, 5 * BAY + 1, EAVES, AISLE + 0.5f);
    tw_build_paint(b, PLASTER, CREAM);
    tw_build_box(b, V3(-0.5f, 0, -AISLE - 0.5f), V3(0.1f, EAVES, 0.01f));
    tw_build_box(b, V3(-AISLE - 0.5f, 0, -AISLE - 0.5f), V3(-0.5f, STOREY + 0.09f, 0));
    tw_build_box(b, V3(5 * BAY - 0.21f, 0, -AISLE - 0.5f), V3(5 * BAY + 1, EAVES, 0.01f));
}

static void left_wing(tw_builder *b) {
    tw_build_at(b, V3(-COURT, 0, NEAR), 90);
    for (int i = 0; i < 8; i++) {
        arcade_bay(b, i, OCHRE, i % 2 == 0, i % 2 ? 5 : 0);
        railing(b, V3(i * BAY, STOREY + 0.1f, 0.05f), V3((i + 1) * BAY, STOREY + 0.1f, 0.05f));
    }
}

static void house_bay(tw_builder *b, int index) {
    float x = index * BAY, middle = x + BAY / 2, top = 6.6f;
    tw_build_part(b, TW_NONE);
    tw_build_paint(b, PLASTER, TERRACOTTA);
    tw_build_box(b, V3(x, 0, -3), V3(x + BAY, top, 0));
    tw_build_paint(b, PAVING, LIMESTONE);
    tw_build_box(b, V3(x, 0, 0), V3(x + BAY, 0.5f, 0.06f));
    bool lit = index == 1 || index == 3 || index == 6;
    opening(b, middle, 3.85f, 0.95f, 2, lit ? WINDOW : METAL, lit ? GLMS_VEC3_ZERO : V3(0.1f, 0.14f, 0.2f));
    if (index % 2) {
        tw_build_box(b, V3(middle - 0.9f, 3.65f, 0), V3(middle + 0.9f, 3.77f, 0.6f));
        railing(b, V3(middle - 0.86f, 3.77f, 0.56f), V3(middle + 0.86f, 3.77f, 0.56f));
        for (int side = -1; side <= 1; side += 2)
            railing(b, V3(middle + 0.86f * side, 3.77f, 0), V3(middle + 0.86f * side, 3.77f, 0.56f));
        opening(b, middle, 0.1f, 1.25f, 2.7f, PLASTER, COBALT);
    } else {
        tw_build_paint(b, PLASTER, IRON);
        tw_build_rod(b, V3(middle, 2.05f, 0), V3(middle, 2.2f, 0.42f), 0.014f, 4);
        tw_courtyard_lantern(b, V3(middle, 2.2f, 0.42f), 0.5f, 2.4f, 4.5f);
    }
}

static void house(tw_builder *b) {
    tw_build_at(b, V3(COURT, 0, FAR), -90);
    for (int i = 0; i < 8; i++)
        house_bay(b, i);
    tw_build_part(b, TW_NONE);
    pitched_roof(b, 0, 8 * BAY, 6.6f, 3);
}

static void tower(tw_builder *b) {
    const float half = 1.9f, top = 12.2f;
    const vec3s foot = V3(3.4f, 0, FAR - AISLE - 0.5f - half);
    tw_build_part(b, TW_NONE);
    for (int side = 0; side < 4; side++) {
        tw_build_at(b, foot, 90.0f * side);
        step_back(b, -half);
        tw_build_paint(b, PAVING, V3(0.85f, 0.62f, 0.42f));
        tw_build_wall(b, -half, half, 0, top, 0);
        for (int i = -1; i <= 1; i++)
            opening(b, i, 10.1f, 0.6f, 1.45f, WINDOW, GLMS_VEC3_ZERO);
        cornice(b, -half - 0.48f, half + 0.48f, top, 0.49f, TIMBER);
        tw_build_paint(b, ROOF, CLAY);
        vec3s apex = V3(0, top + 1.7f, -half);
        tw_build_quad(b, V3(-half - 0.5f, top, 0.5f), V3(half + 0.5f, top, 0.5f), apex, apex);
    }
    tw_build_paint(b, METAL, V3(0.9f, 0.62f, 0.25f));
    tw_build_rod(b, V3(0, top + 1.6f, -half), V3(0, top + 2.9f, -half), 0.015f, 3);
    for (int i = 0; i < 3; i++)
        tw_build_ball(b, V3(0, top + 1.9f + 0.3f * i, -half), 0.14f - 0.035f * i, 8);
}

static void gate_wall(tw_builder *b) {
    tw_build_at(b, V3(0, 0, NEAR), 180);
    tw_build_part(b, TW_NONE);
    tw_build_paint(b, PLASTER, V3(0.08f, 0.16f, 0.6f));
    tw_build_box(b, V3(-COURT, 0, -0.5f), V3(COURT + AISLE + 0.5f, STOREY, 0));
    cornice(b, -COURT, COURT, STOREY + 0.08f, 0.2f, LIMESTONE);
    opening(b, 0, 0.05f, 2.2f, 3.3f, PLASTER, OCHRE);
}

void tw_courtyard_buildings(tw_builder *b) {
    far_wing(b);
    left_wing(b);
    house(b);
    tower(b);
    gate_wall(b);
}

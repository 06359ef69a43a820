/* What stands in and around the court: the pool, trees, climbers, lanterns and strings of bulbs. */
#include "engine/sources/builtin/courtyard.h"

#define GREEN V3(0.2f, 0.4f, 0.1f)
#define BLOSSOM V3(1, 0.12f, 0.4f)
#define CANDLE V3(1, 0.56f, 0.22f)

static const float POOL = 2.5f, POOL_FAR = FAR + BAY, POOL_NEAR = NEAR - BAY, POOL_BED = -0.75f;

void tw_courtyard_lantern(tw_builder *b, vec3s base, float size, float power, float range) {
    float r = 0.24f * size, low = 0.1f * size, high = 0.66f * size;
    tw_build_paint(b, FLAME, GLMS_VEC3_ZERO);
    tw_build_shade(b, base, (vec2s){{0.7f * r, low}}, (vec2s){{0.92f * r, high}}, 6);
    tw_build_paint(b, PLASTER, IRON);
    TW_LATHE(b, base, 6, 0, 0, 0.6f * r, 0, 0.85f * r, low, 0, low);
    TW_LATHE(b, base, 6, 0, high, 1.2f * r, high, 0.35f * r, 0.86f * size, 0, size);
    for (int i = 0; i < 6; i++) {
        vec3s out = tw_direction(60.0f * i + 30, 0);
        tw_build_rod(b, glms_vec3_muladds(out, 0.75f * r, V3(base.x, base.y + low, base.z)),
                     glms_vec3_muladds(out, r, V3(base.x, base.y + high, base.z)), 0.02f * size, 3);
    }
    if (power > 0)
        tw_build_lamp(b, V3(base.x, base.y + 0.45f * size, base.z), glms_vec3_scale(CANDLE, power), range);
}

/* A length of the pool's rim along x, with the water on its +z side. */
static void rim(tw_builder *b, float x0, float x1) {
    float level = b->setting.water.height;
    tw_build_part(b, TW_NONE);
    tw_build_paint(b, PLASTER, LIMESTONE);
    tw_build_box(b, V3(x0, -0.02f, -0.36f), V3(x1, 0.05f, 0.04f));
    tw_build_paint(b, MOSAIC, GLMS_VEC3_ONE);
    tw_build_wall(b, x0, x1, level, -0.02f, 0);
    tw_build_part(b, TW_NONE);
    tw_build_wall(b, x0, x1, POOL_BED, level, 0);
}

static void pool(tw_builder *b) {
    for (int end = 0; end < 2; end++) {
        tw_build_at(b, V3(0, 0, end ? POOL_NEAR : POOL_FAR), 180.0f * end);
        rim(b, -POOL - 0.36f, POOL + 0.36f);
        tw_build_at(b, V3(end ? POOL : -POOL, 0, end ? POOL_FAR : POOL_NEAR), end ? -90 : 90);
        for (int i = 0; i < 3; i++)
            rim(b, 2 * BAY * i + (i ? 0 : 0.04f), 2 * BAY * (i + 1) - (i < 2 ? 0 : 0.04f));
    }
    tw_build_at(b, GLMS_VEC3_ZERO, 0);
    for (int i = 0; i < 3; i++) {
        float z = POOL_FAR + 2 * BAY * i;
        tw_build_part(b, TW_NONE);
        tw_build_paint(b, MOSAIC, V3(0.7f, 0.95f, 1));
        tw_build_floor(b, -POOL, POOL, z, z + 2 * BAY, POOL_BED);
    }
    for (int side = -1; side <= 1; side += 2)
        tw_build_lamp(b, V3(1.5f * side, -0.2f, 4), V3(0.5f, 1.3f, 1.4f), 3);
    tw_build_part(b, TW_NONE);
    tw_build_paint(b, WATER, GLMS_VEC3_ONE);
    tw_build_floor(b, -POOL, POOL, POOL_FAR, POOL_NEAR, b->setting.water.height);
}

/* In pieces, so that each is lit by a few lamps only. */
static void pavement(tw_builder *b) {
    const float edges[] = {-COURT, -POOL - 0.3f, POOL + 0.3f, COURT};
    tw_build_paint(b, PAVING, V3(0.56f, 0.52f, 0.45f));
    for (int row = 0; row < 8; row++)
        for (int i = 0; i < 3; i++) {
            if (i == 1 && row > 0 && row < 7) continue;
            tw_build_part(b, TW_NONE);
            tw_build_floor(b, edges[i], edges[i + 1], FAR + row * BAY, FAR + (row + 1) * BAY, 0);
        }
}

static void pot(tw_builder *b, vec3s foot, float size, vec3s color) {
    float s = size;
    tw_build_paint(b, PLASTER, color);
    TW_LATHE(b, foot, 12, 0.3f * s, 0, 0.5f * s, 0.4f * s, 0.52f * s, 0.7f * s, 0.46f * s, 0.88f * s,
             0.55f * s, 0.92f * s, 0.55f * s, s, 0.44f * s, s, 0, 0.85f * s);
}

static void orange_tree(tw_builder *b, vec3s foot, float height) {
    tw_build_part(b, TW_NONE);
    pot(b, foot, 0.72f, V3(0.55f, 0.22f, 0.11f));
    vec3s fork = V3(foot.x + 0.04f, 0.55f * height, foot.z), crown = V3(foot.x, 0.76f * height, foot.z);
    tw_build_paint(b, PLASTER, TIMBER);
    tw_build_rod(b, V3(foot.x, 0.6f, foot.z), fork, 0.04f, 6);
    for (int i = 0; i < 5; i++) {
        vec3s bough =
            glms_vec3_muladds(tw_direction(72.0f * i + 20 * foot.z, i % 2 ? 40 : -10), 0.14f * height, crown);
        tw_build_paint(b, PLASTER, TIMBER);
        tw_build_rod(b, fork, bough, 0.018f, 4);
        tw_build_paint(b, LEAVES, GREEN);
        tw_build_foliage(b, bough, glms_vec3_broadcast(0.15f * height), 34, 0.46f);
    }
    tw_build_paint(b, PLASTER, V3(1, 0.36f, 0.02f));
    for (int i = 0; i < 16; i++) {
        vec3s out = glms_vec3_mul(tw_random_direction(b), V3(0.27f, 0.18f, 0.27f));
        tw_build_ball(b, glms_vec3_muladds(out, height, crown), 0.045f, 6);
    }
}

static void shrub(tw_builder *b, vec3s foot, float size, vec3s glaze, vec3s flowers) {
    tw_build_part(b, TW_NONE);
    pot(b, foot, size, glaze);
    tw_build_paint(b, LEAVES, GREEN);
    tw_build_foliage(b, V3(foot.x, 1.35f * size, foot.z), V3(0.7f * size, 0.45f * size, 0.7f * size), 26,
                     0.8f * size);
    tw_build_paint(b, LEAVES, flowers);
    tw_build_foliage(b, V3(foot.x, 1.55f * size, foot.z), V3(0.8f * size, 0.5f * size, 0.8f * size), 24,
                     0.36f * size);
}

/* Clumps of leaf and blossom that hang along a line. */
static void climber(tw_builder *b, vec3s from, vec3s to, int clumps) {
    tw_build_part(b, TW_NONE);
    for (int i = 0; i < clumps; i++) {
        vec3s at =
            glms_vec3_muladds(tw_random_direction(b), 0.15f, glms_vec3_mix(from, to, (i + 0.5f) / clumps));
        float hang = tw_random(b, 0.3f, 0.75f);
        at.y -= hang - 0.3f;
        tw_build_paint(b, LEAVES, GREEN);
        tw_build_foliage(b, at, V3(0.3f, hang, 0.4f), 10, 0.6f);
        tw_build_paint(b, LEAVES, BLOSSOM);
        tw_build_foliage(b, at, V3(0.45f, hang + 0.1f, 0.5f), 22, 0.4f);
    }
}

static void cypress(tw_builder *b, vec3s foot, float height) {
    const vec3s dark = V3(0.07f, 0.14f, 0.06f);
    float r = 0.1f * height;
    tw_build_part(b, TW_NONE);
    tw_build_paint(b, PLASTER, glms_vec3_scale(dark, 0.3f));
    TW_LATHE(b, foot, 6, 0.3f * r, 0, 0.75f * r, 0.3f * height, 0.6f * r, 0.65f * height, 0, 0.96f * height);
    tw_build_paint(b, LEAVES, dark);
    for (int i = 0; i < 14; i++) {
        float girth = r * (1 - powf(i / 13.4f, 2.4f));
        tw_build_foliage(b, V3(foot.x, (0.2f + 0.06f * i) * height, foot.z),
                         V3(0.8f * girth, 0.04f * height, 0.8f * girth), 22 - i, 0.45f + 0.7f * girth);
    }
}

static void palm(tw_builder *b, vec3s foot, float height, float lean) {
    enum { JOINTS = 6, FROND_COUNT = 26 };
    tw_build_part(b, TW_NONE);
    tw_build_paint(b, ROOF, V3(0.25f, 0.17f, 0.11f));
    vec3s top = foot;
    for (int i = 1; i <= JOINTS; i++) {
        float t = (float)i / JOINTS;
        vec3s next = V3(foot.x + lean * t * t, height * t, foot.z);
        tw_build_rod(b, V3(top.x, top.y - 0.05f, top.z), next, 0.2f - 0.07f * t, 6);
        top = next;
    }
    tw_build_ball(b, V3(top.x, top.y - 0.15f, top.z), 0.27f, 6);
    tw_build_paint(b, FRONDS, V3(0.1f, 0.17f, 0.05f));
    for (int i = 0; i < FROND_COUNT; i++)
        tw_build_frond(b, top, tw_direction(137.5f * i, 82 - 3.9f * i), tw_random(b, 2.4f, 3));
}

static void string_of_bulbs(tw_builder *b, vec3s from, vec3s to, float sag) {
    enum { BULBS = 17 };
    tw_build_part(b, TW_NONE);
    tw_build_paint(b, PLASTER, IRON);
    tw_build_wire(b, from, to, sag, 0.006f);
    tw_build_paint(b, BULB, GLMS_VEC3_ZERO);
    for (int i = 0; i < BULBS; i++)
        tw_build_ball(b, glms_vec3_sub(tw_wire_point(from, to, sag, (i + 0.5f) / BULBS), V3(0, 0.05f, 0)),
                      0.028f, 6);
}

static void surroundings(tw_builder *b) {
    const float far = 600;
    tw_build_part(b, TW_NONE);
    tw_build_paint(b, PLASTER, V3(0.1f, 0.11f, 0.05f));
    tw_build_floor(b, -far, -COURT - 1, -far, far, -0.05f);
    tw_build_floor(b, COURT + 1, far, -far, far, -0.05f);
    tw_build_floor(b, -COURT - 1, COURT + 1, -far, FAR - 1, -0.05f);
    tw_build_floor(b, -COURT - 1, COURT + 1, NEAR + 0.2f, far, -0.05f);
    palm(b, V3(-10.3f, 0, -13), 11.2f, 1.1f);
    palm(b, V3(-12.2f, 0, -11.5f), 8.6f, -0.9f);
    palm(b, V3(-4.5f, 0, -21), 12.6f, -0.6f);
    cypress(b, V3(8.3f, 0, -15), 13.6f);
    cypress(b, V3(10.6f, 0, -16), 12.4f);
}

void tw_courtyard_garden(tw_builder *b) {
    pool(b);
    pavement(b);
    surroundings(b);
    for (int side = -1; side <= 1; side += 2) {
        orange_tree(b, V3(4.5f * side, 0, -5.2f), 3.1f);

        for (int i = 0; i < 3; i++) {
            tw_build_part(b, TW_NONE);
            tw_courtyard_lantern(b, V3((POOL + 0.55f) * side, 0, -5.4f + 4.6f * i), 0.55f, 1.5f, 3.8f);
        }
    }
    orange_tree(b, V3(4.4f, 0, 0.2f), 3.1f);
    shrub(b, V3(-4.1f, 0, 3.2f), 0.42f, V3(0.05f, 0.14f, 0.5f), V3(0.9f, 0.85f, 0.8f));
    shrub(b, V3(3.9f, 0, 2.7f), 0.5f, V3(0.05f, 0.14f, 0.5f), V3(0.9f, 0.08f, 0.05f));
    shrub(b, V3(-3.7f, 0, -1.9f), 0.45f, V3(0.55f, 0.22f, 0.11f), BLOSSOM);
    shrub(b, V3(5.8f, 0, -2.6f), 0.55f, V3(0.55f, 0.22f, 0.11f), V3(0.9f, 0.85f, 0.8f));
    climber(b, V3(-COURT + 0.25f, 4.6f, 2.5f), V3(-COURT + 0.25f, 4.5f, -2.5f), 8);
    climber(b, V3(-COURT + 0.3f, 4.6f, -7.5f), V3(-COURT + 2.2f, 4.7f, FAR + 0.3f), 4);
    climber(b, V3(COURT - 0.35f, 1.2f, FAR + 0.5f), V3(COURT - 0.35f, 6, FAR + 0.4f), 6);
    climber(b, V3(COURT - 0.8f, 4.7f, FAR + 0.3f), V3(COURT - 3, 4.6f, FAR + 0.3f), 3);
    for (int i = 0; i < 4; i++) {
        float left = -6.4f + 7.8f * ((i + 1) >> 1), right = -3.8f + 7.8f * (i >> 1);
        string_of_bulbs(b, V3(-COURT, 5.35f, left), V3(COURT, 6.1f, right), 1);
    }
}

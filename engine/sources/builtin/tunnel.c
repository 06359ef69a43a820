/* A road tunnel whose mouth is at z = 0, and a camera that goes out of it and back. */
#include "engine/sources/builtin/scenes.h"
#include "engine/sources/builtin/shapes.h"

enum { CONCRETE, BLOCKS, LEAVES, LAMP, MATERIAL_COUNT };
enum { BAY = 6, BAYS = 10, VAULT_SEGMENTS = 12, TRIP_SECONDS = 12 };

static const float HALF_WIDTH = 4.2f, SPRING = 2, CLIFF = 9;

static vec3s vault_point(int i, float inset, float z) {
    float angle = GLM_PIf * i / VAULT_SEGMENTS;
    return V3((HALF_WIDTH - inset) * cosf(angle), SPRING + (3.6f - inset) * sinf(angle), z);
}

static void roadway(tw_builder *b, float from, float to) {
    tw_build_paint(b, CONCRETE, V3(0.11f, 0.11f, 0.115f));
    tw_build_floor(b, -3.4f, 3.4f, from, to, 0);
    tw_build_paint(b, CONCRETE, V3(0.85f, 0.85f, 0.8f));
    for (int side = -1; side <= 1; side += 2)
        tw_build_floor(b, 3 * side - 0.06f, 3 * side + 0.06f, from, to, 0.004f);
    for (int dash = (int)from; dash < (int)to; dash += BAY)
        tw_build_floor(b, -0.06f, 0.06f, dash, dash + 2.5f, 0.004f);
    tw_build_paint(b, CONCRETE, V3(0.42f, 0.41f, 0.38f));
    tw_build_box(b, V3(-HALF_WIDTH, -0.5f, from), V3(-3.4f, 0.15f, to));
    tw_build_box(b, V3(3.4f, -0.5f, from), V3(HALF_WIDTH, 0.15f, to));
}

static void bay(tw_builder *b, float z) {
    tw_build_part(b, TW_NONE);
    roadway(b, z, z + BAY);
    tw_build_paint(b, BLOCKS, V3(0.6f, 0.62f, 0.6f));
    tw_build_box(b, V3(-HALF_WIDTH - 0.5f, 0, z), V3(-HALF_WIDTH, SPRING, z + BAY));
    tw_build_box(b, V3(HALF_WIDTH, 0, z), V3(HALF_WIDTH + 0.5f, SPRING, z + BAY));
    tw_build_paint(b, CONCRETE, V3(0.36f, 0.35f, 0.33f));
    for (int i = 0; i < VAULT_SEGMENTS; i++) {
        float rib = z + 0.4f;
        tw_build_quad(b, vault_point(i, 0, rib), vault_point(i, 0, z + BAY), vault_point(i + 1, 0, z + BAY),
                      vault_point(i + 1, 0, rib));
        tw_build_quad(b, vault_point(i, 0.2f, z), vault_point(i, 0.2f, rib), vault_point(i + 1, 0.2f, rib),
                      vault_point(i + 1, 0.2f, z));
        tw_build_quad(b, vault_point(i, 0.2f, rib), vault_point(i, 0, rib), vault_point(i + 1, 0, rib),
                      vault_point(i + 1, 0.2f, rib));
    }
    float side = (int)z / BAY % 2 ? 1 : -1;
    tw_build_paint(b, LAMP, GLMS_VEC3_ZERO);
    tw_build_box(b, V3(2.6f * side - 0.1f, 4.5f, z + 2.7f), V3(2.6f * side + 0.1f, 4.6f, z + 3.5f));
    tw_build_lamp(b, V3(2.3f * side, 4, z + 3.1f), V3(4, 2.1f, 0.6f), 10);
}

static void hill(tw_builder *b) {
    tw_build_part(b, TW_NONE);
    tw_build_paint(b, BLOCKS, V3(0.5f, 0.44f, 0.36f));
    for (int i = 0; i < VAULT_SEGMENTS; i++) {
        vec3s right = vault_point(i, 0.2f, 0), left = vault_point(i + 1, 0.2f, 0);
        tw_build_quad(b, right, left, V3(left.x, CLIFF, 0), V3(right.x, CLIFF, 0));
    }
    tw_build_box(b, V3(-40, -1, 0), V3(0.2f - HALF_WIDTH, CLIFF, 0.4f));
    tw_build_box(b, V3(HALF_WIDTH - 0.2f, -1, 0), V3(40, CLIFF, 0.4f));
    tw_build_box(b, V3(-40, -1, 0.4f), V3(-HALF_WIDTH - 0.6f, CLIFF, BAY * BAYS));
    tw_build_box(b, V3(HALF_WIDTH + 0.6f, -1, 0.4f), V3(40, CLIFF, BAY * BAYS));
    tw_build_box(b, V3(-5, 6.2f, 0.1f), V3(5, CLIFF, BAY * BAYS));
    tw_build_box(b, V3(-40, -1, BAY * BAYS), V3(40, CLIFF, BAY * BAYS + 1));
}

static void valley(tw_builder *b) {
    tw_build_part(b, TW_NONE);
    roadway(b, -60, 0);
    roadway(b, -600, -60);
    tw_build_paint(b, CONCRETE, V3(0.17f, 0.22f, 0.06f));
    tw_build_floor(b, -900, 900, -900, 0, -0.1f);
    for (int i = 0; i < 12; i++) {
        float height = tw_random(b, 50, 130), radius = 2.6f * height;
        tw_build_paint(b, CONCRETE, V3(0.1f, 0.15f + 0.0002f * height, 0.1f + 0.001f * height));
        TW_LATHE(b, V3(150.0f * i - 830, -1, -600 - 2 * height), 9, radius, 0, 0.5f * radius, 0.55f * height,
                 0.15f * radius, 0.93f * height, 0, height);
    }
    for (int i = 0; i < 16; i++) {
        vec3s foot = V3((i % 2 ? 1 : -1) * tw_random(b, 7, 9), 0, -9 - 5.0f * i);
        tw_build_paint(b, CONCRETE, V3(0.13f, 0.09f, 0.06f));
        tw_build_rod(b, foot, V3(foot.x, 4, foot.z), 0.18f, 6);
        tw_build_paint(b, LEAVES, V3(0.16f, 0.3f, 0.06f));
        tw_build_foliage(b, V3(foot.x, 5.2f, foot.z), V3(2, 2.6f, 2), 70, 1.9f);
    }
}

static tw_camera camera(const tw_model *model, int index, double time, float aspect) {
    (void)model, (void)index, (void)aspect;
    float z = 16 + 28 * (float)cos(2 * GLM_PI * time / TRIP_SECONDS);
    return (tw_camera){{1.4f, 1.6f, z}, {1, 2, z - 10}, {0, 1, 0}, 55, 0};
}

tw_source *tw_tunnel_create(tw_error *error) {
    static const char *const cameras[] = {"trip", NULL};
    static const tw_finish finishes[MATERIAL_COUNT] = {
        [CONCRETE] = {TW_PATTERN_PLASTER, .tile = 3, .bump = 1, .roughness = 0.7f},
        [BLOCKS] = {TW_PATTERN_PAVING, .tile = 3, .bump = 1, .roughness = 0.6f},
        [LEAVES] = {TW_PATTERN_LEAVES, .tile = 1, .roughness = 0.8f},
        [LAMP] = {.roughness = 1, .glow = {{5, 2.6f, 0.75f}}},
    };
    tw_builder b;
    tw_builder_start(&b, 0);
    b.model.camera = camera;
    b.setting.sky = (tw_sky){
        {0.35f, 0.9f, 2.6f}, {2, 2.7f, 3.5f}, {0.6f, 0.7f, 0.4f}, {4, 4.2f, 4.3f}, {22, 20, 16}, 70, 48};
    b.setting.clouds =
        (tw_clouds){tw_build_pattern(&b, TW_PATTERN_CLOUDS), 0.45f, {6, 5.6f, 4.6f}, {2.3f, 2.6f, 3.2f}};
    b.setting.cell_size = 0.8f;
    tw_build_materials(&b, finishes, MATERIAL_COUNT);
    for (int i = 0; i < BAYS; i++)
        bay(&b, (float)i * BAY);
    hill(&b);
    valley(&b);
    tw_source *source = tw_builder_finish(&b, (tw_box){V3(-14, -1, -62), V3(14, 11, 62)}, cameras, error);
    if (source) source->animated = true;
    return source;
}

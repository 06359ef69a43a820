/* A grid of roads on a plain. Its markings, wires and masts all thin to less than a pixel. */
#include "engine/sources/builtin/scenes.h"
#include "engine/sources/builtin/shapes.h"

enum { GROUND, PAINT, MATERIAL_COUNT };
enum { CARS = 4, ROADS_EACH_SIDE = 6, BLOCK = 60, HORIZON = 4000, CAR_RANGE = 110, LAP_SECONDS = 40 };

/* Along z. Short pieces nearby keep the depths of stacked strips apart. */
static void strip(tw_builder *b, float x, float width, float y) {
    static const float stops[] = {0, 40, 100, 250, 700, HORIZON};
    for (int i = 0; i < 5; i++) {
        tw_build_floor(b, x - width / 2, x + width / 2, stops[i], stops[i + 1], y);
        tw_build_floor(b, x - width / 2, x + width / 2, -stops[i + 1], -stops[i], y);
    }
}

static void road(tw_builder *b, float x, float lift) {
    tw_build_paint(b, GROUND, V3(0.075f, 0.075f, 0.085f));
    strip(b, x, 9, lift);
    tw_build_paint(b, GROUND, V3(0.9f, 0.9f, 0.85f));
    for (int side = -1; side <= 1; side += 2) {
        strip(b, x + side * 4.1f, 0.12f, lift + 0.004f);
        for (int dash = -20; fabsf(x) <= BLOCK && dash < 20; dash++)
            tw_build_floor(b, x + side * 2.1f - 0.05f, x + side * 2.1f + 0.05f, 7.5f * dash, 7.5f * dash + 3,
                           lift + 0.004f);
    }
    tw_build_paint(b, GROUND, V3(0.9f, 0.6f, 0.08f));
    strip(b, x - 0.12f, 0.08f, lift + 0.004f);
    strip(b, x + 0.12f, 0.08f, lift + 0.004f);
}

static void power_line(tw_builder *b, float x) {
    for (int pole = -9; pole < 9; pole++) {
        float z = 30.0f * pole + 15;
        tw_build_paint(b, GROUND, V3(0.12f, 0.08f, 0.05f));
        tw_build_rod(b, V3(x, 0, z), V3(x, 10, z), 0.11f, 4);
        tw_build_rod(b, V3(x - 1.1f, 9.4f, z), V3(x + 1.1f, 9.4f, z), 0.05f, 3);
        for (int wire = -1; wire <= 1; wire += 2)
            tw_build_wire(b, V3(x + wire, 9.5f, z), V3(x + wire, 9.5f, z + 30), 0.8f, 0.02f);
    }
}

/* A tapering lattice. */
static void mast(tw_builder *b, vec3s foot) {
    enum { STOREYS = 9 };
    tw_build_at(b, foot, 20);
    for (int i = 0; i < 4 * STOREYS; i++) {
        int storey = i / 4;
        float low = 2.4f - 0.24f * storey, high = low - 0.24f, y = 3.0f * storey;
        vec3s here = tw_direction(90.0f * i, 0), next = tw_direction(90.0f * (i + 1), 0);
        vec3s top = glms_vec3_muladds(here, high, V3(0, y + 3, 0));
        tw_build_paint(b, GROUND, storey % 2 ? V3(0.85f, 0.85f, 0.85f) : V3(0.7f, 0.07f, 0.04f));
        tw_build_rod(b, glms_vec3_muladds(here, low, V3(0, y, 0)), top, 0.07f, 3);
        tw_build_rod(b, glms_vec3_muladds(next, low, V3(0, y, 0)), top, 0.04f, 3);
    }
}

static void fields(tw_builder *b) {
    static const vec3s crops[] = {
        {{0.13f, 0.2f, 0.05f}}, {{0.36f, 0.29f, 0.1f}}, {{0.19f, 0.23f, 0.06f}}, {{0.09f, 0.15f, 0.05f}}};
    for (int i = -ROADS_EACH_SIDE - 1; i <= ROADS_EACH_SIDE; i++)
        for (int j = -ROADS_EACH_SIDE - 1; j <= ROADS_EACH_SIDE; j++) {
            float edges[4] = {i * BLOCK, (i + 1) * BLOCK, j * BLOCK, (j + 1) * BLOCK};
            for (int e = 0; e < 4; e++)
                if (fabsf(edges[e]) > ROADS_EACH_SIDE * BLOCK) edges[e] = copysignf(HORIZON, edges[e]);
            tw_build_paint(b, GROUND, crops[(int)tw_random(b, 0, 3.99f)]);
            tw_build_floor(b, edges[0], edges[1], edges[2], edges[3], -0.02f);
        }
}

static void car(tw_builder *b, vec3s color) {
    tw_build_paint(b, PAINT, color);
    tw_build_box(b, V3(-0.9f, 0.3f, -2.1f), V3(0.9f, 0.9f, 2.1f));
    tw_build_box(b, V3(-0.82f, 1.38f, -0.7f), V3(0.82f, 1.45f, 1.4f));
    tw_build_paint(b, PAINT, V3(0.015f, 0.02f, 0.025f));
    tw_build_box(b, V3(-0.8f, 0.9f, -0.8f), V3(0.8f, 1.38f, 1.45f));
    for (int axle = -1; axle <= 1; axle += 2)
        tw_build_box(b, V3(-0.92f, 0, 1.3f * axle - 0.3f), V3(0.92f, 0.6f, 1.3f * axle + 0.3f));
}

/* Each car slows to a halt at the end of its road, and backs up again, so nothing ever jumps. */
static void animate(const tw_model *model, double time, tw_pose *pose) {
    (void)model;
    static const float starts[CARS] = {-0.14f, 0.42f, -0.5f, 1.1f};
    for (int i = 0; i < CARS; i++) {
        float along = -CAR_RANGE * (float)sin(2 * GLM_PI * time / (2 * LAP_SECONDS) + starts[i]);
        mat4s heading = glms_rotate_make(glm_rad(90.0f * i), GLMS_YUP);
        tw_mat4_store(glms_translate(heading, V3(i % 2 ? 3.1f : 1.1f, 0.02f, along)), pose->local[i]);
    }
}

static tw_camera camera(const tw_model *model, int index, double time, float aspect) {
    (void)model, (void)aspect;
    double lap = index == 0 ? 2 * GLM_PI * time / LAP_SECONDS : 0;
    vec3s eye = V3(-1.5f + 14 * (float)sin(lap), 5.5f, 14 + 22 * (float)cos(lap + 0.3));
    tw_camera view = {.up = {0, 1, 0}, .fov = 50};
    tw_vec3_store(eye, view.position);
    tw_vec3_store(glms_vec3_muladds(tw_direction(8 - 35 * (float)sin(2 * lap), -7), 40, eye), view.target);
    return view;
}

tw_source *tw_roads_create(tw_error *error) {
    static const char *const cameras[] = {"flight", "still", NULL};
    static const tw_finish finishes[MATERIAL_COUNT] = {
        [GROUND] = {TW_PATTERN_PLASTER, .tile = 9, .roughness = 1}, [PAINT] = {.roughness = 0.25f}};
    static const vec3s car_colors[CARS] = {
        {{0.7f, 0.04f, 0.03f}}, {{0.8f, 0.8f, 0.8f}}, {{0.03f, 0.15f, 0.55f}}, {{0.85f, 0.55f, 0.03f}}};
    tw_builder b;
    tw_builder_start(&b, CARS);
    b.model.animate = animate;
    b.model.camera = camera;
    b.setting.sky = (tw_sky){{0.05f, 0.15f, 0.46f},
                             {0.40f, 0.52f, 0.68f},
                             {0.12f, 0.13f, 0.08f},
                             {0.9f, 0.85f, 0.8f},
                             {3.6f, 3.1f, 2.4f},
                             -115,
                             32};
    b.setting.haze = 0.0007f;
    b.setting.clouds = (tw_clouds){
        tw_build_pattern(&b, TW_PATTERN_CLOUDS), 0.45f, {1.5f, 1.35f, 1.1f}, {0.42f, 0.47f, 0.58f}};
    tw_build_materials(&b, finishes, MATERIAL_COUNT);
    for (int i = 0; i < CARS; i++) {
        tw_build_part(&b, i);
        car(&b, car_colors[i]);
    }
    tw_build_part(&b, TW_NONE);
    fields(&b);
    for (int turn = 0; turn < 2; turn++) {
        tw_build_at(&b, GLMS_VEC3_ZERO, 90.0f * turn);
        for (int i = -ROADS_EACH_SIDE; i <= ROADS_EACH_SIDE; i++)
            road(&b, (float)i * BLOCK, turn ? 0 : 0.012f);
        power_line(&b, turn ? 6.5f : 18);
    }
    mast(&b, V3(-28, 0, -38));
    mast(&b, V3(42, 0, -85));
    mast(&b, V3(-85, 0, -150));
    return tw_builder_finish(&b, (tw_box){V3(-90, 0, -115), V3(90, 28, 50)}, cameras, error);
}

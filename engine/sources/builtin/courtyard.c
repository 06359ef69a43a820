/* The demo: a courtyard at dusk. This file has its light, its cameras and what moves. */
#include "engine/sources/builtin/courtyard.h"
#include "engine/sources/builtin/scenes.h"

enum { RINGS = 3, FLOATS = 6, MOVERS = RINGS + FLOATS };
enum { SWITCHED_LAMP }; /* the first light that is built */
enum { LOOP_SECONDS = 24 };

#define BRASS V3(0.92f, 0.66f, 0.28f)
#define SPHERE V3(0, 1.55f, -2.2f)

static const float WATER_LEVEL = -0.1f;

static const tw_finish finishes[MATERIAL_COUNT] = {
    [PLASTER] = {TW_PATTERN_PLASTER, .tile = 2.6f, .bump = 1, .roughness = 0.85f},
    [PAVING] = {TW_PATTERN_PAVING, .tile = 2.6f, .bump = 1, .roughness = 0.55f},
    [MOSAIC] = {TW_PATTERN_MOSAIC, .tile = 0.65f, .bump = 1, .roughness = 0.55f},
    [ROOF] = {TW_PATTERN_ROOF, .tile = 2, .bump = 1, .roughness = 0.7f},
    [LEAVES] = {TW_PATTERN_LEAVES, .tile = 1, .roughness = 0.7f},
    [METAL] = {.roughness = 0.3f, .metallic = 1},
    [FRONDS] = {TW_PATTERN_FROND, .tile = 1, .roughness = 0.7f},
    [FLAME] = {TW_PATTERN_PANE, .tile = 1, .roughness = 1, .glow = {{40, 16, 4}}},
    [BULB] = {.roughness = 0.5f, .glow = {{170, 70, 14}}},
    [WINDOW] = {TW_PATTERN_PANE, .tile = 1, .roughness = 1, .glow = {{6, 2.4f, 0.6f}}},
    [PAPER] = {TW_PATTERN_PANE, .tile = 1, .roughness = 1, .glow = {{16, 4.4f, 0.8f}}},
    [WATER] = {TW_PATTERN_RIPPLES, .tile = 3.2f, .bump = 0.013f, .roughness = 1},
};

static void set_the_light(tw_builder *b) {
    b->setting.sky = (tw_sky){
        .zenith = {0.018f, 0.06f, 0.2f},
        .horizon = {0.13f, 0.3f, 0.56f},
        .ground = {0.04f, 0.035f, 0.04f},
        .glow = {3.4f, 1.25f, 0.1f},
        .sun = {3.3f, 1.5f, 0.5f},
        .sun_azimuth = -101,
        .sun_elevation = 5,
    };
    b->setting.clouds = (tw_clouds){
        tw_build_pattern(b, TW_PATTERN_CLOUDS), 0.56f, {1.5f, 0.45f, 0.16f}, {0.075f, 0.075f, 0.16f}};
    b->setting.haze = 0.0012f;
    b->setting.cell_size = 0.5f;
    b->setting.water.material = WATER;
    b->setting.water.height = WATER_LEVEL;
    tw_vec3_store(V3(1.5f, 0.4f, 0.3f), b->setting.water.absorption);
    if (!b->failed) tw_vec3_store(V3(0.02f, 0.16f, 0.2f), b->model.materials[WATER].base_color);
}

/* An armillary sphere on a pedestal in the pool: three brass hoops that turn around a flame. */
static void armillary(tw_builder *b) {
    tw_build_at(b, GLMS_VEC3_ZERO, 0);
    for (int i = 0; i < RINGS; i++) {
        float r = 0.72f - 0.1f * i;
        tw_build_part(b, i);
        tw_build_paint(b, METAL, BRASS);
        TW_LATHE(b, GLMS_VEC3_ZERO, 32, r, -0.035f, r, 0.035f, r - 0.03f, 0.035f, r - 0.03f, -0.035f, r,
                 -0.035f);
    }
    vec3s foot = V3(SPHERE.x, WATER_LEVEL, SPHERE.z);
    tw_build_part(b, TW_NONE);
    tw_build_paint(b, PLASTER, LIMESTONE);
    TW_LATHE(b, foot, 16, 0.36f, -0.65f, 0.36f, 0);
    tw_build_part(b, TW_NONE);
    TW_LATHE(b, foot, 16, 0.36f, 0, 0.36f, 0.1f, 0.17f, 0.18f, 0.12f, 0.4f, 0.2f, 0.56f, 0.55f, 0.7f, 0.6f,
             0.78f, 0, 0.78f);
    tw_build_paint(b, METAL, BRASS);
    tw_build_rod(b, V3(foot.x, 0.6f, foot.z), V3(foot.x, SPHERE.y + 0.95f, foot.z), 0.014f, 5);
    tw_build_paint(b, BULB, GLMS_VEC3_ZERO);
    tw_build_ball(b, SPHERE, 0.06f, 10);
    tw_build_lamp(b, SPHERE, V3(1.6f, 0.9f, 0.36f), 2.5f);
}

static void floating_lanterns(tw_builder *b) {
    for (int i = 0; i < FLOATS; i++) {
        tw_build_part(b, RINGS + i);
        tw_build_paint(b, PLASTER, TIMBER);
        TW_LATHE(b, GLMS_VEC3_ZERO, 4, 0.14f, 0, 0.14f, 0.025f, 0, 0.025f);
        tw_build_paint(b, PAPER, GLMS_VEC3_ZERO);
        const vec2s low = {{0.085f, 0.025f}}, high = {{0.1f, 0.18f}};
        tw_build_shade(b, GLMS_VEC3_ZERO, low, high, 4);
        tw_build_shade(b, GLMS_VEC3_ZERO, high, low, 4);
    }
}

static float loop_angle(double time) {
    return (float)(2 * GLM_PI * fmod(time / LOOP_SECONDS, 1));
}

static void animate(const tw_model *model, double time, tw_pose *pose) {
    (void)model;
    float angle = loop_angle(time);
    mat4s hoop = glms_translate_make(SPHERE);
    for (int i = 0; i < RINGS; i++) {
        hoop = glms_rotate_x(glms_rotate_y(hoop, (3 + i) * angle + 0.9f + 0.5f * i), i ? 1.05f : GLM_PI_2f);
        tw_mat4_store(hoop, pose->local[i]);
    }
    static const float moorings[FLOATS][2] = {{-1.6f, 3.3f}, {1.2f, 2.6f},   {-0.9f, 0.9f},
                                              {1.5f, -0.8f}, {-1.6f, -3.6f}, {1.1f, -4.8f}};
    for (int i = 0; i < FLOATS; i++) {
        float own = (i % 2 ? 2 : -2) * angle + 2.1f * i;
        vec3s at = V3(moorings[i][0] + 0.45f * sinf(own), WATER_LEVEL, moorings[i][1] + 0.6f * cosf(own));
        tw_mat4_store(glms_rotate_y(glms_translate_make(at), own + 0.5f), pose->local[RINGS + i]);
    }
    pose->light_gains[SWITCHED_LAMP] = fmod(time, 8) >= 4;
}

static tw_camera camera(const tw_model *model, int index, double time, float aspect) {
    (void)model;
    static const tw_camera views[] = {
        {{-0.9f, 1.25f, 8.6f}, {0.3f, 2.55f, -3}, {0, 1, 0}, 52, 0},
        {{-0.9f, 1.25f, 8.6f}, {0.3f, 2.55f, -3}, {0, 1, 0}, 52, 0},
        {{1.9f, 0.8f, 4.2f}, {-0.4f, 0.5f, -2.2f}, {0, 1, 0}, 48, 0},
        {{-5.9f, 6.3f, 9}, {0.8f, 2, -3}, {0, 1, 0}, 50, 0},
    };
    tw_camera view = views[index];
    if (index == 0) {
        float angle = loop_angle(time);
        view.position[0] += 1.1f * sinf(angle) + 0.5f * (1 - cosf(angle));
        view.position[2] -= 0.9f * (1 - cosf(angle));
    }
    /* A narrow picture keeps both sides of the court in view. */
    view.fov = glm_deg(2 * atanf(tanf(glm_rad(view.fov) / 2) * glm_clamp(1.3f / aspect, 1, 2)));
    return view;
}

tw_source *tw_courtyard_create(tw_error *error) {
    static const char *const cameras[] = {"stroll", "still", "pool", "terrace", NULL};
    tw_builder b;
    tw_builder_start(&b, MOVERS);
    b.model.animate = animate;
    b.model.camera = camera;
    tw_build_materials(&b, finishes, MATERIAL_COUNT);
    set_the_light(&b);
    tw_build_part(&b, TW_NONE);
    tw_build_lamp(&b, V3(-COURT - 1.3f, 2.8f, FAR + 3.5f * BAY - BAY * 2), V3(5, 3.6f, 2.2f), 5);
    armillary(&b);
    floating_lanterns(&b);
    tw_courtyard_buildings(&b);
    tw_courtyard_garden(&b);
    tw_source *source = tw_builder_finish(&b, (tw_box){V3(-13, -1.25f, -17), V3(11, 15, 13)}, cameras, error);
    if (source) source->frame_count = 60 * LOOP_SECONDS;
    return source;
}

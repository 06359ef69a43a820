/* Materials and lights, on a card that fills the view, against values that can be worked out by hand. */
#include <math.h>
#include <stdlib.h>

#include "image/encode.h"
#include "image/file.h"
#include "tests/scene/take.h"
#include "tests/support/maker.h"

#define UNLIT "'extensions': {'KHR_materials_unlit': {}}"
#define GREY "'pbrMetallicRoughness': {'baseColorFactor': [0.5, 0.5, 0.5, 1], 'metallicFactor': 0}"
#define CHALK GREY ", 'extensions': {'KHR_materials_specular': {'specularFactor': 0}}"
#define CARD "{'mesh': 0}"
#define CARD_AND_BACKING CARD ", {'mesh': 1, 'translation': [0, 0, -1]}"

static tw_error error;
static tw_engine *engine;

static int open_engine(void **state) {
    (void)state;
    engine = test_engine("chart", 32, 32);
    return !tw_engine_use_preset(engine, "neutral", &error);
}

static int close_engine(void **state) {
    (void)state;
    tw_engine_destroy(engine);
    return 0;
}

typedef struct card {
    const char *material, *nodes, *light; /* mesh 0 has the material, and mesh 1 is white and unlit */
    tw_image texture;
} card;

#define SHOW(...) show((card){.material = __VA_ARGS__})
#define PICTURE(width, ...)                                                                                  \
    (tw_image) {                                                                                             \
        width, 1, 4, TW_U8, (uint8_t[]) {                                                                    \
            __VA_ARGS__                                                                                      \
        }                                                                                                    \
    }

/* The card is two metres wide, faces +z, and is seen from straight in front with parallel rays. */
static void show(card c) {
    maker *m = make_triangle();
    make_floats(m, "VEC3", -1, -1, 0, 1, -1, 0, -1, 1, 0, 1, 1, 0);
    make_floats(m, "VEC2", 0, 1, 1, 1, 0, 0, 1, 0);
    tw_bytes png;
    assert_ok(tw_png_encode(c.texture.pixels ? &c.texture : &PICTURE(1, 0, 0, 0, 0), NULL, &png, &error));
    make_view(m, png.data, png.size, "");
    free(png.data);
    char members[8192];
    snprintf(members, sizeof members,
             "'meshes': [{'primitives': [{'mode': 5, 'material': 0, 'attributes': {'POSITION': 1, "
             "'TEXCOORD_0': 2}}]},"
             " {'primitives': [{'mode': 5, 'material': 1, 'attributes': {'POSITION': 1}}]}],"
             "'images': [{'bufferView': 3}], 'textures': [{'source': 0}], 'materials': [{%s}, {" UNLIT "}],"
             "'nodes': [%s], 'extensions': {'KHR_lights_punctual': {'lights': [%s]}}",
             c.material, c.nodes ? c.nodes : CARD, c.light ? c.light : "");
    assert_ok(tw_engine_load(engine, make_glb(m, "card.glb", members), NULL, &error));
    cJSON *camera = test_json("{'position': [0, 0, 5], 'target': [0, 0, 0], 'ortho_height': 2}");
    assert_ok(tw_engine_aim(engine, camera, NULL, &error));
    cJSON_Delete(camera);
    test_set(engine, "{'scene.background': false, 'scene.environment': '', 'scene.environment_intensity': 0, "
                     "'scene.sun_intensity': 0}");
}

/* RGBA, half way up and a share of the way across; valid until the next call. */
static const float *seen(double across, const char *set) {
    static float color[4];
    tw_image picture = TAKE(engine, .set = set);
    memcpy(color, pixel_at(&picture, across, 0.5), sizeof color);
    tw_image_free(&picture);
    return color;
}

static void assert_color(const float *color, double r, double g, double b) {
    assert_near(color[0], r, 0.002 + 0.01 * r);
    assert_near(color[1], g, 0.002 + 0.01 * g);
    assert_near(color[2], b, 0.002 + 0.01 * b);
}

/* Lights the card with an even grey of 0.5, and a patch of 2x2 texels in the middle, which is towards -z. */
static void surround(float patch) {
    static float texels[64][128];
    for (int y = 0; y < 64; y++)
        for (int x = 0; x < 128; x++)
            texels[y][x] = (y == 31 || y == 32) && (x == 63 || x == 64) ? patch : 0.5f;
    tw_bytes file;
    const char *path = test_scratch(patch > 1 ? "sunny.exr" : "even.exr");
    assert_ok(tw_exr_encode(&(tw_image){128, 64, 1, TW_F32, texels}, NULL, NULL, &file, &error));
    assert_ok(tw_file_write(path, file.data, file.size, true, &error));
    free(file.data);
    assert_ok(tw_engine_set(engine, "scene.environment", path, &error));
    test_set(engine, "{'scene.environment_intensity': 1, 'scene.sun_intensity': 1}");
}

static void colour_maps_are_srgb_and_shrink_in_linear_light(void **state) {
    (void)state;
    SHOW("'emissiveFactor': [1, 1, 0.5], 'emissiveTexture': {'index': 0},"
         "'extensions': {'KHR_materials_emissive_strength': {'emissiveStrength': 8}}",
         .texture = PICTURE(1, 128, 255, 255, 255));
    assert_color(seen(0.5, NULL), 8 * 0.2159, 8, 4);
    assert_color(seen(0.5, "{'scene.emissive_intensity': 0.5}"), 4 * 0.2159, 4, 2);

    SHOW(UNLIT ", 'pbrMetallicRoughness': {'baseColorTexture': {'index': 0,"
               " 'extensions': {'KHR_texture_transform': {'scale': [111, 111]}}}}",
         .texture = PICTURE(2, 255, 0, 0, 255, 0, 255, 0, 255));
    assert_color(seen(0.3, NULL), 0.5, 0.5, 0);
}

static void only_front_faces_show_and_a_mirrored_node_keeps_its_front(void **state) {
    (void)state;
    SHOW(UNLIT, "{'mesh': 0, 'scale': [-1, 1, 1]}");
    assert_color(seen(0.5, NULL), 1, 1, 1);
    SHOW(UNLIT, "{'mesh': 0, 'rotation': [0, 1, 0, 0]}");
    assert_color(seen(0.5, NULL), 0, 0, 0);
    SHOW(UNLIT ", 'doubleSided': true", "{'mesh': 0, 'rotation': [0, 1, 0, 0]}");
    assert_color(seen(0.5, NULL), 1, 1, 1);
}

static void alpha_masks_covers_and_blends(void **state) {
    (void)state;
    /* Alpha rises from 0 at a quarter of the width to 1 at three quarters; the cut is mid-way in pixel 12. */
    SHOW(UNLIT ", 'alphaMode': 'MASK', 'alphaCutoff': 0.28125,"
               " 'pbrMetallicRoughness': {'baseColorTexture': {'index': 0}}",
         .texture = PICTURE(2, 255, 255, 255, 0, 255, 255, 255, 255));
    assert_true(seen(11.5 / 32, NULL)[3] == 0 && seen(13.5 / 32, NULL)[3] == 1);
    assert_near(seen(12.5 / 32, "{'render.msaa': 4}")[3], 0.5, 0.01);
    float hard = seen(12.5 / 32, "{'render.msaa': 4, 'render.alpha_to_coverage': false}")[3];
    assert_true(hard == 0 || hard == 1);

    SHOW(UNLIT ", 'alphaMode': 'BLEND', 'pbrMetallicRoughness': {'baseColorFactor': [1, 0, 0, 0.25]}",
         CARD_AND_BACKING);
    assert_color(seen(0.5, NULL), 1, 0.75, 0.75);
}

#define LAMP "{'translation': [0, 0, 1], 'extensions': {'KHR_lights_punctual': {'light': 0}}}"
#define LIT_CARD CARD ", " LAMP

static void lamps_fall_off_and_keep_to_their_cones(void **state) {
    (void)state;
    SHOW(CHALK, LIT_CARD, "{'type': 'point', 'intensity': 2, 'color': [1, 0.5, 0]}");
    for (int x = 16; x < 32; x += 5) {
        double distance = hypot(hypot((x + 0.5) / 16 - 1, 1 / 32.0), 1),
               red = 0.5 / M_PI * 2 / pow(distance, 3);
        assert_color(seen((x + 0.5) / 32, NULL), red, red / 2, 0);
    }
    SHOW(CHALK, LIT_CARD, "{'type': 'spot', 'spot': {'innerConeAngle': 0.2, 'outerConeAngle': 0.4}}");
    assert_near(seen(0.5, NULL)[0], 0.5 / M_PI, 0.002);
    assert_true(seen(0.75, NULL)[0] == 0);
}

static void many_lamps_add_up(void **state) {
    (void)state;
    char nodes[4096] = CARD;
    for (int i = 0; i < 40; i++)
        snprintf(nodes + strlen(nodes), sizeof nodes - strlen(nodes), ", " LAMP);
    SHOW(CHALK, nodes, "{'type': 'point', 'intensity': 0.05}");
    assert_near(seen(0.5, NULL)[0], 40 * 0.05 * 0.5 / M_PI, 0.003);
}

static void a_normal_map_leans_the_surface(void **state) {
    (void)state;
    SHOW(CHALK ", 'normalTexture': {'index': 0}", LIT_CARD, "{'type': 'directional'}",
         PICTURE(1, 204, 128, 230, 255));
    double lean = asin(0.6); /* towards +x, which a sun at +z reaches by turning anticlockwise */
    assert_near(seen(0.5, "{'scene.sun_intensity': 1}")[0], 0.5 / M_PI * cos(lean), 0.002);
    assert_near(seen(0.5, "{'scene.sun_intensity': 1, 'scene.sun_azimuth': -37}")[0], 0.5 / M_PI, 0.002);
}

static void the_sun_casts_shadows(void **state) {
    (void)state;
    SHOW(CHALK, LIT_CARD ", {'mesh': 1, 'translation': [2, 0, 1]}", "{'type': 'directional'}");
    test_set(engine, "{'scene.sun_intensity': 1}");
    double lit = 0.5 / M_PI * M_SQRT1_2;
    assert_near(seen(0.4, "{'scene.sun_azimuth': -45}")[0], lit, 0.002);
    assert_true(seen(0.6, "{'scene.sun_azimuth': -45}")[0] == 0);
    assert_near(seen(0.6, "{'scene.sun_azimuth': -45, 'scene.shadows': false}")[0], lit, 0.002);
}

static void white_things_vanish_in_even_light(void **state) {
    (void)state;
    static const char *const materials[] = {
        "'pbrMetallicRoughness': {'metallicFactor': 0}",
        "'pbrMetallicRoughness': {'roughnessFactor': 1}",
        "'pbrMetallicRoughness': {'roughnessFactor': 0.2}",
        "'extensions': {'KHR_materials_clearcoat': {'clearcoatFactor': 1}}",
        "'extensions': {'KHR_materials_sheen': {'sheenColorFactor': [1, 1, 1], 'sheenRoughnessFactor': 0.8}}",
        "'extensions': {'KHR_materials_pbrSpecularGlossiness': {'glossinessFactor': 0.7}}",
    };
    for (size_t i = 0; i < sizeof materials / sizeof *materials; i++) {
        SHOW(materials[i], "{'mesh': 0, 'rotation': [0, 0.38268, 0, 0.92388]}");
        surround(0.5f);
        assert_near(seen(0.5, NULL)[1], 0.5, 0.02);
        assert_color(seen(0, "{'scene.background': true}"), 0.5, 0.5, 0.5);
    }
}

static void layers_show_on_a_black_base(void **state) {
    (void)state;
    SHOW("'pbrMetallicRoughness': {'baseColorFactor': [0, 0, 0, 1], 'roughnessFactor': 0},"
         "'extensions': {'KHR_materials_clearcoat': {'clearcoatFactor': 1}, 'KHR_materials_sheen': "
         "{'sheenColorFactor': [0, 0, 1], 'sheenRoughnessFactor': 1}}");
    surround(0.5f);
    const float *color = seen(0.5, NULL);
    assert_between(color[0] / 0.5, 0.04, 0.055);
    assert_between((color[2] - color[0]) / 0.5, 0.08, 0.14);
}

static void an_environments_sun_keeps_its_energy_and_turns_with_it(void **state) {
    (void)state;
    SHOW(CHALK);
    surround(500);
    double sun = 0.5 / M_PI * 499.5 * 4 * pow(M_PI / 64, 2);
    assert_near(seen(0.5, NULL)[0], 0.25, 0.01);
    assert_near(seen(0.5, "{'scene.environment_rotation': 180}")[0], 0.25 + sun, 0.03 * sun);
    assert_near(seen(0.5, "{'scene.environment_rotation': 120}")[0], 0.25 + sun / 2, 0.05 * sun);
}

static void glass_absorbs_with_thickness(void **state) {
    (void)state;
    SHOW("'pbrMetallicRoughness': {'metallicFactor': 0, 'roughnessFactor': 0}, 'extensions': {"
         "'KHR_materials_transmission': {'transmissionFactor': 1}, 'KHR_materials_volume':"
         " {'thicknessFactor': 0.5, 'attenuationDistance': 0.25, 'attenuationColor': [1, 0.5, 0.1]}}",
         CARD_AND_BACKING);
    assert_color(seen(0.5, NULL), 0.96, 0.96 * 0.25, 0.96 * 0.01);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(colour_maps_are_srgb_and_shrink_in_linear_light),
        cmocka_unit_test(only_front_faces_show_and_a_mirrored_node_keeps_its_front),
        cmocka_unit_test(alpha_masks_covers_and_blends),
        cmocka_unit_test(lamps_fall_off_and_keep_to_their_cones),
        cmocka_unit_test(many_lamps_add_up),
        cmocka_unit_test(a_normal_map_leans_the_surface),
        cmocka_unit_test(the_sun_casts_shadows),
        cmocka_unit_test(white_things_vanish_in_even_light),
        cmocka_unit_test(layers_show_on_a_black_base),
        cmocka_unit_test(an_environments_sun_keeps_its_energy_and_turns_with_it),
        cmocka_unit_test(glass_absorbs_with_thickness),
    };
    return cmocka_run_group_tests(tests, open_engine, close_engine);
}

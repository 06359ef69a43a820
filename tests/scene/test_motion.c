/* Last frame, read where the motion vectors point, must be this frame. The subject is an unlit card whose red
 * and green tell each point of it from every other, so the difference can be given in pixels. */
#include <math.h>

#include "tests/scene/take.h"
#include "tests/support/maker.h"

enum { SIZE = 96, FRAME = 9 };

#define TRACK(node, path, output)                                                                            \
    "'animations': [{'samplers': [{'input': 5, 'output': " #output                                           \
    "}], 'channels': [{'sampler': 0, 'target': {'node': " #node ", 'path': '" path "'}}]}]"
#define SLIDE(node) TRACK(node, "translation", 6)
#define TURN(node) TRACK(node, "rotation", 7)
#define MORPH TRACK(1, "weights", 8)

/* Nodes: 0 is the camera, 1 the card, 2 its parent, 3 and 4 its joints. A track lasts a quarter of a second.
 */
static tw_engine *show_card(const char *card, const char *animation) {
    maker *m = make_triangle();
    make_floats(m, "VEC3", -1, -1, 0, 1, -1, 0, -1, 1, 0, 1, 1, 0);
    make_floats(m, "VEC3", 0, 0, 1, 1, 0, 1, 0, 1, 1, 1, 1, 1);
    make_array(m, U8, "VEC4", (uint8_t[]){0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0}, 16, "");
    make_floats(m, "VEC4", 1, 0, 0, 0, 1, 0, 0, 0, 0.5f, 0.5f, 0, 0, 0, 1, 0, 0);
    make_floats(m, "SCALAR", 0, 0.25f);
    make_floats(m, "VEC3", -0.9f, 0.6f, -0.6f, 0.6f, -0.4f, 0.4f);
    make_floats(m, "VEC4", -0.1f, -0.2f, -0.4f, 0.889f, 0.1f, 0.1f, 0.3f, 0.943f);
    make_floats(m, "SCALAR", -0.6f, 1);
    make_floats(m, "VEC3", 0, 0, 0, 0.8f, 0.2f, 0, -0.6f, 0.5f, 0.3f, 0.5f, 0.9f, -0.4f);
    char members[2048];
    snprintf(members, sizeof members,
             "'meshes': [{'primitives': [{'mode': 5, 'material': 0, 'targets': [{'POSITION': 9}],"
             " 'attributes': {'POSITION': 1, 'COLOR_0': 2, 'JOINTS_0': 3, 'WEIGHTS_0': 4}}]}],"
             "'materials': [{'extensions': {'KHR_materials_unlit': {}}}], 'skins': [{'joints': [3, 4]}],"
             "'cameras': [{'type': 'perspective', 'perspective': {'yfov': 0.8, 'znear': 0.1}}],"
             "'nodes': [{'children': [5]}, {'mesh': 0%s}, {'children': [1]}, {'children': [4]}, {},"
             " {'name': 'eye', 'camera': 0, 'translation': [0, 0, 4]}], %s",
             card, animation);
    tw_engine *engine = test_engine(make_glb(m, "card.glb", members), SIZE, SIZE);
    test_set(engine, "{'taa.mode': 'off', 'ao.enabled': false, 'gi.enabled': false, 'bloom.enabled': false, "
                     "'scene.background': false}");
    return engine;
}

static bool is_well_inside(const tw_image *image, double x, double y) {
    for (int i = 0; i < 4; i++)
        if (tap(image, x + (i & 1 ? 1 : -1), y + (i & 2 ? 1 : -1), 2) < 0.99f) return false;
    return x > 1 && y > 1 && x < SIZE - 2 && y < SIZE - 2;
}

static void check_reprojection(tw_engine *engine, const char *set, double tolerance) {
    const char *eye = "{'name': 'eye'}";
    tw_image before = TAKE(engine, .frame = FRAME - 1, .camera = eye, .set = set);
    tw_image now = TAKE(engine, .frame = FRAME, .camera = eye, .set = set);
    tw_image motion = TAKE(engine, "motion", .frame = FRAME, .camera = eye, .set = set);
    double moved = 0, missed = 0, slope = 0, count = 0;
    for (int y = 0; y < SIZE; y++)
        for (int x = 0; x < SIZE; x++) {
            const float *step = tw_image_pixel(&motion, x, y), *color = tw_image_pixel(&now, x, y);
            double from_x = x + step[0], from_y = y + step[1];
            if (!is_well_inside(&now, x, y) || !is_well_inside(&before, from_x, from_y)) continue;
            missed += hypotf(tap(&before, from_x, from_y, 0) - color[0],
                             tap(&before, from_x, from_y, 1) - color[1]);
            slope += hypotf(tap(&now, x + 1, y, 0) - color[0], tap(&now, x + 1, y, 1) - color[1]);
            moved += hypotf(step[0], step[1]);
            count++;
        }
    print_message("moved %.2f px, missed by %.3f px\n", moved / count, missed / slope);
    assert_true(count > 1500);
    assert_between(moved / count, 0.7, 10);
    assert_between(missed / slope, 0, tolerance);
    tw_image_free(&before);
    tw_image_free(&now);
    tw_image_free(&motion);
}

/* Half floats hold the colour to about a fiftieth of a pixel. */
static void check_card(const char *card, const char *animation) {
    tw_engine *engine = show_card(card, animation);
    check_reprojection(engine, NULL, 0.03);
    check_reprojection(engine, "{'render.msaa': 4}", 0.05);
    tw_engine_destroy(engine);
}

static void the_camera_moves(void **state) {
    (void)state;
    check_card("", SLIDE(0));
    check_card("", TURN(0));
}

static void a_node_or_its_parent_moves(void **state) {
    (void)state;
    check_card("", SLIDE(1));
    check_card(", 'scale': [-1.2, 0.9, 1]", TURN(2));
}

static void a_skin_moves(void **state) {
    (void)state;
    check_card(", 'skin': 0", TURN(4));
    check_card(", 'skin': 0", SLIDE(3));
}

static void a_morph_moves(void **state) {
    (void)state;
    check_card("", MORPH);
    check_card(", 'skin': 0", MORPH);
}

static void what_stands_still_has_no_motion_however_it_is_jittered(void **state) {
    (void)state;
    tw_engine *engine = show_card(", 'skin': 0", SLIDE(2)); /* a skinned mesh ignores its own node */
    tw_image motion = TAKE(engine, "motion", .frame = FRAME, .warmup = 2, .set = "{'taa.mode': 'variance'}");
    for (int i = 0; i < 2 * SIZE * SIZE; i++)
        assert_near(((float *)motion.pixels)[i], 0, 1e-3);
    tw_image_free(&motion);
    tw_engine_destroy(engine);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_camera_moves),
        cmocka_unit_test(a_node_or_its_parent_moves),
        cmocka_unit_test(a_skin_moves),
        cmocka_unit_test(a_morph_moves),
        cmocka_unit_test(what_stands_still_has_no_motion_however_it_is_jittered),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Keyframes, clips, skins and morph targets. */
#include <math.h>

#include "tests/support/maker.h"

#define CLIP(node, path, interpolation, output)                                                              \
    "{'channels': [{'sampler': 0, 'target': {'node': " #node ", 'path': '" path "'}}],"                      \
    " 'samplers': [{'input': 1, 'output': " #output ", 'interpolation': '" interpolation "'}]}"

/* Accessor 1 has keys at 1 s and 3 s. */
static maker *make_timed(void) {
    maker *m = make_triangle();
    make_floats(m, "SCALAR", 1, 3);
    return m;
}

typedef struct posed {
    float world[16], weights[2];
} posed;

static posed pose_at(const tw_model *model, int node, double time) {
    tw_pose pose;
    tw_error error;
    assert_ok(tw_pose_alloc(model, &pose, &error));
    tw_model_pose(model, time, &pose);
    posed result = {0};
    memcpy(result.world, pose.world[node], sizeof result.world);
    memcpy(result.weights, pose.weights, model->weight_count * sizeof(float));
    tw_pose_free(&pose);
    return result;
}

static float x_at(const tw_model *model, int node, double time) {
    return pose_at(model, node, time).world[12];
}

static void each_interpolation_is_kept_and_looped(void **state) {
    (void)state;
    maker *m = make_timed();
    make_floats(m, "VEC3", 2, 0, 0, 6, 0, 0);
    make_floats(m, "VEC3", 9, 9, 9, 2, 0, 0, 1, 0, 0, -3, 0, 0, 6, 0, 0, 9, 9, 9);
    tw_model model = read_made(
        m, TRIANGLE_MESH ", 'nodes': [{'mesh': 0}, {'mesh': 0}, {'mesh': 0}], 'animations': [" CLIP(
               0, "translation", "LINEAR", 2) "," CLIP(1, "translation", "STEP",
                                                       2) "," CLIP(2, "translation", "CUBICSPLINE", 3) "]");
    assert_near(x_at(&model, 0, 0.5), 2, 1e-5);
    assert_near(x_at(&model, 0, 1.5), 3, 1e-5);
    assert_near(x_at(&model, 0, 3000001.5), 3, 1e-5);
    assert_near(x_at(&model, 1, 2.9), 2, 1e-5);
    /* The Hermite basis at a quarter, times value, span by out-tangent, value, and span by in-tangent. */
    assert_near(x_at(&model, 2, 1.5), 0.84375 * 2 + 0.140625 * 2 + 0.15625 * 6 - 0.046875 * -6, 1e-5);
    assert_true(model.max[0] > 6.5f);
    tw_model_free(&model);
}

static void rotations_take_the_short_way_at_an_even_pace(void **state) {
    (void)state;
    maker *m = make_timed();
    make_array(m, I16, "VEC4", (int16_t[]){0, 0, 0, 32767, 0, 0, -28377, -16384}, 16, ", 'normalized': true");
    tw_model model =
        read_made(m, TRIANGLE_MESH ", 'nodes': [{'mesh': 0, 'scale': [2, 2, 2]}], 'animations': [" CLIP(
                         0, "rotation", "LINEAR", 2) "]");
    posed quarter = pose_at(&model, 0, 1.5); /* of 120 degrees */
    assert_values(quarter.world, sqrtf(3), 1, 0);
    tw_model_free(&model);
}

static void of_rival_clips_the_first_plays(void **state) {
    (void)state;
    maker *m = make_timed();
    make_floats(m, "VEC3", 1, 0, 0, 1, 0, 0);
    make_floats(m, "VEC3", 7, 0, 0, 7, 0, 0);
    tw_model model = read_made(m, TRIANGLE ", 'animations': [" CLIP(0, "translation", "LINEAR", 2) "," CLIP(
                                      0, "translation", "LINEAR", 3) "]");
    assert_near(x_at(&model, 0, 2), 1, 1e-6);
    assert_non_null(strstr(logged, "playing 1 of 2"));
    tw_model_free(&model);
}

static void morph_weights_are_animated(void **state) {
    (void)state;
    maker *m = make_timed();
    make_floats(m, "SCALAR", 0, 1, 1, 0);
    make_floats(m, "VEC3", 0, 0, 0, 0, 0, 0, 0, 0, 4);
    make_accessor(m, "'componentType': 5126, 'type': 'VEC3', 'count': 3");
    tw_model model = read_made(
        m, "'nodes': [{'mesh': 0}], 'meshes': [{'weights': [0.5, 0.125], 'primitives': [{'attributes':"
           " {'POSITION': 0}, 'targets': [{'POSITION': 4}, {'POSITION': 3}]}]}], 'animations': [" CLIP(
               0, "weights", "LINEAR", 2) "]");
    assert_values(model.weights, 0.5f, 0.125f);
    assert_values(model.deltas[5].position, 0, 0, 4);
    posed quarter = pose_at(&model, 0, 1.5);
    assert_values(quarter.weights, 0.25f, 0.75f);
    assert_true(model.nodes[0].animated);
    tw_model_free(&model);
}

#define SKINNED(joints)                                                                                      \
    "'meshes': [{'primitives': [{'attributes': {'POSITION': 0, 'JOINTS_0': 1, 'WEIGHTS_0': 2, 'JOINTS_1': "  \
    "3,"                                                                                                     \
    " 'WEIGHTS_1': 4}}]}], 'skins': [{'joints': " joints                                                     \
    "}], 'scenes': [{'nodes': [0]}], 'nodes': [{'mesh': 0,"                                                  \
    " 'skin': 0, 'translation': [99, 0, 0]}, {'name': 'twin', 'translation': [0, 0, 8]}, {'name': 'twin'}]"

static void skins_bind_by_index_and_keep_the_strongest_joints(void **state) {
    (void)state;
    maker *m = make_triangle();
    make_array(m, U8, "VEC4", (uint8_t[12]){0, 0, 0, 0, 0, 200}, 12, "");
    make_floats(m, "VEC4", 0.1f, 0.1f, 0.1f, 0.05f, 2, 0, 0, 0, 0, 0, 0, 0);
    make_array(m, U16, "VEC4", (uint16_t[12]){1}, 24, "");
    make_array(m, U8, "VEC4", (uint8_t[12]){153}, 12, ", 'normalized': true");
    tw_model model = read_made(m, SKINNED("[2, 1]"));
    assert_values(model.max, 1, 1, 8 * 0.6f / 0.9f);
    assert_values(model.vertices[1].weights, 1, 0, 0, 0);
    tw_model_free(&model);
    assert_refused(m, SKINNED("[2]"), TW_ERROR_BAD_FILE, "joints that its skin does not have");
}

static void lying_keys_are_refused(void **state) {
    (void)state;
    const char *json = TRIANGLE ", 'animations': [" CLIP(0, "translation", "LINEAR", 2) "]";
    maker *m = make_timed();
    make_floats(m, "VEC3", 0, 0, 0);
    assert_refused(m, json, TW_ERROR_BAD_FILE, "3 numbers for 2 keys");
    m = make_timed();
    make_floats(m, "VEC3", 0, 0, 0, NAN, 0, 0);
    assert_refused(m, json, TW_ERROR_BAD_FILE, "animations");
    m = make_triangle();
    make_floats(m, "SCALAR", 3, 1);
    make_floats(m, "VEC3", 0, 0, 0, 0, 0, 0);
    assert_refused(m, json, TW_ERROR_BAD_FILE, "out of order");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_interpolation_is_kept_and_looped),
        cmocka_unit_test(rotations_take_the_short_way_at_an_even_pace),
        cmocka_unit_test(of_rival_clips_the_first_plays),
        cmocka_unit_test(morph_weights_are_animated),
        cmocka_unit_test(skins_bind_by_index_and_keep_the_strongest_joints),
        cmocka_unit_test(lying_keys_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

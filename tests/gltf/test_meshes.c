/* Geometry, materials and the node tree. */
#include <math.h>
#include <stdlib.h>

#include "image/file.h"
#include "tests/support/maker.h"

#define ONE_PRIMITIVE(members) "'nodes': [{'mesh': 0}], 'meshes': [{'primitives': [{" members "}]}]"

static void a_bare_triangle_is_flat_grey(void **state) {
    (void)state;
    tw_model model = read_made(make_triangle(), TRIANGLE);
    assert_int_equal(model.index_count, 3);
    assert_true(model.primitives[0].flat);
    assert_values(model.vertices[2].position, 0, 1, 0);
    assert_values(model.vertices[2].color, 1, 1, 1, 1);
    assert_values(model.max, 1, 1, 0);
    assert_null(model.animate);
    assert_string_equal(logged, "");
    tw_model_free(&model);
}

static void quantised_and_interleaved_attributes_are_unpacked(void **state) {
    (void)state;
    maker *m = make_triangle();
    int16_t interleaved[] = {0, 0, 0, 0, 0, 32767, -300, 0, 0, 0, 32767, 0, 0, 200, 0, 0, 0, 0};
    make_view(m, interleaved, sizeof interleaved, ", 'byteStride': 12");
    make_accessor(m, "'bufferView': 1, 'componentType': 5122, 'type': 'VEC3', 'count': 3");
    make_accessor(m, "'bufferView': 1, 'byteOffset': 8, 'componentType': 5122, 'normalized': true, 'type': "
                     "'VEC2', 'count': 3");
    make_array(m, I8, "VEC3", (int8_t[]){0, 0, 127, 0, -128, 0, 0, 0, 0}, 9, ", 'normalized': true");
    make_array(m, U8, "VEC3", (uint8_t[]){255, 0, 51, 0, 0, 0, 0, 0, 0}, 9, ", 'normalized': true");
    make_floats(m, "VEC2", 0.25f, 0.125f, 0, 0, 0, 0);
    make_floats(m, "VEC4", 1, 0, 0, -1, 1, 0, 0, 1, NAN, 0, 0, 1);
    tw_model model = read_made(m, ONE_PRIMITIVE("'attributes': {'POSITION': 1, 'TEXCOORD_0': 2, 'NORMAL': 3,"
                                                " 'COLOR_0': 4, 'TEXCOORD_1': 5, 'TANGENT': 6}"));
    assert_values(model.vertices[1].position, -300, 0, 0);
    assert_values(model.vertices[0].uv[0], 0, 1);
    assert_values(model.vertices[0].uv[1], 0.25f, 0.125f);
    assert_values(model.vertices[1].normal, 0, -1, 0);
    assert_values(model.vertices[0].color, 1, 0, 0.2f, 1);
    assert_values(model.vertices[0].tangent, 1, 0, 0, -1);
    assert_values(model.vertices[2].tangent, 0, 0, 0, 0);
    tw_model_free(&model);
}

static void sparse_accessors_replace_elements(void **state) {
    (void)state;
    maker *m = make_triangle();
    make_view(m, (uint8_t[]){2}, 1, "");
    make_view(m, (float[]){0, 5, 0}, 12, "");
    make_accessor(m,
                  "'bufferView': 0, 'componentType': 5126, 'type': 'VEC3', 'count': 3, 'sparse': {'count': 1,"
                  " 'indices': {'bufferView': 1, 'componentType': 5121}, 'values': {'bufferView': 2}}");
    tw_model model = read_made(m, ONE_PRIMITIVE("'attributes': {'POSITION': 1}"));
    assert_values(model.max, 1, 5, 0);
    tw_model_free(&model);
}

static void every_mode_becomes_triangles(void **state) {
    (void)state;
    maker *m = make_triangle();
    make_floats(m, "VEC3", 0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0);
    const size_t triangles[] = {4 * 4, 2 * 6, 4 * 6, 3 * 6, 1, 2, 2};
    for (int mode = 0; mode < 7; mode++) {
        char json[256];
        snprintf(json, sizeof json, ONE_PRIMITIVE("'attributes': {'POSITION': 1}, 'mode': %d"), mode);
        tw_model model = read_made(m, json);
        assert_int_equal(model.index_count, 3 * triangles[mode]);
        assert_int_equal(model.materials[0].unlit, mode < 4);
        if (mode == 5) assert_memory_equal(model.indices, ((uint32_t[]){0, 1, 2, 2, 1, 3}), 24);
        assert_near(model.max[0], 1, 0.02);
        tw_model_free(&model);
    }
}

static void only_the_default_scene_is_shown(void **state) {
    (void)state;
    tw_model model = read_made(make_triangle(), TRIANGLE_MESH
                               ", 'scene': 1, 'scenes': [{'nodes': [1]}, {'nodes': [2]}], 'nodes': ["
                               "{'mesh': 0, 'scale': [2, 2, 2]}, {'mesh': 0, 'translation': [50, 0, 0]},"
                               "{'children': [0], 'rotation': [0, 0, 0.70710678, 0.70710678]}]");
    assert_values(model.min, -2, 0, 0);
    assert_values(model.max, 0, 2, 0);
    tw_model_free(&model);
}

static void instances_share_their_mesh(void **state) {
    (void)state;
    maker *m = make_triangle();
    make_floats(m, "VEC3", 10, 0, 0, 0, 0, 20);
    tw_model model =
        read_made(m, TRIANGLE_MESH ", 'nodes': [{'mesh': 0, 'extensions':"
                                   " {'EXT_mesh_gpu_instancing': {'attributes': {'TRANSLATION': 1}}}}]");
    assert_int_equal(model.vertex_count, 3);
    assert_values(model.max, 11, 1, 20);
    tw_model_free(&model);
}

static void materials_keep_what_assimp_drops(void **state) {
    (void)state;
    maker *m = make_triangle();
    tw_bytes png = make_png();
    make_view(m, png.data, png.size, "");
    free(png.data);
    tw_model model = read_made(
        m,
        ONE_PRIMITIVE(
            "'attributes': {'POSITION': 0}, 'material': 0") ", 'images': [{'uri': 'unused.png'}, "
                                                            "{'bufferView': 1}],"
                                                            "'samplers': [{'wrapS': 33071, 'wrapT': 33648, "
                                                            "'magFilter': 9728}], 'textures': [{'source': 1, "
                                                            "'sampler': 0}],"
                                                            "'materials': [{'alphaMode': 'MASK', "
                                                            "'alphaCutoff': 0.25, 'doubleSided': true, "
                                                            "'emissiveFactor': [1, 0.5, 0],"
                                                            " 'extensions': "
                                                            "{'KHR_materials_emissive_strength': "
                                                            "{'emissiveStrength': 8}},"
                                                            " 'emissiveTexture': {'index': 0, 'extensions': "
                                                            "{'KHR_texture_transform':"
                                                            "  {'texCoord': 1, 'offset': [0.5, 0], 'scale': "
                                                            "[2, 3], 'rotation': 1.57079633}}}}]");
    const tw_material *material = &model.materials[0];
    const tw_texture_use *use = &material->textures[TW_SLOT_EMISSIVE];
    assert_values(material->emissive, 8, 4, 0);
    assert_true(material->alpha_mode == TW_ALPHA_MASK && material->alpha_cutoff == 0.25f &&
                material->double_sided);
    assert_true(material->metallic == 1 && material->textures[TW_SLOT_BASE_COLOR].image == TW_NONE);
    assert_values(use->transform, 0, 3, 0.5f, -2, 0, 0);
    assert_true(use->uv_set == 1 && use->nearest && use->wrap[0] == TW_WRAP_CLAMP &&
                use->wrap[1] == TW_WRAP_MIRROR);
    assert_int_equal(model.image_count, 1);
    assert_memory_equal(model.images[use->image].pixels, "\xFF\0\0\xFF\0\xFF\0\xFF", 8);
    assert_string_equal(logged, "");
    tw_model_free(&model);
}

static void lights_and_cameras_follow_their_nodes(void **state) {
    (void)state;
    tw_model model =
        read_made(make_triangle(), TRIANGLE_MESH
                  ", 'cameras': [{'name': 'lens', 'perspective': {'yfov': 0.5, 'aspectRatio': 2}}, "
                  "{'orthographic': {'ymag': 3}}],"
                  "'extensions': {'KHR_lights_punctual': {'lights': [{'type': 'spot', 'color': [1, 0.5, 0], "
                  "'intensity': 4,"
                  " 'spot': {'outerConeAngle': 0.3}}]}}, 'nodes': [{'mesh': 0, 'extensions': "
                  "{'KHR_lights_punctual': {'light': 0}}},"
                  "{'name': 'Hero', 'camera': 0, 'translation': [0, 0, 5], 'scale': [1e-9, 1e-9, 1e-9]},"
                  "{'name': 'Hero', 'camera': 0}, {'name': 'default', 'camera': 1}]");
    const char *const *names = ((tw_gltf *)model.user)->camera_names,
                      *expected[] = {"default", "Hero", "lens", "camera2"};
    for (int i = 0; i < 4; i++)
        assert_string_equal(names[i], expected[i]);
    assert_null(names[4]);
    tw_camera hero = model.camera(&model, 1, 0, 1);
    assert_values(hero.position, 0, 0, 5);
    assert_values(hero.target, 0, 0, 0);
    assert_near(hero.fov, 28.648, 1e-3);
    assert_near(model.camera(&model, 3, 0, 1).ortho_height, 6, 1e-6);
    assert_true(model.lights[0].kind == TW_LIGHT_SPOT && model.lights[0].outer_cone == 0.3f);
    assert_values(model.lights[0].color, 4, 2, 0);
    tw_model_free(&model);
}

/* How far from the middle of the picture the furthest vertex is, where the edge is 1. */
static float reach_on_screen(const tw_model *model, float scale, float aspect) {
    tw_camera camera = model->camera(model, 0, 0, aspect);
    float view[16], reach = 0;
    tw_camera_view(&camera, view);
    for (size_t i = 0; i < model->vertex_count; i++) {
        const float *p = model->vertices[i].position;
        float seen[3];
        for (int row = 0; row < 3; row++)
            seen[row] =
                scale * (view[row] * p[0] + view[4 + row] * p[1] + view[8 + row] * p[2]) + view[12 + row];
        assert_true(seen[2] < 0);
        reach = fmaxf(reach, fmaxf(fabsf(seen[0]) / aspect, fabsf(seen[1])) / -seen[2]);
    }
    return reach / tanf(camera.fov * (float)M_PI / 360);
}

static void any_scale_is_framed(void **state) {
    (void)state;
    for (int power = -6; power <= 6; power += 6) {
        char json[256];
        snprintf(json, sizeof json, TRIANGLE_MESH ", 'nodes': [{'mesh': 0, 'scale': [1e%d, 1e%d, 1e%d]}]",
                 power, power, power);
        tw_model model = read_made(make_triangle(), json);
        assert_between(reach_on_screen(&model, powf(10, (float)power), 16 / 9.0f), 0.75, 1);
        assert_between(reach_on_screen(&model, powf(10, (float)power), 0.4f), 0.75, 1);
        tw_model_free(&model);
    }
}

static void a_distant_model_is_brought_to_the_origin(void **state) {
    (void)state;
    tw_model model =
        read_made(make_triangle(), TRIANGLE_MESH ", 'nodes': [{'children': [1]}, {'mesh': 0, 'translation': "
                                                 "[4e6, 0, -3e6], 'scale': [0.01, 0.01, 0.01]}]");
    assert_values(model.min, 0, -0.005f, 0);
    assert_values(model.max, 0.01f, 0.005f, 0);
    assert_non_null(strstr(logged, "becomes the origin"));
    tw_model_free(&model);
}

static void compressed_models_are_decoded(void **state) {
    (void)state;
    tw_model figure = must_read(test_public_file("gltf/RiggedFigure-Draco/RiggedFigure.gltf"));
    assert_int_equal(figure.index_count, 768);
    assert_int_equal(figure.joint_count, 19);
    assert_between(figure.max[1] - figure.min[1], 1.3, 1.6);
    tw_model_free(&figure);

    tw_model apartment = must_read(test_public_file("gltf/DreamApartment.glb"));
    assert_between(apartment.index_count / 3.0, 170e3, 190e3);
    tw_model_free(&apartment);
}

/* grid.drc is a flat grid of 260 by 260 points, one unit apart, from `draco_encoder -cl 10 -qp 9`. */
static void draco_meshes_may_pass_65536_vertices(void **state) {
    (void)state;
    tw_bytes packed;
    tw_error error;
    assert_ok(tw_file_read(test_file("gltf/grid.drc"), 1 << 15, &packed, &error));
    maker *m = make_triangle();
    make_view(m, packed.data, packed.size, "");
    free(packed.data);
    make_accessor(m, "'componentType': 5126, 'type': 'VEC3', 'count': 67600");
    make_accessor(m, "'componentType': 5125, 'type': 'SCALAR', 'count': 402486");
    tw_model model = read_made(
        m,
        ONE_PRIMITIVE("'attributes': {'POSITION': 1}, 'indices': 2, 'extensions':"
                      " {'KHR_draco_mesh_compression': {'bufferView': 1, 'attributes': {'POSITION': 0}}}"));
    double area = 0;
    for (size_t i = 0; i < model.index_count; i += 3) {
        const float *a = model.vertices[model.indices[i]].position,
                    *b = model.vertices[model.indices[i + 1]].position,
                    *c = model.vertices[model.indices[i + 2]].position;
        area += fabsf((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) / 2;
    }
    assert_near(area, 259 * 259, 1);
    tw_model_free(&model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bare_triangle_is_flat_grey),
        cmocka_unit_test(quantised_and_interleaved_attributes_are_unpacked),
        cmocka_unit_test(sparse_accessors_replace_elements),
        cmocka_unit_test(every_mode_becomes_triangles),
        cmocka_unit_test(only_the_default_scene_is_shown),
        cmocka_unit_test(instances_share_their_mesh),
        cmocka_unit_test(materials_keep_what_assimp_drops),
        cmocka_unit_test(lights_and_cameras_follow_their_nodes),
        cmocka_unit_test(any_scale_is_framed),
        cmocka_unit_test(a_distant_model_is_brought_to_the_origin),
        cmocka_unit_test(compressed_models_are_decoded),
        cmocka_unit_test(draco_meshes_may_pass_65536_vertices),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The files that a model names, damaged models, and the importer's limits. */
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "image/file.h"
#include "tests/support/maker.h"

#define TEXTURED(uri)                                                                                        \
    "'nodes': [{'mesh': 0}], 'meshes': [{'primitives': [{'attributes': {'POSITION': 0}, 'material': 0}]}],"  \
    "'materials': [{'normalTexture': {'index': 0}}], 'textures': [{'source': 0}], 'images': [{'uri': '" uri  \
    "'}]"

static void write_bytes(const char *name, const void *data, size_t size) {
    tw_error error;
    assert_ok(tw_file_write(test_scratch(name), data, size, true, &error));
}

static void write_png(const char *name) {
    tw_bytes png = make_png();
    write_bytes(name, png.data, png.size);
    free(png.data);
}

static void uris_are_found_however_they_are_written(void **state) {
    (void)state;
    maker *m = make_triangle();
    tw_error error;
    assert_ok(tw_folder_make(test_scratch("sub dir"), 0700, &error));
    write_bytes("sub dir/❤.bin", m->data, m->size);
    write_bytes("100%41.bin", m->data, m->size);
    write_png("a b.png");
    const char *uris[] = {"sub%20dir/%E2%9D%A4.bin", "sub dir/❤.bin", "./sub dir\\\\❤.bin", "100%41.bin"};
    for (int i = 0; i < 4; i++) {
        tw_model model = must_read(make_gltf(m, "MODEL.GLTF", uris[i], TEXTURED("a%20b.png")));
        const tw_gltf *gltf = model.user;
        assert_int_equal(model.image_count, 1);
        assert_int_equal(gltf->file_count, 3);
        assert_string_equal(tw_path_name(gltf->files[0]), "MODEL.GLTF");
        assert_string_equal(tw_path_name(gltf->files[2]), "a b.png");
        tw_model_free(&model);
    }
    tw_model model = must_read(make_gltf(
        m, "data.gltf",
        "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA", TRIANGLE));
    assert_values(model.max, 1, 1, 0);
    tw_model_free(&model);
}

static void a_lost_texture_warns_and_a_lost_buffer_fails(void **state) {
    (void)state;
    test_write("text.png", "not a picture");
    const char *documents[] = {TEXTURED("gone.png"), TEXTURED("text.png")},
               *names[] = {"gone.png", "text.png"};
    tw_model model;
    for (int i = 0; i < 2; i++) {
        model = read_made(make_triangle(), documents[i]);
        assert_int_equal(model.materials[0].textures[TW_SLOT_NORMAL].image, TW_NONE);
        assert_non_null(strstr(logged, names[i]));
        tw_model_free(&model);
    }
    tw_error error;
    assert_fails(try_read(make_gltf(make_triangle(), "a.gltf", "gone.bin", TRIANGLE), NULL, &model, &error),
                 TW_ERROR_NOT_FOUND, "gone.bin");
}

static void references_stay_within_the_roots(void **state) {
    (void)state;
    maker *m = make_triangle();
    tw_error error;
    const char *folder = test_scratch("root");
    assert_ok(tw_folder_make(folder, 0700, &error));
    write_png("outside.png");
    write_png("root/inside.png");
    write_bytes("outside.bin", m->data, m->size);
    assert_int_equal(symlink("../outside.png", test_scratch("root/link.png")), 0);
    tw_roots *roots = tw_roots_create(&folder, 1, &error);

    tw_model model;
    const char *escapes[] = {TEXTURED("../outside.png"), TEXTURED("%2E%2E%2Foutside.png"),
                             TEXTURED("link.png"), TEXTURED("../absent.png")};
    for (int i = 0; i < 4; i++)
        assert_fails(try_read(make_glb(m, "root/a.glb", escapes[i]), roots, &model, &error), TW_ERROR_DENIED,
                     ".png");
    const char *path = make_gltf(m, "root/a.gltf", test_scratch("outside.bin"), TRIANGLE);
    assert_fails(try_read(path, roots, &model, &error), TW_ERROR_DENIED, "outside.bin");

    assert_ok(try_read(make_glb(m, "root/a.glb", TEXTURED("inside.png")), roots, &model, &error));
    assert_int_equal(model.image_count, 1);
    tw_model_free(&model);
    tw_roots_release(roots);
}

static void extensions_are_named(void **state) {
    (void)state;
    maker *m = make_triangle();
    assert_refused(m, TRIANGLE ", 'extensionsRequired': ['KHR_texture_basisu']", TW_ERROR_UNSUPPORTED,
                   "KHR_texture_basisu, which is not supported; unpack");
    tw_model model =
        read_made(m, TRIANGLE ", 'extensionsUsed': ['KHR_materials_iridescence', 'KHR_materials_unlit']");
    assert_string_equal(logged, "made.glb: optional extensions are ignored: KHR_materials_iridescence\n");
    tw_model_free(&model);
}

static void other_files_are_told_apart(void **state) {
    (void)state;
    tw_model model;
    tw_error error;
    assert_fails(
        try_read(test_write("a.glb", "version https://git-lfs.github.com/spec/v1\n"), NULL, &model, &error),
        TW_ERROR_BAD_FILE, "git lfs pull");
    assert_fails(try_read(test_write("a.gltf", "\xEF\xBB\xBF{\"asset\": {\"version\": \"1.0\"}}"), NULL,
                          &model, &error),
                 TW_ERROR_UNSUPPORTED, "only glTF 2");
    assert_fails(try_read(test_write("a.gltf", "{\n\"asset\": oops}"), NULL, &model, &error),
                 TW_ERROR_BAD_FILE, "line 2");
    assert_refused(make_triangle(), "'nodes': [{}]", TW_ERROR_UNSUPPORTED, "no mesh");
}

static void a_cut_off_file_is_refused(void **state) {
    (void)state;
    tw_bytes whole;
    tw_model model;
    tw_error error;
    assert_ok(tw_file_read(make_glb(make_triangle(), "whole.glb", TRIANGLE), 4096, &whole, &error));
    for (size_t size = 0; size < whole.size; size += size < 24 ? 3 : 23) {
        write_bytes("cut.glb", whole.data, size);
        assert_fails(try_read(test_scratch("cut.glb"), NULL, &model, &error), TW_ERROR_BAD_FILE, "cut.glb");
    }
    free(whole.data);
    write_bytes("cut.bin", "short", 5);
    assert_fails(try_read(make_gltf(make_triangle(), "a.gltf", "cut.bin", TRIANGLE), NULL, &model, &error),
                 TW_ERROR_BAD_FILE, "5 of its 36 bytes");
}

static void a_lying_file_is_refused(void **state) {
    (void)state;
    maker *m = make_triangle();
    make_accessor(m, "'bufferView': 0, 'componentType': 5126, 'type': 'VEC3', 'count': 4000000000");
    make_array(m, U8, "SCALAR", (uint8_t[]){0, 1, 2, 0, 1, 3}, 6, "");
    make_array(m, U32, "VEC3", (uint32_t[9]){0}, 36, "");
    make_array(m, F32, "VEC3", (uint32_t[9]){0x7FC00000}, 36, "");
    make_accessor(m, "'componentType': 5126, 'type': 'VEC3', 'count': 16777217");
    make_accessor(m, "'componentType': 5126, 'type': 'VEC3', 'count': 16000000");
#define PRIMITIVE(members) "'nodes': [{'mesh': 0}], 'meshes': [{'primitives': [{'attributes': " members "}]}]"
    static const char *const lies[][2] = {
        {PRIMITIVE("{'POSITION': 1}"), "claims 48000000000 bytes"},
        {PRIMITIVE("{'POSITION': 6}"), "has no data"},
        {PRIMITIVE("{'POSITION': 9}"), "accessors[9]"},
        {PRIMITIVE("{'POSITION': 2}"), "wrong type"},
        {PRIMITIVE("{'POSITION': 4}"), "not finite"},
        {PRIMITIVE("{'POSITION': 0, 'NORMAL': 5}"), "3 positions but"},
        {PRIMITIVE("{'POSITION': 0}, 'indices': 2"), "vertices that it does not have"},
        {PRIMITIVE("{'POSITION': 0}, 'mode': 7"), "mode"},
        {PRIMITIVE("{'POSITION': 0}, 'extensions': {'KHR_draco_mesh_compression': {'bufferView': 2}}"),
         "Draco"},
        {TRIANGLE_MESH ", 'nodes': [{'mesh': 0, 'children': [1]}, {'children': [0]}]", "its own ancestor"},
        {TRIANGLE_MESH ", 'nodes': [{'mesh': 0}, {'children': [0, 0]}]", "more than one parent"},
        {TRIANGLE_MESH ", 'nodes': [{'mesh': -1}]", "meshes[-1]"},
        {TRIANGLE_MESH ", 'nodes': [{'mesh': 0, 'scale': 'big'}]", "\"scale\" must be an array"},
    };
    for (size_t i = 0; i < sizeof lies / sizeof *lies; i++)
        assert_refused(m, lies[i][0], TW_ERROR_BAD_FILE, lies[i][1]);
    assert_refused(m, PRIMITIVE("{'POSITION': 5}"), TW_ERROR_LIMIT, "limit of 16777216");
}

static void the_parent_trusts_nothing(void **state) {
    (void)state;
    tw_model model = read_made(make_triangle(), TRIANGLE);
    tw_error error;
    int *indices[] = {(int *)&model.indices[1],
                      &model.primitives[0].material,
                      &model.primitives[0].target_count,
                      &model.nodes[0].parent,
                      &model.nodes[0].skin,
                      &model.nodes[0].primitive_count,
                      &model.materials[0].textures[TW_SLOT_EMISSIVE].image};
    for (size_t i = 0; i < sizeof indices / sizeof *indices; i++) {
        int right = *indices[i];
        *indices[i] = 3;
        assert_fails(tw_gltf_check(&model, &error), TW_ERROR_BAD_FILE, "out of range");
        *indices[i] = right;
    }
    assert_ok(tw_gltf_check(&model, &error));
    tw_model_free(&model);
}

/* A small file of two million vertices, all zero: about a second's work. */
static bool read_heavy(tw_task *task, tw_gltf_limits limits, tw_error *error) {
    maker *m = make_triangle();
    make_accessor(m, "'componentType': 5126, 'type': 'VEC3', 'count': 249999");
#define THRICE(text) text ", " text ", " text
    const char *path = make_glb(m, "heavy.glb",
                                "'nodes': [{'mesh': 0}], 'meshes': [{'primitives': [" THRICE(
                                    THRICE("{'attributes': {'POSITION': 1}}")) "]}]");
    tw_model model;
    bool done = tw_gltf_read(path, &(tw_load){.task = task}, limits, &model, error);
    tw_model_free(&model);
    assert_int_equal(waitpid(-1, NULL, WNOHANG), -1); /* no child is left, dead or alive */
    return done;
}

static void cancel(void *user, double done, double total, const char *doing) {
    (void)doing;
    if (done > 0 && done < total) atomic_store(&((tw_task *)user)->cancelled, true);
}

static void crash_the_importer(void *user, double done, double total, const char *doing) {
    (void)user, (void)done, (void)total, (void)doing;
    FILE *children = fopen("/proc/thread-self/children", "r");
    char pid[16];
    if (children && fgets(pid, sizeof pid, children)) kill(atoi(pid), SIGBUS);
    if (children) fclose(children);
}

static void the_importer_is_limited_and_may_die(void **state) {
    (void)state;
    tw_error error;
    assert_fails(read_heavy(NULL, (tw_gltf_limits){0.02, TW_GLTF_LIMITS.bytes}, &error), TW_ERROR_TIMEOUT,
                 "limit");
    assert_fails(read_heavy(NULL, (tw_gltf_limits){60, 100 << 20}, &error), TW_ERROR_LIMIT, "100 MiB");
    tw_task task = {.progress = cancel, .user = &task};
    assert_fails(read_heavy(&task, TW_GLTF_LIMITS, &error), TW_ERROR_CANCELLED, "cancelled");
    if (access("/proc/thread-self/children", R_OK)) skip();
    assert_fails(read_heavy(&(tw_task){.progress = crash_the_importer}, TW_GLTF_LIMITS, &error),
                 TW_ERROR_BAD_FILE, "the importer stopped");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(uris_are_found_however_they_are_written),
        cmocka_unit_test(a_lost_texture_warns_and_a_lost_buffer_fails),
        cmocka_unit_test(references_stay_within_the_roots),
        cmocka_unit_test(extensions_are_named),
        cmocka_unit_test(other_files_are_told_apart),
        cmocka_unit_test(a_cut_off_file_is_refused),
        cmocka_unit_test(a_lying_file_is_refused),
        cmocka_unit_test(the_parent_trusts_nothing),
        cmocka_unit_test(the_importer_is_limited_and_may_die),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

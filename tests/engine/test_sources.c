#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "image/encode.h"
#include "image/file.h"
#include "tests/support/engine.h"

static tw_error error;

static const char *write_png(const char *name, const tw_image *image) {
    const char *path = test_scratch(name);
    tw_bytes file;
    assert_ok(tw_png_encode(image, NULL, &file, &error) &&
              tw_file_write(path, file.data, file.size, true, &error));
    free(file.data);
    return path;
}

static const char *write_grey(const char *name, uint8_t value) {
    uint8_t pixels[8 * 4];
    memset(pixels, value, sizeof pixels);
    return write_png(name, &(tw_image){8, 4, 1, TW_U8, pixels});
}

static void an_8_bit_picture_comes_back_unchanged(void **state) {
    (void)state;
    tw_image original = {.width = 37, .height = 23, .channels = 3};
    assert_ok(tw_image_alloc(&original, &error));
    for (size_t i = 0; i < tw_image_size(&original); i++)
        ((uint8_t *)original.pixels)[i] = (uint8_t)(i * 7);
    tw_engine *engine = test_engine(write_png("all.PNG", &original), 0, 0);
    assert_ok(tw_engine_use_preset(engine, "neutral", &error));
    assert_true(test_difference(original, test_picture(engine, NULL)) == 0);
    tw_engine_destroy(engine);
}

static void a_fitted_picture_keeps_its_shape_and_its_padding_is_not_counted(void **state) {
    (void)state;
    tw_engine *engine = test_engine(write_grey("grey.png", 200), 20, 20);
    assert_ok(tw_engine_use_preset(engine, "neutral", &error));
    tw_query queries[] = {{0}, {.kind = TW_QUERY_STATS}};
    assert_ok(tw_engine_ask(engine, &(tw_subject){0}, queries, 2, NULL, NULL, &error));
    for (int y = 0; y < 20; y++)
        assert_int_equal(((uint8_t *)queries[0].image.pixels)[y * 60], y >= 5 && y < 15 ? 200 : 0);
    assert_int_equal(queries[1].stats->pixels, 200);
    assert_near(queries[1].stats->luma.mean, 200 / 255.0, 0.002);
    tw_query_free(&queries[0]);
    tw_query_free(&queries[1]);
    tw_engine_destroy(engine);
}

static void a_folder_plays_in_order_of_number_past_gaps_and_strays(void **state) {
    (void)state;
    mkdir(test_scratch("run"), 0700);
    write_grey("run/v2_9.png", 10);
    write_grey("run/v2_10.PNG", 20);
    write_grey("run/v2_100.png", 30);
    write_grey("run/poster1.png", 99);
    test_write("run/._v2_11.png", "resource fork");
    test_write("run/notes 3.txt", "");
    tw_engine *engine = test_engine(test_scratch("run"), 0, 0);
    assert_ok(tw_engine_use_preset(engine, "neutral", &error));
    for (int frame = 0; frame < 3; frame++) {
        assert_ok(tw_engine_seek(engine, frame, NULL, &error));
        tw_image picture = test_picture(engine, NULL);
        assert_int_equal(*(uint8_t *)picture.pixels, 10 * (frame + 1));
        tw_image_free(&picture);
    }
    assert_fails(tw_engine_seek(engine, 3, NULL, &error), TW_ERROR_INVALID, "0..2");

    write_grey("run/v2_009.png", 10);
    assert_fails(tw_engine_load(engine, test_scratch("run"), NULL, &error), TW_ERROR_BAD_FILE, "same number");
    mkdir(test_scratch("two"), 0700);
    assert_fails(tw_engine_load(engine, test_scratch("two"), NULL, &error), TW_ERROR_BAD_FILE,
                 "no numbered pictures");
    write_grey("two/a1.png", 1);
    write_grey("two/b1.png", 1);
    assert_fails(tw_engine_load(engine, test_scratch("two"), NULL, &error), TW_ERROR_BAD_FILE, "two runs");
    assert_fails(tw_engine_load(engine, "cortyard", NULL, &error), TW_ERROR_NOT_FOUND,
                 "did you mean \"courtyard\"");
    tw_engine_destroy(engine);
}

static void save_hdr(tw_engine *engine, const tw_shot *shot) {
    char name[32];
    snprintf(name, sizeof name, "recorded/%04d.exr", (int)shot->frame);
    tw_capture capture;
    tw_bytes file;
    tw_capture_options options = {.target = "hdr", .format = TW_FORMAT_EXR};
    assert_ok(tw_capture_take(engine, &(tw_subject){.shot = shot}, &options, &capture, NULL, NULL, &error));
    assert_ok(tw_capture_encode(&capture, &file, &error) &&
              tw_file_write(test_scratch(name), file.data, file.size, true, &error));
    free(file.data);
    tw_capture_free(&capture);
}

static void a_captured_run_plays_back_to_the_same_pictures(void **state) {
    (void)state;
    enum { LAST = 5 };
    mkdir(test_scratch("recorded"), 0700);
    tw_engine *engine = test_engine("roads", 96, 54);
    tw_shot shot;
    tw_shot_from_live(engine, &shot);
    shot.warmup = 1;
    for (shot.frame = 0; shot.frame <= LAST; shot.frame++)
        save_hdr(engine, &shot);

    shot.frame = shot.warmup = LAST;
    tw_image drawn = test_picture(engine, &shot);
    tw_source_release(shot.source);
    assert_ok(shot.source = tw_source_open(engine, test_scratch("recorded"), NULL, NULL, &error));
    assert_between(test_difference(drawn, test_picture(engine, &shot)), 0, 0.02);
    tw_shot_free(&shot);
    tw_engine_destroy(engine);
}

static void roots_hold_through_links_and_tell_nothing(void **state) {
    (void)state;
    const char *root = test_scratch("root");
    mkdir(root, 0700);
    mkdir(test_scratch("root2"), 0700);
    test_write("root/in.txt", "");
    test_write("root2/out.txt", "");
    assert_int_equal(symlink("../root2/out.txt", test_scratch("root/link.txt")), 0);
    tw_roots *roots = tw_roots_create(&root, 1, &error);
    char real[PATH_MAX];
    assert_ok(tw_roots_resolve(roots, NULL, "in.txt", real, &error));
    assert_fails(tw_roots_resolve(roots, NULL, "absent.txt", real, &error), TW_ERROR_NOT_FOUND, "absent.txt");
    const char *outside[] = {"link.txt", "../root2/out.txt", "../root2/absent.txt",
                             test_scratch("root2/out.txt")};
    for (int i = 0; i < 4; i++)
        assert_fails(tw_roots_resolve(roots, root, outside[i], real, &error), TW_ERROR_DENIED, "--root");
    tw_roots_release(roots);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_8_bit_picture_comes_back_unchanged),
        cmocka_unit_test(a_fitted_picture_keeps_its_shape_and_its_padding_is_not_counted),
        cmocka_unit_test(a_folder_plays_in_order_of_number_past_gaps_and_strays),
        cmocka_unit_test(a_captured_run_plays_back_to_the_same_pictures),
        cmocka_unit_test(roots_hold_through_links_and_tell_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

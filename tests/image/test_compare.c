#include <math.h>

#include "image/compare.h"
#include "image/convert.h"
#include "tests/image/pictures.h"

static tw_comparison compare(tw_image reference, tw_image test, double pixels_per_degree) {
    tw_error error;
    tw_comparison result;
    assert_ok(tw_image_compare(&reference, &test, &(tw_compare_desc){.pixels_per_degree = pixels_per_degree},
                               &result, &error));
    tw_image_free(&reference);
    tw_image_free(&test);
    return result;
}

static double flip_of(const char *reference, const char *test, double pixels_per_degree) {
    const char *paths[] = {test_public_file(reference), test_public_file(test)};
    return compare(load_picture(paths[0]), load_picture(paths[1]), pixels_per_degree).flip_mean;
}

static void agrees_with_nvidias_tool(void **state) {
    (void)state;
    assert_near(flip_of("flip/tree-ref.png", "flip/tree-test.png", 0), 0.133276, 0.00005);
    assert_near(flip_of("flip/tree-ref.png", "flip/tree-test.png", 30), 0.153698, 0.00005);
    assert_near(flip_of("flip/derived-venice-ref.exr", "flip/derived-venice-test.exr", 0), 0.166506, 0.00005);
}

static tw_image flat(int width, int height, uint8_t red, uint8_t green, uint8_t blue) {
    tw_image image = make_picture(width, height, 3, TW_U8);
    for (int i = 0; i < width * height; i++)
        memcpy((uint8_t *)image.pixels + 3 * i, (uint8_t[]){red, green, blue}, 3);
    return image;
}

static void the_ends_of_the_scale(void **state) {
    (void)state;
    tw_comparison same = compare(make_picture(131, 7, 3, TW_U8), make_picture(131, 7, 3, TW_U8), 0);
    assert_true(same.flip_max == 0 && same.max_error == 0 && isinf(same.psnr));
    assert_near(compare(flat(1, 1, 0, 255, 0), flat(1, 1, 0, 0, 255), 0).flip_mean, 1, 1e-4);
    assert_near(compare(flat(150, 130, 0, 255, 0), flat(150, 130, 0, 0, 255), 500).flip_mean, 1, 1e-4);
    tw_comparison one_code = compare(flat(9, 9, 100, 100, 100), flat(9, 9, 101, 101, 101), 1);
    assert_near(one_code.psnr, 20 * log10(255), 1e-3);
    assert_near(one_code.max_error, 1 / 255.0, 1e-6);
}

static void a_small_fault_is_found_where_it_is(void **state) {
    (void)state;
    tw_image broken = flat(400, 300, 120, 120, 120);
    for (int y = 122; y < 134; y++) /* across the corner of four tiles */
        memset(tw_image_pixel(&broken, 250, y), 30, 3 * 12);
    tw_comparison result = compare(flat(400, 300, 120, 120, 120), broken, 0);
    assert_int_equal(result.worst.x, 248);
    assert_int_equal(result.worst.y, 120);
    assert_true(result.flip_mean < TW_DEFAULT_TOLERANCE.mean);
    assert_false(tw_comparison_passes(&result, TW_DEFAULT_TOLERANCE));
}

/* Paints a grey square at the same place in a picture. */
static tw_image spotted(tw_image image, int side, int grey) {
    for (int y = 40; y < 40 + side; y++)
        memset(tw_image_pixel(&image, 50, y), grey, 3 * side);
    return image;
}

static void what_no_device_does_is_judged_strictly(void **state) {
    (void)state;
    tw_comparison alone =
        compare(flat(160, 90, 120, 120, 120), spotted(flat(160, 90, 120, 120, 120), 6, 60), 0);
    tw_comparison amid =
        compare(flat(160, 90, 120, 120, 121), spotted(flat(160, 90, 120, 120, 120), 6, 60), 0);
    assert_true(alone.worst.flip_mean < TW_DEFAULT_TOLERANCE.patch);
    assert_false(tw_comparison_passes(&alone, TW_DEFAULT_TOLERANCE));
    assert_true(tw_comparison_passes(&amid, TW_DEFAULT_TOLERANCE));

    tw_comparison dark =
        compare(spotted(flat(160, 90, 4, 4, 4), 40, 60), spotted(flat(160, 90, 5, 5, 5), 40, 68), 0);
    assert_true(dark.flip_mean < TW_DEFAULT_TOLERANCE.mean &&
                dark.worst.flip_mean < TW_DEFAULT_TOLERANCE.patch);
    assert_false(tw_comparison_passes(&dark, TW_DEFAULT_TOLERANCE));
}

static void hdr_survives_nan_infinity_and_black(void **state) {
    (void)state;
    tw_image wild = make_picture(40, 30, 3, TW_F32), black = make_picture(40, 30, 3, TW_F32);
    memcpy(wild.pixels, (float[]){NAN, INFINITY, -INFINITY, -5}, 4 * sizeof(float));
    memset(black.pixels, 0, tw_image_size(&black));
    for (int i = 0; i < 2; i++) {
        tw_comparison result = compare(i ? wild : black, make_picture(40, 30, 3, TW_F16), 0);
        assert_true(result.hdr && isfinite(result.psnr));
        assert_between(result.flip_mean, 0.001, 1);
    }
}

static void sizes_must_agree(void **state) {
    (void)state;
    tw_error error;
    tw_image a = flat(4, 3, 0, 0, 0), b = flat(3, 4, 0, 0, 0);
    assert_fails(tw_image_compare(&a, &b, NULL, &(tw_comparison){0}, &error), TW_ERROR_INVALID,
                 "4x3 and 3x4");
    assert_fails(
        tw_image_compare(&a, &a, &(tw_compare_desc){.pixels_per_degree = 501}, &(tw_comparison){0}, &error),
        TW_ERROR_INVALID, "500");
    tw_image_free(&a);
    tw_image_free(&b);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(agrees_with_nvidias_tool),
        cmocka_unit_test(the_ends_of_the_scale),
        cmocka_unit_test(a_small_fault_is_found_where_it_is),
        cmocka_unit_test(what_no_device_does_is_judged_strictly),
        cmocka_unit_test(hdr_survives_nan_infinity_and_black),
        cmocka_unit_test(sizes_must_agree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include <math.h>

#include "image/convert.h"
#include "image/sheet.h"
#include "tests/image/pictures.h"

static void srgb_codes_round_to_the_nearest(void **state) {
    (void)state;
    for (int i = 0; i <= 100000; i++) {
        float linear = (float)i / 100000;
        uint8_t code;
        tw_image_write_row(&(tw_image){1, 1, 1, TW_U8, &code}, 0, &linear);
        assert_near(code, 255 * tw_linear_to_srgb(linear), 0.5001);
    }
}

static void channels_widen_and_alpha_stays_linear(void **state) {
    (void)state;
    tw_error error;
    tw_image out;
    assert_ok(tw_image_convert(&(tw_image){2, 1, 1, TW_F32, (float[]){0.5F, NAN}}, TW_U8, 4, &out, &error));
    assert_memory_equal(out.pixels, ((uint8_t[]){188, 188, 188, 255, 0, 0, 0, 255}), 8);
    tw_image_free(&out);
    assert_ok(
        tw_image_convert(&(tw_image){1, 1, 4, TW_U8, (uint8_t[]){188, 0, 255, 51}}, TW_F16, 4, &out, &error));
    assert_near(sample_of(&out, 0, 0, 0), 0.503, 0.001);
    assert_near(sample_of(&out, 0, 0, 3), 0.2, 0.001);
    tw_image_free(&out);
}

static void resizing_is_in_linear_light(void **state) {
    (void)state;
    tw_error error;
    tw_image stripes = make_picture(64, 64, 1, TW_U8), small;
    for (int i = 0; i < 64 * 64; i++)
        ((uint8_t *)stripes.pixels)[i] = i % 2 * 255;
    assert_ok(tw_image_resize(&stripes, 8, 5, &small, &error));
    assert_near(sample_of(&small, 4, 2, 0), 0.5, 0.005);
    tw_image_free(&stripes);
    tw_image_free(&small);
}

static void resizing_keeps_places_and_spreads_no_nan(void **state) {
    (void)state;
    tw_error error;
    tw_image ramp = {4, 1, 1, TW_F32, (float[]){NAN, 1, 2, INFINITY}}, out;
    assert_ok(tw_image_resize(&ramp, 8, 3, &out, &error));
    assert_memory_equal(tw_image_row(&out, 2), ((float[]){0, 0.25F, 0.75F, 1.25F, 1.75F}), 5 * sizeof(float));
    assert_true(sample_of(&out, 7, 0, 0) == TW_HALF_MAX);
    tw_image_free(&out);
    assert_fails(tw_image_resize(&ramp, 16385, 1, &out, &error), TW_ERROR_LIMIT, "16384");
}

static void a_sheet_holds_its_cells_and_wraps_labels(void **state) {
    (void)state;
    tw_error error;
    tw_image cell = make_picture(100, 60, 3, TW_U8), brief, wordy, part;
    tw_sheet_cell cells[] = {{&cell, "ev=1"}, {&cell, ""}, {&cell, "caf\xc3\xa9"}};
    assert_ok(tw_sheet_make(cells, 3, 0, &brief, &error));
    assert_ok(tw_image_crop(&brief, 108, 4, 100, 60, &part, &error));
    assert_true(largest_difference(&part, &cell) == 0);
    cells[1].label = "tonemap.operator=neutral, exposure.ev=-1.5";
    assert_ok(tw_sheet_make(cells, 3, 0, &wordy, &error));
    assert_true(wordy.width == brief.width && wordy.height > brief.height);
    assert_non_null(memchr(tw_image_row(&wordy, 72), 240, tw_image_row_size(&wordy)));
    tw_image_free(&cell);
    tw_image_free(&brief);
    tw_image_free(&wordy);
    tw_image_free(&part);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(srgb_codes_round_to_the_nearest),
        cmocka_unit_test(channels_widen_and_alpha_stays_linear),
        cmocka_unit_test(resizing_is_in_linear_light),
        cmocka_unit_test(resizing_keeps_places_and_spreads_no_nan),
        cmocka_unit_test(a_sheet_holds_its_cells_and_wraps_labels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include <glob.h>
#include <math.h>
#include <stdlib.h>

#include "image/encode.h"
#include "image/file.h"
#include "image/lut.h"
#include "tests/image/pictures.h"

#define CURVE "LUT_1D_SIZE 2\n"
#define ROWS "0 -0.25 0\n1 0.5 100\n"

static tw_lut *parse(const char *text, tw_error *error) {
    return tw_lut_decode(text, strlen(text), "look.CUBE", error);
}

static uint64_t hash_of(tw_lut *lut, const tw_error *error) {
    if (!lut) fail_msg("%s", error->message);
    uint64_t hash = lut ? lut->hash : 0;
    tw_lut_free(lut);
    return hash;
}

static void spellings_of_one_table_agree(void **state) {
    (void)state;
    static const char *const spellings[] = {
        "\xef\xbb\xbfLUT_1D_SIZE 2\r\n0 -0.25 0\r\n1 0.5 100",
        "LUT_1D_SIZE\t2\r0\t-.25\t-0\r\r+1 5E-1 1e+2\r",
        "# first\nTITLE my #1 look, unquoted\n  lut_1d_size 2 # two\n0 -0.25 0# dark\n# between\n1 0.5 "
        "100\n\n",
        "TITLE \"caf\xe9\"\nDOMAIN_MIN 0 0 0\nDOMAIN_MAX 1.0 1.0 1.0\n" CURVE ROWS,
        CURVE "LUT_1D_INPUT_RANGE 0 1\nLUT_3D_INPUT_RANGE 0 4\n" ROWS,
    };
    tw_error error;
    uint64_t clean = hash_of(parse(CURVE ROWS, &error), &error);
    for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++)
        assert_int_equal(hash_of(parse(spellings[i], &error), &error), clean);
    assert_int_not_equal(hash_of(parse(CURVE "DOMAIN_MAX 1 2 1\n" ROWS, &error), &error), clean);
}

static void faults_name_their_line(void **state) {
    (void)state;
    static const char *const faults[][2] = {
        {CURVE "0 0 0\n1 0,5 1\n", "line 3: \"0,5\" is not a finite number; write decimals with a point"},
        {CURVE "0 0 0\r\n\r\n1 1\n", "line 4: a row takes 3 numbers, but has 2"},
        {CURVE "0 0 1e99\n", "line 2: \"1e99\" is not a finite"},
        {CURVE "0 0 0\n", "line 1: this size needs 2 rows, but the file has 1"},
        {CURVE ROWS ROWS, "but the file has 4"},
        {CURVE CURVE ROWS, "line 2: LUT_1D_SIZE was given already"},
        {CURVE "DOMAIN_MIN 0 1 0\n" ROWS, "line 2: the input's minimum"},
        {CURVE "DOMAIN_MAX 2 2 2\nLUT_1D_INPUT_RANGE 0 1\n" ROWS, "contradicts"},
        {CURVE "LUT_IN_VIDEO_RANGE\n" ROWS, "video levels"},
        {"LUT_3D_SIZE 2.5\n", "whole number"},
        {"LUT_3D_SIZE 256\n", "needs 16777216 rows"},
        {"<html>", "neither a number nor a keyword"},
        {"", "no LUT_3D_SIZE"},
    };
    tw_error error;
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
        assert_fails(parse(faults[i][0], &error), TW_ERROR_BAD_FILE, faults[i][1]);
    assert_fails(parse("LUT_3D_SIZE 257\n", &error), TW_ERROR_LIMIT, "256");
    assert_fails(parse("LUT_1D_SIZE 65537\n", &error), TW_ERROR_LIMIT, "65536");
    assert_fails(tw_lut_decode("\xff\xfeL\0U\0", 6, "a.cube", &error), TW_ERROR_BAD_FILE, "UTF-16");
    assert_fails(tw_lut_decode("", 0, "a.3dl", &error), TW_ERROR_UNSUPPORTED, ".cube or a .png");
}

static float place_in(const tw_lut_table *table, int c, float input, int *cell) {
    float place = fminf(fmaxf((input - table->min[c]) / (table->max[c] - table->min[c]), 0), 1) *
                  (float)(table->size - 1);
    *cell = (int)fminf(place, (float)table->size - 2);
    return place - (float)*cell;
}

/* Linear through the curves and tetrahedral through the cube, as ociochecklut is. */
static void apply(const tw_lut *lut, float rgb[3]) {
    int cell[3], side = lut->cube.size;
    float t[3], left = 1;
    for (int c = 0; c < 3 && lut->curves.size; c++) {
        t[c] = place_in(&lut->curves, c, rgb[c], &cell[c]);
        rgb[c] = (1 - t[c]) * lut->curves.rgb[3 * cell[c] + c] + t[c] * lut->curves.rgb[3 * cell[c] + 3 + c];
    }
    for (int c = 0; c < 3 && side; c++) {
        t[c] = place_in(&lut->cube, c, rgb[c], &cell[c]);
        rgb[c] = 0;
    }
    for (int step = 0; step < 4 && side; step++) { /* from corner to corner, along the largest share first */
        int next = t[0] >= t[1] && t[0] >= t[2] ? 0 : t[1] >= t[2] ? 1 : 2;
        float share = fmaxf(t[next], 0);
        for (int c = 0; c < 3; c++)
            rgb[c] += (left - share) * lut->cube.rgb[3 * ((cell[2] * side + cell[1]) * side + cell[0]) + c];
        left = share;
        t[next] = -1;
        cell[next]++;
    }
}

static void assert_ocio_agrees(const char *path, const tw_lut *lut) {
    float ours[3] = {0.21F, 0.83F, 0.47F};
    run_tool("command -v ociochecklut >/dev/null || exit 127; grep -v ^TITLE '%s' >plain.cube && "
             "ociochecklut plain.cube %g %g %g >answer",
             path, ours[0], ours[1], ours[2]);
    apply(lut, ours);
    tw_bytes answer;
    assert_true(tw_file_read(test_scratch("answer"), 1024, &answer, NULL));
    char *at = (char *)answer.data;
    for (int c = 0; c < 3; c++) {
        double theirs = strtod(at, &at);
        if (fabs(ours[c] - theirs) > 1e-4 * fmax(theirs, 1))
            fail_msg("%s: %g, not %g", path, ours[c], theirs);
    }
    free(answer.data);
}

static void public_cubes_read_and_write_as_opencolorio_does(void **state) {
    (void)state;
    char pattern[1024];
    glob_t files;
    snprintf(pattern, sizeof pattern, "%s/*.cube", test_public_file("lut"));
    assert_int_equal(glob(pattern, 0, NULL, &files), 0);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        tw_error error;
        tw_bytes bytes = {0};
        tw_lut *lut = tw_lut_load(files.gl_pathv[i], &error);
        assert_ok(lut && tw_cube_encode(lut, "a \"title\"", &bytes, &error));
        assert_ocio_agrees(files.gl_pathv[i], lut);
        assert_ocio_agrees(save_bytes("written.cube", bytes), lut);
        tw_lut_free(lut);
    }
    globfree(&files);
}

static void assert_identity(const char *path, int side) {
    tw_error error;
    tw_lut *lut = tw_lut_load(path, &error);
    assert_ok(lut);
    assert_int_equal(lut->cube.size, side);
    for (int i = 0; i < side * side * side; i++)
        for (int c = 0, rest = i; c < 3; c++, rest /= side)
            assert_near(lut->cube.rgb[3 * i + c], (double)(rest % side) / (side - 1),
                        1.5 / 255); /* some truncate */
    tw_lut_free(lut);
}

/* An identity table of size 16, or a grey one; `columns` 0 makes a Hald image. */
static const char *write_table(const char *name, int columns, bool grey) {
    tw_image image = make_picture(columns ? 16 * columns : 64, columns ? 256 / columns : 64, 3, TW_U8);
    for (int i = 0; i < 4096; i++) {
        int r = i % 16, g = i / 16 % 16, b = i / 256;
        uint8_t *pixel = columns ? tw_image_pixel(&image, b % columns * 16 + r, b / columns * 16 + g)
                                 : tw_image_pixel(&image, i % 64, i / 64);
        memcpy(pixel, grey ? (uint8_t[]){9, 9, 9} : (uint8_t[]){17 * r, 17 * g, 17 * b}, 3);
    }
    tw_bytes bytes;
    assert_true(tw_png_encode(&image, NULL, &bytes, NULL));
    tw_image_free(&image);
    return save_bytes(name, bytes);
}

static void every_picture_layout(void **state) {
    (void)state;
    tw_error error;
    for (int columns = 0; columns <= 16; columns = columns ? 2 * columns : 1)
        assert_identity(write_table("table.png", columns, false), 16);
    assert_fails(tw_lut_load(write_table("grey.png", 0, true), &error), TW_ERROR_BAD_FILE, "in its name");
    hash_of(tw_lut_load(write_table("grey.Hald.png", 0, true), &error), &error);
    write_table("table.png", 16, false);
    run_tool("oiiotool table.png --flip -o upturned.png -o upturned.Unity.png -d uint16 --flip -o deep.png");
    assert_fails(tw_lut_load(test_scratch("upturned.png"), &error), TW_ERROR_BAD_FILE,
                 "\"unity\" in its name");
    assert_identity(test_scratch("upturned.Unity.png"), 16);
    assert_identity(test_scratch("deep.png"), 16);
    assert_fails(tw_lut_load(test_file("image/files/palette.png"), &error), TW_ERROR_BAD_FILE, "no LUT");
    assert_identity(test_public_file("lut/hald.4.png"), 16);
    assert_identity(test_public_file("lut/pd80_neutral-lut.png"), 64);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spellings_of_one_table_agree),
        cmocka_unit_test(faults_name_their_line),
        cmocka_unit_test(public_cubes_read_and_write_as_opencolorio_does),
        cmocka_unit_test(every_picture_layout),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

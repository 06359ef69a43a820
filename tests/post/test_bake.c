/* OpenColorIO applies the exported table, and must arrive at the stack's own picture. */
#include <math.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "image/convert.h"
#include "image/decode.h"
#include "image/encode.h"
#include "image/file.h"
#include "image/lut.h"
#include "tests/post/harness.h"
#include "tests/post/probe_rig.h"

static void save(const char *path, tw_bytes bytes) {
    tw_error error;
    assert_ok(tw_file_write(path, bytes.data, bytes.size, true, &error));
    free(bytes.data);
}

static void apply_with_ocio(const tw_image *input, const char *cube, tw_image *output) {
    tw_error error;
    tw_bytes bytes;
    const char *from = test_scratch("in.exr"), *to = test_scratch("out.exr");
    assert_ok(tw_exr_encode(input, NULL, NULL, &bytes, &error));
    save(from, bytes);
    const char *arguments[] = {"ocioconvert", "--lut", cube, from, to, NULL};
    pid_t child;
    int status;
    if (posix_spawnp(&child, arguments[0], NULL, NULL, (char **)arguments, environ)) skip();
    assert_true(waitpid(child, &status, 0) == child && status == 0);
    assert_ok(tw_image_load(to, output, NULL, &error));
}

/* The errors are in 8-bit steps, of which rounding alone accounts for a quarter on average. */
static void check_export(probe_rig *rig, tw_grade_form form, double mean_limit, double limit) {
    tw_error error;
    tw_bytes bytes;
    probe_run(rig);
    assert_ok(tw_cube_encode(probe_ask(rig, (tw_query){.kind = TW_QUERY_GRADE, .grade = form})->lut, "look",
                             &bytes, &error));
    const char *cube = test_scratch("look.cube");
    save(cube, bytes);

    const tw_image *input = probe_floats(rig, "hdr");
    for (int i = 0; form == TW_GRADE_SRGB && i < input->width * input->height * 4; i++)
        ((float *)input->pixels)[i] = tw_linear_to_srgb(((float *)input->pixels)[i]);
    tw_image applied;
    apply_with_ocio(input, cube, &applied);
    assert_int_equal(applied.type, TW_F32);

    const tw_image *final = &probe_ask(rig, (tw_query){0})->image;
    double sum = 0, worst = 0;
    int count = final->width * final->height * 3;
    for (int i = 0; i < count; i++) {
        int x = i / 3, c = i % 3;
        double gap = fabs(255.0 * float_pixel(&applied, x, 0)[c] - byte_pixel(final, x, 0)[c]);
        sum += gap;
        worst = fmax(worst, gap);
    }
    tw_image_free(&applied);
    assert_between(sum / count, 0, mean_limit);
    assert_between(worst, 0, limit);
}

static void load_dusk(probe_rig *rig) {
    tw_error error;
    tw_image file, floats;
    assert_ok(tw_image_load(test_file("reference/inputs/dusk.exr"), &file, NULL, &error));
    assert_ok(tw_image_convert(&file, TW_F32, 4, &floats, &error));
    test_upload(&rig->color, GL_RGBA32F, floats.width, floats.height, 4, floats.pixels);
    tw_image_free(&file);
    tw_image_free(&floats);
}

static void a_shaped_cube_grades_hdr(void **state) {
    probe_rig *rig = *state;
    float entries[9 * 9 * 9 * 3];
    tw_lut lut = warm_lut(9, entries);
    load_dusk(rig);
    rig->params.tonemap.curve = TW_TONEMAP_ACES;
    check_export(rig, TW_GRADE_LINEAR, 0.35, 1);

    rig->params.tonemap.curve = TW_TONEMAP_AGX;
    rig->params.exposure.automatic = true;
    rig->params.exposure.ev = 1.5f;
    rig->params.grade.temperature = 0.3f;
    rig->params.grade.contrast = 1.2f;
    rig->params.grade.saturation = 0.8f;
    rig->params.grade.lift[2] = 0.02f;
    rig->params.lut.table = &lut;
    check_export(rig, TW_GRADE_LINEAR, 0.35, 2);
}

static void colours(int x, int y, float rgba[4]) {
    rgba[0] = tw_srgb_to_linear((float)x / 50);
    rgba[1] = tw_srgb_to_linear((float)y / 50);
    rgba[2] = tw_srgb_to_linear((float)((x * 3 + y * 7) % 51) / 50);
}

static void a_plain_cube_grades_srgb(void **state) {
    probe_rig *rig = *state;
    probe_paint(rig, 51, 51, colours);
    rig->params.tonemap.curve = TW_TONEMAP_ACES;
    rig->params.exposure.ev = -0.5f;
    rig->params.grade.saturation = 0.7f;
    check_export(rig, TW_GRADE_SRGB, 0.35, 1);
}

static void the_curve_is_the_response_to_grey(void **state) {
    probe_rig *rig = *state;
    tw_error error;
    probe_paint(rig, 4, 4, colours);
    rig->params.exposure.ev = 2;
    probe_run(rig);
    const tw_lut_table *curve =
        &probe_ask(rig, (tw_query){TW_QUERY_GRADE, .grade = TW_GRADE_CURVE})->lut->curves;
    for (int i = 0; i < curve->size; i++) {
        float stops = curve->min[0] + (curve->max[0] - curve->min[0]) * (float)i / (float)(curve->size - 1);
        assert_near(curve->rgb[3 * i + 1], tw_linear_to_srgb(fminf(exp2f(stops + 2), 1)), 1e-4);
    }
    assert_fails(probe_try(rig, (tw_query){TW_QUERY_GRADE, .cube_size = 130}, &error), TW_ERROR_INVALID,
                 "2..129");
}

int main(void) {
    const struct CMUnitTest tests[] = {probe_test(a_shaped_cube_grades_hdr),
                                       probe_test(a_plain_cube_grades_srgb),
                                       probe_test(the_curve_is_the_response_to_grey)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Adaptive TAA as the engine drives it: on a folder of frames, and in a pause. */
#include <stdio.h>
#include <stdlib.h>

#include "engine/measure/quality.h"
#include "image/convert.h"
#include "image/encode.h"
#include "image/file.h"
#include "tests/support/engine.h"
#include "tests/taa/trial.h"

static tw_error error;

static const char *write_folder(sequence scene) {
    static drawing d = {.width = WIDTH, .height = HEIGHT};
    const char *folder = test_scratch("frames");
    assert_ok(tw_folder_make(folder, 0700, &error));
    tw_post_params params = tw_post_defaults();
    for (int frame = 0; frame <= LAST_FRAME; frame++) {
        float jitter[2];
        tw_post_jitter(&params, frame, jitter);
        draw(&d, scene, frame, jitter);
        tw_frame_data data = {.depth = {WIDTH, HEIGHT, 1, TW_F32, d.depth},
                              .motion = {WIDTH, HEIGHT, 2, TW_F32, d.motion}};
        tw_bytes file;
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/%04d.exr", folder, frame);
        assert_ok(tw_exr_encode(&(tw_image){WIDTH, HEIGHT, 4, TW_F32, d.color}, &data, NULL, &file, &error));
        assert_ok(tw_file_write(path, file.data, file.size, false, &error));
        free(file.data);
    }
    return folder;
}

static tw_image exact_picture(tw_engine *engine, int samples) {
    tw_shot shot;
    tw_shot_from_live(engine, &shot);
    shot.samples = samples;
    tw_image picture = test_picture(engine, &shot);
    tw_shot_free(&shot);
    return picture;
}

static double error_with(tw_engine *engine, const char *values) {
    tw_image right, linear = {WIDTH, HEIGHT, 4, TW_F32, (void *)truth(disc_over_grille, LAST_FRAME)};
    assert_ok(tw_image_convert(&linear, TW_U8, 3, &right, &error));
    test_set(engine, values);
    return test_difference(exact_picture(engine, 0), right);
}

static void the_default_is_nearest_to_the_truth_of_a_folder(void **state) {
    (void)state;
    tw_engine *engine = test_engine(write_folder(disc_over_grille), 0, 0);
    assert_ok(tw_engine_seek(engine, LAST_FRAME, NULL, &error));
    double adaptive = error_with(
        engine,
        "{'taa.sharpen': 0, 'bloom.enabled': false, 'tonemap.operator': 'none', 'output.dither': false}");
    assert_between(adaptive, 0, 0.7 * error_with(engine, "{'taa.mode': 'clamp'}"));
    assert_between(adaptive, 0, 0.7 * error_with(engine, "{'taa.mode': 'variance'}"));
    tw_engine_destroy(engine);
}

static void a_paused_scene_becomes_the_mean_of_one_period(void **state) {
    (void)state;
    tw_engine *engine = test_engine("roads", 96, 54);
    test_set(engine, "{'taa.sharpen': 0, 'ao.enabled': false, 'gi.enabled': false}");
    assert_ok(tw_engine_step(engine, 6, NULL, NULL, &error));
    assert_between(test_difference(test_picture(engine, NULL), exact_picture(engine, 16)), 0, 0.05);
    tw_engine_destroy(engine);
}

static tw_quality quality_with(tw_engine *engine, const char *values) {
    test_set(engine, values);
    tw_shot shot;
    tw_shot_from_live(engine, &shot);
    tw_quality quality;
    assert_ok(tw_quality_measure(&(tw_quality_desc){.shot = &shot, .frames = 4}, &quality, NULL, &error));
    tw_shot_free(&shot);
    return quality;
}

/* At this size its gaps are thinner than a pixel, and lie between colours up to many stops apart. */
static void the_chart_comes_to_rest(void **state) {
    (void)state;
    tw_engine *engine = test_engine("chart", 100, 56);
    tw_quality adaptive = quality_with(engine, "{'taa.sharpen': 0}");
    tw_quality clamp = quality_with(engine, "{'taa.mode': 'clamp'}");
    assert_between(adaptive.error, 0, 0.7 * clamp.error);
    assert_between(adaptive.flicker, 0, 0.5 * clamp.flicker);
    tw_engine_destroy(engine);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_default_is_nearest_to_the_truth_of_a_folder),
        cmocka_unit_test(the_chart_comes_to_rest),
        cmocka_unit_test(a_paused_scene_becomes_the_mean_of_one_period),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

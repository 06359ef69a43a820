#include "engine/measure/flicker.h"
#include "engine/measure/quality.h"
#include "tests/support/engine.h"

static tw_error error;

static tw_quality judge(const tw_truth *truth, tw_studio *studio, const tw_shot *shot, const char *values) {
    tw_settings *settings = tw_settings_copy(shot->settings);
    tw_quality quality;
    assert_ok(test_assign(settings, values, &error));
    assert_ok(tw_truth_judge(truth, studio, settings, &quality, &(tw_effort){0}, &error));
    tw_settings_destroy(settings);
    print_message("%s: error %.2f, flicker %.2f, ghosting %.2f, sharpness %.2f\n", values, quality.error,
                  quality.flicker, quality.ghosting, quality.sharpness);
    return quality;
}

static void each_figure_moves_the_right_way(void **state) {
    (void)state;
    tw_engine *engine = test_engine("roads", 160, 90);
    test_set(engine, "{'ao.enabled': false, 'gi.enabled': false, 'taa.mode': 'clamp'}");
    tw_shot shot;
    tw_shot_from_live(engine, &shot);
    cJSON *camera = test_json("{'name': 'still'}");
    assert_ok(tw_shot_aim(&shot, camera, &error));
    shot.frame = 100;
    shot.warmup = 16;
    tw_studio *studio;
    tw_truth *truth;
    assert_ok(studio = tw_studio_open(engine, NULL, &error));
    assert_ok(truth = tw_truth_render(studio, &(tw_quality_desc){.shot = &shot, .frames = 3, .samples = 16},
                                      &(tw_effort){0}, &error));

    tw_quality none = judge(truth, studio, &shot, "{'taa.mode': 'off'}");
    tw_quality slow = judge(truth, studio, &shot, "{'taa.blend': 0.05}"),
               quick = judge(truth, studio, &shot, "{'taa.blend': 0.5}");
    tw_quality small = judge(truth, studio, &shot, "{'render.scale': 0.5}");
    assert_true(slow.trail_share > 0 && slow.steady_share > 0.5);
    assert_true(slow.error < none.error && slow.error < small.error);
    assert_true(slow.flicker < quick.flicker);
    assert_true(slow.ghosting > quick.ghosting);
    assert_true(none.sharpness > 1 && small.sharpness < 1);
    assert_true(slow.frame_ms > slow.taa_ms && slow.taa_ms > 0 && none.taa_ms == 0);

    tw_truth_destroy(truth);
    tw_studio_close(studio);
    cJSON_Delete(camera);
    tw_shot_free(&shot);
    tw_engine_destroy(engine);
}

static void flicker_follows_a_moving_surface(void **state) {
    (void)state;
    /* A line, shown 30 steps too dim, moves one pixel to the right. */
    uint8_t rows[4][3][3] = {{{0}, {70, 70, 70}, {0}},
                             {{0}, {100, 100, 100}, {0}},
                             {{0}, {0}, {70, 70, 70}},
                             {{0}, {0}, {100, 100, 100}}};
    tw_image images[4];
    for (int i = 0; i < 4; i++)
        images[i] = (tw_image){.width = 3, .height = 1, .channels = 3, .type = TW_U8, .pixels = rows[i]};
    tw_judged_frame before = {&images[0], &images[1]}, now = {&images[2], &images[3]};
    assert_near(tw_flicker_at(now, before, 2, 0, (float[]){-1, 0}), 0, 0);
    assert_near(tw_flicker_at(now, before, 2, 0, (float[]){-0.5f, 0}), 3 * 15, 0);
    assert_true(tw_flicker_at(now, before, 2, 0, (float[]){0, 0}) < 0);  /* the truth changed there */
    assert_true(tw_flicker_at(now, before, 0, 0, (float[]){-1, 0}) < 0); /* it came into view */
}

static void limits_and_sources_without_truth(void **state) {
    (void)state;
    tw_engine *engine = test_engine("chart", 64, 36);
    tw_shot shot;
    tw_shot_from_live(engine, &shot);
    assert_ok(tw_quality_check(&(tw_quality_desc){.shot = &shot, .frames = 120, .samples = 1024}, &error));
    assert_fails(tw_quality_check(&(tw_quality_desc){.shot = &shot, .frames = 121}, &error), TW_ERROR_LIMIT,
                 "120");
    assert_fails(tw_quality_check(&(tw_quality_desc){.shot = &shot, .samples = 1025}, &error), TW_ERROR_LIMIT,
                 "1024");
    assert_fails(tw_quality_check(&(tw_quality_desc){.shot = &shot, .region = {60, 0, 5, 5}}, &error),
                 TW_ERROR_INVALID, "64x36");
    tw_source_release(shot.source);
    assert_ok(shot.source =
                  tw_source_open(engine, test_file("reference/inputs/dusk.exr"), NULL, NULL, &error));
    assert_fails(tw_quality_check(&(tw_quality_desc){.shot = &shot}, &error), TW_ERROR_UNSUPPORTED,
                 "not a picture");
    tw_shot_free(&shot);
    tw_engine_destroy(engine);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_figure_moves_the_right_way),
                                       cmocka_unit_test(flicker_follows_a_moving_surface),
                                       cmocka_unit_test(limits_and_sources_without_truth)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include <stdlib.h>

#include "engine/measure/quality.h"
#include "engine/measure/tune.h"
#include "image/encode.h"
#include "image/file.h"
#include "tests/support/engine.h"

static tw_error error;

static bool tune(const tw_shot *shot, const char *parameters, const char *objective, int budget,
                 tw_tuning *tuning) {
    cJSON *bounds = test_json(parameters), *aim = test_json(objective);
    tw_tune_desc desc = {.shot = shot,
                         .parameters = bounds,
                         .objective = aim,
                         .origin = &(tw_origin){.folder = test_scratch("")},
                         .budget = budget,
                         .seed = 1};
    bool tuned = tw_tune_run(&desc, tuning, NULL, &error);
    cJSON_Delete(bounds);
    cJSON_Delete(aim);
    return tuned;
}

static double reported(const tw_tuning *tuning, const char *part, const char *name) {
    return cJSON_GetObjectItem(cJSON_GetObjectItem(tuning->report, part), name)->valuedouble;
}

static int trial_count(const tw_tuning *tuning) {
    return cJSON_GetArraySize(cJSON_GetObjectItem(tuning->report, "trials"));
}

static void hide_look(tw_engine *engine, const tw_shot *shot, const char *values) {
    tw_shot hidden;
    tw_shot_copy(shot, &hidden);
    assert_ok(test_assign(hidden.settings, values, &error));
    tw_image picture = test_picture(engine, &hidden);
    tw_bytes file;
    assert_ok(tw_png_encode(&picture, NULL, &file, &error) &&
              tw_file_write(test_scratch("look.png"), file.data, file.size, true, &error));
    free(file.data);
    tw_image_free(&picture);
    tw_shot_free(&hidden);
}

static void recovers_hidden_grades(void **state) {
    (void)state;
    const char *sources[] = {"reference/inputs/dusk.exr", "reference/inputs/chart.exr"};
    unsigned short seed[3] = {3, 1, 4};
    for (int i = 0; i < 6; i++) {
        tw_engine *engine = test_engine(test_file(sources[i % 2]), 128, 72);
        tw_shot shot;
        tw_shot_from_live(engine, &shot);
        char values[256];
        double u[4] = {erand48(seed), erand48(seed), erand48(seed), erand48(seed)};
        snprintf(values, sizeof values,
                 "{'exposure.ev': %f, 'grade.temperature': %f, 'grade.contrast': %f, 'grade.saturation': %f}",
                 6 * u[0] - 3, u[1] - 0.5, 0.6 + u[2], 0.3 + 1.4 * u[3]);
        hide_look(engine, &shot, values);
        tw_tuning tuning;
        assert_ok(tune(&shot, "['exposure.ev', 'grade.temperature', 'grade.contrast', 'grade.saturation']",
                       "{'type': 'match', 'reference': 'look.png'}", 200, &tuning));
        print_message("%s: FLIP %.5f after %d trials\n", values, reported(&tuning, "measured", "flip_mean"),
                      trial_count(&tuning));
        assert_between(reported(&tuning, "measured", "flip_mean"), 0, 0.01);
        assert_near(reported(&tuning, "values", "exposure.ev"), 6 * u[0] - 3, 0.02);
        assert_int_equal(tw_engine_status(engine).undo_steps, 0);
        tw_tuning_free(&tuning);
        tw_shot_free(&shot);
        tw_engine_destroy(engine);
    }
}

static void reaches_statistics_the_same_way_each_time(void **state) {
    (void)state;
    tw_engine *engine = test_engine(test_file("reference/inputs/dusk.exr"), 128, 72);
    tw_shot shot;
    tw_shot_from_live(engine, &shot);
    tw_tuning first, second;
    const char *objective = "{'type': 'stats', 'goals': {'luma.median': 0.7, 'clipped_high': {'max': 0.5}}}";
    assert_ok(tune(&shot, "{'exposure.ev': [-8, 8]}", objective, 30, &first));
    assert_ok(tune(&shot, "{'exposure.ev': {'min': -8, 'max': 8}}", objective, 30, &second));
    assert_near(reported(&first, "measured", "luma.median"), 0.7, 0.003);
    assert_true(cJSON_Compare(first.report, second.report, true));
    tw_tuning_free(&first);
    tw_tuning_free(&second);

    hide_look(engine, &shot, "{'tonemap.operator': 'agx'}");
    assert_ok(tune(&shot, "['tonemap.operator']", "{'type': 'match', 'reference': 'look.png'}",
                   TW_TUNE_MAX_BUDGET, &first));
    assert_int_equal(tw_settings_post(first.best).tonemap.curve, TW_TONEMAP_AGX);
    assert_true(trial_count(&first) <= 4);
    tw_tuning_free(&first);

    assert_fails(tune(&shot, "['exposure.ev']", objective, TW_TUNE_MAX_BUDGET + 1, &first), TW_ERROR_LIMIT,
                 "2000");
    assert_fails(tune(&shot, "{'exposure.ev': [-20, 0]}", objective, 5, &first), TW_ERROR_INVALID, "-16..16");
    assert_fails(tune(&shot, "['exposure.ev']", "{'type': 'stats', 'goals': {'median': 1}}", 5, &first),
                 TW_ERROR_INVALID, "\"luma.median\"?");
    tw_shot_free(&shot);
    tw_engine_destroy(engine);
}

static void a_goal_that_cannot_be_scored_is_an_error(void **state) {
    (void)state;
    tw_engine *engine = test_engine("roads", 32, 18);
    tw_shot shot;
    tw_shot_from_live(engine, &shot);
    shot.warmup = 0;
    tw_tuning tuning;
    assert_fails(
        tune(&shot, "['exposure.ev']", "{'type': 'stats', 'goals': {'luma.mean': 1e300}}", 3, &tuning),
        TW_ERROR_INVALID, "no trial");
    tw_shot_free(&shot);
    tw_engine_destroy(engine);
}

static double score_at(tw_shot *shot, int64_t frame) {
    tw_quality q;
    shot->frame = frame;
    assert_ok(
        tw_quality_measure(&(tw_quality_desc){.shot = shot, .frames = 2, .samples = 8}, &q, NULL, &error));
    return q.error + q.flicker;
}

static void tuned_taa_is_better_on_other_frames(void **state) {
    (void)state;
    tw_engine *engine = test_engine("roads", 96, 54);
    test_set(engine, "{'ao.enabled': false, 'gi.enabled': false, 'taa.blend': 0.9, 'taa.blend_moving': 1, "
                     "'taa.sharpen': 1}");
    tw_shot shot;
    tw_shot_from_live(engine, &shot);
    shot.warmup = 6;
    double bad = score_at(&shot, 400);
    shot.frame = 60;
    tw_tuning tuning;
    assert_ok(tune(&shot, "['taa.blend', 'taa.blend_moving', 'taa.sharpen']",
                   "{'type': 'quality', 'frames': 2, 'samples': 8}", 12, &tuning));
    tw_settings_overlay(shot.settings, tuning.best);
    assert_between(score_at(&shot, 400) / bad, 0, 0.7);
    tw_tuning_free(&tuning);
    tw_shot_free(&shot);
    tw_engine_destroy(engine);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(recovers_hidden_grades),
                                       cmocka_unit_test(a_goal_that_cannot_be_scored_is_an_error),
                                       cmocka_unit_test(reaches_statistics_the_same_way_each_time),
                                       cmocka_unit_test(tuned_taa_is_better_on_other_frames)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

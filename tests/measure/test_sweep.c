#include "engine/measure/sweep.h"
#include "tests/support/engine.h"

static tw_error error;

static void cells_equal_exact_pictures_and_share_the_scene(void **state) {
    (void)state;
    tw_engine *engine = test_engine("chart", 96, 54);
    tw_shot shot;
    tw_shot_from_live(engine, &shot);
    cJSON *lists = test_json("{'exposure.ev': [-1, 0, 1], 'taa.mode': ['off', 'clamp']}");
    tw_sweep sweep;
    assert_ok(tw_sweep_run(&(tw_sweep_desc){.shot = &shot, .lists = lists}, &sweep, NULL, &error));
    assert_int_equal(sweep.count, 6);
    assert_int_equal(sweep.scene_renders, 2);
    assert_true(sweep.sheet.width >= 2 * 96 && sweep.sheet.height > 3 * 54);
    for (int i = 0; i < sweep.count; i++) {
        tw_query alone = {.kind = TW_QUERY_STATS};
        assert_ok(tw_settings_set_all(shot.settings, sweep.cells[i].values, NULL, &error));
        assert_ok(tw_engine_ask(engine, &(tw_subject){.shot = &shot}, &alone, 1, NULL, NULL, &error));
        assert_memory_equal(alone.stats->histogram, sweep.cells[i].stats->histogram,
                            sizeof alone.stats->histogram);
        if (i >= 2) assert_true(alone.stats->luma.mean > sweep.cells[i - 2].stats->luma.mean);
        tw_query_free(&alone);
    }
    tw_sweep_free(&sweep);
    cJSON_Delete(lists);
    tw_shot_free(&shot);
    tw_engine_destroy(engine);
}

static void the_limit_is_checked_without_rendering(void **state) {
    (void)state;
    tw_engine *engine = test_engine(NULL, 0, 0);
    tw_shot shot;
    tw_shot_from_live(engine, &shot);
    cJSON *lists = test_json("{'exposure.ev': []}");
    tw_sweep_desc desc = {.shot = &shot, .lists = lists};
    assert_fails(tw_sweep_check(&desc, &error), TW_ERROR_INVALID, "at least one");
    for (int count = 1; count <= TW_SWEEP_MAX_CELLS + 1; count++) {
        cJSON_AddItemToArray(lists->child, cJSON_CreateNumber(0));
        assert_int_equal(tw_sweep_check(&desc, &error), count <= TW_SWEEP_MAX_CELLS);
    }
    test_check_error(&error, TW_ERROR_LIMIT, "limit of 100");
    cJSON_Delete(lists);
    tw_shot_free(&shot);
    tw_engine_destroy(engine);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(cells_equal_exact_pictures_and_share_the_scene),
                                       cmocka_unit_test(the_limit_is_checked_without_rendering)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "engine/json.h"
#include "engine/presets.h"
#include "tests/support/engine.h"

static tw_error error;

static int start(void **state) {
    *state = test_engine(NULL, 0, 0);
    return 0;
}

static int stop(void **state) {
    tw_engine_destroy(*state);
    return 0;
}

static void a_bad_value_changes_nothing_and_says_why(void **state) {
    static const char *const cases[][2] = {
        {"{'exposure.ev': 1, 'exposure.evv': 1}", "did you mean \"exposure.ev\""},
        {"{'vignette': 1}", "did you mean \"lens.vignette\""},
        {"{'exposure.ev': 1, 'taa.blend': 2}", "taa.blend must be a number in 0.01..1, not 2"},
        {"{'exposure.ev': '1'}", "must be a number"},
        {"{'bloom.levels': 2.5}", "whole number"},
        {"{'render.msaa': 3}", "one of 1, 2, 4, 8"},
        {"{'tonemap.operator': 'acse'}", "did you mean \"aces\""},
        {"{'fxaa.enabled': 1}", "true or false"},
        {"{'grade.gain': [1, 1]}", "three numbers"},
        {"{'lut.file': 3}", "path"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_fails(test_change(*state, cases[i][0], NULL, &error), TW_ERROR_INVALID, cases[i][1]);
    assert_fails(test_change(*state, "{'exposure.ev': 1, 'lut.file': 'no.cube'}", NULL, &error),
                 TW_ERROR_NOT_FOUND, "no.cube");
    assert_true(test_number(*state, "exposure.ev") == 0);
    assert_int_equal(tw_engine_status(*state).revision, 0);
}

static void a_stale_revision_is_refused(void **state) {
    tw_edit edit = {.conditional = true};
    assert_ok(test_change(*state, "{'exposure.ev': 1}", &edit, &error));
    assert_int_equal(edit.revision, 1);
    assert_fails(test_change(*state, "{'exposure.ev': 2}", &edit, &error), TW_ERROR_CONFLICT, "now 1");
}

static void a_drag_is_one_step(void **state) {
    tw_edit drag = {.author = "a", .gesture = 7}, other = {.author = "b", .gesture = 7};
    assert_ok(test_change(*state, "{'exposure.ev': 1}", &drag, &error));
    assert_ok(test_change(*state, "{'exposure.ev': 2}", &drag, &error));
    assert_ok(test_change(*state, "{'exposure.ev': 3}", &other, &error));
    assert_ok(tw_engine_undo(*state, NULL, &error));
    assert_true(test_number(*state, "exposure.ev") == 2);
    assert_ok(tw_engine_undo(*state, NULL, &error));
    assert_true(test_number(*state, "exposure.ev") == 0);
    assert_fails(tw_engine_undo(*state, NULL, &error), TW_ERROR_NOT_FOUND, "nothing to undo");
    assert_ok(tw_engine_redo(*state, NULL, &error));
    test_set(*state, "{'exposure.ev': 5}");
    assert_fails(tw_engine_redo(*state, NULL, &error), TW_ERROR_NOT_FOUND, "nothing to redo");
}

static tw_settings *random_change(tw_engine *engine, unsigned short seed[3]) {
    tw_settings *change = tw_settings_create(engine);
    assert_ok(tw_settings_set_value(change, tw_param_find(engine, "exposure.ev", NULL),
                                    (tw_value){.number = {erand48(seed)}}, &error));
    for (int i = 0; i < tw_param_count(engine); i++) {
        const tw_param *row = tw_param_at(engine, i);
        tw_value value = {0};
        for (int c = 0; c < 3; c++)
            value.number[c] = row->type == TW_PARAM_FLOAT || row->type == TW_PARAM_RGB
                                  ? row->min + (row->max - row->min) * erand48(seed)
                                  : (int)(4 * erand48(seed));
        if (erand48(seed) < 0.3) tw_settings_set_value(change, i, value, NULL);
    }
    return change;
}

static void undo_restores_exactly_as_far_as_the_limit(void **state) {
    enum { COUNT = TW_UNDO_STEPS + 1 };
    unsigned short seed[3] = {1, 2, 3};
    tw_settings *before[COUNT];
    for (int i = 0; i < COUNT; i++) {
        before[i] = tw_engine_settings(*state, NULL);
        tw_settings *change = random_change(*state, seed);
        assert_ok(tw_engine_change(*state, change, NULL, &error));
        tw_settings_destroy(change);
    }
    for (int i = COUNT - 1; i >= 0; i--) {
        assert_int_equal(tw_engine_undo(*state, NULL, &error), i > 0);
        tw_settings *now = tw_engine_settings(*state, NULL);
        assert_int_equal(tw_settings_compare(now, before[i]) == TW_STAGE_COUNT, i > 0);
        tw_settings_destroy(now);
        tw_settings_destroy(before[i]);
    }
}

static void presets_round_trip(void **state) {
    unsigned short seed[3] = {4, 5, 6};
    for (int i = 0; i < 20; i++) {
        tw_settings *saved = random_change(*state, seed), *loaded;
        assert_ok(tw_preset_save(*state, "gr\xc3\xbcn look", saved, i > 0, &error));
        assert_ok(loaded = tw_preset_load(*state, "gr\xc3\xbcn look", &error));
        assert_int_equal(tw_settings_compare(saved, loaded), TW_STAGE_COUNT);
        assert_fails(tw_preset_save(*state, "gr\xc3\xbcn look", saved, false, &error), TW_ERROR_CONFLICT,
                     "overwrite");
        assert_fails(tw_preset_save(*state, "../out", saved, true, &error), TW_ERROR_INVALID, "slash");
        assert_fails(tw_preset_save(*state, "filmic", saved, true, &error), TW_ERROR_INVALID, "built in");
        tw_settings_destroy(saved);
        tw_settings_destroy(loaded);
    }
    assert_ok(tw_preset_delete(*state, "gr\xc3\xbcn look", &error));
    assert_fails(tw_preset_load(*state, "flimic", &error), TW_ERROR_NOT_FOUND, "did you mean \"filmic\"");
}

static void a_full_disk_leaves_the_old_preset(void **state) {
    unsigned short seed[3] = {7, 8, 9};
    tw_settings *old = random_change(*state, seed), *newer = random_change(*state, seed), *loaded;
    assert_ok(tw_preset_save(*state, "kept", old, false, &error));

    struct rlimit room;
    getrlimit(RLIMIT_FSIZE, &room);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){200, room.rlim_max});
    bool saved = tw_preset_save(*state, "kept", newer, true, &error);
    setrlimit(RLIMIT_FSIZE, &room);
    assert_fails(saved, TW_ERROR_IO, "kept.json");

    assert_ok(loaded = tw_preset_load(*state, "kept", &error));
    assert_int_equal(tw_settings_compare(old, loaded), TW_STAGE_COUNT);
    tw_settings_destroy(old);
    tw_settings_destroy(newer);
    tw_settings_destroy(loaded);
}

static void a_saved_look_outlives_its_lut(void **state) {
    const char *lut = test_write("dim.cube", "LUT_1D_SIZE 2\n0 0 0\n0.5 0.5 0.5\n");
    assert_ok(tw_engine_set(*state, "lut.file", lut, &error));
    tw_settings *look = tw_engine_settings(*state, NULL);
    assert_ok(tw_preset_save(*state, "dim", look, false, &error));
    tw_settings_destroy(look);
    unlink(lut);
    assert_ok(look = tw_preset_load(*state, "dim", &error));
    assert_true(tw_settings_post(look).lut.table->curves.rgb[3] == 0.5f);
    tw_settings_destroy(look);
}

static void preset_files_as_people_save_them(void **state) {
    test_set(*state, "{'lens.vignette': 0.5}");
    const char *windows =
        "\xef\xbb\xbf{\r\n\t\"tonewire_preset\": 1,\r\n\t\"params\": {\"exposure.ev\": 1.5}\r\n}";
    assert_ok(tw_engine_use_preset(*state, test_write("My Look.JSON", windows), &error));
    assert_true(test_number(*state, "exposure.ev") == 1.5 && test_number(*state, "lens.vignette") == 0);

    assert_fails(tw_engine_use_preset(
                     *state,
                     test_write("a.json", "{\"tonewire_preset\": 1,\n\"params\": {\"exposure.ev\": 1,5}}"),
                     &error),
                 TW_ERROR_BAD_FILE, "a.json: line 2");
    assert_fails(tw_engine_use_preset(
                     *state, test_write("b.json", "{\"tonewire_preset\": 2, \"params\": {}}"), &error),
                 TW_ERROR_UNSUPPORTED, "reads up to 1");
    assert_fails(
        tw_engine_use_preset(*state, test_write("c.json", "{\"tonewire_preset\": 1, \"parms\": {}}"), &error),
        TW_ERROR_BAD_FILE, "did you mean \"params\"");
}

static void text_values(void **state) {
    assert_ok(tw_engine_set(*state, "grade.gain", "0.5, 1,2", &error));
    assert_ok(tw_engine_set(*state, "grade.lift", "[0.25,0,0]", &error));
    assert_ok(tw_engine_set(*state, "exposure.ev", "+.5", &error));
    assert_true(test_number(*state, "grade.gain") == 0.5 && test_number(*state, "grade.lift") == 0.25);
    assert_true(test_number(*state, "exposure.ev") == 0.5);
    assert_fails(tw_engine_set(*state, "exposure.ev", "1,5", &error), TW_ERROR_INVALID, "not \"1,5\"");
    assert_fails(tw_engine_set(*state, "exposure.ev", "nan", &error), TW_ERROR_INVALID, "-16..16");
}

static void a_host_adds_parameters_up_to_the_limit(void **state) {
    char name[32] = "exposure.ev";
    tw_param row = {.name = name, .initial = {0.5}, .max = 1};
    assert_fails(tw_engine_add_param(*state, &row, &error), TW_ERROR_CONFLICT, "exists");
    for (int i = tw_param_count(*state); i <= TW_MAX_PARAMS; i++) {
        snprintf(name, sizeof name, "host.p%d", i);
        assert_int_equal(tw_engine_add_param(*state, &row, &error), i < TW_MAX_PARAMS);
    }
    test_check_error(&error, TW_ERROR_LIMIT, "256");
    assert_true(test_number(*state, "host.p255") == 0.5);
}

static void sizes_stop_at_the_limits(void **state) {
    assert_ok(tw_engine_resize(*state, 16384, 8, &error));
    assert_fails(tw_engine_resize(*state, 16385, 8, &error), TW_ERROR_LIMIT, "16384");
    assert_fails(test_change(*state, "{'render.scale': 1.01}", NULL, &error), TW_ERROR_LIMIT, "16384");
    assert_fails(tw_engine_resize(*state, 0, 8, &error), TW_ERROR_INVALID, "1..16384");
    assert_int_equal(tw_engine_status(*state).width, 16384);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, start, stop)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_bad_value_changes_nothing_and_says_why),
        TEST(a_stale_revision_is_refused),
        TEST(a_drag_is_one_step),
        TEST(undo_restores_exactly_as_far_as_the_limit),
        TEST(presets_round_trip),
        TEST(a_full_disk_leaves_the_old_preset),
        TEST(a_saved_look_outlives_its_lut),
        TEST(preset_files_as_people_save_them),
        TEST(text_values),
        TEST(a_host_adds_parameters_up_to_the_limit),
        TEST(sizes_stop_at_the_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

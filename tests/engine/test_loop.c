#include <unistd.h>

#include "engine/clock.h"
#include "engine/state.h"
#include "tests/support/engine.h"
#include "tests/support/gl.h"

static tw_error error;

/* Ticks until the loop has nothing left to do, and returns how many pictures that took. */
static int run_out(tw_engine *engine) {
    uint64_t first = tw_engine_picture_count(engine);
    for (uint64_t seen = first - 1;
         seen != tw_engine_picture_count(engine) || !tw_engine_status(engine).converged;) {
        seen = tw_engine_picture_count(engine);
        assert_ok(tw_engine_tick(engine, 0.02, &error));
        assert_true(seen < first + 2000);
    }
    return (int)(tw_engine_picture_count(engine) - first);
}

static bool last_run_had(tw_engine *engine, const char *pass) {
    static tw_run_timing runs[TW_TIMING_HISTORY];
    const tw_run_timing *last = &runs[tw_engine_trace(engine, runs) - 1];
    for (int i = 0; i < last->count; i++)
        if (strstr(last->spans[i].name, pass)) return true;
    return false;
}

static void a_paused_scene_converges_then_redoes_only_what_changed(void **state) {
    (void)state;
    tw_engine *engine = test_engine("chart", 64, 36);
    assert_int_equal(run_out(engine), 2 + tw_post_defaults().taa.jitter_samples);
    assert_true(last_run_had(engine, "taa"));
    assert_int_equal(run_out(engine), 0);

    test_set(engine, "{'exposure.ev': 1}");
    assert_true(tw_engine_status(engine).converged);
    assert_int_equal(run_out(engine), 1);
    assert_true(last_run_had(engine, "composite") && !last_run_had(engine, "taa"));

    test_set(engine, "{'taa.sharpen': 0.5}");
    assert_false(tw_engine_status(engine).converged);
    assert_true(run_out(engine) >= 16);

    test_set(engine, "{'taa.mode': 'variance'}");
    assert_int_equal(run_out(engine), 48);
    tw_engine_destroy(engine);
}

static void step_seek_and_resume_move_the_clock(void **state) {
    (void)state;
    tw_engine *engine = test_engine(test_file("reference/inputs/disc"), 0, 0);
    assert_ok(tw_engine_step(engine, 3, NULL, NULL, &error));
    assert_int_equal(tw_engine_status(engine).frame, 3);
    assert_fails(tw_engine_seek(engine, 12, NULL, &error), TW_ERROR_INVALID, "0..11");
    assert_ok(tw_engine_seek(engine, 11, NULL, &error));
    assert_ok(tw_engine_step(engine, 2, NULL, NULL, &error));
    assert_int_equal(tw_engine_status(engine).frame, 1);

    assert_ok(tw_engine_pause(engine, false, NULL, &error));
    for (int i = 0; i < 1000 && tw_engine_status(engine).frame != 5; i++)
        assert_ok(tw_engine_tick(engine, 1, &error));
    assert_int_equal(tw_engine_status(engine).frame, 5);
    tw_engine_destroy(engine);
}

static void check_live_is_exact(tw_engine *engine) {
    tw_shot shot;
    tw_shot_from_live(engine, &shot);
    assert_true(test_difference(test_picture(engine, NULL), test_picture(engine, &shot)) == 0);
    tw_shot_free(&shot);
}

static void a_held_recording_shows_its_exact_picture(void **state) {
    (void)state;
    tw_engine *engine = test_engine(test_file("reference/inputs/disc"), 0, 0);
    assert_ok(tw_engine_step(engine, 5, NULL, NULL, &error));
    check_live_is_exact(engine);
    assert_ok(tw_engine_seek(engine, 9, NULL, &error));
    check_live_is_exact(engine);
    test_set(engine, "{'taa.mode': 'clamp'}");
    check_live_is_exact(engine);
    test_set(engine, "{'tonemap.operator': 'agx'}");
    check_live_is_exact(engine);
    tw_engine_destroy(engine);
}

static void settling_waits_for_exposure(void **state) {
    (void)state;
    tw_engine *engine = test_engine(test_file("reference/inputs/dusk.exr"), 0, 0);
    test_set(engine, "{'exposure.auto': true, 'exposure.brighten_time': 10}");
    check_live_is_exact(engine);
    test_set(engine, "{'exposure.key': 0.5}");
    tw_query query = {0};
    tw_stamp stamp;
    assert_ok(tw_engine_ask(engine, &(tw_subject){0}, &query, 1, &stamp, NULL, &error));
    assert_false(stamp.converged);
    assert_true(test_difference(query.image, test_picture(engine, NULL)) > 10);
    check_live_is_exact(engine);
    tw_engine_destroy(engine);
}

static void an_exact_picture_leaves_the_live_one_alone(void **state) {
    (void)state;
    tw_engine *engine = test_engine("chart", 64, 36);
    tw_image before = test_picture(engine, NULL);
    tw_status status = tw_engine_status(engine);
    tw_shot shot, other;
    tw_shot_from_live(engine, &shot);
    tw_shot_copy(&shot, &other);
    other.width = 50;
    assert_ok(test_assign(other.settings, "{'exposure.auto': true, 'render.scale': 0.5}", &error));

    tw_image first = test_picture(engine, &shot), between = test_picture(engine, &other);
    assert_true(test_difference(first, test_picture(engine, &shot)) == 0);
    assert_true(test_difference(before, test_picture(engine, NULL)) == 0);
    assert_int_equal(tw_engine_status(engine).revision, status.revision);
    tw_image_free(&between);
    tw_shot_free(&shot);
    tw_shot_free(&other);
    tw_engine_destroy(engine);
}

static void exact_pictures_share_a_memory_budget(void **state) {
    (void)state;
    tw_engine *engine = test_engine(test_file("reference/inputs/dusk.exr"), 32, 18);
    tw_shot shot;
    tw_shot_from_live(engine, &shot);
    tw_post_params params = tw_settings_post(shot.settings);
    engine->memory_budget = tw_post_memory_estimate(&params, shot.width, shot.height);
    tw_studio *studios[3];
    for (int i = 0; i < 3; i++)
        assert_ok(studios[i] = tw_studio_open(engine, NULL, &error));
    assert_ok(tw_studio_render(studios[0], &shot, NULL, &error));
    assert_ok(tw_studio_render(studios[1], &shot, NULL, &error));
    assert_fails(tw_studio_render(studios[2], &shot, NULL, &error), TW_ERROR_BUSY, "pictures under way");

    tw_studio_close(studios[0]);
    assert_ok(tw_studio_render(studios[2], &shot, NULL, &error));
    assert_null(studios[0]->rig.post);
    tw_shot_free(&shot);
    tw_engine_destroy(engine);
}

static void await_revision_after(tw_engine *engine, uint64_t revision) {
    for (int i = 0; i < 3000 && tw_engine_status(engine).revision == revision; i++)
        assert_ok(tw_engine_tick(engine, 0.01, &error));
    assert_true(tw_engine_status(engine).revision > revision);
}

static int warning_count(tw_engine *engine) {
    cJSON *warnings = tw_engine_warnings(engine);
    int count = cJSON_GetArraySize(warnings);
    cJSON_Delete(warnings);
    return count;
}

static int first_value(tw_engine *engine) {
    tw_image picture = test_picture(engine, NULL);
    int value = *(uint8_t *)picture.pixels;
    tw_image_free(&picture);
    return value;
}

static void a_lut_reloads_and_a_broken_one_keeps_the_last(void **state) {
    (void)state;
    tw_engine *engine = test_engine(test_file("reference/inputs/dusk.exr"), 32, 18);
    test_set(engine, "{'output.dither': false}");
    assert_ok(tw_engine_set(engine, "lut.file",
                            test_write("flat.cube", "LUT_1D_SIZE 2\n.2 .2 .2\n.2 .2 .2\n"), &error));
    assert_int_equal(first_value(engine), 51);

    test_write("flat.cube", "LUT_1D_SIZE 2\n.4 .4\n");
    for (int i = 0; i < 3000 && !warning_count(engine); i++)
        usleep(10000);
    assert_int_equal(warning_count(engine), 1);
    assert_int_equal(first_value(engine), 51);

    tw_status before = tw_engine_status(engine);
    test_write("flat.cube", "LUT_1D_SIZE 2\n.4 .4 .4\n.4 .4 .4\n");
    await_revision_after(engine, before.revision);
    assert_int_equal(first_value(engine), 102);
    assert_int_equal(tw_engine_status(engine).undo_steps, before.undo_steps);
    tw_engine_destroy(engine);
}

static void timings_describe_the_present_source_and_size(void **state) {
    (void)state;
    static tw_run_timing runs[TW_TIMING_HISTORY];
    tw_engine *engine = test_engine("chart", 32, 18);
    int pictures = run_out(engine);
    assert_int_equal(tw_engine_trace(engine, runs), pictures);
    assert_ok(tw_engine_load(engine, test_file("reference/inputs/chart.exr"), NULL, &error));
    pictures = run_out(engine);
    assert_int_equal(tw_engine_trace(engine, runs), pictures);
    tw_engine_destroy(engine);
}

static void a_still_picture_is_timed_again_without_its_compilation(void **state) {
    (void)state;
    static tw_run_timing runs[TW_TIMING_HISTORY];
    tw_engine *engine = test_engine(test_file("reference/inputs/dusk.exr"), 32, 18);
    test_set(engine, "{'exposure.auto': true, 'output.grain': 0.1}");
    tw_image before = test_picture(engine, NULL);
    uint64_t pictures = tw_engine_picture_count(engine);
    int programs = engine->device->programs_built;
    double compiled_by = tw_now();
    for (int i = 0; i < 1000 && engine->loop.retime_due; i++)
        assert_ok(tw_engine_tick(engine, 1, &error));

    assert_int_equal(tw_engine_trace(engine, runs), 1);
    assert_true(runs->queued_at > compiled_by && last_run_had(engine, "bloom"));
    assert_int_equal(engine->device->programs_built, programs);
    assert_int_equal(tw_engine_picture_count(engine), pictures);
    assert_true(test_difference(before, test_picture(engine, NULL)) == 0);
    tw_engine_destroy(engine);
}

/* No driver resets on demand, so this one function of it is ours. */
static GLenum reset_status = GL_NO_ERROR;

static GLenum get_reset_status(void) {
    return reset_status;
}

static tw_gl_function resetting_loader(const char *name) {
    return strcmp(name, "glGetGraphicsResetStatus") ? tw_context_loader(name)
                                                    : (tw_gl_function)get_reset_status;
}

static void a_lost_context_ends_the_loop_and_says_so(void **state) {
    (void)state;
    test_device();
    tw_engine *engine = test_engine(NULL, 32, 18);
    assert_ok(tw_engine_attach(engine, resetting_loader, true, &error));
    assert_ok(tw_engine_load(engine, test_file("reference/inputs/chart.exr"), NULL, &error));
    run_out(engine);
    reset_status = GL_UNKNOWN_CONTEXT_RESET;
    assert_fails(tw_engine_tick(engine, 0, &error), TW_ERROR_DEVICE, "was lost");
    tw_engine_destroy(engine);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_paused_scene_converges_then_redoes_only_what_changed),
        cmocka_unit_test(step_seek_and_resume_move_the_clock),
        cmocka_unit_test(a_held_recording_shows_its_exact_picture),
        cmocka_unit_test(settling_waits_for_exposure),
        cmocka_unit_test(an_exact_picture_leaves_the_live_one_alone),
        cmocka_unit_test(exact_pictures_share_a_memory_budget),
        cmocka_unit_test(a_lut_reloads_and_a_broken_one_keeps_the_last),
        cmocka_unit_test(timings_describe_the_present_source_and_size),
        cmocka_unit_test(a_still_picture_is_timed_again_without_its_compilation),
        cmocka_unit_test(a_lost_context_ends_the_loop_and_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

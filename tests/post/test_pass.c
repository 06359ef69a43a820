#include <math.h>
#include <stdlib.h>

#include "image/file.h"
#include "post/pass_parse.h"
#include "post/status.h"
#include "tests/post/probe_rig.h"

#define BEFORE "#pragma tonewire place before_tonemap\n"
#define AFTER "#pragma tonewire place after_tonemap\n"
#define SHADE "vec4 shade(vec2 uv) { return tw_color(uv); }\n"

static const char everything[] =
    "\xef\xbb\xbf#version 450\r\n" BEFORE
    "#pragma tonewire float gain = 0.5f [0, 4] x // Caf\xc3\xa9 light. \r\n"
    "/* #pragma tonewire float hidden = 1 [0, 1]\n*/ #  pragma tonewire int steps = 2 [-3, 8]\n"
    "#pragma tonewire bool swap = false\n"
    "#pragma tonewire rgb tint = 1, 0.5, 0.25 [0, 1]\n"
    "#pragma tonewire choice mode = add [keep, add]\n"
    "float luma(vec3 c) { return 0.0; }\n"
    "vec4 shade(vec2 uv) {\n"
    "    vec3 c = tw_color(uv).rgb * gain * (swap ? tint.bgr : tint) + luma(tint);\n"
    "    return vec4(mode == mode_add ? c + float(steps) : c, 1.0);\n"
    "}";

static void rows(int x, int y, float rgba[4]) {
    rgba[0] = rgba[1] = rgba[2] = x == 7 ? NAN : (float)y;
}

static tw_pass *create(const char *name, const char *glsl) {
    tw_error error;
    tw_pass *pass;
    assert_ok(pass = tw_pass_create(test_device(), name, glsl, &error));
    return pass;
}

static void declarations_become_rows(void **state) {
    (void)state;
    tw_pass *pass = create("looks/My look.v2.glsl", everything);
    size_t count;
    const tw_param *table = tw_pass_param_table(pass, &count);
    assert_int_equal(count, 6);
    assert_string_equal(table[0].name, "My_look_v2.gain");
    assert_string_equal(table[0].unit, "x");
    assert_string_equal(table[0].help, "Caf\xc3\xa9 light.");
    assert_true(table[1].type == TW_PARAM_INT && table[1].min == -3 && table[1].max == 8);
    assert_true(table[3].type == TW_PARAM_RGB && table[3].initial[2] == 0.25);
    assert_true(table[4].initial[0] == 1 && !strcmp(table[4].choices[0], "keep") && !table[4].choices[2]);
    assert_string_equal(table[5].name, "My_look_v2.enabled");
    tw_pass_destroy(pass);
}

static void values_reach_the_shader_also_when_run_again(void **state) {
    probe_rig *rig = *state;
    tw_error error;
    tw_pass *pass = create("look.glsl", everything);
    tw_pass_use use = {.pass = pass};
    rig->run = (tw_post_run_desc){&rig->params, .frame.bottom_up = true, .passes = &use, .pass_count = 1};
    probe_paint(rig, 9, 5, rows);
    probe_run(rig);
    assert_memory_equal(float_pixel(probe_floats(rig, "look"), 2, 4), ((float[]){4, 3, 2.5f}),
                        sizeof(float[3]));

    tw_value values[] = {{.number = {0.25}},         {.number = {0}}, {.number = {1}},
                         {.number = {1, 0.5, 0.25}}, {.number = {0}}, {.number = {1}}};
    use.values = values;
    rig->run.again = true;
    probe_run(rig);
    assert_near(float_pixel(probe_floats(rig, "final"), 2, 4)[0], 0.25, 0.003);

    values[5].number[0] = 0;
    probe_run(rig);
    assert_near(float_pixel(probe_floats(rig, "final"), 2, 4)[0], 1, 1e-6);
    assert_fails(probe_try(rig, (tw_query){.target = "look"}, &error), TW_ERROR_INVALID, "look");
    tw_pass_destroy(pass);
}

static void passes_run_in_their_places_and_are_timed(void **state) {
    probe_rig *rig = *state;
    tw_pass *late = create("late.glsl", AFTER "vec4 shade(vec2 uv) { return tw_color(uv) * 0.5; }");
    tw_pass *early = create("early.glsl", BEFORE "vec4 shade(vec2 uv) { return tw_color(uv) / uv.y; }");
    tw_pass *wild =
        create("wild.glsl", BEFORE "vec4 shade(vec2 uv) { return tw_color(uv) / float(tw_frame); }");
    rig->run.passes = (tw_pass_use[]){{.pass = late}, {.pass = early}, {.pass = wild}};
    rig->run.pass_count = 3;
    probe_paint(rig, 9, 4, rows);
    probe_run(rig);
    assert_near(float_pixel(probe_floats(rig, "early"), 0, 2)[0], 2 / 0.625, 0.005);
    assert_near(float_pixel(probe_floats(rig, "wild"), 0, 2)[0], 60000, 0);
    assert_near(float_pixel(probe_floats(rig, "wild"), 0, 0)[0], 0, 0);
    assert_near(float_pixel(probe_floats(rig, "final"), 0, 2)[0], 0.5, 0.004);

    tw_run_timing timing;
    char order[256] = "";
    tw_post_poll(rig->post, true);
    assert_true(tw_post_next_timing(rig->post, &timing));
    for (int i = 0; i < timing.count; i++)
        snprintf(order + strlen(order), sizeof order - strlen(order), "%s ", timing.spans[i].name);
    assert_non_null(strstr(order, "early wild composite late"));
    tw_pass_destroy(late);
    tw_pass_destroy(early);
    tw_pass_destroy(wild);
}

static void errors_name_the_file_and_line(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {SHADE, "a/b.glsl:1: say where"},
        {BEFORE AFTER, "a/b.glsl:2: the place is declared twice"},
        {"\n#pragma tonewire place nowhere", "a/b.glsl:2: expected before_tonemap"},
        {BEFORE "#pragma tonewire vec3 x = 1", "a/b.glsl:2: expected place, float"},
        {BEFORE "#pragma tonewire float x = 2 [0, 1]", "b.x is outside its range"},
        {BEFORE "#pragma tonewire float x = nan [0, 1]", "expected a number"},
        {BEFORE "#pragma tonewire float x = 1", "expected a range"},
        {BEFORE "#pragma tonewire int x = 1.5 [0, 2]", "whole number"},
        {BEFORE "#pragma tonewire choice x = c [a, b]", "not among its choices"},
        {BEFORE "#pragma tonewire bool x = true false", "end of the line"},
        {BEFORE "#pragma tonewire bool x = true\n#pragma tonewire bool x = true",
         "b.glsl:3: \"x\" is declared twice"},
        {BEFORE "#include \"/etc/hostname\"", "a/b.glsl:2: a pass is one file"},
        {BEFORE "/*\n*/\nvec4 shade(vec2 uv) {\n return missing;\n}", "a/b.glsl:5:"},
        {BEFORE "#pragma tonewire bool while = true\n" SHADE, "a/b.glsl:2:"},
        {BEFORE, "shade"},
    };
    tw_error error;
    for (size_t i = 0; i < TW_COUNT(cases); i++)
        assert_fails(tw_pass_create(test_device(), "a/b.glsl", cases[i][0], &error), TW_ERROR_BAD_FILE,
                     cases[i][1]);
    assert_fails(tw_pass_create(test_device(), "bloom.glsl", BEFORE SHADE, &error), TW_ERROR_INVALID,
                 "rename");
    assert_false(tw_pass_create(test_device(), ".glsl", BEFORE SHADE, NULL));
}

static void every_prefix_is_parsed_or_refused(void **state) {
    (void)state;
    for (size_t size = 0; size < sizeof everything; size++) {
        tw_error error = {0};
        char *text = strndup(everything, size);
        tw_pass_source *source = tw_pass_parse("cut.glsl", text, &error);
        assert_true(source || !strncmp(error.message, "cut.glsl:", 9));
        tw_pass_source_free(source);
        free(text);
    }
}

static void each_example_changes_the_picture(void **state) {
    probe_rig *rig = *state;
    const char *files[] = {"../examples/passes/fog.glsl", "../examples/passes/letterbox.glsl",
                           "../examples/passes/halation.glsl"};
    const tw_query stats = {.kind = TW_QUERY_STATS};
    probe_build(rig, &(probe_room){32, 32, .eye_height = 2});
    rig->params.exposure.ev = -5;
    probe_paint(rig, 32, 32, rows);
    probe_run(rig);
    float plain = probe_ask(rig, stats)->stats->mean[0];
    for (size_t i = 0; i < TW_COUNT(files); i++) {
        tw_error error;
        tw_bytes text;
        assert_ok(tw_file_read(test_file(files[i]), TW_PASS_MAX_BYTES, &text, &error));
        tw_pass *pass = create(files[i], (char *)text.data);
        rig->run.passes = &(tw_pass_use){.pass = pass};
        rig->run.pass_count = 1;
        probe_run(rig);
        assert_between(fabsf(probe_ask(rig, stats)->stats->mean[0] - plain), 0.01, 0.6);
        tw_pass_destroy(pass);
        free(text.data);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(declarations_become_rows),
        probe_test(values_reach_the_shader_also_when_run_again),
        probe_test(passes_run_in_their_places_and_are_timed),
        cmocka_unit_test(errors_name_the_file_and_line),
        cmocka_unit_test(every_prefix_is_parsed_or_refused),
        probe_test(each_example_changes_the_picture),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

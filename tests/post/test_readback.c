#include <math.h>
#include <stdlib.h>

#include "image/convert.h"
#include "tests/post/probe_rig.h"

static void codes(int x, int y, float rgba[4]) {
    rgba[0] = tw_srgb_to_linear((float)(x % 256) / 255);
    rgba[1] = tw_srgb_to_linear((float)(y % 256) / 255);
    rgba[2] = tw_srgb_to_linear((float)((x * 7 + y) % 256) / 255);
}

static void checks(int x, int y, float rgba[4]) {
    rgba[0] = rgba[1] = rgba[2] = (float)((x + y) % 2);
}

static void steps(int x, int y, float rgba[4]) {
    rgba[0] = rgba[1] = rgba[2] = x == 0 ? 0 : 0.18f * exp2f((float)x - 4);
    if (x == 5 && y == 1) rgba[1] = NAN;
}

/* A software device takes short cuts; the shaders that a GPU uses in their place are tested on it too. */
static void on_both_paths(probe_rig *rig, void (*check)(probe_rig *rig)) {
    bool *software = &test_device()->info.software;
    for (int i = 0; i < 2; i++, *software = !*software)
        check(rig);
}

static void check_codes(probe_rig *rig) {
    const char *targets[] = {"final", "hdr"};
    for (int i = 0; i < 4; i++) {
        tw_query query = {.target = targets[i % 2], .region = {5, 3, 251, 29}, .alpha = i / 2};
        const tw_image *image = &probe_ask(rig, query)->image;
        assert_true(image->width == 251 && image->height == 29 && image->channels == 3 + query.alpha);
        for (int y = 0; y < image->height; y++)
            for (int x = 0; x < image->width; x++) {
                const uint8_t expected[4] = {x + 5, y + 3, ((x + 5) * 7 + y + 3) % 256, 255};
                assert_memory_equal(byte_pixel(image, x, y), expected, image->channels);
            }
    }
}

static void bytes_come_back_exactly(void **state) {
    probe_rig *rig = *state;
    for (int bottom_up = 0; bottom_up < 2; bottom_up++) {
        rig->run.frame.bottom_up = bottom_up;
        probe_paint(rig, 259, 33, codes);
        probe_run(rig);
        on_both_paths(rig, check_codes);
    }
}

static void floats_are_raw_and_final_is_linear(void **state) {
    probe_rig *rig = *state;
    probe_paint(rig, 12, 3, steps);
    probe_run(rig);
    assert_near(float_pixel(probe_floats(rig, "hdr"), 11, 2)[0], 0.18f * 128, 0);
    assert_near(float_pixel(&rig->query.image, 5, 1)[1], 0, 0);
    assert_near(float_pixel(probe_floats(rig, "final"), 4, 0)[0], 0.18, 0.002);
    const tw_image *half = &probe_ask(rig, (tw_query){.target = "hdr", .type = TW_F16})->image;
    assert_near(tw_half_to_float(((uint16_t *)half->pixels)[11 * half->channels]), 0.18 * 128, 0.02);
}

static void a_picture_larger_than_a_band_is_whole(void **state) {
    probe_rig *rig = *state;
    probe_paint(rig, 8191, 131, codes);
    probe_run(rig);
    const tw_image *image = probe_floats(rig, "hdr");
    for (int y = 0; y < image->height; y++) {
        float expected[4];
        codes(8190, y, expected);
        assert_memory_equal(float_pixel(image, 8190, y), expected, sizeof(float[3]));
    }
}

static void check_shrinking(probe_rig *rig) {
    const int sizes[][2] = {{100, 45}, {25, 11}, {3, 1}, {1, 1}};
    for (size_t i = 0; i < TW_COUNT(sizes); i++) {
        const tw_image *image = &probe_ask(rig, (tw_query){.max_size = sizes[i][0]})->image;
        assert_true(image->width == sizes[i][0] && image->height == sizes[i][1]);
        const uint8_t *middle = byte_pixel(image, image->width / 2, image->height / 2);
        assert_near(middle[1], 188, 1); /* and not 128 */
    }
    assert_int_equal(probe_ask(rig, (tw_query){.max_size = 999})->image.width, 200);
}

static void shrinking_is_in_linear_light(void **state) {
    probe_paint(*state, 200, 90, checks);
    probe_run(*state);
    on_both_paths(*state, check_shrinking);
}

static void bad_questions_name_their_fault(void **state) {
    probe_rig *rig = *state;
    tw_error error;
    assert_fails(probe_try(rig, (tw_query){0}, &error), TW_ERROR_NOT_FOUND, "no frame");
    probe_paint(rig, 16, 8, checks);
    probe_run(rig);
    const tw_rect regions[] = {
        {-1, 0, 4, 4}, {13, 0, 4, 4}, {2, 2, 0, 4}, {1, 1, INT32_MAX, 1}, {0, 0, 4, -4}};
    for (size_t i = 0; i < TW_COUNT(regions); i++)
        assert_fails(probe_try(rig, (tw_query){.region = regions[i]}, &error), TW_ERROR_INVALID, "16x8");
    assert_fails(probe_try(rig, (tw_query){.target = "depth"}, &error), TW_ERROR_INVALID, "final");
    assert_fails(probe_try(rig, (tw_query){.kind = TW_QUERY_PROBE, .region = {16, 0}}, &error),
                 TW_ERROR_INVALID, "0..15");
    assert_fails(probe_try(rig, (tw_query){.type = TW_F16, .overlay = TW_OVERLAY_CLIPPING}, &error),
                 TW_ERROR_INVALID, "overlay");
}

static void overlays_mark_what_they_say(void **state) {
    probe_rig *rig = *state;
    rig->run.frame.bottom_up = true;
    rig->params.exposure.ev = 1;
    probe_paint(rig, 12, 4, steps);
    probe_run(rig);
    const tw_image *image = &probe_ask(rig, (tw_query){.overlay = TW_OVERLAY_CLIPPING})->image;
    assert_memory_equal(byte_pixel(image, 9, 0), "\xff\0\0", 3);
    assert_int_equal(byte_pixel(image, 0, 0)[2], 255);
    assert_memory_equal(byte_pixel(image, 3, 0), "vvv", 3);

    image = &probe_ask(rig, (tw_query){.overlay = TW_OVERLAY_NON_FINITE})->image;
    for (int i = 0; i < 12 * 4; i++)
        assert_int_equal(!memcmp(byte_pixel(image, i % 12, i / 12), "\xff\0\xff", 3), i == 12 + 5);

    const uint8_t *grey =
        byte_pixel(&probe_ask(rig, (tw_query){.overlay = TW_OVERLAY_EXPOSURE})->image, 3, 0);
    assert_true(grey[1] > 2 * grey[0] && grey[1] > 2 * grey[2]); /* middle grey, once exposed, is green */
}

static void depth_is_distance_under_every_convention(void **state) {
    probe_rig *rig = *state;
    for (int variant = 0; variant < 4; variant++) {
        probe_room room = {
            48, 32, 1.5f, 10, .reversed = variant & 1, .bottom_up = variant & 1, .orthographic = variant & 2};
        probe_build(rig, &room);
        probe_run(rig);
        const tw_image *depth = probe_floats(rig, "depth");
        assert_int_equal(depth->channels, 1);
        for (int y = 0; y < room.height; y++) {
            float point[3], distance = probe_trace(&room, (float[2]){0}, 7, y, point);
            float found = float_pixel(depth, 7, y)[0];
            assert_true(found == distance || fabsf(found / distance - 1) < 1e-3f);
        }
    }
    probe_build(rig, &(probe_room){48, 32, 1.5f, .pitch = 10});
    probe_run(rig);
    const tw_image *picture = &probe_ask(rig, (tw_query){.target = "depth"})->image;
    assert_memory_equal(byte_pixel(picture, 0, 0), "\0\0\0", 3);
    assert_true(byte_pixel(picture, 0, 31)[1] > 240 && byte_pixel(picture, 0, 10)[1] < 40);
}

static void motion_has_the_camera_and_frame_data_has_not(void **state) {
    probe_rig *rig = *state;
    probe_room room = {32, 32, 4, 90, .bottom_up = true};
    float object[32 * 32][2];
    for (int i = 0; i < 32 * 32; i++)
        memcpy(object[i], (float[2]){0.5f, -1}, sizeof *object);
    test_upload(&rig->motion, GL_RG16F, 32, 32, 2, object[0]);
    probe_build(rig, &room);
    probe_run(rig);
    rig->run.frame.view[12] -= 0.25f; /* the camera moves right by two pixels of floor */
    probe_run(rig);
    const float *motion = float_pixel(probe_floats(rig, "motion"), 9, 20);
    assert_near(motion[0], 2.5, 0.01);
    assert_near(motion[1], -1, 0.01);

    const tw_query with_data = {.target = "hdr", .type = TW_F16, .with_frame_data = true};
    const tw_frame_data *data = &probe_ask(rig, with_data)->frame_data;
    assert_true(data->has_camera && data->has_jitter && !data->reactive.pixels);
    assert_memory_equal(data->view, rig->run.frame.view, sizeof data->view);
    assert_near(float_pixel(&data->depth, 9, 20)[0], 4, 1e-3);
    assert_near(float_pixel(&data->motion, 9, 20)[0], 0.5, 0);

    rig->run.frame.motion_has_camera = true;
    rig->run.frame.view[12] -= 0.25f;
    probe_run(rig);
    assert_near(float_pixel(probe_floats(rig, "motion"), 9, 20)[0], 0.5, 0);
    assert_near(float_pixel(&probe_ask(rig, with_data)->frame_data.motion, 9, 20)[0], -1.5, 0.01);
}

static void a_probe_agrees_with_every_target(void **state) {
    probe_rig *rig = *state;
    rig->params = tw_post_defaults();
    rig->params.fxaa.enabled = true;
    rig->run.width = 96;
    rig->run.height = 64;
    probe_build(rig, &(probe_room){48, 32, 2, 27, .wall = true, .bottom_up = true});
    tw_post_offer_target(rig->post, "mine", rig->color.id);
    probe_run(rig);
    tw_probe probe = *probe_ask(rig, (tw_query){.kind = TW_QUERY_PROBE, .region = {51, 33}})->probe;
    assert_true(probe.count >= 10);
    for (int i = 0; i < probe.count; i++) {
        const struct tw_probe_value *value = &probe.values[i];
        const tw_image *image = probe_floats(rig, value->name);
        assert_int_equal(value->x, (int)(51.5 * image->width / 96));
        assert_int_equal(value->channels, image->channels);
        float expected = float_pixel(image, value->x, value->y)[0];
        assert_near(value->value[0], strcmp(value->name, "final") ? expected : tw_linear_to_srgb(expected),
                    1e-4);
    }
}

static void answers_outlive_later_frames(void **state) {
    probe_rig *rig = *state;
    tw_error error;
    tw_readback *readbacks[12];
    probe_paint(rig, 12, 2, steps);
    for (int i = 0; i < 12; i++) {
        rig->params.exposure.ev = (float)(4 - i);
        probe_run(rig);
        assert_ok(readbacks[i] = tw_post_ask(rig->post, rig->pool, &(tw_query){0}, &error));
    }
    for (int i = 11; i > 0; i--) {
        tw_query query = {0};
        assert_true(tw_readback_ready(readbacks[i], 60));
        assert_ok(tw_readback_finish(readbacks[i], &query, &error));
        assert_int_equal(byte_pixel(&query.image, i, 0)[0], 118);
        tw_query_free(&query);
    }
    tw_readback_drop(readbacks[0]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        probe_test(bytes_come_back_exactly),
        probe_test(floats_are_raw_and_final_is_linear),
        probe_test(a_picture_larger_than_a_band_is_whole),
        probe_test(shrinking_is_in_linear_light),
        probe_test(bad_questions_name_their_fault),
        probe_test(overlays_mark_what_they_say),
        probe_test(depth_is_distance_under_every_convention),
        probe_test(motion_has_the_camera_and_frame_data_has_not),
        probe_test(a_probe_agrees_with_every_target),
        probe_test(answers_outlive_later_frames),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

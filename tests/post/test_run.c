/* How runs follow one another, and what they do with bad input. */
#include <cglm/cam.h>
#include <math.h>
#include <stdlib.h>

#include "image/convert.h"
#include "image/decode.h"
#include "tests/post/harness.h"

enum { WIDTH = 45, HEIGHT = 37, PIXELS = WIDTH * HEIGHT };

static void assert_same_picture(const harness *a, const harness *b) {
    assert_int_equal(a->post->final.width, b->post->final.width);
    uint8_t *first = harness_final(a), *second = harness_final(b);
    assert_true(!memcmp(first, second, (size_t)4 * a->post->final.width * a->post->final.height));
    free(first);
    free(second);
}

static void assert_stages(harness *h, const char *expected) {
    tw_post_poll(h->post, true);
    tw_run_timing timing = {0};
    while (tw_post_next_timing(h->post, &timing))
        continue;
    char names[256] = "";
    for (int i = 0; i < timing.count; i++) {
        assert_between(timing.spans[i].ms, 0, 60000);
        snprintf(names + strlen(names), sizeof names - strlen(names), "%s%s", i ? " " : "",
                 timing.spans[i].name);
    }
    assert_string_equal(names, expected);
}

static void neutral_returns_an_8_bit_picture(void **state) {
    (void)state;
    static uint8_t bytes[256 * 64 * 4];
    static float linear[TW_COUNT(bytes)], identity[8 * 3];
    uint32_t random = 0;
    for (size_t i = 0; i < TW_COUNT(bytes); i++) {
        bytes[i] = (uint8_t)(256 * random_unit(&random));
        linear[i] = i % 4 == 3 ? (float)bytes[i] / 255 : tw_srgb_to_linear((float)bytes[i] / 255);
    }
    for (int i = 0; i < 8 * 3; i++)
        identity[i] = (float)(i / 3 >> i % 3 & 1);
    tw_lut lut = {.cube = {2, {0, 0, 0}, {1, 1, 1}, identity}};
    harness h = harness_create();
    test_upload(&h.textures.color, GL_RGBA32F, 256, 64, 4, linear);
    for (int round = 0; round < 3; round++) {
        h.params.lut.table = round == 1 ? &lut : NULL;
        h.params.output.dither = round == 2;
        harness_run(&h);
        uint8_t *result = harness_final(&h);
        assert_true(!memcmp(result, bytes, sizeof bytes));
        free(result);
    }
    harness_destroy(&h);
}

static void noise_is_even_and_follows_the_frame_number(void **state) {
    (void)state;
    enum { SIDE = 128 };
    harness h = harness_create();
    float grey = tw_srgb_to_linear(100.3f / 255);
    test_upload(&h.textures.color, GL_RGBA32F, 1, 1, 4, (float[]){grey, grey, grey, 1});
    h.run.width = h.run.height = SIDE;
    uint8_t *pictures[4];
    for (int round = 0; round < 4; round++) {
        h.params.output.dither = round == 0;
        h.params.output.grain = round ? 0.2f : 0;
        h.run.number = round % 2;
        harness_run(&h);
        pictures[round] = harness_final(&h);
        double sum = 0, squares = 0;
        for (int i = 0; i < SIDE * SIDE; i++) {
            sum += pictures[round][4 * i];
            squares += pow(pictures[round][4 * i] - 100.3, 2);
        }
        assert_near(sum / (SIDE * SIDE), 100.3, round ? 0.4 : 0.06);
        if (round) assert_near(sqrt(12 * squares / (SIDE * SIDE)), 0.2 * (255 - 0.4 * 100.3), 1);
    }
    assert_true(!memcmp(pictures[1], pictures[3], 4 * SIDE * SIDE));
    assert_true(memcmp(pictures[1], pictures[2], 4 * SIDE * SIDE) != 0);
    for (int round = 0; round < 4; round++)
        free(pictures[round]);
    harness_destroy(&h);
}

static void non_finite_pixels_spread_nowhere(void **state) {
    (void)state;
    tw_error error;
    tw_image file, image;
    assert_ok(tw_image_load(test_public_file("exr/BrightRingsNanInf.exr"), &file, NULL, &error));
    assert_ok(tw_image_convert(&file, TW_F32, 4, &image, &error));
    harness raw = harness_create(), clean = harness_create();
    float *values = image.pixels;
    int bad = 0;
    test_upload(&raw.textures.color, GL_RGBA32F, image.width, image.height, 4, values);
    for (int i = 0; i < 4 * image.width * image.height; i++) {
        bad += !isfinite(values[i]);
        values[i] = isnan(values[i]) ? 0 : fminf(fmaxf(values[i], 0), 60000);
    }
    assert_true(bad > 0);
    test_upload(&clean.textures.color, GL_RGBA32F, image.width, image.height, 4, values);
    for (int round = 0; round < 4; round++) { /* fused, then through TAA twice, then through the safe copy */
        if (round) use_everything(&raw.params);
        raw.run.frame.still = clean.run.frame.still = round == 3;
        clean.params = raw.params;
        harness_run(&raw);
        harness_run(&clean);
        assert_same_picture(&raw, &clean);
    }
    tw_image_free(&file);
    tw_image_free(&image);
    harness_destroy(&raw);
    harness_destroy(&clean);
}

static void any_settings_give_finite_pixels(void **state) {
    (void)state;
    static const float extremes[] = {NAN, INFINITY, -INFINITY, -1, 0, 1e-30f, 65504, 3e38f};
    static float cube[2 * 2 * 2 * 3];
    tw_lut lut = warm_lut(2, cube);
    harness h = harness_create();
    uint32_t random = 1;
    for (int round = 0; round < 20; round++) {
        size_t count;
        for (const tw_param *row = tw_post_param_table(&count); count--; row++)
            randomize_param(row, &h.params, &random);
        h.params.lut.table = round % 2 ? &lut : NULL;
        h.run.width = 1 + (int)(90 * powf(random_unit(&random), 2));
        h.run.height = 1 + (int)(90 * powf(random_unit(&random), 2));
        int size[2];
        tw_post_scene_size(&h.params, h.run.width, h.run.height, size);
        float *values = random_picture(size[0], size[1], round);
        for (int frame = 0; frame < 3; frame++) {
            for (int i = 0; i < 4 * size[0] * size[1]; i++)
                if (random_unit(&random) < 0.1f) values[i] = extremes[(int)(8 * random_unit(&random))];
            test_upload(&h.textures.color, GL_RGBA32F, size[0], size[1], 4, values);
            test_upload(&h.textures.depth, GL_R32F, size[0], size[1], 1, values);
            test_upload(&h.textures.motion, GL_RG32F, size[0], size[1], 2, values);
            test_upload(&h.textures.reactive, GL_R32F, size[0], size[1], 1, values);
            mat4 view = GLM_MAT4_IDENTITY_INIT, projection;
            view[3][0] = random_unit(&random);
            glm_perspective(1, (float)size[0] / (float)size[1], 0.1f, 100, projection);
            memcpy(h.run.frame.view, view, sizeof view);
            memcpy(h.run.frame.projection, projection, sizeof projection);
            h.run.frame.has_camera = round % 3;
            h.run.dt = random_unit(&random);
            harness_run(&h);
        }
        free(values);
        assert_true(isfinite(tw_post_poll(h.post, true).auto_exposure));
        tw_target_info targets[TW_MAX_TARGETS];
        for (int t = tw_post_targets(h.post, targets); t--;) {
            if (targets[t].kind != TW_TARGET_COLOR || !strcmp(targets[t].name, "hdr")) continue;
            float *pixels = harness_target(&h, targets[t].name);
            for (int i = 0; i < 4 * targets[t].width * targets[t].height; i++)
                if (!(pixels[i] >= 0 && pixels[i] <= 60000))
                    fail_msg("round %d: %s holds %g", round, targets[t].name, pixels[i]);
            free(pixels);
        }
    }
    harness_destroy(&h);
}

/* One stack is run again after each change. The other is given the same two frames anew, after a cut. */
static void again_equals_a_full_run(void **state) {
    (void)state;
    static float cube[3 * 3 * 3 * 3];
    tw_lut lut = warm_lut(3, cube);
    harness live = harness_create(), full = harness_create();
    use_everything(&live.params);
    live.params.exposure.automatic = false;
    live.params.taa.sharpen = 0;
    tw_post_params first_params = live.params;
    for (uint32_t frame = 0; frame < 2; frame++) {
        harness_show(&live, WIDTH, HEIGHT, frame);
        harness_run(&live);
    }
    uint32_t random = 5;
    size_t count;
    const tw_param *rows = tw_post_param_table(&count);
    for (size_t round = 0; round < count + 8; round++) {
        const tw_param *row = &rows[round * 17 % count];
        if (row->stage < TW_STAGE_TAA || row->stage == TW_STAGE_EXPOSURE) continue;
        randomize_param(row, &live.params, &random);
        live.params.exposure.ev = fmodf(live.params.exposure.ev, 2);
        live.params.grade.contrast = fmaxf(live.params.grade.contrast, 0.5f);
        if (round % 7 == 3) live.params.lut.table = live.params.lut.table ? NULL : &lut;
        if (round % 5 == 2) live.params.fxaa.enabled ^= true;
        if (round % 6 == 1) live.params.output.sharpen = live.params.output.unsharp = 0;
        if (round % 8 == 4) live.run.width = full.run.width = live.run.width ? 0 : WIDTH - 9;
        if (round % 9 == 5) live.run.number = full.run.number = (int64_t)round;
        live.run.again = true;
        harness_run(&live);
        for (uint32_t frame = 0; frame < 2; frame++) {
            full.params = frame ? live.params : first_params;
            full.run.frame.cut = full.run.lead_in = !frame;
            harness_show(&full, WIDTH, HEIGHT, frame);
            harness_run(&full);
        }
        assert_same_picture(&live, &full);
    }
    harness_destroy(&live);
    harness_destroy(&full);
}

static void only_what_changed_is_redone(void **state) {
    (void)state;
    harness h = harness_create();
    use_everything(&h.params);
    harness_show(&h, WIDTH, HEIGHT, 1);
    h.run.lead_in = true;
    tw_post_begin_section(h.post, "scene");
    tw_post_end_section(h.post);
    harness_run(&h);
    assert_stages(&h, "scene taa exposure");
    bool fused = !test_device()->info.software;
    h.run.lead_in = false;
    h.run.again = true;
    harness_run(&h);
    assert_stages(&h, fused ? "bloom composite fxaa+scale+finish" : "bloom composite fxaa scale+finish");
    harness_run(&h);
    assert_stages(&h, "");
    h.params.grade.saturation = 2;
    harness_run(&h);
    assert_stages(&h, fused ? "composite fxaa+scale+finish" : "composite fxaa scale+finish");
    h.params.output.unsharp = 1;
    harness_run(&h);
    assert_stages(&h, fused ? "fxaa+scale finish" : "scale finish");
    h.params.output.grain = 0.1f;
    harness_run(&h);
    assert_stages(&h, "finish");
    h.params.output.unsharp = h.params.output.sharpen = 0;
    h.params.fxaa.enabled = false;
    harness_run(&h);
    assert_stages(&h, "composite+finish");
    harness_destroy(&h);
}

static void samples_average_in_full_precision(void **state) {
    (void)state;
    harness h = harness_create();
    h.params.taa.mode = TW_TAA_VARIANCE;
    for (int round = 0; round < 2; round++) {
        int count = round ? 3 : 500;
        for (h.run.sample = 1; h.run.sample <= count; h.run.sample++) {
            test_upload(&h.textures.color, GL_RGBA32F, 1, 1, 4, (float[]){(float)h.run.sample, 0, 0, 1});
            h.run.lead_in = h.run.sample < count;
            harness_run(&h);
        }
        float *mean = harness_target(&h, "taa");
        assert_near(mean[0], (count + 1) / 2.0, 1e-3);
        assert_false(tw_post_poll(h.post, false).taa_active);
        free(mean);
    }
    harness_destroy(&h);
}

static void bad_input_is_named_and_loses_nothing(void **state) {
    (void)state;
    static const float zeros[PIXELS];
    tw_error error;
    harness h = harness_create(), untouched = harness_create();
    assert_fails(tw_post_run(h.post, harness_desc(&h), &error), TW_ERROR_INVALID, "no colour texture");
    h.params.taa.mode = untouched.params.taa.mode = TW_TAA_CLAMP;
    for (uint32_t frame = 0; frame < 2; frame++) {
        harness_show(&h, WIDTH, HEIGHT, frame);
        harness_show(&untouched, WIDTH, HEIGHT, frame);
        tw_post_run_desc good = *harness_desc(&h), run = good;
        run.frame.depth = 12345;
        assert_fails(tw_post_run(h.post, &run, &error), TW_ERROR_INVALID, "depth texture, 12345, is not");
        tw_texture odd = {0};
        test_upload(&odd, GL_R16F, WIDTH, HEIGHT, 1, zeros);
        run = good, run.frame.motion = odd.id;
        assert_fails(tw_post_run(h.post, &run, &error), TW_ERROR_INVALID, "lacks red and green");
        test_upload(&odd, GL_R16F, 8, 9, 1, zeros);
        run = good, run.frame.reactive = odd.id;
        assert_fails(tw_post_run(h.post, &run, &error), TW_ERROR_INVALID, "is 8x9");
        assert_ok(tw_texture_ensure(test_device(), &odd, "odd",
                                    (tw_texture){.format = GL_RGBA8UI, .width = 4, .height = 4}, &error));
        run = good, run.frame.color = odd.id;
        assert_fails(tw_post_run(h.post, &run, &error), TW_ERROR_INVALID, "integer format");
        tw_texture_release(test_device(), &odd);
        run = good, run.frame.has_camera = true;
        assert_fails(tw_post_run(h.post, &run, &error), TW_ERROR_INVALID, "no inverse");
        run = good, run.width = 1 << 20;
        assert_fails(tw_post_run(h.post, &run, &error), TW_ERROR_LIMIT, "1048576");
        h.params.bloom.levels = 9;
        assert_fails(tw_post_run(h.post, &good, &error), TW_ERROR_INVALID, "bloom.levels is 9");
        h.params.bloom.levels = 6;
        harness_run(&h);
        harness_run(&untouched);
    }
    assert_same_picture(&h, &untouched);
    assert_fails(tw_post_find_target(h.post, "bloom", &error), TW_ERROR_INVALID,
                 "hdr, taa, composite, final");
    harness_destroy(&h);
    harness_destroy(&untouched);
}

static int allocations_left;
static PFNGLTEXTURESTORAGE2DPROC real_storage;

/* A driver that is out of memory leaves the texture without storage. */
static void GLAD_API_PTR scarce_storage(GLuint id, GLsizei levels, GLenum format, GLsizei width,
                                        GLsizei height) {
    if (allocations_left-- > 0) real_storage(id, levels, format, width, height);
}

static void a_failed_allocation_is_an_error_on_that_run(void **state) {
    (void)state;
    GladGLContext *gl = &test_device()->gl;
    real_storage = gl->TextureStorage2D;
    harness expected = harness_create();
    use_everything(&expected.params);
    harness_show(&expected, WIDTH, HEIGHT, 1);
    harness_run(&expected);
    int granted = 0;
    for (bool enough = false; !enough; granted++) {
        tw_error error;
        harness h = harness_create();
        h.params = expected.params;
        h.run.frame.cut = true;
        harness_show(&h, WIDTH, HEIGHT, 1);
        allocations_left = granted;
        gl->TextureStorage2D = scarce_storage;
        enough = tw_post_run(h.post, harness_desc(&h), &error);
        gl->TextureStorage2D = real_storage;
        if (!enough) assert_fails(enough, TW_ERROR_MEMORY, "out of video memory for");
        harness_run(&h);
        assert_same_picture(&h, &expected);
        harness_destroy(&h);
    }
    assert_true(granted > 10);
    harness_destroy(&expected);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(neutral_returns_an_8_bit_picture),
        cmocka_unit_test(noise_is_even_and_follows_the_frame_number),
        cmocka_unit_test(non_finite_pixels_spread_nowhere),
        cmocka_unit_test(any_settings_give_finite_pixels),
        cmocka_unit_test(again_equals_a_full_run),
        cmocka_unit_test(only_what_changed_is_redone),
        cmocka_unit_test(samples_average_in_full_precision),
        cmocka_unit_test(bad_input_is_named_and_loses_nothing),
        cmocka_unit_test(a_failed_allocation_is_an_error_on_that_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The chain against the plain model, at random settings and odd sizes. */
#include <math.h>
#include <stdlib.h>

#include "tests/post/harness.h"
#include "tests/post/model.h"

/* The mean difference of the final picture from the model's, in 8-bit steps. Frees `scene`. */
static double distance_from_model(harness *h, model_picture scene) {
    model_picture expected = model_display(&h->params, scene, h->post->final.width, h->post->final.height);
    uint8_t *actual = harness_final(h);
    int count = 4 * expected.width * expected.height;
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += fabs(actual[i] - round(255 * expected.pixels[i / 4].c[i % 4]));
    free(actual);
    free(expected.pixels);
    return sum / count;
}

static float between(float low, float high, uint32_t *state) {
    return low + (high - low) * random_unit(state);
}

/* Settings that a person might use, each effect on about half the time. */
static void random_look(tw_post_params *params, uint32_t *state) {
    size_t count;
    for (const tw_param *row = tw_post_param_table(&count); count--; row++)
        if (row->stage >= TW_STAGE_BLOOM && (row->type != TW_PARAM_FLOAT || random_unit(state) < 0.5f))
            randomize_param(row, params, state);
    params->exposure.ev = between(-2, 2, state);
    params->bloom.threshold = between(0, 2, state);
    params->grade.contrast = random_unit(state) < 0.5f ? 1 : between(0.5f, 1.6f, state);
    params->output.grain = 0;
    params->output.dither = false;
    for (int i = 0; i < 3; i++) {
        params->grade.lift[i] = between(-0.05f, 0.1f, state);
        params->grade.gain[i] = between(0.7f, 1.3f, state);
    }
}

static void display_stages_match(void **state) {
    (void)state;
    static const int sizes[][4] = {{97, 61, 97, 61}, {64, 96, 64, 96}, {53, 47, 131, 90}, {150, 77, 67, 41},
                                   {1, 1, 1, 1},     {203, 3, 203, 3}, {2, 70, 5, 33}};
    static float cube[9 * 9 * 9 * 3], curves[300 * 3];
    for (int i = 0; i < 300 * 3; i++)
        curves[i] = powf((float)i / 899, 0.7f + 0.2f * (float)(i % 3));
    tw_lut plain = warm_lut(9, cube),
           curved = {.curves = {300, {0, 0.1f, 0}, {1.2f, 1, 0.9f}, curves}, .hash = 20};
    tw_lut shaped = {.curves = curved.curves, .cube = {9, {0, 0, 0.1f}, {0.8f, 1, 1}, cube}, .hash = 30};
    const tw_lut *luts[] = {NULL, &plain, &curved, &plain, &shaped};

    for (uint32_t round = 0; round < 28; round++) {
        const int *size = sizes[round % TW_COUNT(sizes)];
        uint32_t random = round * 1000;
        harness h = harness_create();
        random_look(&h.params, &random);
        h.params.lut.table = luts[round % TW_COUNT(luts)];
        float *picture = random_picture(size[0], size[1], round);
        test_upload(&h.textures.color, GL_RGBA32F, size[0], size[1], 4, picture);
        h.run.width = size[2];
        h.run.height = size[3];
        harness_run(&h);
        double distance = distance_from_model(&h, model_load(size[0], size[1], picture));
        if (distance > 0.3) fail_msg("round %u is %.3f steps from the model", round, distance);
        free(picture);
        harness_destroy(&h);
    }
}

static void taa_matches(void **state) {
    (void)state;
    enum { WIDTH = 75, HEIGHT = 53, PIXELS = WIDTH * HEIGHT };
    static float depth[PIXELS], motion[2 * PIXELS], reactive[PIXELS];
    for (uint32_t round = 0; round < 6; round++) {
        uint32_t random = round;
        harness h = harness_create();
        size_t count;
        for (const tw_param *row = tw_post_param_table(&count); count--; row++)
            if (row->stage == TW_STAGE_TAA) randomize_param(row, &h.params, &random);
        h.params.taa.mode = round % 3 ? TW_TAA_VARIANCE : TW_TAA_CLAMP;
        h.params.tonemap.curve = TW_TONEMAP_ACES;
        model_picture history = {0};
        for (int age = 0; age < 6; age++) {
            float *picture = random_picture(WIDTH, HEIGHT, 1 + age / 4);
            for (int i = 0; i < PIXELS; i++) {
                uint32_t block = age * 999 + i % WIDTH / 7 * 31 + i / WIDTH / 5;
                bool moves = random_unit(&block) < 0.6f;
                depth[i] = floorf(4 * random_unit(&block)) / 4;
                motion[2 * i] = moves ? between(-7, 7, &block) : 0;
                motion[2 * i + 1] = moves ? between(-2, 2, &block) : 0;
                reactive[i] = fmaxf(between(-2, 1, &block), 0);
            }
            test_upload(&h.textures.color, GL_RGBA32F, WIDTH, HEIGHT, 4, picture);
            test_upload(&h.textures.depth, GL_R32F, WIDTH, HEIGHT, 1, depth);
            test_upload(&h.textures.motion, GL_RG32F, WIDTH, HEIGHT, 2, motion);
            test_upload(&h.textures.reactive, GL_R32F, WIDTH, HEIGHT, 1, reactive);
            harness_run(&h);
            model_frame frame = {model_load(WIDTH, HEIGHT, picture), depth, motion, reactive, age};
            assert_between(distance_from_model(&h, model_taa(&h.params, &frame, &history)), 0, 0.1);
            free(frame.color.pixels);
            free(picture);
        }
        free(history.pixels);
        harness_destroy(&h);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(display_stages_match), cmocka_unit_test(taa_matches)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

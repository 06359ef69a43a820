#include "tests/post/harness.h"

#include <math.h>
#include <stdlib.h>

harness harness_create(void) {
    tw_error error;
    harness h = {.params = tw_post_defaults()};
    assert_ok(h.post = tw_post_create(test_device(), &error));
    h.params.ao.enabled = h.params.gi.enabled = h.params.bloom.enabled = h.params.output.dither = false;
    h.params.taa.mode = TW_TAA_OFF;
    h.params.tonemap.curve = TW_TONEMAP_NONE;
    return h;
}

void harness_destroy(harness *h) {
    tw_post_destroy(h->post);
    tw_texture_release(test_device(), &h->textures.color);
    tw_texture_release(test_device(), &h->textures.depth);
    tw_texture_release(test_device(), &h->textures.motion);
    tw_texture_release(test_device(), &h->textures.reactive);
}

void use_everything(tw_post_params *params) {
    params->taa.mode = TW_TAA_VARIANCE;
    params->exposure.automatic = params->bloom.enabled = params->fxaa.enabled = true;
    params->lens.distortion = params->lens.chromatic_aberration = params->output.sharpen = 0.3f;
    params->tonemap.curve = TW_TONEMAP_AGX;
}

void harness_show(harness *h, int width, int height, uint32_t seed) {
    float *picture = random_picture(width, height, seed);
    test_upload(&h->textures.color, GL_RGBA16F, width, height, 4, picture);
    free(picture);
}

const tw_post_run_desc *harness_desc(harness *h) {
    h->run.params = &h->params;
    h->run.frame.color = h->textures.color.id;
    h->run.frame.depth = h->textures.depth.id;
    h->run.frame.motion = h->textures.motion.id;
    h->run.frame.reactive = h->textures.reactive.id;
    return &h->run;
}

void harness_run(harness *h) {
    tw_error error;
    assert_ok(tw_post_run(h->post, harness_desc(h), &error));
}

uint8_t *harness_final(const harness *h) {
    return test_download(tw_post_texture(h->post), GL_UNSIGNED_BYTE);
}

float *harness_target(harness *h, const char *name) {
    tw_error error;
    const tw_target *target = tw_post_find_target(h->post, name, &error);
    assert_ok(target);
    return target ? test_download(target->texture.id, GL_FLOAT) : NULL;
}

float random_unit(uint32_t *state) {
    uint32_t h = *state += 0x9e3779b9u;
    h = (h ^ h >> 16) * 0x7feb352du;
    h = (h ^ h >> 15) * 0x846ca68bu;
    return (float)(h >> 8) / 16777216;
}

float *random_picture(int width, int height, uint32_t seed) {
    float *pixels = malloc(sizeof(float[4]) * width * height), *pixel = pixels;
    assert_non_null(pixels);
    uint32_t grain = seed;
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++, pixel += 4) {
            uint32_t block = seed * 7919 + (x + y / 3) / 11 * 131 + y / 9 * 17;
            float level = exp2f(9 * random_unit(&block) - 6);
            for (int i = 0; i < 3; i++)
                pixel[i] = level * (0.1f + random_unit(&block)) * (0.9f + 0.2f * random_unit(&grain));
            pixel[3] = fminf(fmaxf(3 * random_unit(&block) - 1, 0), 1);
        }
    return pixels;
}

void randomize_param(const tw_param *row, tw_post_params *params, uint32_t *state) {
    if (row->type == TW_PARAM_FILE) return;
    tw_value value = {0};
    for (int i = 0; i < 3; i++) {
        /* The ends of a range are where the mathematics breaks, so they come up often. */
        double place = fmin(fmax(1.5 * random_unit(state) - 0.25, 0), 1);
        value.number[i] = row->min + place * (row->max - row->min);
        if (row->type != TW_PARAM_FLOAT && row->type != TW_PARAM_RGB)
            value.number[i] = round(value.number[i]);
    }
    tw_param_store(row, &value, params);
}

tw_lut warm_lut(int size, float *rgb) {
    for (int i = 0; i < size * size * size; i++) {
        int index[3] = {i % size, i / size % size, i / size / size};
        float last = (float)size - 1, r = index[0] / last, g = index[1] / last, b = index[2] / last;
        rgb[3 * i] = sqrtf(r) * (1 - 0.3f * g * b);
        rgb[3 * i + 1] = 0.7f * g + 0.3f * r * b;
        rgb[3 * i + 2] = b * b * (0.6f + 0.4f * r);
    }
    return (tw_lut){.cube = {size, {0, 0, 0}, {1, 1, 1}, rgb}, .hash = size};
}

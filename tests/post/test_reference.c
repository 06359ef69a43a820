/* The chain against tests/reference, without the engine. */
#include <cjson/cJSON.h>
#include <stdlib.h>

#include "image/convert.h"
#include "image/decode.h"
#include "image/file.h"
#include "image/lut.h"
#include "tests/post/harness.h"

static const char *reference_file(const char *folder, const char *name, const char *extension) {
    char path[256];
    snprintf(path, sizeof path, "reference/%s%s%s", folder, name, extension);
    return test_file(path);
}

static cJSON *load_json(const char *path) {
    tw_error error;
    tw_bytes text;
    assert_ok(tw_file_read(path, 1 << 20, &text, &error));
    cJSON *json = cJSON_Parse((const char *)text.data);
    free(text.data);
    return json;
}

static tw_value read_value(const tw_param *row, const cJSON *json) {
    tw_error error;
    tw_value value = {.number = {cJSON_IsBool(json) ? cJSON_IsTrue(json) : json->valuedouble}};
    for (int i = 0; row->type == TW_PARAM_RGB && i < 3; i++)
        value.number[i] = cJSON_GetArrayItem(json, i)->valuedouble;
    for (int i = 0; row->type == TW_PARAM_CHOICE && row->choices[i]; i++)
        if (!strcmp(row->choices[i], json->valuestring)) value.number[0] = i;
    if (row->type == TW_PARAM_FILE)
        assert_ok(value.file = tw_lut_load(reference_file("presets/", json->valuestring, ""), &error));
    return value;
}

static tw_post_params read_preset(const char *name) {
    cJSON *preset = load_json(reference_file("presets/", name, ".json"));
    const cJSON *values = cJSON_GetObjectItem(preset, "params");
    tw_post_params params = tw_post_defaults();
    size_t count;
    int known = 0;
    for (const tw_param *row = tw_post_param_table(&count); count--; row++) {
        const cJSON *json = cJSON_GetObjectItem(values, row->name);
        if (!json) continue;
        tw_value value = read_value(row, json);
        tw_param_store(row, &value, &params);
        known++;
    }
    assert_int_equal(known, cJSON_GetArraySize(values));
    cJSON_Delete(preset);
    return params;
}

static void upload(tw_texture *texture, GLenum format, const tw_image *image) {
    tw_error error;
    tw_image floats;
    if (!image->pixels) return;
    assert_ok(tw_image_convert(image, TW_F32, image->channels, &floats, &error));
    test_upload(texture, format, floats.width, floats.height, floats.channels, floats.pixels);
    tw_image_free(&floats);
}

static void run_file(harness *h, const char *path) {
    tw_error error;
    tw_image color;
    tw_frame_data data;
    assert_ok(tw_image_load(path, &color, &data, &error));
    upload(&h->textures.color, GL_RGBA16F, &color);
    upload(&h->textures.depth, GL_R32F, &data.depth);
    upload(&h->textures.motion, GL_RG16F, &data.motion);
    tw_post_jitter(&h->params, h->run.number, h->run.frame.jitter);
    harness_run(h);
    h->run.number++;
    tw_image_free(&color);
    tw_frame_data_free(&data);
}

static void matches_reference(void **state) {
    const cJSON *row = *state;
    const char *name = cJSON_GetObjectItem(row, "name")->valuestring;
    const char *source = cJSON_GetObjectItem(row, "source")->valuestring;
    tw_error error;
    tw_image expected;
    assert_ok(tw_image_load(reference_file("expected/", name, ".png"), &expected, NULL, &error));
    harness h = harness_create();
    h.params = read_preset(name);
    h.run.width = expected.width;
    h.run.height = expected.height;
    h.run.frame.still = tw_path_has_extension(source, "exr");
    for (int frame = 0; frame <= cJSON_GetObjectItem(row, "frame")->valueint; frame++) {
        char file[32];
        snprintf(file, sizeof file, "/%04d.exr", frame);
        run_file(&h, reference_file("", source, h.run.frame.still ? "" : file));
    }

    uint8_t *actual = harness_final(&h);
    double sum = 0;
    int count = expected.width * expected.height;
    for (int i = 0; i < 4 * count; i++)
        if (i % 4 != 3) sum += abs(actual[i] - ((uint8_t *)expected.pixels)[i]);
    print_message("%s: %.3f steps\n", name, sum / (3 * count));
    assert_between(sum / (3 * count), 0, cJSON_GetObjectItem(row, "tolerance")->valuedouble);
    free(actual);
    tw_image_free(&expected);
    tw_lut_free((tw_lut *)h.params.lut.table);
    harness_destroy(&h);
}

int main(void) {
    cJSON *cases = load_json(test_file("reference/cases.json"));
    struct CMUnitTest tests[64];
    size_t count = 0;
    for (cJSON *row = cases ? cases->child : NULL; row && count < TW_COUNT(tests); row = row->next)
        tests[count++] = (struct CMUnitTest){.name = cJSON_GetObjectItem(row, "name")->valuestring,
                                             .test_func = matches_reference,
                                             .initial_state = row};
    int failed = !count || _cmocka_run_group_tests("reference", tests, count, NULL, NULL);
    cJSON_Delete(cases);
    return failed;
}

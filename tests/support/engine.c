#include "tests/support/engine.h"

#include <stdlib.h>

#include "engine/json.h"
#include "tests/support/gl.h"

tw_engine *test_engine(const char *source, int width, int height) {
    tw_error error;
    tw_engine_desc desc = {.width = width,
                           .height = height,
                           .paused = true,
                           .preset_dir = test_scratch("presets"),
                           .cache_dir = ""};
    tw_engine *engine;
    assert_ok(engine = tw_engine_create(&desc, &error));
    if (!source) return engine;
    test_device(); /* for its context */
    assert_ok(tw_engine_attach(engine, tw_context_loader, true, &error));
    assert_ok(tw_engine_load(engine, source, NULL, &error));
    return engine;
}

cJSON *test_json(const char *text) {
    char *quoted = strdup(text);
    for (char *c = quoted; (c = strchr(c, '\''));)
        *c = '"';
    tw_error error;
    cJSON *json = tw_json_parse(quoted, strlen(quoted), &error);
    free(quoted);
    assert_ok(json);
    return json;
}

bool test_assign(tw_settings *settings, const char *values, tw_error *error) {
    cJSON *json = test_json(values);
    bool assigned = tw_settings_set_all(settings, json, NULL, error);
    cJSON_Delete(json);
    return assigned;
}

bool test_change(tw_engine *engine, const char *values, tw_edit *edit, tw_error *error) {
    tw_settings *change = tw_settings_create(engine);
    bool changed = test_assign(change, values, error) && tw_engine_change(engine, change, edit, error);
    tw_settings_destroy(change);
    return changed;
}

void test_set(tw_engine *engine, const char *values) {
    tw_error error;
    assert_ok(test_change(engine, values, NULL, &error));
}

double test_number(tw_engine *engine, const char *name) {
    tw_settings *live = tw_engine_settings(engine, NULL);
    double number = tw_plan_value(&(tw_plan){.settings = live}, name).number[0];
    tw_settings_destroy(live);
    return number;
}

tw_image test_picture(tw_engine *engine, const tw_shot *shot) {
    tw_error error;
    tw_query query = {0};
    assert_ok(
        tw_engine_ask(engine, &(tw_subject){.shot = shot, .settle = true}, &query, 1, NULL, NULL, &error));
    return query.image;
}

double test_difference(tw_image a, tw_image b) {
    size_t size = tw_image_size(&a);
    assert_int_equal(size, tw_image_size(&b));
    double sum = 0;
    for (size_t i = 0; i < size; i++)
        sum += abs(((uint8_t *)a.pixels)[i] - ((uint8_t *)b.pixels)[i]);
    tw_image_free(&a);
    tw_image_free(&b);
    return sum / (double)size;
}

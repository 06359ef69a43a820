#include <stdlib.h>

#include "engine/json.h"
#include "tests/support/support.h"

static void refuses_what_cjson_lets_through(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"{} x", "bare word"},
        {"{} 1", "more text"},
        {"[01]", "number"},
        {"[1.]", "number"},
        {"[1e999]", "too large"},
        {"\"a\\u0000b\"", "\\u0000"},
        {"\"\xff\"", "UTF-8"},
        {"\"\xed\xa0\x80\"", "UTF-8"},
        {"\"a\nb\"", "line break"},
        {"{\"a\":1,\"b\":2,\"a\":3}", "\"a\" appears twice"},
        {"{\"a\":1,\n}", "line 2, column 1: a comma"},
        {"{\n// note\n}", "line 2, column 1: a comment"},
        {"\"C:\\luts\"", "in a path"},
        {"", "no JSON"},
        {"{\"a\" 1}", "malformed"},
    };
    tw_error error;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_fails(tw_json_parse(cases[i][0], strlen(cases[i][0]), &error), TW_ERROR_INVALID, cases[i][1]);
}

static void every_prefix_is_refused(void **state) {
    (void)state;
    const char text[] = "{\"a\": [1.5e-3, true, null, \"\\u00e9 \xc3\xa9 \\\"\"], \"b\": {}}";
    for (size_t size = 0; size < sizeof text; size++) {
        char *exact = malloc(size + !size); /* so that a sanitizer sees any read past the end */
        memcpy(exact, text, size);
        cJSON *json = tw_json_parse(exact, size, NULL);
        assert_int_equal(json != NULL, size == sizeof text - 1);
        cJSON_Delete(json);
        free(exact);
    }
}

static void nesting_stops_at_the_limit(void **state) {
    (void)state;
    enum { DEPTH = TW_JSON_MAX_DEPTH + 1 };
    char text[2 * DEPTH];
    memset(text, '[', DEPTH);
    memset(text + DEPTH, ']', DEPTH);
    tw_error error;
    assert_fails(tw_json_parse(text, sizeof text, &error), TW_ERROR_LIMIT, "64");
    cJSON *json = tw_json_parse(text + 1, sizeof text - 2, &error);
    assert_ok(json);
    cJSON_Delete(json);
}

static void prints_numbers_as_they_were_meant(void **state) {
    (void)state;
    const char text[] = "[9007199254740991,0.30000000000000004,-1.5,1e+300]";
    cJSON *json = tw_json_parse(text, strlen(text), NULL);
    cJSON_AddItemToArray(json, tw_json_float(0.1f));
    cJSON_AddItemToArray(json, cJSON_CreateString("cut \xc3"));
    char *printed = tw_json_print(json, false);
    assert_string_equal(printed, "[9007199254740991,0.30000000000000004,-1.5,1e+300,0.1,\"cut ?\"]");
    free(printed);
    cJSON_Delete(json);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(refuses_what_cjson_lets_through),
        cmocka_unit_test(every_prefix_is_refused),
        cmocka_unit_test(nesting_stops_at_the_limit),
        cmocka_unit_test(prints_numbers_as_they_were_meant),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

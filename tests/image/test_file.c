#include <locale.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "engine/json.h"
#include "image/file.h"
#include "image/lut.h"
#include "image/number.h"
#include "tests/image/pictures.h"

static void assert_holds(const char *path, const char *text) {
    tw_error error;
    tw_bytes bytes;
    assert_ok(tw_file_read(path, strlen(text), &bytes, &error));
    assert_string_equal((char *)bytes.data, text);
    free(bytes.data);
}

static void only_regular_files_within_the_limit_are_read(void **state) {
    (void)state;
    tw_error error;
    tw_bytes bytes;
    assert_int_equal(mkfifo(test_scratch("pipe"), 0600), 0);
    assert_fails(tw_file_read(test_scratch("pipe"), 9, &bytes, &error), TW_ERROR_BAD_FILE,
                 "not a regular file");
    assert_fails(tw_file_write(test_scratch("pipe"), "", 0, true, &error), TW_ERROR_CONFLICT,
                 "not a regular file");
    assert_fails(tw_file_read(test_scratch("."), 9, &bytes, &error), TW_ERROR_BAD_FILE, "a folder");
    assert_fails(tw_file_read(test_scratch("absent"), 9, &bytes, &error), TW_ERROR_NOT_FOUND, "absent");
    assert_fails(tw_file_read(test_write("four", "four"), 3, &bytes, &error), TW_ERROR_LIMIT, "limit of 3");
    assert_holds(test_scratch("four"), "four");
}

static void a_failed_write_leaves_the_old_file_and_nothing_else(void **state) {
    (void)state;
    tw_error error;
    const char *path = test_scratch("a/b c/file");
    assert_ok(tw_folder_make(test_scratch("a/b c/"), 0700, &error));
    assert_ok(tw_file_save(path, "old", 3, false, &error));
    assert_fails(tw_file_write(path, "new", 3, false, &error), TW_ERROR_CONFLICT, "exists");
    assert_fails(tw_folder_make(path, 0700, &error), TW_ERROR_CONFLICT, "exists");

    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, before.rlim_max});
    bool written = tw_file_write(path, "too long", 8, true, &error);
    setrlimit(RLIMIT_FSIZE, &before);
    assert_fails(written, TW_ERROR_IO, "cannot write");
    assert_holds(path, "old");
    run_tool("test \"$(ls -A 'a/b c')\" = file");
    assert_ok(tw_file_write(path, "new", 3, true, &error));
    assert_holds(path, "new");
}

static void numbers_ignore_a_comma_locale(void **state) {
    (void)state;
    run_tool("printf 'LC_NUMERIC\\ndecimal_point \",\"\\nthousands_sep \"\"\\ngrouping -1\\nEND "
             "LC_NUMERIC\\n' >numeric;"
             "localedef -c -i ./numeric ./comma 2>/dev/null; test -f comma/LC_NUMERIC || exit 127");
    setenv("LOCPATH", test_scratch("."), 1);
    assert_non_null(setlocale(LC_NUMERIC, "comma"));
    char text[TW_FLOAT_TEXT];
    assert_true(strtod("1.5", NULL) == 1 && tw_strtod("1.5", NULL) == 1.5);
    assert_string_equal(tw_float_text(0.1F, text), "0.1");
    assert_string_equal(tw_float_text(1 / 3.0F, text), "0.33333334");

    tw_error error;
    tw_lut *lut = tw_lut_load(test_write("a.cube", "LUT_1D_SIZE 2\n0 0.25 0\n1 1 1\n"), &error);
    tw_bytes cube = {0};
    assert_ok(lut && tw_cube_encode(lut, "a", &cube, &error));
    assert_true(cube.data && memmem(cube.data, cube.size, " 0.250000 ", 10));
    free(cube.data);
    tw_lut_free(lut);
    cJSON *json = tw_json_load(test_write("a.json", "[0.25, -1.5e-7]"), &error);
    assert_ok(json);
    char *printed = tw_json_print(json, false);
    assert_string_equal(printed, "[0.25,-1.5e-07]");
    free(printed);
    cJSON_Delete(json);
    setlocale(LC_NUMERIC, "C");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_regular_files_within_the_limit_are_read),
        cmocka_unit_test(a_failed_write_leaves_the_old_file_and_nothing_else),
        cmocka_unit_test(numbers_ignore_a_comma_locale),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

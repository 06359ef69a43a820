/* What the C tests share. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "tonewire/error.h"

/* Both expect a `tw_error error` in scope. */
#define assert_ok(call)                                                                                      \
    do {                                                                                                     \
        if (!(call)) fail_msg("%s: %s", #call, error.message);                                               \
    } while (0)
#define assert_fails(call, expected_id, text)                                                                \
    do {                                                                                                     \
        assert_false(call);                                                                                  \
        test_check_error(&error, expected_id, text);                                                         \
    } while (0)

#define assert_between(value, low, high) test_check_between(#value, value, low, high)
#define assert_near(value, expected, tolerance)                                                              \
    assert_between(value, (expected) - (tolerance), (expected) + (tolerance))

void test_check_error(const tw_error *error, tw_error_id id, const char *text);
void test_check_between(const char *what, double value, double low, double high);

/* Paths, valid until the program ends: in the tests' own folder, in a scratch folder that is removed at the
 * end, and in the public test files ($TONEWIRE_TEST_DATA). The last skips the test without
 * them. */
const char *test_file(const char *name);
const char *test_scratch(const char *name);
const char *test_public_file(const char *name);

/* Writes text to a scratch file and returns its path. */
const char *test_write(const char *name, const char *text);

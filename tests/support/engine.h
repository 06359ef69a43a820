/* An engine for tests, with its presets in a scratch folder. The test's own thread is its render thread. */
#pragma once

#include "engine/capture.h"
#include "tests/support/support.h"

/* With a source, it is attached and shows that, paused; without, it has no OpenGL. */
tw_engine *test_engine(const char *source, int width, int height);

/* JSON in tests may use ' for ". The first is the caller's to delete. */
cJSON *test_json(const char *text);
bool test_assign(tw_settings *settings, const char *values, tw_error *error);
bool test_change(tw_engine *engine, const char *values, tw_edit *edit, tw_error *error);
void test_set(tw_engine *engine, const char *values);
double test_number(tw_engine *engine, const char *name);

/* `final` as 8-bit RGB: of a shot, or with NULL of the live loop once it has settled. */
tw_image test_picture(tw_engine *engine, const tw_shot *shot);

/* The mean absolute difference in 8-bit steps. Frees both. */
double test_difference(tw_image a, tw_image b);

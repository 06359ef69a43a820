/* Strict JSON on top of cJSON, which by itself takes trailing garbage, bad UTF-8, \u0000, infinities and
 * repeated keys, and prints some numbers wrongly. All parsing and printing goes through here. Any thread. */
#pragma once

#include <cjson/cJSON.h>

#include "tonewire/error.h"

enum { TW_JSON_MAX_DEPTH = 64 };

/* Errors give the line and column. Too deep is TW_ERROR_LIMIT; anything else is TW_ERROR_INVALID. */
cJSON *tw_json_parse(const char *text, size_t size, tw_error *error);

/* A file as editors save it: a byte-order mark is skipped, and errors start with the file's name. */
cJSON *tw_json_load(const char *path, tw_error *error);

/* The line on which an item of a loaded file starts; 0 for any other item. */
int tw_json_line(const cJSON *item);

/* Puts that line, if there is one, before an error's message. Returns false. */
bool tw_json_blame(const cJSON *item, tw_error *error);

/* From malloc. Numbers take the shortest form that reads back the same, in any locale; non-finite ones are
 * null. */
char *tw_json_print(const cJSON *json, bool indented);

/* Puts '?' in the place of each byte that is not UTF-8, and returns `text`. */
char *tw_utf8_mend(char *text);

/* A float's shortest decimal form: 0.1f becomes 0.1, not 0.10000000149. */
cJSON *tw_json_float(float value);
cJSON *tw_json_floats(const float *values, int count);

/* Rounds every fraction in a tree to four digits, past which a measurement is noise. */
void tw_json_round(cJSON *json);

/* Whether `json` is an array of exactly `count` numbers; if so, they are stored. */
bool tw_json_numbers(const cJSON *json, double *numbers, int count);

/* Fails unless `object` is an object with only these keys (NULL ends the list), naming the nearest for a
 * typo. */
bool tw_json_check_keys(const cJSON *object, const char *what, const char *const *keys, tw_error *error);

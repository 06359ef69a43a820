/* Pictures' file names: the same on every run, and safe in a shell, a URL, an ffmpeg pattern and on Windows.
 */
#pragma once

#include <cjson/cJSON.h>

#include "engine/batch/job.h"

/* Start with zeroes. */
typedef struct tw_file_name {
    char stem[TW_PICTURE_NAME];
    size_t length;
    uint64_t hash; /* of all that was added, which stands in for what does not fit */
} tw_file_name;

/* Adds a separator and then text without its outer spaces, in which any ASCII but letters, digits, '.', '-'
 * and '_' becomes '-'. */
void tw_file_name_add(tw_file_name *name, const char *separator, const char *text);

/* Adds a parameter and one of a list of its values. Of a path, only the last part is used. */
void tw_file_name_add_value(tw_file_name *name, const cJSON *list, const cJSON *value);

/* `number` is negative for a picture that is not one of a series. */
void tw_file_name_finish(const tw_file_name *name, int number, const char *extension,
                         char file[TW_PICTURE_NAME]);

/* Equal for names that a case-blind file system would take for the same. */
uint64_t tw_file_name_key(const char *file);

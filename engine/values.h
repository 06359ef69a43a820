/* One parameter's value, to and from JSON and text, checked against its row. Files are assets.h's business.
 */
#pragma once

#include <cjson/cJSON.h>

#include "tonewire/post.h"

tw_value tw_value_default(const tw_param *row);

/* Errors name the parameter and what it allows. */
bool tw_value_check(const tw_param *row, tw_value value, tw_error *error);
bool tw_value_from_json(const tw_param *row, const cJSON *json, tw_value *value, tw_error *error);

/* Both are the caller's to delete. Text that the row cannot read stays a string, for the check to refuse. */
cJSON *tw_value_to_json(const tw_param *row, tw_value value);
cJSON *tw_value_text_to_json(const tw_param *row, const char *text);

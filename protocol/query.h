/* A URL's query as a method's parameters, typed by the method's schema. */
#pragma once

#include "protocol/schema.h"

/* `query` holds each name's text, in order. Numbers, booleans and objects are spelled as in JSON, and arrays
 * as "1,2,3". Parameter values may also be spelled as on the command line: `set=exposure.ev=1`, repeated.
 * The result still has to be checked against `fields`, and is the caller's to delete. */
cJSON *tw_query_string_params(const tw_schema *fields, const cJSON *query, tw_error *error);

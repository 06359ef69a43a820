/* Methods as MCP tools: their list, and their results as an agent reads them. */
#pragma once

#include "protocol/method.h"

extern const char tw_tools_instructions[];

cJSON *tw_tools_list(tw_engine *engine, bool read_only); /* the array; the caller's to delete */
const tw_method *tw_tools_find(const char *name, tw_error *error);

/* Turns a call's result and picture, or its error, into a tool's result. A bad value is for the model to read
 * and mend, so it is no protocol error. */
void tw_tools_present(tw_call *call);

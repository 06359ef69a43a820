/* What anyone may fetch: the health check, and the inspector's files, which are built in. */
#pragma once

#include "protocol/protocol.h"

/* Fills in a whole answer, whose parts live for ever. False if `path` names no such page. */
bool tw_page_find(const char *path, const char *accept_encoding, tw_message *answer);

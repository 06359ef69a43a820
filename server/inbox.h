/* Gathers the pieces of one incoming message. Zero is empty. */
#pragma once

#include <stddef.h>

#include "tonewire/error.h"

typedef struct tw_inbox {
    char *data; /* followed by a zero */
    size_t size, capacity;
} tw_inbox;

/* Growing past `limit` bytes is TW_ERROR_LIMIT. */
bool tw_inbox_add(tw_inbox *inbox, const void *piece, size_t size, size_t limit, tw_error *error);
void tw_inbox_clear(tw_inbox *inbox);

/* Fails with the one message for a request that is too large. */
bool tw_fail_too_large(tw_error *error, size_t limit);

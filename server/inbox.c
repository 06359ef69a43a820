#include "server/inbox.h"

#include <stdlib.h>
#include <string.h>

bool tw_fail_too_large(tw_error *error, size_t limit) {
    return tw_fail(error, TW_ERROR_LIMIT, "the request is larger than the limit of %zu MiB (%zu bytes)",
                   limit >> 20, limit);
}

bool tw_inbox_add(tw_inbox *inbox, const void *piece, size_t size, size_t limit, tw_error *error) {
    if (size > limit - inbox->size) return tw_fail_too_large(error, limit);
    if (inbox->size + size >= inbox->capacity) {
        size_t capacity = 2 * inbox->size + size + 1;
        char *data = realloc(inbox->data, capacity);
        if (!data) return tw_fail(error, TW_ERROR_MEMORY, "out of memory");
        inbox->data = data;
        inbox->capacity = capacity;
    }
    if (size) memcpy(inbox->data + inbox->size, piece, size);
    inbox->data[inbox->size += size] = 0;
    return true;
}

void tw_inbox_clear(tw_inbox *inbox) {
    free(inbox->data);
    *inbox = (tw_inbox){0};
}

/* A file built into the program by tw_embed(). A table of them ends with a null name. */
#pragma once

#include <stddef.h>

typedef struct tw_embedded {
    const char *name;
    const char *data; /* followed by a zero byte, so text can be used as a string */
    const char *end;
} tw_embedded;

static inline size_t tw_embedded_size(const tw_embedded *file) {
    return (size_t)(file->end - file->data);
}

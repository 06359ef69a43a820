/* FNV-1a, for cache keys. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define TW_HASH_START UINT64_C(0xcbf29ce484222325)

static inline uint64_t tw_hash(uint64_t hash, const void *data, size_t size) {
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const uint8_t *)data)[i]) * UINT64_C(0x100000001b3);
    return hash;
}

/* Takes the terminator in too, so that "ab", "c" and "a", "bc" differ. NULL counts as "". */
static inline uint64_t tw_hash_text(uint64_t hash, const char *text) {
    return text ? tw_hash(hash, text, strlen(text) + 1) : tw_hash(hash, "", 1);
}

#include "image/hash.h"

#include <xxhash.h>

uint64_t tw_hash(const void *data, size_t size, uint64_t seed) {
    return XXH3_64bits_withSeed(data, size, seed);
}

/* Fingerprints of content: XXH3, which is fast and the same on every machine, but not cryptographic. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* `seed` is 0, or the hash of what came before. */
uint64_t tw_hash(const void *data, size_t size, uint64_t seed);

/* ISA-L's deflate, which is some twenty times faster than zlib's and nearly as tight on filtered pixels. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef enum tw_deflate_form {
    TW_DEFLATE_PIECE, /* bare blocks that end on a byte and refer to nothing earlier, so pieces concatenate */
    TW_DEFLATE_LAST_PIECE,
    TW_DEFLATE_ZLIB, /* a whole zlib stream */
} tw_deflate_form;

/* The room that `out` must have. */
size_t tw_deflate_bound(size_t size);

/* Returns the compressed size, or 0 for want of memory. */
size_t tw_deflate(const uint8_t *in, size_t size, tw_deflate_form form, uint8_t *out);

/* Decodes a request body in chunked transfer coding (RFC 9112, section 7.1), which libwebsockets 4.1 passes
 * on as it is. Node's and Go's clients send one whenever they do not know the length beforehand. */
#pragma once

#include <stddef.h>

typedef enum tw_chunked_state {
    TW_CHUNKED_FIRST_DIGIT,
    TW_CHUNKED_SIZE,
    TW_CHUNKED_EXTENSION,
    TW_CHUNKED_DATA,
    TW_CHUNKED_DATA_END,
    TW_CHUNKED_TRAILER_START,
    TW_CHUNKED_TRAILER,
    TW_CHUNKED_DONE,
    TW_CHUNKED_MALFORMED,
} tw_chunked_state;

/* Starts as zero. */
typedef struct tw_chunked {
    tw_chunked_state state;
    size_t left; /* of the chunk */
} tw_chunked;

/* Decodes the next piece in place, and returns how many bytes of the body it held. */
size_t tw_chunked_decode(tw_chunked *decoder, char *piece, size_t size);

#include "server/chunked.h"

#include <stdint.h>
#include <string.h>

static int hex_digit(char c) {
    if (c >= '0' && c <= '9') return c - '0';
    c |= 'a' - 'A';
    return c >= 'a' && c <= 'f' ? c - 'a' + 10 : -1;
}

static tw_chunked_state read_size(tw_chunked *decoder, char c) {
    int digit = hex_digit(c);
    if (digit < 0 || decoder->left > SIZE_MAX / 16) return TW_CHUNKED_MALFORMED;
    decoder->left = 16 * decoder->left + (size_t)digit;
    return TW_CHUNKED_SIZE;
}

/* One byte of the framing. Carriage returns are skipped: a line feed ends each line. */
static tw_chunked_state step(tw_chunked *decoder, char c) {
    if (c == '\r') return decoder->state;
    tw_chunked_state after_size = decoder->left ? TW_CHUNKED_DATA : TW_CHUNKED_TRAILER_START;
    switch (decoder->state) {
    case TW_CHUNKED_FIRST_DIGIT: return read_size(decoder, c);
    case TW_CHUNKED_SIZE:
        if (c == ';' || c == ' ' || c == '\t') return TW_CHUNKED_EXTENSION;
        return c == '\n' ? after_size : read_size(decoder, c);
    case TW_CHUNKED_EXTENSION: return c == '\n' ? after_size : TW_CHUNKED_EXTENSION;
    case TW_CHUNKED_DATA_END: return c == '\n' ? TW_CHUNKED_FIRST_DIGIT : TW_CHUNKED_MALFORMED;
    case TW_CHUNKED_TRAILER_START: return c == '\n' ? TW_CHUNKED_DONE : TW_CHUNKED_TRAILER;
    case TW_CHUNKED_TRAILER: return c == '\n' ? TW_CHUNKED_TRAILER_START : TW_CHUNKED_TRAILER;
    default: return decoder->state;
    }
}

size_t tw_chunked_decode(tw_chunked *decoder, char *piece, size_t size) {
    size_t decoded = 0;
    for (size_t at = 0; at < size;) {
        if (decoder->state != TW_CHUNKED_DATA) {
            decoder->state = step(decoder, piece[at++]);
            continue;
        }
        size_t run = size - at < decoder->left ? size - at : decoder->left;
        memmove(piece + decoded, piece + at, run);
        decoded += run;
        at += run;
        if (!(decoder->left -= run)) decoder->state = TW_CHUNKED_DATA_END;
    }
    return decoded;
}

#include "image/deflate.h"

#include <isa-l/igzip_lib.h>
#include <stdlib.h>

size_t tw_deflate_bound(size_t size) {
    return size + size / 1024 + 512;
}

size_t tw_deflate(const uint8_t *in, size_t size, tw_deflate_form form, uint8_t *out) {
    struct {
        struct isal_zstream stream;
        uint8_t tables[ISAL_DEF_LVL1_DEFAULT];
    } *state = malloc(sizeof *state);
    if (!state) return 0;
    struct isal_zstream *stream = &state->stream;
    isal_deflate_stateless_init(stream);
    stream->hist_bits = ISAL_DEF_MAX_HIST_BITS; /* left unset by the call above, and it changes the bytes */
    stream->level = 1;
    stream->level_buf = state->tables;
    stream->level_buf_size = sizeof state->tables;
    stream->gzip_flag = form == TW_DEFLATE_ZLIB ? IGZIP_ZLIB : IGZIP_DEFLATE;
    stream->end_of_stream = form != TW_DEFLATE_PIECE;
    stream->flush = form == TW_DEFLATE_PIECE ? FULL_FLUSH : NO_FLUSH;
    stream->next_in = (uint8_t *)in;
    stream->avail_in = size;
    stream->next_out = out;
    stream->avail_out = tw_deflate_bound(size);
    size_t written = isal_deflate_stateless(stream) == COMP_OK ? stream->total_out : 0;
    free(state);
    return written;
}

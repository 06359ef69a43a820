#include "image/deflate.h"

#include <isa-l/igzip_lib.h>
#include <stdbool.h>
#include <stdlib.h>

/* ISA-L's fast loop, if it begins a stream, hashes the stream's address in place of its third byte, so the
 * output would vary from run to run. This many bytes are too few for that loop, and they go first, by
 * themselves. */
enum { HEAD = 8 };

size_t tw_deflate_bound(size_t size) {
    return size + size / 128 + 1024;
}

static bool feed(struct isal_zstream *stream, size_t size, int flush) {
    stream->avail_in = size;
    stream->flush = flush;
    return isal_deflate(stream) == COMP_OK && !stream->avail_in && stream->avail_out;
}

static size_t deflate_within(int window_bits, const uint8_t *in, size_t size, tw_deflate_form form,
                             uint8_t *out) {
    struct {
        struct isal_zstream stream;
        uint8_t tables[ISAL_DEF_LVL1_DEFAULT];
    } *state = malloc(sizeof *state);
    if (!state) return 0;
    struct isal_zstream *stream = &state->stream;
    isal_deflate_init(stream);
    stream->hist_bits = window_bits;
    stream->level = 1;
    stream->level_buf = state->tables;
    stream->level_buf_size = sizeof state->tables;
    stream->gzip_flag = form == TW_DEFLATE_ZLIB ? IGZIP_ZLIB : IGZIP_DEFLATE;
    stream->next_in = (uint8_t *)in;
    stream->next_out = out;
    stream->avail_out = tw_deflate_bound(size);
    bool ok = size <= HEAD || feed(stream, HEAD, SYNC_FLUSH);
    stream->end_of_stream = form != TW_DEFLATE_PIECE;
    ok = ok && feed(stream, size - stream->total_in, stream->end_of_stream ? NO_FLUSH : SYNC_FLUSH);
    size_t written = ok ? stream->total_out : 0;
    free(state);
    return written;
}

/* In noisy pixels a distant match is chance, and takes more time and bits than the bytes that it replaces;
 * only patterns gain by looking further back than a pixel. A sample tells which these are, unless it is flat.
 */
size_t tw_deflate(const uint8_t *in, size_t size, tw_deflate_form form, uint8_t *out) {
    enum { NEAR = 2, FAR = ISAL_DEF_MAX_HIST_BITS };
    size_t part = size / 16, near = deflate_within(NEAR, in + size / 2, part, form, out);
    bool patterned = near < part / 8 || deflate_within(FAR, in + size / 2, part, form, out) < near * 9 / 10;
    return deflate_within(patterned ? FAR : NEAR, in, size, form, out);
}

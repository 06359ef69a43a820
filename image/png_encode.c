/* PNG in strips: each is filtered, deflated and checksummed by one thread, and becomes one IDAT chunk. */
#include "image/encode.h"

#include <assert.h>
#include <endian.h>
#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <zlib.h>

#include "image/codecs.h"
#include "image/deflate.h"
#include "image/fast_math.h"
#include "image/parallel.h"

enum { STRIP_BYTES = 256 << 10, CHUNK_HEAD = 8, CHUNK_FRAME = 12, FILTER_PAETH = 4 };

typedef struct strip {
    uint8_t *chunk;
    size_t chunk_size, filtered_size;
    uint32_t adler;
} strip;

typedef struct encoder {
    const tw_image *image;
    int channels, strip_rows;
    size_t row_size;
    strip *strips;
} encoder;

static void put_u32(uint8_t *at, uint32_t value) {
    value = htobe32(value);
    memcpy(at, &value, sizeof value);
}

/* Frames the `size` bytes that lie at `chunk + CHUNK_HEAD`, and returns the chunk's end. */
static uint8_t *close_chunk(uint8_t *chunk, const char type[4], size_t size) {
    put_u32(chunk, size);
    memcpy(chunk + 4, type, 4);
    put_u32(chunk + CHUNK_HEAD + size, crc32_gzip_refl(0, chunk + 4, size + 4));
    return chunk + CHUNK_FRAME + size;
}

static uint8_t *put_chunk(uint8_t *chunk, const char type[4], const void *data, size_t size) {
    memcpy(chunk + CHUNK_HEAD, data, size);
    return close_chunk(chunk, type, size);
}

static bool is_opaque(const tw_image *image) {
    for (int y = 0; y < image->height; y++) {
        const uint32_t *pixels = tw_image_row(image, y);
        uint32_t all = UINT32_MAX;
        for (int x = 0; x < image->width; x++)
            all &= pixels[x];
        if (le32toh(all) >> 24 != 255) return false;
    }
    return true;
}

/* A row as the file has it: the picture's own, or else a copy without alpha in `room`. */
static const uint8_t *file_row(const encoder *e, int y, uint8_t *room) {
    const uint8_t *row = tw_image_row(e->image, y);
    if (e->channels == e->image->channels) return row;
    for (int x = 0, width = e->image->width; x < width; x++)
        memcpy(room + 3 * x, row + 4 * x, 4); /* one store; the next overwrites its alpha */
    return room;
}

/* Each byte less whichever of its left, upper and upper-left neighbours is nearest the plane through them. */
TW_VECTORISED static void filter_row(uint8_t *restrict out, const uint8_t *row, const uint8_t *above,
                                     size_t size, size_t step) {
    *out++ = FILTER_PAETH;
    for (size_t i = 0; i < step; i++)
        out[i] = row[i] - above[i];
    for (size_t i = step; i < size; i++) {
        int16_t left = row[i - step], up = above[i], corner = above[i - step];
        int16_t down = (int16_t)(left - corner), across = (int16_t)(up - corner),
                both = (int16_t)(down + across);
        int16_t from_left = MAX(across, (int16_t)-across), from_up = MAX(down, (int16_t)-down);
        int16_t from_corner = MAX(both, (int16_t)-both), other = from_up <= from_corner ? up : corner;
        out[i] = row[i] - (from_left <= MIN(from_up, from_corner) ? left : other);
    }
}

static bool encode_strip(void *user, int first, int end) {
    const encoder *e = user;
    strip *s = &e->strips[first / e->strip_rows];
    size_t line = e->row_size + 1;
    s->filtered_size = line * (end - first);
    uint8_t *filtered = malloc(s->filtered_size + 2 * line);
    if (!filtered) return false;

    uint8_t *rooms[2] = {filtered + s->filtered_size, filtered + s->filtered_size + line};
    const uint8_t *above = first ? file_row(e, first - 1, rooms[1]) : memset(rooms[1], 0, line);
    for (int i = 0; i < end - first; i++) {
        const uint8_t *row = file_row(e, first + i, rooms[i % 2]);
        filter_row(filtered + i * line, row, above, e->row_size, e->channels);
        above = row;
    }
    s->adler = isal_adler32(1, filtered, s->filtered_size);
    size_t size =
        tw_deflate(filtered, s->filtered_size,
                   end == e->image->height ? TW_DEFLATE_LAST_PIECE : TW_DEFLATE_PIECE, s->chunk + CHUNK_HEAD);
    s->chunk_size = close_chunk(s->chunk, "IDAT", size) - s->chunk;
    free(filtered);
    return size > 0;
}

static uint8_t *put_head(uint8_t *at, const encoder *e, const char *note) {
    static const uint8_t colour_types[] = {[1] = 0, [3] = 2, [4] = 6};
    uint8_t header[13] = {[8] = 8, [9] = colour_types[e->channels]};
    put_u32(header, e->image->width);
    put_u32(header + 4, e->image->height);
    at = mempcpy(at, TW_PNG_SIGNATURE, strlen(TW_PNG_SIGNATURE));
    at = put_chunk(at, "IHDR", header, sizeof header);
    at = put_chunk(at, "sRGB", "\0", 1);
    if (note) {
        static const char keyword[] =
            TW_NOTE_KEY "\0\0\0\0"; /* not compressed, no language, no translation */
        uint8_t *end = mempcpy(mempcpy(at + CHUNK_HEAD, keyword, sizeof keyword), note, strlen(note));
        at = close_chunk(at, "iTXt", end - at - CHUNK_HEAD);
    }
    return put_chunk(at, "IDAT", "\x78\x01", 2); /* the zlib header */
}

/* Closes the gaps between the strips, and ends the file. */
static uint8_t *join_strips(uint8_t *at, const strip *strips, int count) {
    uLong adler = 1;
    for (const strip *s = strips; s < strips + count; s++) {
        adler = adler32_combine(adler, s->adler, (z_off_t)s->filtered_size);
        memmove(at, s->chunk, s->chunk_size);
        at += s->chunk_size;
    }
    put_u32(at + CHUNK_HEAD, adler);
    return close_chunk(close_chunk(at, "IDAT", 4), "IEND", 0);
}

bool tw_png_encode(const tw_image *image, const char *note, tw_bytes *bytes, tw_error *error) {
    assert(image->type == TW_U8 && image->channels != 2);
    encoder e = {.image = image, .channels = image->channels == 4 && is_opaque(image) ? 3 : image->channels};
    e.row_size = (size_t)image->width * e.channels;
    e.strip_rows = MIN(STRIP_BYTES / e.row_size, (size_t)image->height);
    int count = howmany(image->height, e.strip_rows);
    size_t strip_room = CHUNK_FRAME + tw_deflate_bound((e.row_size + 1) * e.strip_rows);

    enum { OTHER_CHUNKS = 256 };
    uint8_t *file = malloc(OTHER_CHUNKS + (note ? strlen(note) : 0) + strip_room * count);
    e.strips = calloc(count, sizeof *e.strips);
    size_t size = 0;
    if (file && e.strips) {
        uint8_t *body = put_head(file, &e, note);
        for (int i = 0; i < count; i++)
            e.strips[i].chunk = body + strip_room * i;
        if (tw_parallel_runs(image->height, e.strip_rows, encode_strip, &e))
            size = join_strips(body, e.strips, count) - file;
    }
    free(e.strips);
    if (!size) free(file);
    *bytes = (tw_bytes){size ? file : NULL, size};
    return size || tw_fail(error, TW_ERROR_MEMORY, "no memory to encode a PNG");
}

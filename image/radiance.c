/* Radiance pictures (Ward, "Real Pixels", Graphics Gems II): three mantissas that share an exponent. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "image/codecs.h"

typedef struct cursor {
    const uint8_t *at, *end;
} cursor;

enum { LINE_SIZE = 64 };

/* Copies the start of the next line, without its end. */
static bool read_line(cursor *c, char line[LINE_SIZE]) {
    const uint8_t *newline = memchr(c->at, '\n', c->end - c->at);
    if (!newline) return false;
    size_t length = newline - c->at - (newline > c->at && newline[-1] == '\r');
    if (length >= LINE_SIZE) length = LINE_SIZE - 1;
    *(char *)mempcpy(line, c->at, length) = 0;
    c->at = newline + 1;
    return true;
}

static bool read_header(cursor *c, tw_decoding *file, tw_error *error) {
    char line[LINE_SIZE];
    do {
        if (!read_line(c, line)) return tw_fail(error, TW_ERROR_BAD_FILE, "the Radiance header is cut off");
        if (strstr(line, "FORMAT=") == line && !strstr(line, "32-bit_rle_rgbe"))
            return tw_fail(error, TW_ERROR_UNSUPPORTED, "only the RGBE form of Radiance pictures is read");
    } while (line[0]);

    /* The order of rows and of pixels in a row, for each EXIF orientation. */
    static const char orders[8][5] = {"-Y+X", "-Y-X", "+Y-X", "+Y+X", "+X-Y", "-X-Y", "-X+Y", "+X+Y"};
    char order[4], rows[12], columns[12];
    if (read_line(c, line) && sscanf(line, "%2c %11[0-9] %2c %11[0-9]", order, rows, order + 2, columns) == 4)
        for (int i = 0; i < 8; i++)
            if (memcmp(order, orders[i], sizeof order) == 0) file->orientation = i + 1;
    if (!file->orientation) return tw_fail(error, TW_ERROR_BAD_FILE, "the Radiance header gives no size");
    long long width = strtoll(columns, NULL, 10), height = strtoll(rows, NULL, 10);
    *file->image = (tw_image){(int)width, (int)height, 4, TW_F32, NULL};
    return tw_image_check_size(width, height, error);
}

/* One of a row's four components, as runs of one byte and stretches of literal ones. */
static bool read_component(cursor *c, uint8_t *out, int width) {
    for (int x = 0; x < width;) {
        if (c->at == c->end) return false;
        bool is_run = *c->at > 128;
        int count = *c->at++ - (is_run ? 128 : 0), stored = is_run ? 1 : count;
        if (count > width - x || stored > c->end - c->at) return false;
        for (int i = 0; i < count; i++)
            out[4 * x++] = c->at[is_run ? 0 : i];
        c->at += stored;
    }
    return true;
}

/* Whole pixels, where (1, 1, 1, n) repeats the last one, and several of those spell a longer count. */
static bool read_plain(cursor *c, uint8_t *out, int width) {
    for (int x = 0, shift = 0; x < width; c->at += 4) {
        if (c->end - c->at < 4) return false;
        bool repeats = memcmp(c->at, "\1\1\1", 3) == 0;
        int count = repeats ? c->at[3] << shift : 1;
        if (count > width - x || (repeats && (x == 0 || shift > 8))) return false;
        for (; count > 0; count--, x++)
            memcpy(out + 4 * x, repeats ? out + 4 * (x - 1) : c->at, 4);
        shift = repeats ? shift + 8 : 0;
    }
    return true;
}

static bool read_row(cursor *c, uint8_t *out, int width) {
    const uint8_t mark[4] = {2, 2, width >> 8, width & 0xff};
    if (width < 8 || c->end - c->at < 4 || memcmp(c->at, mark, 4) != 0) return read_plain(c, out, width);
    c->at += 4;
    for (int component = 0; component < 4; component++)
        if (!read_component(c, out + component, width)) return false;
    return true;
}

bool tw_radiance_decode(tw_decoding *file, tw_error *error) {
    cursor c = {file->bytes, file->bytes + file->size};
    tw_image *image = file->image;
    if (!read_header(&c, file, error) || !tw_image_alloc(image, error)) return false;
    float scales[256] = {0};
    for (int exponent = 1; exponent < 256; exponent++)
        scales[exponent] = ldexpf(1, exponent - 128 - 8);

    uint8_t row[4 * TW_IMAGE_MAX_SIDE];
    for (int y = 0; y < image->height; y++) {
        if (!read_row(&c, row, image->width))
            return tw_fail(error, TW_ERROR_BAD_FILE,
                           "the Radiance picture is cut off or damaged in row %d of %d", y + 1,
                           image->height);
        float *out = tw_image_row(image, y);
        for (int i = 0; i < 4 * image->width; i++)
            out[i] = i % 4 == 3 ? 1 : row[i] * scales[row[i | 3]];
    }
    return true;
}

#include "image/convert.h"

#include <assert.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#define IMATH_HALF_NO_LOOKUP_TABLE
#include <Imath/half.h>

#include "image/parallel.h"

float tw_srgb_to_linear(float encoded) {
    return encoded <= 0.04045F ? encoded / 12.92F : powf((encoded + 0.055F) / 1.055F, 2.4F);
}

float tw_linear_to_srgb(float linear) {
    return linear <= 0.0031308F ? linear * 12.92F : 1.055F * powf(linear, 1 / 2.4F) - 0.055F;
}

float tw_half_to_float(uint16_t half) {
    return imath_half_to_float(half);
}

uint16_t tw_float_to_half(float value) {
    return imath_float_to_half(value);
}

/* Constants that C cannot spell. A bin is narrower than any code, so it holds at most one code's end. */
enum { BINS = 4096 };
static pthread_once_t srgb_once = PTHREAD_ONCE_INIT;
static struct {
    float linear[256], end[256];
    uint16_t linear_half[256], alpha_half[256];
    uint8_t first_code[BINS + 1];
} srgb;

static void fill_srgb(void) {
    for (int code = 0; code < 256; code++) {
        srgb.linear[code] = tw_srgb_to_linear(code / 255.0F);
        srgb.linear_half[code] = imath_float_to_half(srgb.linear[code]);
        srgb.alpha_half[code] = imath_float_to_half(code / 255.0F);
        srgb.end[code] = tw_srgb_to_linear((code + 0.5F) / 255);
    }
    for (int bin = 0, code = 0; bin <= BINS; bin++) {
        code += (float)bin / BINS >= srgb.end[code];
        srgb.first_code[bin] = code;
    }
}

static uint8_t encode_srgb(float linear) {
    uint8_t code = srgb.first_code[(int)(linear * BINS)];
    return code + (linear >= srgb.end[code]);
}

void tw_image_read_row(const tw_image *image, int y, float *row) {
    int count = image->width * image->channels;
    if (image->type == TW_F32) {
        memcpy(row, tw_image_row(image, y), count * sizeof *row);
    } else if (image->type == TW_F16) {
        const uint16_t *halves = tw_image_row(image, y);
        for (int i = 0; i < count; i++)
            row[i] = imath_half_to_float(halves[i]);
    } else {
        pthread_once(&srgb_once, fill_srgb);
        const uint8_t *codes = tw_image_row(image, y);
        for (int i = 0; i < count; i++)
            row[i] = srgb.linear[codes[i]];
        for (int i = 3; image->channels == 4 && i < count; i += 4)
            row[i] = codes[i] / 255.0F;
    }
}

void tw_image_write_row(tw_image *image, int y, const float *row) {
    int count = image->width * image->channels;
    if (image->type == TW_F32) {
        memcpy(tw_image_row(image, y), row, count * sizeof *row);
    } else if (image->type == TW_F16) {
        uint16_t *halves = tw_image_row(image, y);
        for (int i = 0; i < count; i++)
            halves[i] = imath_float_to_half(row[i]);
    } else {
        pthread_once(&srgb_once, fill_srgb);
        uint8_t *codes = tw_image_row(image, y);
        for (int i = 0; i < count; i++)
            codes[i] = encode_srgb(tw_hold(row[i], 0, 1));
        for (int i = 3; image->channels == 4 && i < count; i += 4)
            codes[i] = (uint8_t)lrintf(tw_hold(row[i], 0, 1) * 255);
    }
}

typedef struct conversion {
    const tw_image *in;
    tw_image *out;
} conversion;

static void change_channels(const float *in, int from, float *out, int to, int width) {
    for (int x = 0; x < width; x++, in += from, out += to)
        for (int c = 0; c < to; c++)
            out[c] = c < from ? in[c] : c == 3 ? 1 : from == 1 ? in[0] : 0;
}

static bool convert_rows(void *user, int first, int end) {
    const conversion *c = user;
    int width = c->in->width, from = c->in->channels, to = c->out->channels;
    float *read = calloc((size_t)width * (from + to), sizeof *read);
    if (!read) return false;
    float *changed = from == to ? read : read + width * from;
    for (int y = first; y < end; y++) {
        tw_image_read_row(c->in, y, read);
        if (from != to) change_channels(read, from, changed, to, width);
        tw_image_write_row(c->out, y, changed);
    }
    free(read);
    return true;
}

/* What every 8-bit source goes through on its way to the GPU. */
static bool widen_rgba_rows(void *user, int first, int end) {
    const conversion *c = user;
    pthread_once(&srgb_once, fill_srgb);
    uint16_t *out = tw_image_row(c->out, first);
    for (const uint8_t *in = tw_image_row(c->in, first), *last = tw_image_row(c->in, end); in < last;
         in += 4) {
        for (int i = 0; i < 3; i++)
            *out++ = srgb.linear_half[in[i]];
        *out++ = srgb.alpha_half[in[3]];
    }
    return true;
}

bool tw_image_convert(const tw_image *in, tw_sample_type type, int channels, tw_image *out, tw_error *error) {
    if (type == in->type && channels == in->channels)
        return tw_image_crop(in, 0, 0, in->width, in->height, out, error);
    *out = (tw_image){in->width, in->height, channels, type, NULL};
    bool widen = in->type == TW_U8 && type == TW_F16 && in->channels == 4 && channels == 4;
    return tw_image_fill(out, widen ? widen_rgba_rows : convert_rows, &(conversion){in, out}, error);
}

bool tw_image_crop(const tw_image *in, int x, int y, int width, int height, tw_image *out, tw_error *error) {
    assert(x >= 0 && y >= 0 && width <= in->width - x && height <= in->height - y);
    *out = (tw_image){width, height, in->channels, in->type, NULL};
    if (!tw_image_alloc(out, error)) return false;
    for (int row = 0; row < height; row++)
        memcpy(tw_image_row(out, row), tw_image_pixel(in, x, y + row), tw_image_row_size(out));
    return true;
}

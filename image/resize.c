/* A tent filter as wide as the larger of the two pictures' pixels. It has no negative lobes, which around a
 * sun thousands of times brighter than the sky would ring black. */
#include "image/convert.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "image/parallel.h"

/* For each output position along one axis, `taps` weights for the inputs from `first` on. */
typedef struct axis {
    int taps, *first;
    float *weights;
} axis;

typedef struct resizing {
    const tw_image *in;
    tw_image *out;
    axis across, down;
} resizing;

static bool axis_make(axis *a, int from, int to) {
    double scale = (double)from / to, radius = fmax(scale, 1);
    a->taps = (int)fmin(ceil(2 * radius), from);
    a->first = malloc(sizeof *a->first * to);
    a->weights = malloc(sizeof *a->weights * to * a->taps);
    if (!a->first || !a->weights) return false;
    for (int i = 0; i < to; i++) {
        double centre = (i + 0.5) * scale - 0.5, sum = 0;
        float *weights = a->weights + i * a->taps;
        a->first[i] = (int)fmin(fmax(floor(centre - radius) + 1, 0), from - a->taps);
        for (int k = 0; k < a->taps; k++)
            sum += weights[k] = fmax(1 - fabs(a->first[i] + k - centre) / radius, 0);
        for (int k = 0; k < a->taps; k++)
            weights[k] /= sum;
    }
    return true;
}

static void add_row(float *restrict sum, const float *restrict row, float weight, int count) {
    for (int i = 0; i < count; i++)
        sum[i] += weight * tw_hold(row[i], -TW_HALF_MAX, TW_HALF_MAX);
}

static inline void filter_across(const axis *a, const float *in, float *out, int width, int channels) {
    for (int x = 0; x < width; x++) {
        const float *weights = a->weights + x * a->taps, *source = in + a->first[x] * channels;
        float sum[4] = {0};
        for (int k = 0; k < a->taps; k++)
            for (int c = 0; c < channels; c++)
                sum[c] += weights[k] * source[k * channels + c];
        memcpy(out + x * channels, sum, sizeof *sum * channels);
    }
}

static bool resize_rows(void *user, int first, int end) {
    const resizing *r = user;
    int channels = r->in->channels, count = r->in->width * channels;
    float *row = malloc(sizeof *row * (2 * count + r->out->width * channels));
    if (!row) return false;
    float *sum = row + count, *result = sum + count;
    for (int y = first; y < end; y++) {
        memset(sum, 0, sizeof *sum * count);
        for (int k = 0; k < r->down.taps; k++) {
            tw_image_read_row(r->in, r->down.first[y] + k, row);
            add_row(sum, row, r->down.weights[y * r->down.taps + k], count);
        }
        if (channels == 4) /* a constant here makes a pixel one vector */
            filter_across(&r->across, sum, result, r->out->width, 4);
        else
            filter_across(&r->across, sum, result, r->out->width, channels);
        tw_image_write_row(r->out, y, result);
    }
    free(row);
    return true;
}

bool tw_image_resize(const tw_image *in, int width, int height, tw_image *out, tw_error *error) {
    *out = (tw_image){width, height, in->channels, in->type, NULL};
    if (!tw_image_check_size(width, height, error)) return false;
    resizing r = {.in = in, .out = out};
    bool ok = axis_make(&r.across, in->width, width) && axis_make(&r.down, in->height, height)
                  ? tw_image_fill(out, resize_rows, &r, error)
                  : tw_fail(error, TW_ERROR_MEMORY, "no memory to resize a picture");
    free(r.across.first);
    free(r.across.weights);
    free(r.down.first);
    free(r.down.weights);
    return ok;
}

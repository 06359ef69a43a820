#include "image/compare.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "image/convert.h"
#include "image/encode.h"
#include "image/fast_math.h"
#include "image/file.h"
#include "image/flip.h"
#include "image/parallel.h"

enum { RUN_ROWS = 32 };

/* Devices round and filter differently all over a picture, and their errors cancel. So they are not the cause
 * when the mean level has moved by more than this share, or when all is equal but for a spot of this area. */
#define MAX_DEVICE_SHIFT 0.03
enum { SPOT_PIXELS = 64 * 64, SPOTS_A_PICTURE = 8 };

typedef struct differences {
    const tw_image *pictures[2];
    bool hdr;
    struct {
        double squares, light[2]; /* the sum of each picture's green */
        float largest;
    } runs[TW_IMAGE_MAX_SIDE / RUN_ROWS];
} differences;

/* A row as PSNR sees it: linear light for HDR, and otherwise what a display is sent. */
static void read_signal(const tw_image *picture, int y, bool hdr, float *row) {
    int count = picture->width * picture->channels;
    if (picture->type == TW_U8 && !hdr) {
        const uint8_t *codes = tw_image_row(picture, y);
        for (int i = 0; i < count; i++)
            row[i] = codes[i] / 255.0F;
        return;
    }
    tw_image_read_row(picture, y, row);
    for (int i = 0; i < count; i++)
        row[i] = hdr ? tw_hold(row[i], -TW_HALF_MAX, TW_HALF_MAX) : tw_linear_to_srgb(tw_hold(row[i], 0, 1));
}

static bool subtract_rows(void *user, int first, int end) {
    differences *d = user;
    int width = d->pictures[0]->width, m = d->pictures[0]->channels, n = d->pictures[1]->channels;
    float *a = calloc((size_t)width * (m + n), sizeof *a), largest = 0;
    if (!a) return false;
    float *b = a + width * m;
    double squares = 0, light[2] = {0};
    for (int y = first; y < end; y++) {
        read_signal(d->pictures[0], y, d->hdr, a);
        read_signal(d->pictures[1], y, d->hdr, b);
        for (int x = 0; x < width; x++) {
            float apart[3];
            for (int c = 0; c < 3; c++)
                apart[c] = fabsf(a[x * m + MIN(c, m - 1)] - b[x * n + MIN(c, n - 1)]);
            light[0] += tw_hold(a[x * m + MIN(1, m - 1)], 0, 1);
            light[1] += tw_hold(b[x * n + MIN(1, n - 1)], 0, 1);
            squares += apart[0] * apart[0] + apart[1] * apart[1] + apart[2] * apart[2];
            largest = tw_max(largest, tw_max(apart[0], tw_max(apart[1], apart[2])));
        }
    }
    d->runs[first / RUN_ROWS].squares = squares;
    memcpy(d->runs[first / RUN_ROWS].light, light, sizeof light);
    d->runs[first / RUN_ROWS].largest = largest;
    free(a);
    return true;
}

static bool measure_differences(const tw_image *reference, const tw_image *test, tw_comparison *result) {
    differences d = {.pictures = {reference, test}, .hdr = result->hdr};
    if (!tw_parallel_runs(reference->height, RUN_ROWS, subtract_rows, &d)) return false;
    double squares = 0, before = 0, after = 0;
    for (int i = 0; i < howmany(reference->height, RUN_ROWS); i++) {
        before += d.runs[i].light[0];
        after += d.runs[i].light[1];
        squares += d.runs[i].squares;
        result->max_error = fmax(result->max_error, d.runs[i].largest);
    }
    result->psnr = 10 * log10(3.0 * reference->width * reference->height / squares);
    result->real_change |= fabs(after - before) > MAX_DEVICE_SHIFT * before;
    return true;
}

/* Slides a patch over every position, keeping running sums of the columns under it. */
static bool pool_errors(const tw_image *map, tw_comparison *result) {
    int width = MIN(TW_COMPARE_PATCH, map->width), height = MIN(TW_COMPARE_PATCH, map->height);
    double *columns = calloc(map->width, sizeof *columns), total = 0, worst = 0;
    if (!columns) return false;
    float largest = 0;
    int touched = 0;
    for (int y = 0; y < map->height; y++) {
        const float *entering = tw_image_row(map, y),
                    *leaving = y < height ? NULL : tw_image_row(map, y - height);
        double patch = 0;
        for (int x = 0; x < map->width; x++) {
            total += entering[x];
            touched += entering[x] > 0;
            largest = tw_max(largest, entering[x]);
            columns[x] += (double)entering[x] - (leaving ? leaving[x] : 0);
            patch += columns[x] - (x < width ? 0 : columns[x - width]);
            if (patch <= worst || x + 1 < width || y + 1 < height) continue;
            worst = patch;
            result->worst.x = x + 1 - width;
            result->worst.y = y + 1 - height;
        }
    }
    result->worst.width = width;
    result->worst.height = height;
    result->worst.flip_mean = worst / (width * height);
    result->flip_mean = total / map->width / map->height;
    result->flip_max = largest;
    result->real_change |= touched <= MIN(SPOT_PIXELS, map->width * map->height / SPOTS_A_PICTURE);
    free(columns);
    return true;
}

bool tw_image_compare(const tw_image *reference, const tw_image *test, const tw_compare_desc *desc,
                      tw_comparison *result, tw_error *error) {
    const double default_pixels_per_degree = 3840 * M_PI / 180;
    tw_compare_desc options = desc ? *desc : (tw_compare_desc){0};
    double pixels_per_degree =
        options.pixels_per_degree != 0 ? options.pixels_per_degree : default_pixels_per_degree;
    if (!(pixels_per_degree >= 1 && pixels_per_degree <= TW_MAX_PIXELS_PER_DEGREE))
        return tw_fail(error, TW_ERROR_INVALID, "pixels per degree must be from 1 to %d",
                       TW_MAX_PIXELS_PER_DEGREE);
    if (reference->width != test->width || reference->height != test->height)
        return tw_fail(error, TW_ERROR_INVALID, "the pictures differ in size: %dx%d and %dx%d",
                       reference->width, reference->height, test->width, test->height);

    *result = (tw_comparison){.hdr = !options.display && (reference->type != TW_U8 || test->type != TW_U8),
                              .real_change = options.same_device};
    tw_image map;
    if (!tw_flip(reference, test, pixels_per_degree, result->hdr, &map, error)) return false;
    bool ok = measure_differences(reference, test, result) && pool_errors(&map, result);
    if (ok && options.map)
        *options.map = map;
    else
        tw_image_free(&map);
    return ok || tw_fail(error, TW_ERROR_MEMORY, "no memory to compare the pictures");
}

bool tw_compare_paint(const tw_image *map, tw_image *picture, tw_error *error) {
    enum { STEPS = 4 };
    static const float ramp[STEPS + 1][3] = {
        {0, 0, 0}, {84, 20, 124}, {186, 56, 116}, {250, 140, 80}, {255, 255, 220}};
    *picture = (tw_image){map->width, map->height, 3, TW_U8, NULL};
    if (!tw_image_alloc(picture, error)) return false;
    const float *errors = map->pixels;
    uint8_t *out = picture->pixels;
    for (int i = 0; i < map->width * map->height; i++) {
        float place = tw_hold(errors[i], 0, 1) * STEPS;
        int step = MIN((int)place, STEPS - 1);
        for (int c = 0; c < 3; c++)
            *out++ = (uint8_t)(ramp[step][c] + (ramp[step + 1][c] - ramp[step][c]) * (place - (float)step));
    }
    return true;
}

bool tw_compare_save_map(const tw_image *map, const char *path, tw_error *error) {
    tw_image painted = {0};
    tw_bytes bytes = {0};
    bool encoded = tw_path_has_extension(path, "exr") ? tw_exr_encode(map, NULL, NULL, &bytes, error)
                                                      : tw_compare_paint(map, &painted, error) &&
                                                            tw_png_encode(&painted, NULL, &bytes, error);
    bool saved = encoded && tw_file_write(path, bytes.data, bytes.size, true, error);
    tw_image_free(&painted);
    free(bytes.data);
    return saved;
}

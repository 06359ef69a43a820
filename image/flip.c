/* Every filter of the paper is a sum of separable ones. The picture is worked on in tiles that stay in the
 * cache, with each quantity in a plane of its own, so that all the loops vectorise. */
#include "image/flip.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "image/convert.h"
#include "image/fast_math.h"
#include "image/parallel.h"

/* MAX_RADIUS is that of the widest filter at TW_MAX_PIXELS_PER_DEGREE. */
enum { TILE = 128, MAX_RADIUS = 68, MAX_TAPS = 2 * MAX_RADIUS + 1, MAX_SPAN = TILE + 2 * MAX_RADIUS };

/* The contrast sensitivity of each opponent channel (blue-yellow has two terms), and the feature detectors.
 */
enum { ACHROMATIC, RED_GREEN, BLUE_YELLOW_1, BLUE_YELLOW_2, SMOOTH, EDGE, POINT, KERNEL_COUNT };

typedef struct kernel {
    int radius;
    float weights[MAX_TAPS];
} kernel;

typedef struct flip {
    const tw_image *pictures[2];
    tw_image *map;
    kernel kernels[KERNEL_COUNT];
    int radius;            /* the largest */
    float blue_yellow_mix; /* the second term's share */
    float green_to_blue;   /* the largest colour difference */
    bool hdr;
    int exposures;
    float first_stop, stop_step;
} flip;

/* ---- Colour ---- */

typedef struct triple {
    float x, y, z;
} triple;

/* XYZ is relative to the D65 white throughout. */
static inline triple rgb_to_xyz(float r, float g, float b) {
    return (triple){0.43389539F * r + 0.37624237F * g + 0.18986224F * b,
                    0.21263682F * r + 0.71518298F * g + 0.07218020F * b,
                    0.01775242F * r + 0.10946563F * g + 0.87278195F * b};
}

static inline triple clamp_to_gamut(triple c) {
    return rgb_to_xyz(tw_hold(3.08034199F * c.x - 1.53739897F * c.y - 0.54294302F * c.z, 0, 1),
                      tw_hold(-0.92117840F * c.x + 1.87592998F * c.y + 0.04524841F * c.z, 0, 1),
                      tw_hold(0.05288129F * c.x - 0.20401121F * c.y + 1.15112991F * c.z, 0, 1));
}

static inline float lab_curve(float t) {
    const float delta = 6 / 29.0F;
    float root = tw_pow(t, 1 / 3.0F);
    return t > delta * delta * delta ? root : t * (1 / (3 * delta * delta)) + 4 / 29.0F;
}

/* L*a*b*, with less chroma in the dark (the Hunt effect). */
static inline triple hunt_lab(triple c) {
    float x = lab_curve(c.x), y = lab_curve(c.y), z = lab_curve(c.z), lightness = 116 * y - 16;
    return (triple){lightness, 5 * lightness * (x - y), 2 * lightness * (y - z)};
}

/* The HyAB distance, compressed. */
static inline float colour_distance(triple a, triple b) {
    return tw_pow(fabsf(a.x - b.x) + sqrtf((a.y - b.y) * (a.y - b.y) + (a.z - b.z) * (a.z - b.z)), 0.7F);
}

/* Narkowicz's ACES fit, for an input already scaled by 0.6. */
static inline float tone_map(float c) {
    return tw_min(c * (2.51F * c + 0.03F) / (c * (2.43F * c + 0.59F) + 0.14F), 1);
}

/* ---- Filters ---- */

/* Returns the sum that the weights had before they were normalised. */
static double make_gaussian(kernel *k, double sigma, int radius) {
    k->radius = MIN(radius, (int)ceil(5 * sigma)); /* what lies beyond is lost in a float's rounding */
    double sum = 0;
    for (int x = -k->radius; x <= k->radius; x++)
        sum += k->weights[x + k->radius] = (float)exp(-x * x / (2 * sigma * sigma));
    for (int i = 0; i <= 2 * k->radius; i++)
        k->weights[i] /= (float)sum;
    return sum;
}

/* A derivative of the Gaussian, whose positive weights sum to 1 and negative ones to -1. */
static void make_detector(kernel *k, const kernel *gaussian, double sigma, int order) {
    float sums[2] = {0};
    k->radius = gaussian->radius;
    for (int i = 0; i <= 2 * k->radius; i++) {
        double x = i - k->radius;
        k->weights[i] = (float)(gaussian->weights[i] * (order == 1 ? -x : x * x / (sigma * sigma) - 1));
        sums[k->weights[i] > 0] += fabsf(k->weights[i]);
    }
    for (int i = 0; i <= 2 * k->radius; i++)
        k->weights[i] /= tw_max(sums[k->weights[i] > 0], FLT_MIN);
}

static void make_kernels(flip *f, double pixels_per_degree) {
    static const double a[] = {1, 1, 34.1, 13.5}, b[] = {0.0047, 0.0053, 0.04, 0.025};
    double per_root_b = pixels_per_degree / (M_PI * M_SQRT2), mass[4];
    f->radius = (int)ceil(3 * sqrt(b[BLUE_YELLOW_1]) * per_root_b);
    for (int i = ACHROMATIC; i <= BLUE_YELLOW_2; i++)
        mass[i] =
            a[i] / sqrt(b[i]) * pow(make_gaussian(&f->kernels[i], sqrt(b[i]) * per_root_b, f->radius), 2);
    f->blue_yellow_mix = (float)(mass[BLUE_YELLOW_2] / (mass[BLUE_YELLOW_1] + mass[BLUE_YELLOW_2]));

    double sigma = 0.5 * 0.082 * pixels_per_degree;
    make_gaussian(&f->kernels[SMOOTH], sigma, (int)ceil(3 * sigma));
    make_detector(&f->kernels[EDGE], &f->kernels[SMOOTH], sigma, 1);
    make_detector(&f->kernels[POINT], &f->kernels[SMOOTH], sigma, 2);
}

/* Filters a tile's width of values, whose neighbours are `step` apart. The sums of a block stay in registers.
 */
static inline void convolve(float *restrict out, const float *in, ptrdiff_t step, const kernel *k) {
    enum { BLOCK = 64 };
    for (int x = 0; x < TILE; x += BLOCK) {
        float sums[BLOCK] = {0};
        const float *tap = in + x - k->radius * step;
        for (int i = 0; i <= 2 * k->radius; i++, tap += step)
            for (int j = 0; j < BLOCK; j++)
                sums[j] += k->weights[i] * tap[j];
        memcpy(out + x, sums, sizeof sums);
    }
}

/* ---- A tile ---- */

typedef float row[TILE];

/* What the eye makes of one row. */
typedef struct appearance {
    row lightness, a, b, edge, point;
} appearance;

/* A tile and its margin as linear RGB, with the picture's edge repeated outwards. */
static void load_tile(const tw_image *picture, int left, int top, int radius, int rows, float *planes) {
    int span = TILE + 2 * radius, first = MAX(left - radius, 0),
        count = MIN(left + TILE + radius, picture->width) - first;
    int channels = picture->channels, before = first - (left - radius);
    float samples[4 * MAX_SPAN];
    for (int y = 0; y < rows; y++) {
        tw_image part =
            tw_image_span(picture, first, MIN(MAX(top - radius + y, 0), picture->height - 1), count);
        tw_image_read_row(&part, 0, samples);
        for (int c = 0; c < 3; c++, planes += span) {
            const float *in = samples + MIN(c, channels - 1);
            for (int x = 0; x < span; x++)
                planes[x] = in[MIN(MAX(x - before, 0), count - 1) * channels];
        }
    }
}

/* One row, from RGB to the opponent channels, and through each kernel. */
static inline void filter_across(const flip *f, const float *rgb, float gain, row out[KERNEL_COUNT]) {
    static const int inputs[KERNEL_COUNT] = {[RED_GREEN] = 1, [BLUE_YELLOW_1] = 2, [BLUE_YELLOW_2] = 2};
    int span = TILE + 2 * f->radius;
    float shown[3 * MAX_SPAN], opponent[3][MAX_SPAN];
    for (int i = 0; i < 3 * span; i++)
        shown[i] =
            f->hdr ? tone_map(tw_min(tw_hold(rgb[i], 0, TW_HALF_MAX) * gain, 100)) : tw_hold(rgb[i], 0, 1);
    for (int x = 0; x < span; x++) {
        // NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): the loop above has filled them
        triple c = rgb_to_xyz(shown[x], shown[span + x], shown[2 * span + x]);
        opponent[0][x] = c.y;
        opponent[1][x] = c.x - c.y;
        opponent[2][x] = c.z - c.y;
    }
    for (int k = 0; k < KERNEL_COUNT; k++)
        convolve(out[k], opponent[inputs[k]] + f->radius, 1, &f->kernels[k]);
}

static inline void filter_down(const flip *f, row across[KERNEL_COUNT], appearance *restrict out) {
    const ptrdiff_t step = KERNEL_COUNT * TILE;
    row colour[4], features[4];
    for (int k = ACHROMATIC; k <= BLUE_YELLOW_2; k++)
        convolve(colour[k], across[k], step, &f->kernels[k]);
    for (int i = 0; i < 2; i++) {
        convolve(features[2 * i], across[EDGE + i], step, &f->kernels[SMOOTH]);
        convolve(features[2 * i + 1], across[SMOOTH], step, &f->kernels[EDGE + i]);
    }
    for (int x = 0; x < TILE; x++) {
        float y = colour[ACHROMATIC][x], first = colour[BLUE_YELLOW_1][x];
        float blue_yellow = first + f->blue_yellow_mix * (colour[BLUE_YELLOW_2][x] - first);
        triple lab = hunt_lab(clamp_to_gamut((triple){y + colour[RED_GREEN][x], y, y + blue_yellow}));
        out->lightness[x] = lab.x;
        out->a[x] = lab.y;
        out->b[x] = lab.z;
        out->edge[x] = sqrtf(features[0][x] * features[0][x] + features[1][x] * features[1][x]);
        out->point[x] = sqrtf(features[2][x] * features[2][x] + features[3][x] * features[3][x]);
    }
}

static inline void raise_errors(const flip *f, const appearance *a, const appearance *b,
                                float *restrict errors, int width) {
    const float knee = 0.4F, at_knee = 0.95F; /* most of the range goes to the smaller differences */
    for (int x = 0; x < width; x++) {
        float share = colour_distance((triple){a->lightness[x], a->a[x], a->b[x]},
                                      (triple){b->lightness[x], b->a[x], b->b[x]}) /
                      f->green_to_blue;
        float colour =
            tw_min(share * (at_knee / knee), at_knee + (share - knee) * ((1 - at_knee) / (1 - knee)));
        float feature = tw_max(fabsf(a->edge[x] - b->edge[x]), fabsf(a->point[x] - b->point[x]));
        errors[x] = tw_max(errors[x], tw_pow(colour, 1 - sqrtf(feature * (float)M_SQRT1_2)));
    }
}

/* Rows are filtered across as they enter the margin, and down as soon as all of their neighbours have been.
 */
TW_VECTORISED static void compare_at(const flip *f, float gain, float *const rgb[2],
                                     row (*const across[2])[KERNEL_COUNT], int left, int top, int rows) {
    int span = TILE + 2 * f->radius;
    for (int y = 0; y < rows; y++) {
        for (int i = 0; i < 2; i++)
            filter_across(f, rgb[i] + 3 * span * y, gain, across[i][y]);
        if (y < 2 * f->radius) continue;
        appearance seen[2];
        for (int i = 0; i < 2; i++)
            filter_down(f, across[i][y - f->radius], &seen[i]);
        raise_errors(f, &seen[0], &seen[1], tw_image_pixel(f->map, left, top + y - 2 * f->radius),
                     MIN(TILE, f->map->width - left));
    }
}

static bool compare_tile(void *user, int index, int end) {
    (void)end;
    const flip *f = user;
    int columns = howmany(f->map->width, TILE), left = index % columns * TILE, top = index / columns * TILE;
    int rows = MIN(TILE, f->map->height - top) + 2 * f->radius;
    size_t rgb_size = sizeof(float) * 3 * (TILE + 2 * f->radius) * rows,
           across_size = sizeof(row) * KERNEL_COUNT * rows;
    uint8_t *memory = aligned_alloc(64, roundup(2 * (across_size + rgb_size), 64));
    if (!memory) return false;
    row(*across[2])[KERNEL_COUNT] = {(void *)memory, (void *)(memory + across_size)};
    float *rgb[2] = {(void *)(memory + 2 * across_size), (void *)(memory + 2 * across_size + rgb_size)};

    for (int i = 0; i < 2; i++)
        load_tile(f->pictures[i], left, top, f->radius, rows, rgb[i]);
    bool equal = memcmp(rgb[0], rgb[1], rgb_size) == 0;
    for (int i = 0; !equal && i < f->exposures; i++)
        compare_at(f, 0.6F * exp2f(f->first_stop + (float)i * f->stop_step), rgb, across, left, top, rows);
    free(memory);
    return true;
}

/* ---- The whole picture ---- */

/* Finds the brightest and the median luminance. Positive floats sort as their bits do, so the median's upper
 * bits come from one histogram and its lower ones from a second. */
static bool measure_luminance(const tw_image *picture, float *brightest, float *median) {
    enum { BINS = 1 << 16 };
    uint32_t *counts = malloc(sizeof *counts * BINS + sizeof(float) * 4 * picture->width);
    if (!counts) return false;
    float *samples = (float *)(counts + BINS);
    uint32_t rank = (uint32_t)picture->width * picture->height / 2;
    tw_float_bits found = {0};
    *brightest = 0;
    for (int shift = 16; shift >= 0; shift -= 16) {
        memset(counts, 0, sizeof *counts * BINS);
        for (int y = 0; y < picture->height; y++) {
            tw_image_read_row(picture, y, samples);
            for (int x = 0, n = picture->channels; x < picture->width; x++) {
                float rgb[3];
                for (int c = 0; c < 3; c++)
                    rgb[c] = tw_hold(samples[x * n + MIN(c, n - 1)], 0, TW_HALF_MAX);
                tw_float_bits luminance = {rgb_to_xyz(rgb[0], rgb[1], rgb[2]).y};
                *brightest = tw_max(*brightest, luminance.value);
                if (shift || luminance.bits >> 16 == found.bits >> 16)
                    counts[luminance.bits >> shift & (BINS - 1)]++;
            }
        }
        int bin = 0;
        while (rank >= counts[bin])
            rank -= counts[bin++];
        found.bits |= bin << shift;
    }
    *median = found.value;
    free(counts);
    return true;
}

/* From the exposure that shows the reference's brightest pixel at 0.85, to the one that shows its median so.
 */
static bool choose_exposures(flip *f) {
    const float shown_as_085 = 2.1188723F; /* solves tone_map(0.6 x) = 0.85 */
    float brightest, median;
    if (!measure_luminance(f->pictures[0], &brightest, &median)) return false;
    if (brightest < FLT_EPSILON) brightest = median = 1; /* black: there is nothing to expose for */
    float stops = log2f(brightest / tw_max(median, FLT_EPSILON));
    f->exposures = MAX((int)ceilf(stops), 2);
    f->first_stop = log2f(shown_as_085 / brightest);
    f->stop_step = stops / (float)(f->exposures - 1);
    return true;
}

bool tw_flip(const tw_image *reference, const tw_image *test, double pixels_per_degree, bool hdr,
             tw_image *map, tw_error *error) {
    *map = (tw_image){reference->width, reference->height, 1, TW_F32, NULL};
    if (!tw_image_alloc(map, error)) return false;
    memset(map->pixels, 0, tw_image_size(map));
    flip f = {.pictures = {reference, test}, .map = map, .hdr = hdr, .exposures = 1};
    f.green_to_blue = colour_distance(hunt_lab(rgb_to_xyz(0, 1, 0)), hunt_lab(rgb_to_xyz(0, 0, 1)));
    make_kernels(&f, pixels_per_degree);
    if ((!hdr || choose_exposures(&f)) &&
        tw_parallel_runs(howmany(map->width, TILE) * howmany(map->height, TILE), 1, compare_tile, &f))
        return true;
    tw_image_free(map);
    return tw_fail(error, TW_ERROR_MEMORY, "no memory to compare the pictures");
}

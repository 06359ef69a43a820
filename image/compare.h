/* How different two pictures look. Any thread; needs no GPU. Alpha is ignored. */
#pragma once

#include "image/image.h"

enum { TW_COMPARE_PATCH = 16 }; /* the side of a patch, in pixels */
enum { TW_MAX_PIXELS_PER_DEGREE = 500 };

/* Zeroes are the defaults. */
typedef struct tw_compare_desc {
    double pixels_per_degree; /* 1..500; 67 is a 0.7 m wide 4K screen seen from 0.7 m */
    tw_image *map;            /* receives each pixel's FLIP, 0..1, as one TW_F32 channel */
    bool display;             /* float pictures hold a display's 0..1, as 16-bit PNGs do, and not HDR */
    bool same_device;         /* one device and driver are known to have made both */
} tw_compare_desc;

typedef struct tw_comparison {
    bool hdr;         /* a picture was not TW_U8, so this is HDR-FLIP, and the next two are in linear light */
    double psnr;      /* dB, for a peak of 1; infinite for equal pictures */
    double max_error; /* of any channel, where 1 is white */
    double flip_mean, flip_max;
    struct {
        int x, y, width, height;
        double flip_mean;
    } worst;          /* the patch with the highest mean */
    bool real_change; /* two devices drawing one frame would not differ like this */
} tw_comparison;

/* `desc` may be NULL. Pictures of different sizes are TW_ERROR_INVALID. */
bool tw_image_compare(const tw_image *reference, const tw_image *test, const tw_compare_desc *desc,
                      tw_comparison *result, tw_error *error);

/* How much FLIP still counts as the same picture: over all of it, and in the worst patch. The defaults pass
 * one frame from two drivers, and fail a quarter stop of exposure or a small broken object (docs/batch.md).
 */
typedef struct tw_tolerance {
    double mean, patch;
    double strict_patch; /* in place of `patch`, where a change of device cannot be the cause */
} tw_tolerance;

#define TW_DEFAULT_TOLERANCE ((tw_tolerance){.mean = 0.055, .patch = 0.25, .strict_patch = 0.06})

static inline double tw_patch_limit(const tw_comparison *result, tw_tolerance tolerance) {
    return result->real_change ? tolerance.strict_patch : tolerance.patch;
}

static inline bool tw_comparison_passes(const tw_comparison *result, tw_tolerance tolerance) {
    return result->flip_mean <= tolerance.mean &&
           result->worst.flip_mean <= tw_patch_limit(result, tolerance);
}

/* An error map for the eye, as TW_U8 RGB: black where there is none, through purple and orange to white. */
bool tw_compare_paint(const tw_image *map, tw_image *picture, tw_error *error);

/* Writes an error map: its values if `path` ends in .exr, and otherwise painted, as a PNG. */
bool tw_compare_save_map(const tw_image *map, const char *path, tw_error *error);

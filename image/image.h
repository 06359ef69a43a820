/* A picture in memory. Rows run top to bottom and are tightly packed. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "tonewire/error.h"

enum { TW_IMAGE_MAX_SIDE = 16384 };

typedef enum tw_sample_type {
    TW_U8,  /* colour is sRGB-encoded */
    TW_F16, /* colour is linear Rec.709, here and in TW_F32 */
    TW_F32,
} tw_sample_type;

typedef struct tw_image {
    int width, height;
    int channels; /* 1, 2, 3 (RGB) or 4 (RGBA) */
    tw_sample_type type;
    void *pixels; /* from malloc; NULL in an empty image */
} tw_image;

/* What travels with a rendered frame in an EXR file, so that a captured run plays back to the same pictures.
 */
typedef struct tw_frame_data {
    tw_image depth;    /* channel Z: one float, smaller is nearer; may be empty, as may the next two */
    tw_image motion;   /* motion.X and motion.Y: object motion in pixels */
    tw_image reactive; /* one channel, 0..1 */
    bool has_camera;   /* Z is then the distance along the view axis, and infinite in the sky */
    float view[16], projection[16];
    bool has_jitter;
    float jitter[2];
} tw_frame_data;

/* Bytes from malloc. */
typedef struct tw_bytes {
    uint8_t *data;
    size_t size;
} tw_bytes;

/* A quarter of the machine's memory, or of its container's. No picture may be larger. */
size_t tw_memory_budget(void);

/* Allocates `pixels`, uninitialised, for the size, channels and type that the caller has filled in. */
bool tw_image_alloc(tw_image *image, tw_error *error);
void tw_image_free(tw_image *image);
void tw_frame_data_free(tw_frame_data *data);

/* Whether a picture may have this size. tw_image_alloc asks too. */
bool tw_image_check_size(int64_t width, int64_t height, tw_error *error);

size_t tw_image_size(const tw_image *image); /* in bytes, as are the next two */
size_t tw_image_row_size(const tw_image *image);
size_t tw_image_pixel_size(const tw_image *image);
void *tw_image_row(const tw_image *image, int y);
void *tw_image_pixel(const tw_image *image, int x, int y);

/* Part of one row as a picture of its own, which borrows the pixels. */
tw_image tw_image_span(const tw_image *image, int x, int y, int width);

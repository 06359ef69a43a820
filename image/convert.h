/* Changes a picture's sample type, channels or size. Any thread. `out` is newly allocated, and is not `in`.
 */
#pragma once

#include "image/image.h"

/* Between TW_U8 and the float types, colour goes through the sRGB curve and alpha does not; NaN becomes 0.
 * One channel widens to grey, two gain a blue of 0, and a new alpha is 1. Narrowing drops the last channels.
 */
bool tw_image_convert(const tw_image *in, tw_sample_type type, int channels, tw_image *out, tw_error *error);

/* Filters in linear light, without ringing, and keeps the type and channels. NaN counts as 0, and infinity as
 * the largest half float. */
bool tw_image_resize(const tw_image *in, int width, int height, tw_image *out, tw_error *error);

/* Copies a rectangle, which must lie inside. */
bool tw_image_crop(const tw_image *in, int x, int y, int width, int height, tw_image *out, tw_error *error);

/* One row as linear floats, `channels` to a pixel: for code that reads any type without copying it whole. */
void tw_image_read_row(const tw_image *image, int y, float *row);
void tw_image_write_row(tw_image *image, int y, const float *row);

float tw_srgb_to_linear(float encoded);
float tw_linear_to_srgb(float linear);
float tw_half_to_float(uint16_t half);
uint16_t tw_float_to_half(float value); /* to the nearest */

#define TW_HALF_MAX 65504.0F

/* Clamps to a range that contains 0, which is what NaN becomes. */
static inline float tw_hold(float value, float low, float high) {
    float number = __builtin_isnan(value) ? 0 : value;
    number = number > low ? number : low;
    return number < high ? number : high;
}

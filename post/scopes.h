/* The scopes: one RGB TW_U8 picture, ready to show, of three panels side by side on black.
 *
 * They count every pixel of the target as it looks to the eye (sRGB-encoded); brighter means more pixels.
 * In the waveform and the parade, x follows the region's x, and row y holds code value 255 - y. The
 * vectorscope has Rec.709 Cb from -0.5 at the left to 0.5, and Cr from 0.5 at the top to -0.5. */
#pragma once

#include "image/image.h"

enum {
    TW_SCOPE_SIZE = 256,   /* every panel's height; the waveform's and the vectorscope's width */
    TW_PARADE_WIDTH = 128, /* of each of red, green and blue */

    TW_WAVEFORM_X = 0,
    TW_PARADE_X = TW_WAVEFORM_X + TW_SCOPE_SIZE,
    TW_VECTORSCOPE_X = TW_PARADE_X + 3 * TW_PARADE_WIDTH,
    TW_SCOPES_WIDTH = TW_VECTORSCOPE_X + TW_SCOPE_SIZE,
};

/* Draws the picture from its pixels' counts, of `pixels` pixels in `columns` columns. Any thread. */
bool tw_scopes_draw(const uint32_t *counts, uint32_t pixels, int columns, tw_image *image, tw_error *error);

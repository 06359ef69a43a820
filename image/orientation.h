/* Pictures that are stored turned or mirrored, numbered 1 to 8 as in EXIF. */
#pragma once

#include "image/image.h"

/* Reads the number from an EXIF block, which starts with its TIFF header. 0 if it has none. */
int tw_exif_orientation(const uint8_t *exif, size_t size);

/* Turns a picture upright, replacing its pixels. */
bool tw_image_orient(tw_image *image, int orientation, tw_error *error);

/* Colour look-up tables in files: .cube in the Adobe and Resolve dialects, and PNG strips, tile sheets and
 * Hald images (docs/files.md). Any thread. */
#pragma once

#include "image/image.h"

typedef struct tw_lut tw_lut; /* tonewire/lut.h */

enum { TW_LUT_MAX_CUBE = 256, TW_LUT_MAX_CURVE = 65536 };

/* A table's `hash` covers its numbers and ranges, so it survives renaming, comments and line ends. */
tw_lut *tw_lut_load(const char *path, tw_error *error);
void tw_lut_free(tw_lut *lut);

/* The same from memory, with a zero after the `size` bytes. `name` chooses the format, as a path does. */
tw_lut *tw_lut_decode(const void *bytes, size_t size, const char *name, tw_error *error);

/* Writes a .cube file's text from a strip: n*n by n pixels of three or four floats, which are written as they
 * are, with red across a square, green down, and blue from square to square. */
bool tw_cube_encode(const tw_image *strip, const char *title, tw_bytes *bytes, tw_error *error);

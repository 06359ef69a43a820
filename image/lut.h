/* Colour look-up tables in files: .cube in the Adobe and Resolve dialects, and PNG strips, tile sheets and
 * Hald images (docs/files.md). Any thread. */
#pragma once

#include "image/image.h"
#include "tonewire/lut.h"

enum { TW_LUT_MAX_CUBE = 256, TW_LUT_MAX_CURVE = 65536 };

/* A table's `hash` covers its numbers and ranges, so it survives renaming, comments and line ends. */
tw_lut *tw_lut_load(const char *path, tw_error *error);
void tw_lut_free(tw_lut *lut);

/* The same from memory, with a zero after the `size` bytes. `name` chooses the format, as a path does. */
tw_lut *tw_lut_decode(const void *bytes, size_t size, const char *name, tw_error *error);

/* Writes a .cube file's text, to six decimals: in Adobe's dialect, or for curves and a cube together in
 * Resolve's, which has one input range for all channels and takes red's. */
bool tw_cube_encode(const tw_lut *lut, const char *title, tw_bytes *bytes, tw_error *error);

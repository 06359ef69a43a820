/* Writes pictures to memory. Any thread. The bytes depend on the arguments alone, not on the time or the
 * number of cores; `bytes->data` is the caller's to free. `note` is UTF-8 text for tw_image_read_note, or
 * NULL. */
#pragma once

#include "image/image.h"

/* TW_U8 with 1 (grey), 3 or 4 channels. An alpha that is 255 throughout is left out. */
bool tw_png_encode(const tw_image *image, const char *note, tw_bytes *bytes, tw_error *error);

/* TW_U8 with 1, 3 or 4 channels; alpha is ignored. `quality` is 1..100; from 90, chroma keeps its resolution.
 */
bool tw_jpeg_encode(const tw_image *image, int quality, const char *note, tw_bytes *bytes, tw_error *error);

/* TW_F16 or TW_F32, without loss. One channel is named Y; more are R, G, B and A. `data` may be NULL; its
 * pictures are TW_F16 or TW_F32 and have the size of `image`. */
bool tw_exr_encode(const tw_image *image, const tw_frame_data *data, const char *note, tw_bytes *bytes,
                   tw_error *error);

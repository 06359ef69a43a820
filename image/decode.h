/* Reads EXR, Radiance, PNG and JPEG pictures, whatever their names say they are. Any thread.
 *
 * The result is always RGBA, upright, with alpha 1 where the file has none. Colour is as the file has it:
 * never multiplied or divided by alpha, with NaN and infinity kept. Eight-bit files give TW_U8, the others
 * linear TW_F16 or TW_F32. On failure the outputs are left empty. docs/files.md lists the forms that are
 * read. */
#pragma once

#include "image/image.h"

/* `data` may be NULL. It is left empty unless the file is an EXR that carries some. */
bool tw_image_load(const char *path, tw_image *image, tw_frame_data *data, tw_error *error);

/* The same from memory. `name` is for messages. */
bool tw_image_decode(const void *bytes, size_t size, const char *name, tw_image *image, tw_frame_data *data,
                     tw_error *error);

/* For PNG and JPEG files that hold numbers, such as a normal map or a colour table: TW_U8, or from 16 bits
 * TW_F32 in 0..1, with no transfer curve undone and no orientation applied. */
bool tw_image_decode_raw(const void *bytes, size_t size, const char *name, tw_image *image, tw_error *error);

/* Whether the name ends like a picture's. */
bool tw_image_is_picture(const char *path);

/* The note that one of encode.h's functions put in a file, from malloc. TW_ERROR_NOT_FOUND if it has none. */
char *tw_image_read_note(const char *path, tw_error *error);

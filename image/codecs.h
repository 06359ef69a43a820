/* What decode.c asks of each format, and what a format's reader and writer must agree on. A reader's errors
 * leave out the file's name, and it may leave its outputs allocated when it fails. */
#pragma once

#include "image/image.h"

#define TW_PNG_SIGNATURE "\x89PNG\r\n\x1a\n"
#define TW_NOTE_KEY "tonewire"

typedef struct tw_decoding {
    const uint8_t *bytes;
    size_t size;
    tw_image *image;
    tw_frame_data *data; /* may be NULL */
    bool encoded;        /* set by the reader: the samples are still sRGB-encoded */
    int orientation;     /* set by the reader, as EXIF numbers them; 0 or 1 is upright */
} tw_decoding;

bool tw_png_decode(tw_decoding *file, tw_error *error);
bool tw_jpeg_decode(tw_decoding *file, tw_error *error);
bool tw_exr_decode(tw_decoding *file, tw_error *error);
bool tw_radiance_decode(tw_decoding *file, tw_error *error);

/* From malloc; NULL if there is none to be read. */
char *tw_png_note(const tw_decoding *file);
char *tw_jpeg_note(const tw_decoding *file);
char *tw_exr_note(const tw_decoding *file);

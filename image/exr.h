/* What the files that read and write EXR share. */
#pragma once

#include <OpenEXR/openexr.h>

#include "image/codecs.h"

#define TW_EXR_VIEW TW_NOTE_KEY ".view"
#define TW_EXR_PROJECTION TW_NOTE_KEY ".projection"
#define TW_EXR_JITTER TW_NOTE_KEY ".jitter"

/* An error handler, since the default one prints. */
void tw_exr_stay_quiet(exr_const_context_t exr, exr_result_t code, const char *message);

/* The channels that make up one of our pictures, all in one part of the file. */
typedef struct tw_exr_layer {
    int part;
    int channels[4]; /* indices into the part's list, or -1; grey has the same one three times */
} tw_exr_layer;

/* Each finds the best there is in any part, and returns false if there is none. */
bool tw_exr_find_colour(exr_const_context_t exr, tw_exr_layer *layer);
bool tw_exr_find_channels(exr_const_context_t exr, const char *const *names, int count, tw_exr_layer *layer);

/* These fill `image`, which has the size of the part's data window. OpenEXRCore reads any channel of any
 * part, but not DWA compression or subsampled chroma; the RGBA interface reads those, as halves, from the
 * first part's unnamed layer. */
bool tw_exr_read_layer(exr_const_context_t exr, const tw_exr_layer *layer, const exr_attr_box2i_t *window,
                       tw_image *image);
bool tw_exr_read_rgba(const tw_decoding *file, const exr_attr_box2i_t *window, tw_image *image);

/* Converts RGBA floats from a file's own primaries to Rec.709, or returns false if those make no sense. */
bool tw_exr_is_rec709(const exr_attr_chromaticities_t *primaries);
bool tw_exr_to_rec709(const exr_attr_chromaticities_t *primaries, tw_image *image);

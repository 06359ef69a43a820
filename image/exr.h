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
    bool chroma;     /* that one is luminance, and RY and BY are beside it */
} tw_exr_layer;

/* Each finds the best there is in any part, and returns false if there is none. */
bool tw_exr_find_colour(exr_const_context_t exr, tw_exr_layer *layer);
bool tw_exr_find_channels(exr_const_context_t exr, const char *const *names, int count, tw_exr_layer *layer);

/* Converts RGBA floats from a file's own primaries to Rec.709, or returns false if those make no sense. */
bool tw_exr_is_rec709(const exr_attr_chromaticities_t *primaries);
bool tw_exr_to_rec709(const exr_attr_chromaticities_t *primaries, tw_image *image);

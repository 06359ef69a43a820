/* An EXR's pixels. OpenEXR 3.1 reads DWA layers and subsampled chroma only from C++, so this one step is C++.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct tw_exr_rows {
    const uint8_t *file;
    size_t file_size;
    int part;
    int left, top, width, height; /* whole rows of the part's data window */

    const char *channels[4]; /* NULL for one that the file lacks: colour is then 0, and alpha 1 */
    int channel_count;
    bool chroma; /* the first is luminance, with RY and BY beside it; gives RGBA halves */
    bool halves; /* or floats */
    void *pixels;
} tw_exr_rows;

#ifdef __cplusplus
extern "C"
#endif
    bool
    tw_exr_read_rows(const tw_exr_rows *rows);

/* The picture parsers that are our own: Radiance and EXIF. */
#include <assert.h>
#include <ctype.h>

#include "image/decode.h"
#include "image/orientation.h"

/* A valid picture may be larger than the fuzzer lets anything allocate. */
static bool has_large_number(const uint8_t *data, size_t size) {
    int digits = 0;
    for (size_t i = 0; i < size && digits < 4; i++)
        digits = isdigit(data[i]) ? digits + 1 : 0;
    return digits == 4;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    int orientation = tw_exif_orientation(data, size);
    assert(orientation >= 0 && orientation <= 8);
    if (!size || data[0] != '#' || has_large_number(data, size)) return 0;
    tw_image image;
    tw_error error = {0};
    bool decoded = tw_image_decode(data, size, "fuzz.hdr", &image, NULL, &error);
    assert(decoded ? image.pixels && image.channels == 4 : !image.pixels && error.id != TW_OK);
    tw_image_free(&image);
    return 0;
}

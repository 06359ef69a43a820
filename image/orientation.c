#include "image/orientation.h"

#include <string.h>

#include "image/parallel.h"

static size_t read_number(const uint8_t *exif, size_t at, int bytes) {
    size_t number = 0;
    for (int i = 0; i < bytes; i++)
        number = number << 8 | exif[at + (exif[0] == 'M' ? i : bytes - 1 - i)];
    return number;
}

int tw_exif_orientation(const uint8_t *exif, size_t size) {
    enum { HEADER = 8, ENTRY = 12, ORIENTATION_TAG = 0x112 };
    if (size < HEADER) return 0;
    size_t directory = read_number(exif, 4, 4);
    if (directory > size - 2) return 0;
    size_t count = read_number(exif, directory, 2);
    for (size_t at = directory + 2; count > 0 && at + ENTRY <= size; count--, at += ENTRY)
        if (read_number(exif, at, 2) == ORIENTATION_TAG && read_number(exif, at + 8, 2) <= 8)
            return (int)read_number(exif, at + 8, 2);
    return 0;
}

typedef struct turn {
    const tw_image *in;
    tw_image *out;
    bool transpose, from_right, from_bottom;
} turn;

static bool turn_rows(void *user, int first, int end) {
    const turn *t = user;
    size_t size = tw_image_pixel_size(t->in);
    for (int y = first; y < end; y++) {
        uint8_t *out = tw_image_row(t->out, y);
        for (int x = 0; x < t->out->width; x++) {
            int column = t->transpose ? y : x, row = t->transpose ? x : y;
            if (t->from_right) column = t->in->width - 1 - column;
            if (t->from_bottom) row = t->in->height - 1 - row;
            memcpy(out + x * size,
                   (const uint8_t *)t->in->pixels + ((size_t)row * t->in->width + column) * size, size);
        }
    }
    return true;
}

bool tw_image_orient(tw_image *image, int orientation, tw_error *error) {
    if (orientation < 2 || orientation > 8) return true;
    tw_image out = *image;
    turn t = {image, &out, .transpose = orientation >= 5, .from_right = strchr("2378", '0' + orientation),
              .from_bottom = strchr("3467", '0' + orientation)};
    if (t.transpose) {
        out.width = image->height;
        out.height = image->width;
    }
    if (!tw_image_fill(&out, turn_rows, &t, error)) return false;
    tw_image_free(image);
    *image = out;
    return true;
}

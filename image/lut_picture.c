/* Colour tables stored as pictures. Strips and tile sheets lay out a square of red and green for each step of
 * blue; a Hald image lists the entries in reading order. A square sheet has the size of a Hald image. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "image/file.h"
#include "image/lut.h"
#include "image/lut_formats.h"

typedef enum layout { TILES, HALD } layout;

static void unfold(const tw_image *picture, layout form, int side, float *rgb) {
    int columns = picture->width / side;
    for (int i = 0; i < side * side * side; i++) {
        int red = i % side, green = i / side % side, blue = i / side / side;
        size_t pixel = form == HALD ? (size_t)i
                                    : (size_t)(blue / columns * side + green) * picture->width +
                                          blue % columns * side + red;
        for (int c = 0; c < 3; c++)
            *rgb++ = picture->type == TW_U8 ? ((const uint8_t *)picture->pixels)[4 * pixel + c] / 255.0F
                                            : ((const float *)picture->pixels)[4 * pixel + c];
    }
}

/* The squared steps between neighbours in green and in blue. Read in the wrong layout, a table leaps. */
static double roughness(const tw_image *picture, layout form, int side, float *rgb) {
    unfold(picture, form, side, rgb);
    int row = 3 * side, plane = row * side;
    double sum = 0;
    for (int blue = 1; blue < side; blue++)
        for (int i = blue * plane + row; i < (blue + 1) * plane; i++) {
            float along_green = rgb[i] - rgb[i - row], along_blue = rgb[i] - rgb[i - plane];
            sum += along_green * along_green + along_blue * along_blue;
        }
    return sum;
}

static bool is_named(const char *path, const char *word) {
    return strcasestr(tw_path_name(path), word);
}

static bool choose_layout(const tw_image *picture, const char *name, int side, float *room, layout *form,
                          tw_error *error) {
    const double clearly = 3;
    double as_tiles = roughness(picture, TILES, side, room), as_hald = roughness(picture, HALD, side, room);
    *form = as_hald < as_tiles ? HALD : TILES;
    if (fmax(as_tiles, as_hald) > clearly * fmin(as_tiles, as_hald)) return true;

    bool named_hald = is_named(name, "hald"), named_tiles = is_named(name, "tiles");
    *form = named_hald ? HALD : TILES;
    return named_hald != named_tiles ||
           tw_fail(
               error, TW_ERROR_BAD_FILE,
               "%s could be a Hald image or a sheet of tiles; put \"hald\" or \"tiles\" in its name, as in "
               "look.hald.png",
               name);
}

/* Whether a channel's output falls along its own axis, over the table as a whole. */
static bool falls(const float *rgb, int side, int channel) {
    int step = channel == 0 ? 1 : channel == 1 ? side : side * side;
    double rise = 0;
    for (int i = 0; i < side * side * side; i++)
        if (i / step % side == 0) rise += rgb[3 * (i + (side - 1) * step) + channel] - rgb[3 * i + channel];
    return rise < -0.25 * side * side;
}

/* Unity counts green from the bottom. Read from the top, that is a look which turns green alone around. */
static bool orient_green(const char *name, int side, float *rgb, tw_error *error) {
    if (!falls(rgb, side, 1) || falls(rgb, side, 0) || falls(rgb, side, 2) || is_named(name, "tiles"))
        return true;
    if (!is_named(name, "unity"))
        return tw_fail(
            error, TW_ERROR_BAD_FILE,
            "%s seems to count green from the bottom; put \"unity\" in its name if it does, or \"tiles\" "
            "to read it from the top, as in look.unity.png",
            name);
    for (int blue = 0, row = 3 * side; blue < side; blue++)
        for (float *top = rgb + blue * side * row, *bottom = top + (side - 1) * row; top < bottom;
             top += row, bottom -= row) {
            float kept[3 * TW_LUT_MAX_CUBE];
            memcpy(kept, top, sizeof *kept * row);
            memcpy(top, bottom, sizeof *kept * row);
            memcpy(bottom, kept, sizeof *kept * row);
        }
    return true;
}

bool tw_lut_from_picture(const tw_image *raw, const char *name, tw_lut *lut, float **numbers,
                         tw_error *error) {
    int entries = raw->width * raw->height, side = (int)lround(cbrt(entries));
    if (raw->type == TW_F16 || side < 2 || side * side * side != entries || raw->width % side ||
        raw->height % side)
        return tw_fail(
            error, TW_ERROR_BAD_FILE,
            "%s is %dx%d, which is no LUT: a strip is n*n by n, such as 1024x32, and a tile sheet or "
            "Hald image has n*n*n pixels, such as 512x512",
            name, raw->width, raw->height);
    if (side > TW_LUT_MAX_CUBE)
        return tw_fail(error, TW_ERROR_LIMIT, "%s is a LUT of size %d, past the limit of %d", name, side,
                       TW_LUT_MAX_CUBE);
    if (!(*numbers = malloc(sizeof **numbers * 3 * entries))) return tw_fail_errno(error, "read", name);
    layout form = TILES;
    if (raw->width == raw->height && !choose_layout(raw, name, side, *numbers, &form, error)) return false;
    unfold(raw, form, side, *numbers);
    lut->cube = (tw_lut_table){side, {0, 0, 0}, {1, 1, 1}, *numbers};
    return form == HALD || orient_green(name, side, *numbers, error);
}

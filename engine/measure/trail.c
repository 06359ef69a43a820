#include "engine/measure/trail.h"

#include <math.h>
#include <stdlib.h>

#include "image/convert.h"

static const float moving = 0.05f; /* pixels a frame */

static uint8_t older(const tw_image *before, float x, float y) {
    if (!before || !(x >= 0 && y >= 0 && x < (float)before->width && y < (float)before->height))
        return UINT8_MAX;
    uint8_t age = ((const uint8_t *)before->pixels)[(size_t)y * before->width + (size_t)x];
    return age + (age < UINT8_MAX);
}

bool tw_trail_advance(const tw_image *before, const tw_image *object_motion, const tw_image *whole_motion,
                      tw_image *age, tw_error *error) {
    float(*own)[2] = calloc(2 * (size_t)age->width, sizeof *own);
    if (!own) return tw_fail(error, TW_ERROR_MEMORY, "out of memory");
    float(*whole)[2] = own + age->width;
    bool made = tw_image_alloc(age, error);
    for (int y = 0; made && y < age->height; y++) {
        if (object_motion->pixels) tw_image_read_row(object_motion, y, own[0]);
        if (whole_motion->pixels) tw_image_read_row(whole_motion, y, whole[0]);
        uint8_t *row = (uint8_t *)age->pixels + (size_t)y * age->width;
        for (int x = 0; x < age->width; x++)
            row[x] = hypotf(own[x][0], own[x][1]) > moving
                         ? 0
                         : older(before, (float)x + 0.5f + whole[x][0], (float)y + 0.5f + whole[x][1]);
    }
    free(own);
    return made;
}

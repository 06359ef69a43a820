#include "engine/measure/flicker.h"

#include <math.h>

enum { STEADY_STEPS = 2 };

static const float still = 0.01f; /* pixels; less is rounding */

static float snapped(float position) {
    return fabsf(position - roundf(position)) < still ? roundf(position) : position;
}

static const uint8_t *rgb(const tw_image *image, int x, int y) {
    return (const uint8_t *)image->pixels + 3 * ((size_t)y * image->width + x);
}

/* Between pixels, the earlier error is interpolated, and the truth counts as steady anywhere within the range
 * of the pixels around. At rest both come down to the one pixel. */
float tw_flicker_at(tw_judged_frame now, tw_judged_frame before, int x, int y, const float motion[2]) {
    float u = snapped((float)x + motion[0]), v = snapped((float)y + motion[1]);
    if (!(u >= 0 && v >= 0 && u <= (float)(now.truth->width - 1) && v <= (float)(now.truth->height - 1)))
        return -1;

    float earlier[3] = {0}, low[3] = {255, 255, 255}, high[3] = {0};
    for (int row = (int)v; row <= (int)ceilf(v); row++)
        for (int column = (int)u; column <= (int)ceilf(u); column++) {
            float weight = (1 - fabsf(u - (float)column)) * (1 - fabsf(v - (float)row));
            const uint8_t *shown = rgb(before.picture, column, row), *right = rgb(before.truth, column, row);
            for (int c = 0; c < 3; c++) {
                earlier[c] += weight * (float)(shown[c] - right[c]);
                low[c] = fminf(low[c], right[c]);
                high[c] = fmaxf(high[c], right[c]);
            }
        }

    const uint8_t *shown = rgb(now.picture, x, y), *right = rgb(now.truth, x, y);
    float drift = 0, change = 0;
    for (int c = 0; c < 3; c++) {
        drift += fmaxf(fmaxf(low[c] - (float)right[c], (float)right[c] - high[c]), 0);
        change += fabsf((float)(shown[c] - right[c]) - earlier[c]);
    }
    return drift <= 3 * STEADY_STEPS ? change : -1;
}

#include "post/scopes.h"

#include <math.h>

/* The colour that a place on the vectorscope stands for, paled so that blue is as visible as yellow. */
static void chroma_tint(int x, int y, float tint[3]) {
    float cb = x / 255.0f - 0.5f, cr = 0.5f - y / 255.0f;
    float rgb[3] = {1.5748f * cr, -0.1873f * cb - 0.4681f * cr, 1.8556f * cb};
    float top = fmaxf(rgb[0], fmaxf(rgb[1], rgb[2]));
    for (int c = 0; c < 3; c++)
        tint[c] = fmaxf(1 + 2 * (rgb[c] - top), 0.3f);
}

/* One pixel is visible, and many approach white without reaching it, as on a phosphor. */
static float glow(uint32_t count, float typical) {
    float density = sqrtf((float)count / typical);
    return 0.12f + 0.88f * density / (1 + density);
}

bool tw_scopes_draw(const uint32_t *counts, uint32_t pixels, int columns, tw_image *image, tw_error *error) {
    static const float white[3] = {1, 1, 1};
    static const float parade[3][3] = {{1, 0.3f, 0.3f}, {0.3f, 1, 0.3f}, {0.4f, 0.55f, 1}};
    *image = (tw_image){.width = TW_SCOPES_WIDTH, .height = TW_SCOPE_SIZE, .channels = 3, .type = TW_U8};
    if (!tw_image_alloc(image, error)) return false;

    for (int x = 0; x < TW_SCOPES_WIDTH; x++) {
        bool in_parade = x >= TW_PARADE_X && x < TW_VECTORSCOPE_X, in_vectorscope = x >= TW_VECTORSCOPE_X;
        int width = in_parade ? TW_PARADE_WIDTH : TW_SCOPE_SIZE;
        int left = in_parade ? x - (x - TW_PARADE_X) % width : TW_WAVEFORM_X;
        /* A region narrower than the panel fills only the panel's first columns, which are stretched. */
        int used = in_vectorscope || columns > width ? width : columns;
        int from = in_vectorscope ? x : left + (x - left) * used / width;
        float typical = (float)pixels / (float)used / (in_vectorscope ? 32 : 128);

        for (int y = 0; y < TW_SCOPE_SIZE; y++) {
            uint32_t count = counts[y * TW_SCOPES_WIDTH + from];
            float level = count ? 255 * glow(count, typical) : 0, hue[3] = {0};
            if (in_vectorscope && count) chroma_tint(x - TW_VECTORSCOPE_X, y, hue);
            const float *tint = in_vectorscope ? hue
                                : in_parade    ? parade[(left - TW_PARADE_X) / width]
                                               : white;
            uint8_t *pixel = (uint8_t *)image->pixels + 3 * (y * TW_SCOPES_WIDTH + x);
            for (int c = 0; c < 3; c++)
                pixel[c] = (uint8_t)(level * tint[c]);
        }
    }
    return true;
}

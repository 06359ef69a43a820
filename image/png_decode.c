#include <spng.h>
#include <string.h>

#include "image/codecs.h"
#include "image/orientation.h"

static spng_ctx *open_png(const tw_decoding *file) {
    spng_ctx *png = spng_ctx_new(0);
    if (!png) return NULL;
    spng_set_chunk_limits(png, 64 << 20,
                          128 << 20); /* compressed text and profiles can inflate without end */
    spng_set_png_buffer(png, file->bytes, file->size);
    return png;
}

static bool check(int status, tw_error *error) {
    if (status == SPNG_OK) return true;
    if (status == SPNG_IO_EOF) return tw_fail(error, TW_ERROR_BAD_FILE, "the PNG is cut off");
    return tw_fail(error, TW_ERROR_BAD_FILE, "the PNG is damaged: %s", spng_strerror(status));
}

/* From the end, so that no float lands on a sample that is still to be read. */
static void widen_in_place(tw_image *image) {
    float *floats = image->pixels;
    for (size_t i = tw_image_size(image) / sizeof *floats; i-- > 0;) {
        uint16_t sample;
        memcpy(&sample, (const uint8_t *)image->pixels + i * sizeof sample, sizeof sample);
        floats[i] = sample / 65535.0F;
    }
}

static bool read_pixels(spng_ctx *png, tw_decoding *file, tw_error *error) {
    struct spng_ihdr header;
    if (!check(spng_get_ihdr(png, &header), error) ||
        !tw_image_check_size(header.width, header.height, error))
        return false;
    struct spng_exif exif;
    if (spng_get_exif(png, &exif) == SPNG_OK)
        file->orientation = tw_exif_orientation((const uint8_t *)exif.data, exif.length);
    file->encoded = true;

    bool deep = header.bit_depth == 16;
    tw_image *image = file->image;
    *image = (tw_image){(int)header.width, (int)header.height, 4, deep ? TW_F32 : TW_U8, NULL};
    if (!tw_image_alloc(image, error) ||
        !check(spng_decode_image(png, image->pixels, tw_image_size(image),
                                 deep ? SPNG_FMT_RGBA16 : SPNG_FMT_RGBA8, SPNG_DECODE_TRNS),
               error))
        return false;
    if (deep) widen_in_place(image);
    return true;
}

bool tw_png_decode(tw_decoding *file, tw_error *error) {
    spng_ctx *png = open_png(file);
    bool ok =
        png ? read_pixels(png, file, error) : tw_fail(error, TW_ERROR_MEMORY, "no memory to read a PNG");
    spng_ctx_free(png);
    return ok;
}

char *tw_png_note(const tw_decoding *file) {
    struct spng_text texts[64];
    uint32_t count = sizeof texts / sizeof *texts;
    char *note = NULL;
    spng_ctx *png = open_png(file);
    if (png && spng_get_text(png, NULL, &count) == SPNG_OK && count <= sizeof texts / sizeof *texts &&
        spng_get_text(png, texts, &count) == SPNG_OK)
        for (uint32_t i = 0; i < count && !note; i++)
            if (strcmp(texts[i].keyword, TW_NOTE_KEY) == 0) note = strdup(texts[i].text);
    spng_ctx_free(png);
    return note;
}

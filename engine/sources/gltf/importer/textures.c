/* Decodes the images that the materials use, on every core, and sends each as soon as it is done. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "engine/sources/gltf/importer/importer.h"
#include "image/convert.h"
#include "image/decode.h"
#include "image/parallel.h"

typedef struct picture {
    bool used;
    const char *uri; /* or else `embedded` */
    tw_slice embedded;
    int sent_as; /* its place among the model's images, or TW_NONE */
} picture;

typedef struct batch {
    const tw_import *import;
    picture *pictures;
    int used, finished, sent; /* the last two under stdout's lock */
} batch;

/* Sixteen-bit files decode to floats in 0..1, still encoded. */
static void narrow(tw_image *image) {
    size_t width = (size_t)4 * image->width;
    float *row = tw_zeroed(width, sizeof *row);
    uint8_t *bytes = image->pixels;
    for (int y = 0; y < image->height; y++) {
        tw_image_read_row(image, y, row);
        for (size_t i = 0; i < width; i++)
            *bytes++ = (uint8_t)(fminf(fmaxf(row[i], 0), 1) * 255 + 0.5f);
    }
    free(row);
    image->type = TW_U8;
}

static bool decode(const batch *b, int index, tw_image *image, tw_error *error) {
    const picture *p = &b->pictures[index];
    char name[256];
    snprintf(name, sizeof name, "images[%d]", index);
    if (p->uri && strncmp(p->uri, "data:", strlen("data:")) != 0) snprintf(name, sizeof name, "%s", p->uri);

    tw_bytes file = {0};
    if (p->uri && !tw_import_uri(b->import, p->uri, &file, error)) return false;
    tw_slice bytes = p->uri ? (tw_slice){file.data, file.size} : p->embedded;
    bool decoded = tw_image_decode_raw(bytes.data, bytes.size, name, image, error);
    free(file.data);
    if (decoded && image->type != TW_U8) narrow(image);
    return decoded;
}

static void send_picture(void *user, int index) {
    batch *b = user;
    picture *p = &b->pictures[index];
    if (!p->used) return;
    tw_image image = {0};
    tw_error error;
    bool decoded = decode(b, index, &image, &error);
    if (!decoded &&
        (error.id == TW_ERROR_DENIED || error.id == TW_ERROR_LIMIT || error.id == TW_ERROR_MEMORY))
        tw_refuse(error.id, "a texture is refused: %s", error.message);
    if (!decoded) tw_warn("drawn without a texture: %s", error.message);

    flockfile(stdout);
    p->sent_as = decoded ? b->sent++ : TW_NONE;
    if (decoded) tw_send(TW_GLTF_RECORD_IMAGE, image.width, image.pixels, tw_image_size(&image));
    tw_progress(50 + 45 * ++b->finished / b->used, "decoding textures");
    funlockfile(stdout);
    tw_image_free(&image);
}

static tw_texture_use *nth_use(tw_import *import, int n) {
    tw_material *materials = import->parts[TW_GLTF_MATERIALS].items;
    return &materials[n / TW_SLOT_COUNT].textures[n % TW_SLOT_COUNT];
}

void tw_import_textures(tw_import *import) {
    const tw_items *images = &import->items[TW_IMAGE];
    batch b = {.import = import, .pictures = tw_zeroed(images->count, sizeof *b.pictures)};
    int use_count = tw_import_count(import, TW_GLTF_MATERIALS) * TW_SLOT_COUNT;
    for (int n = 0; n < use_count; n++) {
        int index = nth_use(import, n)->image;
        if (index == TW_NONE || b.pictures[index].used) continue;
        picture *p = &b.pictures[index];
        *p = (picture){.used = true, .uri = tw_field_text(images->at[index], "uri", NULL)};
        if (!p->uri) p->embedded = tw_import_view(import, images->at[index]);
        b.used++;
    }
    tw_parallel_for(images->count, send_picture, &b);
    for (int n = 0; n < use_count; n++) {
        tw_texture_use *use = nth_use(import, n);
        if (use->image != TW_NONE) use->image = b.pictures[use->image].sent_as;
    }
}

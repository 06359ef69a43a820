/* EXR with ZIP compression. OpenEXR writes the container; the blocks are compressed here, in parallel and
 * with ISA-L, since its own zlib would take twenty times as long. */
#include "image/encode.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "image/deflate.h"
#include "image/exr.h"
#include "image/parallel.h"

enum { BLOCK_ROWS = 16, MAX_CHANNELS = 8, HEADER_ROOM = 4096, BLOCK_FRAME = 16 };

typedef struct channel {
    const char *name;
    const tw_image *image;
    int index;
} channel;

typedef struct encoder {
    const tw_image *image;
    channel channels[MAX_CHANNELS]; /* by name, as in the file */
    int channel_count;
    size_t row_size;
    tw_bytes blocks[TW_IMAGE_MAX_SIDE / BLOCK_ROWS];
    tw_bytes file;
    size_t room;
} encoder;

static size_t sample_size(const tw_image *image) {
    return tw_image_pixel_size(image) / image->channels;
}

static void add_channel(encoder *e, const char *name, const tw_image *image, int index) {
    if (!image->pixels || index >= image->channels) return;
    assert(image->type != TW_U8 && image->width == e->image->width && image->height == e->image->height);
    e->channels[e->channel_count++] = (channel){name, image, index};
    e->row_size += sample_size(image) * image->width;
}

static void list_channels(encoder *e, const tw_frame_data *data) {
    add_channel(e, "A", e->image, 3);
    add_channel(e, "B", e->image, 2);
    add_channel(e, "G", e->image, 1);
    add_channel(e, e->image->channels == 1 ? "Y" : "R", e->image, 0);
    if (!data) return;
    add_channel(e, "Z", &data->depth, 0);
    add_channel(e, "motion.X", &data->motion, 0);
    add_channel(e, "motion.Y", &data->motion, 1);
    add_channel(e, "reactive", &data->reactive, 0);
}

static inline uint8_t *gather(uint8_t *out, const channel *c, int y, size_t size) {
    const uint8_t *in = (const uint8_t *)tw_image_row(c->image, y) + c->index * size;
    size_t step = size * c->image->channels, width = c->image->width;
    for (size_t x = 0; x < width; x++)
        memcpy(out + x * size, in + x * step, size);
    return out + width * size;
}

/* The format's own filter: even bytes, then odd ones, each less the one before. */
static void predict(const uint8_t *restrict in, uint8_t *restrict out, size_t size) {
    size_t half = size / 2;
    out[0] = in[0];
    out[half] = in[1] - in[size - 2] + 128;
    for (size_t i = 1; i < half; i++) {
        out[i] = in[2 * i] - in[2 * i - 2] + 128;
        out[half + i] = in[2 * i + 1] - in[2 * i - 1] + 128;
    }
}

static bool encode_block(void *user, int first, int end) {
    encoder *e = user;
    tw_bytes *block = &e->blocks[first / BLOCK_ROWS];
    size_t size = e->row_size * (end - first);
    uint8_t *plain = calloc(2, size), *at = plain;
    block->data = malloc(tw_deflate_bound(size));
    if (plain && block->data) {
        for (int y = first; y < end; y++)
            for (const channel *c = e->channels; c < e->channels + e->channel_count; c++)
                at = c->image->type == TW_F16 ? gather(at, c, y, 2) : gather(at, c, y, 4);
        predict(plain, plain + size, size);
        block->size = tw_deflate(plain + size, size, TW_DEFLATE_ZLIB, block->data);
        if (block->size >= size)
            memcpy(block->data, plain, block->size = size); /* readers tell by the size */
    }
    free(plain);
    return block->size > 0;
}

static int64_t write_bytes(exr_const_context_t exr, void *user, const void *bytes, uint64_t size,
                           uint64_t offset, exr_stream_error_func_ptr_t report) {
    (void)exr, (void)report;
    encoder *e = user;
    if (offset + size > e->room) return -1;
    memcpy(e->file.data + offset, bytes, size);
    e->file.size = MAX(e->file.size, offset + size);
    return (int64_t)size;
}

static bool write_header(exr_context_t exr, const encoder *e, const tw_frame_data *data, const char *note) {
    int part;
    int failed = exr_add_part(exr, NULL, EXR_STORAGE_SCANLINE, &part);
    failed |=
        exr_initialize_required_attr_simple(exr, 0, e->image->width, e->image->height, EXR_COMPRESSION_ZIP);
    for (const channel *c = e->channels; c < e->channels + e->channel_count; c++)
        failed |=
            exr_add_channel(exr, 0, c->name, c->image->type == TW_F16 ? EXR_PIXEL_HALF : EXR_PIXEL_FLOAT,
                            EXR_PERCEPTUALLY_LOGARITHMIC, 1, 1);
    if (note) failed |= exr_attr_set_string(exr, 0, TW_NOTE_KEY, note);
    if (data && data->has_camera) {
        failed |= exr_attr_set_m44f(exr, 0, TW_EXR_VIEW, (const exr_attr_m44f_t *)data->view);
        failed |= exr_attr_set_m44f(exr, 0, TW_EXR_PROJECTION, (const exr_attr_m44f_t *)data->projection);
    }
    if (data && data->has_jitter)
        failed |= exr_attr_set_v2f(exr, 0, TW_EXR_JITTER, (const exr_attr_v2f_t *)data->jitter);
    return !failed && exr_write_header(exr) == EXR_ERR_SUCCESS;
}

static bool write_file(encoder *e, int count, const tw_frame_data *data, const char *note) {
    e->room = HEADER_ROOM + (note ? strlen(note) : 0);
    for (int i = 0; i < count; i++)
        e->room += BLOCK_FRAME + e->blocks[i].size;
    exr_context_initializer_t options = EXR_DEFAULT_CONTEXT_INITIALIZER;
    options.error_handler_fn = tw_exr_stay_quiet;
    options.user_data = e;
    options.write_fn = write_bytes;
    exr_context_t exr;
    if (!(e->file.data = malloc(e->room)) ||
        exr_start_write(&exr, "memory", EXR_WRITE_FILE_DIRECTLY, &options))
        return false;
    bool ok = write_header(exr, e, data, note);
    for (int i = 0; ok && i < count; i++)
        ok = !exr_write_scanline_chunk(exr, 0, i * BLOCK_ROWS, e->blocks[i].data, e->blocks[i].size);
    return exr_finish(&exr) == EXR_ERR_SUCCESS && ok;
}

bool tw_exr_encode(const tw_image *image, const tw_frame_data *data, const char *note, tw_bytes *bytes,
                   tw_error *error) {
    encoder e = {.image = image};
    list_channels(&e, data);
    int count = howmany(image->height, BLOCK_ROWS);
    bool ok =
        tw_parallel_runs(image->height, BLOCK_ROWS, encode_block, &e) && write_file(&e, count, data, note);
    for (int i = 0; i < count; i++)
        free(e.blocks[i].data);
    if (!ok) free(e.file.data);
    *bytes = ok ? e.file : (tw_bytes){0};
    return ok || tw_fail(error, TW_ERROR_MEMORY, "no memory to encode an EXR");
}

/* Gets an EXR's pixels out, through whichever of OpenEXR's two C interfaces can. */
#include "image/exr.h"

#include <OpenEXR/ImfCRgbaFile.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include "image/convert.h"
#include "image/parallel.h"

typedef struct reading {
    exr_const_context_t exr;
    const tw_exr_layer *layer;
    const exr_attr_box2i_t *window;
    tw_image *image;
    bool tiled;
    int chunk_width, chunk_height, columns;
} reading;

static float sample_at(const uint8_t *samples, int x, exr_pixel_type_t type) {
    union {
        uint16_t half;
        uint32_t whole;
        float single;
    } sample;
    if (type == EXR_PIXEL_HALF) {
        memcpy(&sample, samples + 2 * x, 2);
        return tw_half_to_float(sample.half);
    }
    memcpy(&sample, samples + 4 * x, 4);
    return type == EXR_PIXEL_FLOAT ? sample.single : (float)sample.whole;
}

/* Spreads one channel's row over channel `c` of `pixels`. Without samples, colour is 0 and alpha 1. */
static void spread(const tw_image *image, void *pixels, int c, const uint8_t *samples, exr_pixel_type_t type,
                   int width) {
    int step = image->channels;
    float *singles = (float *)pixels + c, absent = c == 3;
    uint16_t *halves = (uint16_t *)pixels + c, absent_half = tw_float_to_half(absent);
    for (int x = 0; x < width; x++) {
        if (image->type == TW_F32)
            singles[x * step] = samples ? sample_at(samples, x, type) : absent;
        else
            memcpy(&halves[x * step], samples ? (const void *)(samples + 2 * x) : &absent_half, 2);
    }
}

/* A chunk holds, for each of its rows, each channel's samples in turn. */
static bool unpack(const reading *r, const exr_decode_pipeline_t *chunk, int left, int top) {
    int width = chunk->chunk.width, height = chunk->chunk.height;
    size_t row_size = 0, offsets[4] = {0};
    for (int i = 0; i < chunk->channel_count; i++) {
        for (int c = 0; c < r->image->channels; c++)
            if (r->layer->channels[c] == i) offsets[c] = row_size;
        row_size += (size_t)width * chunk->channels[i].bytes_per_element;
    }
    if (width != MIN(r->chunk_width, r->image->width - left) ||
        height != MIN(r->chunk_height, r->image->height - top) ||
        row_size * height != chunk->chunk.unpacked_size)
        return false;

    const uint8_t *row = chunk->unpacked_buffer;
    for (int y = 0; y < height; y++, row += row_size)
        for (int c = 0; c < r->image->channels; c++) {
            int i = r->layer->channels[c];
            spread(r->image, tw_image_pixel(r->image, left, top + y), c, i < 0 ? NULL : row + offsets[c],
                   i < 0 ? EXR_PIXEL_HALF : chunk->channels[i].data_type, width);
        }
    return true;
}

static bool read_chunk(const reading *r, int index, exr_decode_pipeline_t *pipeline) {
    int part = r->layer->part, column = index % r->columns, row = index / r->columns;
    exr_chunk_info_t info;
    if (r->tiled
            ? exr_read_tile_chunk_info(r->exr, part, column, row, 0, 0, &info)
            : exr_read_scanline_chunk_info(r->exr, part, r->window->min.y + row * r->chunk_height, &info))
        return false;
    if (info.packed_size == 0 ||
        (info.compression == EXR_COMPRESSION_NONE && info.packed_size != info.unpacked_size))
        return false;
    if (exr_decoding_initialize(r->exr, part, &info, pipeline) ||
        exr_decoding_choose_default_routines(r->exr, part, pipeline))
        return false;
    pipeline->unpack_and_convert_fn = NULL; /* the library's cannot send one channel to three places */
    /* A chunk that would not shrink is stored as it is, which OpenEXRCore 3.1 forgets for B44. */
    if (info.packed_size == info.unpacked_size) pipeline->decompress_fn = NULL;
    return exr_decoding_run(r->exr, part, pipeline) == EXR_ERR_SUCCESS &&
           unpack(r, pipeline, column * r->chunk_width, row * r->chunk_height);
}

static bool read_chunks(void *user, int first, int end) {
    const reading *r = user;
    bool ok = true;
    for (int index = first; ok && index < end; index++) {
        exr_decode_pipeline_t pipeline = EXR_DECODE_PIPELINE_INITIALIZER;
        ok = read_chunk(r, index, &pipeline);
        exr_decoding_destroy(r->exr, &pipeline);
    }
    return ok;
}

bool tw_exr_read_layer(exr_const_context_t exr, const tw_exr_layer *layer, const exr_attr_box2i_t *window,
                       tw_image *image) {
    enum { RUN_PIXELS = 1 << 15 };
    exr_storage_t storage;
    if (exr_get_storage(exr, layer->part, &storage)) return false;
    reading r = {
        exr, layer, window, image, .tiled = storage == EXR_STORAGE_TILED, .chunk_width = image->width};
    if (r.tiled ? exr_get_tile_sizes(exr, layer->part, 0, 0, &r.chunk_width, &r.chunk_height)
                : exr_get_scanlines_per_chunk(exr, layer->part, &r.chunk_height))
        return false;
    r.columns = howmany(image->width, r.chunk_width);
    return tw_parallel_runs(r.columns * howmany(image->height, r.chunk_height),
                            howmany(RUN_PIXELS, r.chunk_width * r.chunk_height), read_chunks, &r);
}

bool tw_exr_read_rgba(const tw_decoding *file, const exr_attr_box2i_t *window, tw_image *image) {
    /* This interface only opens files by name, so the bytes get one. */
    int copy = memfd_create("exr", MFD_CLOEXEC);
    if (copy < 0) return false;
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", copy);
    ImfInputFile *input =
        write(copy, file->bytes, file->size) == (ssize_t)file->size ? ImfOpenInputFile(path) : NULL;
    close(copy);
    if (!input) return false;

    /* It wants the address of pixel (0, 0), which may lie outside the data window. */
    intptr_t corner = ((intptr_t)window->min.y * image->width + window->min.x) * (intptr_t)sizeof(ImfRgba);
    int box[4];
    ImfHeaderDataWindow(ImfInputHeader(input), &box[0], &box[1], &box[2], &box[3]);
    bool ok = memcmp(box, window, sizeof box) == 0 &&
              ImfInputSetFrameBuffer(input, (ImfRgba *)((intptr_t)image->pixels - corner), 1, image->width) &&
              ImfInputReadPixels(input, window->min.y, window->max.y);
    ImfCloseInputFile(input);
    return ok;
}

/* An EXR as a picture: the best colour layer, framed by the display window, with what travels beside it. */
#include "image/exr.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "image/convert.h"
#include "image/exr_pixels.h"
#include "image/parallel.h"

static int64_t read_bytes(exr_const_context_t exr, void *user, void *buffer, uint64_t size, uint64_t offset,
                          exr_stream_error_func_ptr_t report) {
    (void)exr, (void)report;
    const tw_decoding *file = user;
    if (offset >= file->size) return 0;
    size = MIN(size, file->size - offset);
    memcpy(buffer, file->bytes + offset, size);
    return (int64_t)size;
}

static int64_t count_bytes(exr_const_context_t exr, void *user) {
    (void)exr;
    return (int64_t)((const tw_decoding *)user)->size;
}

void tw_exr_stay_quiet(exr_const_context_t exr, exr_result_t code, const char *message) {
    (void)exr, (void)code, (void)message;
}

static exr_context_t open_exr(const tw_decoding *file) {
    exr_context_initializer_t options = EXR_DEFAULT_CONTEXT_INITIALIZER;
    options.error_handler_fn = tw_exr_stay_quiet;
    options.user_data = (void *)file;
    options.read_fn = read_bytes;
    options.size_fn = count_bytes;
    options.max_tile_width = options.max_tile_height = TW_IMAGE_MAX_SIDE;
    options.flags = EXR_CONTEXT_FLAG_DISABLE_CHUNK_RECONSTRUCTION;
    exr_context_t exr = NULL;
    return exr_start_read(&exr, "memory", &options) == EXR_ERR_SUCCESS ? exr : NULL;
}

static bool size_from(const exr_attr_box2i_t *window, tw_image *image, tw_error *error) {
    int64_t width = (int64_t)window->max.x - window->min.x + 1,
            height = (int64_t)window->max.y - window->min.y + 1;
    image->width = (int)width;
    image->height = (int)height;
    return tw_image_check_size(width, height, error);
}

/* Replaces the data window's pixels by the display window's, which are `outside` where there is no data. */
static bool reframe(tw_image *image, const exr_attr_box2i_t *data, const exr_attr_box2i_t *display,
                    const float outside[4], tw_error *error) {
    if (memcmp(data, display, sizeof *data) == 0) return true;
    tw_image framed = *image;
    if (!size_from(display, &framed, error) || !tw_image_alloc(&framed, error)) return false;
    float blank[4];
    tw_image_write_row(&(tw_image){1, 1, image->channels, image->type, blank}, 0, outside);
    size_t size = tw_image_pixel_size(image);
    for (size_t at = 0, end = tw_image_size(&framed); at < end; at += size)
        memcpy((uint8_t *)framed.pixels + at, blank, size);

    int left = MAX(data->min.x, display->min.x), right = MIN(data->max.x, display->max.x);
    int bottom = MIN(data->max.y, display->max.y);
    for (int y = MAX(data->min.y, display->min.y); y <= bottom && left <= right; y++)
        memcpy(tw_image_pixel(&framed, left - display->min.x, y - display->min.y),
               tw_image_pixel(image, left - data->min.x, y - data->min.y), size * (right - left + 1));
    tw_image_free(image);
    *image = framed;
    return true;
}

typedef struct reading {
    tw_exr_rows all;
    tw_image *image;
    bool grey;
} reading;

static bool read_band(void *user, int first, int end) {
    const reading *r = user;
    tw_exr_rows band = r->all;
    band.top += first;
    band.height = end - first;
    band.pixels = tw_image_row(r->image, first);
    if (!tw_exr_read_rows(&band)) return false;
    size_t size = tw_image_pixel_size(r->image) / 4;
    for (uint8_t *pixel = band.pixels, *last = tw_image_row(r->image, end); r->grey && pixel < last;
         pixel += 4 * size)
        memcpy(mempcpy(pixel + size, pixel, size), pixel, size);
    return true;
}

/* Allocates `image` for the data window, as halves if the file has nothing finer, and fills it. */
static bool read_layer(exr_const_context_t exr, const tw_decoding *file, const tw_exr_layer *layer,
                       const exr_attr_box2i_t *window, tw_image *image, tw_error *error) {
    enum { BAND_ROWS = 256 }; /* a whole number of chunks, in any compression */
    if (!size_from(window, image, error)) return false;
    const exr_attr_chlist_t *list;
    exr_get_channels(exr, layer->part, &list);
    reading r = {{file->bytes, file->size, layer->part, window->min.x, window->min.y, image->width,
                  .channel_count = image->channels, .chroma = layer->chroma, .halves = image->channels == 4},
                 image,
                 .grey = image->channels == 4 && layer->channels[0] == layer->channels[1] && !layer->chroma};
    for (int c = 0; c < image->channels; c++) {
        if (layer->channels[c] < 0 || (r.grey && (c == 1 || c == 2))) continue;
        r.all.channels[c] = list->entries[layer->channels[c]].name.str;
        r.all.halves &= layer->chroma || list->entries[layer->channels[c]].pixel_type == EXR_PIXEL_HALF;
    }
    image->type = r.all.halves ? TW_F16 : TW_F32;
    return tw_image_alloc(image, error) &&
           (tw_parallel_runs(image->height, BAND_ROWS, read_band, &r) ||
            tw_fail(error, TW_ERROR_BAD_FILE, "the EXR's pixels are cut off or damaged"));
}

static bool read_picture(exr_const_context_t exr, const tw_decoding *file, const tw_exr_layer *layer,
                         const float outside[4], tw_image *image, tw_error *error) {
    exr_attr_box2i_t data, display;
    if (exr_get_data_window(exr, layer->part, &data) || exr_get_display_window(exr, 0, &display))
        return tw_fail(error, TW_ERROR_BAD_FILE, "the EXR gives no size");
    return size_from(&display, image, error) && read_layer(exr, file, layer, &data, image, error) &&
           reframe(image, &data, &display, outside, error);
}

static bool convert_primaries(exr_const_context_t exr, const tw_exr_layer *layer, tw_image *image,
                              tw_error *error) {
    exr_attr_chromaticities_t primaries;
    if (exr_attr_get_chromaticities(exr, layer->part, "chromaticities", &primaries) != EXR_ERR_SUCCESS ||
        tw_exr_is_rec709(&primaries))
        return true;
    tw_image floats;
    if (!tw_image_convert(image, TW_F32, 4, &floats, error)) return false;
    tw_image_free(image);
    *image = floats;
    return tw_exr_to_rec709(&primaries, image) ||
           tw_fail(error, TW_ERROR_BAD_FILE, "the EXR's chromaticities describe no colour space");
}

static bool read_frame_data(exr_const_context_t exr, const tw_decoding *file, tw_error *error) {
    tw_frame_data *data = file->data;
    const struct {
        tw_image *image;
        int count;
        const char *names[2];
        float outside[4];
    } kinds[] = {
        {&data->depth, 1, {"Z"}, {INFINITY}},
        {&data->depth, 1, {"Depth.Z"}, {INFINITY}},
        {&data->motion, 2, {"motion.X", "motion.Y"}, {0}},
        {&data->reactive, 1, {"reactive"}, {0}},
    };
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        tw_exr_layer layer = {0};
        tw_image *image = kinds[i].image;
        if (image->pixels || !tw_exr_find_channels(exr, kinds[i].names, kinds[i].count, &layer)) continue;
        image->channels = kinds[i].count;
        if (!read_picture(exr, file, &layer, kinds[i].outside, image, error)) return false;
    }

    exr_attr_m44f_t view, projection;
    exr_attr_v2f_t jitter;
    data->has_camera = exr_attr_get_m44f(exr, 0, TW_EXR_VIEW, &view) == EXR_ERR_SUCCESS &&
                       exr_attr_get_m44f(exr, 0, TW_EXR_PROJECTION, &projection) == EXR_ERR_SUCCESS;
    data->has_jitter = exr_attr_get_v2f(exr, 0, TW_EXR_JITTER, &jitter) == EXR_ERR_SUCCESS;
    if (data->has_camera) {
        memcpy(data->view, &view, sizeof data->view);
        memcpy(data->projection, &projection, sizeof data->projection);
    }
    if (data->has_jitter) memcpy(data->jitter, &jitter, sizeof data->jitter);
    return true;
}

static bool read_all(exr_const_context_t exr, const tw_decoding *file, tw_error *error) {
    tw_exr_layer colour;
    if (!tw_exr_find_colour(exr, &colour))
        return tw_fail(error, TW_ERROR_UNSUPPORTED, "the EXR holds only deep data; flatten it first");
    const float outside[4] = {0, 0, 0, colour.channels[3] < 0};
    file->image->channels = 4;
    return read_picture(exr, file, &colour, outside, file->image, error) &&
           convert_primaries(exr, &colour, file->image, error) &&
           (!file->data || read_frame_data(exr, file, error));
}

bool tw_exr_decode(tw_decoding *file, tw_error *error) {
    exr_context_t exr = open_exr(file);
    if (!exr) return tw_fail(error, TW_ERROR_BAD_FILE, "the EXR's header is cut off or damaged");
    bool ok = read_all(exr, file, error);
    exr_finish(&exr);
    return ok;
}

char *tw_exr_note(const tw_decoding *file) {
    exr_context_t exr = open_exr(file);
    if (!exr) return NULL;
    int32_t length;
    const char *text;
    char *note = exr_attr_get_string(exr, 0, TW_NOTE_KEY, &length, &text) ? NULL : strndup(text, length);
    exr_finish(&exr);
    return note;
}

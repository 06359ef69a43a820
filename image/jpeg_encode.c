/* JPEG in strips. Each is compressed by one thread as a picture of its own, with the standard tables. A
 * restart marker resets a decoder just as the start of a picture does, so the strips' scans, joined by
 * restart markers under the first strip's header, are the very file that one pass would have made. */
#include "image/encode.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "image/jpeg.h"
#include "image/parallel.h"

enum { STRIP_ROWS = 64, FULL_CHROMA_QUALITY = 90, MAX_NOTE = 65000 };
enum { START_OF_FRAME = 0xc0, START_OF_SCAN = 0xda, MARKER_SIZE = 2 };

typedef struct strip {
    unsigned char *data;
    unsigned long size;
} strip;

typedef struct encoder {
    const tw_image *image;
    int quality;
    const char *note;
    strip strips[TW_IMAGE_MAX_SIDE / STRIP_ROWS];
} encoder;

static void configure(struct jpeg_compress_struct *jpeg, const encoder *e, int rows) {
    static const J_COLOR_SPACE spaces[] = {[1] = JCS_GRAYSCALE, [3] = JCS_EXT_RGB, [4] = JCS_EXT_RGBX};
    jpeg->image_width = e->image->width;
    jpeg->image_height = rows;
    jpeg->input_components = e->image->channels;
    jpeg->in_color_space = spaces[e->image->channels];
    jpeg_set_defaults(jpeg);
    jpeg_set_quality(jpeg, e->quality, TRUE);
    jpeg_component_info *luma = &jpeg->comp_info[0];
    if (e->quality >= FULL_CHROMA_QUALITY) luma->h_samp_factor = luma->v_samp_factor = 1;
    jpeg->restart_in_rows = STRIP_ROWS / (DCTSIZE * luma->v_samp_factor);
}

static void write_note(struct jpeg_compress_struct *jpeg, const char *note) {
    jpeg_write_m_header(jpeg, JPEG_COM, strlen(TW_JPEG_NOTE_PREFIX) + strlen(note));
    for (const char *c = TW_JPEG_NOTE_PREFIX; *c; c++)
        jpeg_write_m_byte(jpeg, *c);
    for (const char *c = note; *c; c++)
        jpeg_write_m_byte(jpeg, *c);
}

static bool compress(struct jpeg_compress_struct *jpeg, tw_jpeg_trap *trap, encoder *e, int first, int end) {
    if (setjmp(trap->failed)) return false;
    strip *s = &e->strips[first / STRIP_ROWS];
    jpeg_create_compress(jpeg);
    jpeg_mem_dest(jpeg, &s->data, &s->size);
    configure(jpeg, e, end - first);
    jpeg_start_compress(jpeg, TRUE);
    if (first == 0 && e->note) write_note(jpeg, e->note);
    JSAMPROW rows[STRIP_ROWS];
    for (int y = first; y < end; y++)
        rows[y - first] = tw_image_row(e->image, y);
    jpeg_write_scanlines(jpeg, rows, end - first);
    jpeg_finish_compress(jpeg);
    return true;
}

static bool encode_strip(void *user, int first, int end) {
    tw_jpeg_trap trap;
    struct jpeg_compress_struct jpeg = {.err = tw_jpeg_trap_init(&trap)};
    bool ok = compress(&jpeg, &trap, user, first, end);
    if (!ok && jpeg.dest) jpeg.dest->term_destination(&jpeg); /* hands over its latest buffer, to be freed */
    jpeg_destroy_compress(&jpeg);
    return ok;
}

static uint8_t *segment_end(uint8_t *segment) {
    return segment + MARKER_SIZE + (segment[2] << 8 | segment[3]);
}

static uint8_t *find_segment(uint8_t *file, uint8_t kind) {
    uint8_t *segment = file + MARKER_SIZE;
    while (segment[1] != kind)
        segment = segment_end(segment);
    return segment;
}

static bool join_strips(const encoder *e, int count, tw_bytes *bytes) {
    uint8_t *height = find_segment(e->strips[0].data, START_OF_FRAME) + 5;
    height[0] = e->image->height >> 8;
    height[1] = e->image->height & 0xff;
    size_t room = 0;
    for (int i = 0; i < count; i++)
        room += e->strips[i].size;
    uint8_t *at = bytes->data = malloc(room);
    if (!at) return false;
    for (int i = 0; i < count; i++) {
        const strip *s = &e->strips[i];
        const uint8_t *from = i == 0 ? s->data : segment_end(find_segment(s->data, START_OF_SCAN));
        at = mempcpy(at, from, s->data + s->size - from);
        if (i + 1 < count) at[-1] = JPEG_RST0 + i % 8; /* in place of the end-of-image marker */
    }
    bytes->size = at - bytes->data;
    return true;
}

bool tw_jpeg_encode(const tw_image *image, int quality, const char *note, tw_bytes *bytes, tw_error *error) {
    assert(image->type == TW_U8 && image->channels != 2 && image->height > 0 && quality >= 1 &&
           quality <= 100);
    *bytes = (tw_bytes){0};
    if (note && strlen(note) > MAX_NOTE)
        return tw_fail(error, TW_ERROR_LIMIT, "a JPEG's note is limited to %d bytes", MAX_NOTE);
    encoder e = {.image = image, .quality = quality, .note = note};
    int count = howmany(image->height, STRIP_ROWS);
    bool ok = tw_parallel_runs(image->height, STRIP_ROWS, encode_strip, &e) && join_strips(&e, count, bytes);
    for (int i = 0; i < count; i++)
        free(e.strips[i].data);
    return ok || tw_fail(error, TW_ERROR_MEMORY, "no memory to encode a JPEG");
}

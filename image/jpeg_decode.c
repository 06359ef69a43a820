#include "image/jpeg.h"

#include <jerror.h>
#include <string.h>

#include "image/orientation.h"

enum { MAX_SCANS = 200 }; /* real files have about ten; each costs a pass over the whole picture */

typedef struct reader {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_progress_mgr progress;
    tw_jpeg_trap trap;
} reader;

static void limit_scans(j_common_ptr jpeg) {
    if (((j_decompress_ptr)jpeg)->input_scan_number > MAX_SCANS)
        ERREXIT1(jpeg, JERR_BAD_SCAN_SCRIPT, MAX_SCANS);
}

static void read_header(reader *r, const tw_decoding *file) {
    r->jpeg.err = tw_jpeg_trap_init(&r->trap);
    jpeg_create_decompress(&r->jpeg);
    r->progress.progress_monitor = limit_scans;
    r->jpeg.progress = &r->progress;
    jpeg_mem_src(&r->jpeg, file->bytes, file->size);
    jpeg_save_markers(&r->jpeg, JPEG_APP0 + 1, UINT16_MAX);
    jpeg_save_markers(&r->jpeg, JPEG_COM, UINT16_MAX);
    jpeg_read_header(&r->jpeg, TRUE);
}

/* What follows `prefix` in the first marker that starts with it. */
static tw_bytes find_marker(const reader *r, const char *prefix, size_t length) {
    for (jpeg_saved_marker_ptr marker = r->jpeg.marker_list; marker; marker = marker->next)
        if (marker->data_length >= length && memcmp(marker->data, prefix, length) == 0)
            return (tw_bytes){marker->data + length, marker->data_length - length};
    return (tw_bytes){0};
}

/* Photoshop, whose marker nearly all such files carry, stores the share of paper left bare and not of ink. */
static void inks_to_rgba(uint8_t *pixel, int width, bool inverted) {
    uint8_t flip = inverted ? 0 : 255;
    for (int x = 0; x < width; x++, pixel += 4) {
        for (int c = 0; c < 3; c++)
            pixel[c] = ((pixel[c] ^ flip) * (pixel[3] ^ flip) + 127) / 255;
        pixel[3] = 255;
    }
}

static bool read_pixels(reader *r, tw_decoding *file, tw_error *error) {
    struct jpeg_decompress_struct *jpeg = &r->jpeg;
    if (setjmp(r->trap.failed)) {
        if (jpeg->err->msg_code == JWRN_JPEG_EOF)
            return tw_fail(error, TW_ERROR_BAD_FILE, "the JPEG is cut off");
        char reason[JMSG_LENGTH_MAX];
        jpeg->err->format_message((j_common_ptr)jpeg, reason);
        return tw_fail(error, TW_ERROR_BAD_FILE, "the JPEG cannot be read: %s", reason);
    }
    read_header(r, file);
    tw_bytes exif = find_marker(r, "Exif\0", 6);
    file->orientation = tw_exif_orientation(exif.data, exif.size);
    file->encoded = true;
    *file->image = (tw_image){(int)jpeg->image_width, (int)jpeg->image_height, 4, TW_U8, NULL};
    if (!tw_image_alloc(file->image, error)) return false;

    bool inks = jpeg->out_color_space == JCS_CMYK;
    if (!inks) jpeg->out_color_space = JCS_EXT_RGBA;
    jpeg_start_decompress(jpeg);
    for (int y = 0; y < file->image->height; y++) {
        JSAMPROW row = tw_image_row(file->image, y);
        jpeg_read_scanlines(jpeg, &row, 1);
        if (inks) inks_to_rgba(row, file->image->width, jpeg->saw_Adobe_marker);
    }
    return true;
}

bool tw_jpeg_decode(tw_decoding *file, tw_error *error) {
    reader r = {0};
    bool ok = read_pixels(&r, file, error);
    jpeg_destroy_decompress(&r.jpeg);
    return ok;
}

static char *read_note(reader *r, const tw_decoding *file) {
    if (setjmp(r->trap.failed)) return NULL;
    read_header(r, file);
    tw_bytes note = find_marker(r, TW_JPEG_NOTE_PREFIX, strlen(TW_JPEG_NOTE_PREFIX));
    return note.data ? strndup((const char *)note.data, note.size) : NULL;
}

char *tw_jpeg_note(const tw_decoding *file) {
    reader r = {0};
    char *note = read_note(&r, file);
    jpeg_destroy_decompress(&r.jpeg);
    return note;
}

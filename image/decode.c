#include "image/decode.h"

#include <stdlib.h>
#include <string.h>

#include "image/codecs.h"
#include "image/convert.h"
#include "image/file.h"
#include "image/orientation.h"
#include "image/parallel.h"

static const size_t MAX_FILE_SIZE = (size_t)2 << 30;

typedef struct codec {
    const char *signature;
    bool (*decode)(tw_decoding *file, tw_error *error);
    char *(*note)(const tw_decoding *file);
} codec;

static const codec *find_codec(const tw_decoding *file, tw_error *error) {
    static const codec codecs[] = {
        {TW_PNG_SIGNATURE, tw_png_decode, tw_png_note},
        {"\xff\xd8\xff", tw_jpeg_decode, tw_jpeg_note},
        {"\x76\x2f\x31\x01", tw_exr_decode, tw_exr_note},
        {"#?", tw_radiance_decode, NULL},
    };
    for (const codec *c = codecs; c < codecs + sizeof codecs / sizeof *codecs; c++)
        if (file->size >= strlen(c->signature) &&
            memcmp(file->bytes, c->signature, strlen(c->signature)) == 0)
            return c;
    static const char lfs[] = "version https://git-lfs";
    bool is_pointer = file->size >= strlen(lfs) && memcmp(file->bytes, lfs, strlen(lfs)) == 0;
    tw_fail(error, TW_ERROR_BAD_FILE, "%s",
            file->size == 0 ? "the file is empty"
            : is_pointer    ? "this is a Git LFS pointer, not a picture; run `git lfs pull`"
                            : "this is not an EXR, Radiance, PNG or JPEG picture");
    return NULL;
}

static bool linearise_rows(void *user, int first, int end) {
    const tw_image *image = user;
    float *last = tw_image_row(image, end);
    for (float *pixel = tw_image_row(image, first); pixel < last; pixel += 4)
        for (int c = 0; c < 3; c++)
            pixel[c] = tw_srgb_to_linear(pixel[c]);
    return true;
}

static bool decode(tw_decoding *file, const char *name, bool raw, tw_error *error) {
    *file->image = (tw_image){0};
    if (file->data) *file->data = (tw_frame_data){0};
    tw_error cause;
    const codec *c = find_codec(file, &cause);
    if (!c || !c->decode(file, &cause) ||
        !tw_image_orient(file->image, raw ? 0 : file->orientation, &cause)) {
        tw_image_free(file->image);
        if (file->data) tw_frame_data_free(file->data);
        return tw_fail(error, cause.id == TW_ERROR_INVALID ? TW_ERROR_BAD_FILE : cause.id, "%s: %s", name,
                       cause.message);
    }
    if (!raw && file->encoded && file->image->type == TW_F32)
        tw_parallel_runs(file->image->height, 32, linearise_rows, file->image);
    return true;
}

bool tw_image_decode(const void *bytes, size_t size, const char *name, tw_image *image, tw_frame_data *data,
                     tw_error *error) {
    return decode(&(tw_decoding){.bytes = bytes, .size = size, .image = image, .data = data}, name, false,
                  error);
}

bool tw_image_decode_raw(const void *bytes, size_t size, const char *name, tw_image *image, tw_error *error) {
    return decode(&(tw_decoding){.bytes = bytes, .size = size, .image = image}, name, true, error);
}

bool tw_image_load(const char *path, tw_image *image, tw_frame_data *data, tw_error *error) {
    *image = (tw_image){0};
    if (data) *data = (tw_frame_data){0};
    tw_bytes bytes;
    bool ok = tw_file_read(path, MAX_FILE_SIZE, &bytes, error) &&
              tw_image_decode(bytes.data, bytes.size, path, image, data, error);
    free(bytes.data);
    return ok;
}

bool tw_image_is_picture(const char *path) {
    static const char *const extensions[] = {"exr", "hdr", "png", "jpg", "jpeg", NULL};
    for (const char *const *extension = extensions; *extension; extension++)
        if (tw_path_has_extension(path, *extension)) return true;
    return false;
}

char *tw_image_read_note(const char *path, tw_error *error) {
    tw_bytes bytes;
    if (!tw_file_read(path, MAX_FILE_SIZE, &bytes, error)) return NULL;
    tw_decoding file = {.bytes = bytes.data, .size = bytes.size};
    tw_error cause = {TW_ERROR_NOT_FOUND, "this picture does not record how it was made"};
    const codec *c = find_codec(&file, &cause);
    char *note = c && c->note ? c->note(&file) : NULL;
    free(bytes.data);
    if (!note) tw_fail(error, cause.id, "%s: %s", path, cause.message);
    return note;
}

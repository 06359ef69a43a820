#include "image/lut.h"

#include <stdlib.h>

#include "image/decode.h"
#include "image/file.h"
#include "image/hash.h"
#include "image/lut_formats.h"

enum { MAX_FILE_SIZE = 512 << 20 }; /* the largest cube, as text */

typedef struct owned_lut {
    tw_lut lut;
    float *numbers;
} owned_lut;

static uint64_t hash_table(const tw_lut_table *table, size_t entries, uint64_t hash) {
    hash = tw_hash(&table->size, sizeof table->size, hash);
    if (!entries) return hash;
    hash = tw_hash(table->min, sizeof table->min, hash);
    hash = tw_hash(table->max, sizeof table->max, hash);
    return tw_hash(table->rgb, entries * 3 * sizeof *table->rgb, hash);
}

static bool read_tables(const void *bytes, size_t size, const char *name, owned_lut *owned, tw_error *error) {
    if (tw_path_has_extension(name, "cube"))
        return tw_cube_parse(bytes, size, name, &owned->lut, &owned->numbers, error);
    if (!tw_path_has_extension(name, "png"))
        return tw_fail(error, TW_ERROR_UNSUPPORTED, "%s: a LUT must be a .cube or a .png file", name);
    tw_image picture;
    bool ok = tw_image_decode_raw(bytes, size, name, &picture, error) &&
              tw_lut_from_picture(&picture, name, &owned->lut, &owned->numbers, error);
    tw_image_free(&picture);
    return ok;
}

tw_lut *tw_lut_decode(const void *bytes, size_t size, const char *name, tw_error *error) {
    owned_lut *owned = calloc(1, sizeof *owned);
    if (!owned) {
        tw_fail_errno(error, "read", name);
        return NULL;
    }
    tw_lut *lut = &owned->lut;
    if (!read_tables(bytes, size, name, owned, error)) {
        tw_lut_free(lut);
        return NULL;
    }
    size_t side = lut->cube.size;
    lut->hash = hash_table(&lut->cube, side * side * side, hash_table(&lut->curves, lut->curves.size, 0));
    return lut;
}

tw_lut *tw_lut_load(const char *path, tw_error *error) {
    tw_bytes bytes;
    if (!tw_file_read(path, MAX_FILE_SIZE, &bytes, error)) return NULL;
    tw_lut *lut = tw_lut_decode(bytes.data, bytes.size, path, error);
    free(bytes.data);
    return lut;
}

void tw_lut_free(tw_lut *lut) {
    if (lut) free(((owned_lut *)lut)->numbers);
    free(lut);
}

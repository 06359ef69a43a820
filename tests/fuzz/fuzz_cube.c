/* .cube files: whatever is accepted is a sound table, and reads back in the same shape once written. */
#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "image/lut.h"

static void check_table(const tw_lut_table *table, int entries) {
    for (int c = 0; c < 3 && entries; c++)
        assert(table->size >= 2 && table->min[c] < table->max[c]);
    for (int i = 0; i < 3 * entries; i++)
        assert(isfinite(table->rgb[i]));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = calloc(1, size + 1);
    tw_error error = {0};
    tw_lut *lut = tw_lut_decode(memcpy(text, data, size), size, "fuzz.cube", &error);
    free(text);
    assert(lut || error.id != TW_OK);
    if (!lut) return 0;
    check_table(&lut->curves, lut->curves.size);
    check_table(&lut->cube, lut->cube.size * lut->cube.size * lut->cube.size);

    tw_bytes written;
    bool encoded = tw_cube_encode(lut, "fuzz", &written, &error);
    tw_lut *again = encoded ? tw_lut_decode(written.data, written.size, "again.cube", &error) : NULL;
    assert(again && again->curves.size == lut->curves.size && again->cube.size == lut->cube.size);
    free(written.data);
    tw_lut_free(again);
    tw_lut_free(lut);
    return 0;
}

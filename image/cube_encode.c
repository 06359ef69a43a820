#include "image/lut.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "image/convert.h"
#include "image/number.h"

enum { HEADER_ROOM = 1024, ROW_ROOM = 3 * sizeof "-65504.000000" };

/* By hand, as printf would take ten times as long over a million numbers, and would follow the locale. */
static char *put_number(char *at, float value) {
    long long millionths = llrint(tw_hold(value, -TW_HALF_MAX, TW_HALF_MAX) * 1e6);
    if (millionths < 0) *at++ = '-';
    char digits[16];
    int count = 0;
    for (long long rest = llabs(millionths); rest > 0 || count < 7; rest /= 10)
        digits[count++] = (char)('0' + rest % 10);
    while (count > 0) {
        if (count == 6) *at++ = '.';
        *at++ = digits[--count];
    }
    return at;
}

static char *put_rows(char *at, const float *rgb, size_t count) {
    for (size_t i = 0; i < 3 * count; i++) {
        at = put_number(at, rgb[i]);
        *at++ = i % 3 == 2 ? '\n' : ' ';
    }
    return at;
}

static char *put_keyword(char *at, const char *keyword, const float *values, int count) {
    char text[TW_FLOAT_TEXT];
    at = stpcpy(at, keyword);
    for (int i = 0; i < count; i++)
        at = stpcpy(stpcpy(at, " "), tw_float_text(values[i], text));
    return stpcpy(at, "\n");
}

static char *put_header(char *at, const tw_lut *lut, const char *title) {
    const tw_lut_table *curves = &lut->curves, *cube = &lut->cube;
    bool both = curves->size && cube->size;
    /* OpenColorIO refuses a TITLE in Resolve's dialect. */
    at += sprintf(at, "%s \"%.*s\"\n", both ? "#" : "TITLE", (int)fmin(strcspn(title, "\"\r\n"), 200), title);
    if (curves->size) at += sprintf(at, "LUT_1D_SIZE %d\n", curves->size);
    if (both) at = put_keyword(at, "LUT_1D_INPUT_RANGE", (float[]){curves->min[0], curves->max[0]}, 2);
    if (cube->size) at += sprintf(at, "LUT_3D_SIZE %d\n", cube->size);
    if (both) return put_keyword(at, "LUT_3D_INPUT_RANGE", (float[]){cube->min[0], cube->max[0]}, 2);
    const tw_lut_table *only = cube->size ? cube : curves;
    return put_keyword(put_keyword(at, "DOMAIN_MIN", only->min, 3), "DOMAIN_MAX", only->max, 3);
}

bool tw_cube_encode(const tw_lut *lut, const char *title, tw_bytes *bytes, tw_error *error) {
    size_t side = lut->cube.size, entries = side * side * side;
    char *text = malloc(HEADER_ROOM + ROW_ROOM * (lut->curves.size + entries));
    *bytes = (tw_bytes){(uint8_t *)text, 0};
    if (!text) return tw_fail(error, TW_ERROR_MEMORY, "no memory to write a .cube file");
    char *end = put_rows(put_header(text, lut, title), lut->curves.rgb, lut->curves.size);
    end = put_rows(end, lut->cube.rgb, entries);
    *end = 0;
    bytes->size = end - text;
    return true;
}

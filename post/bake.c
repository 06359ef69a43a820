/* TW_QUERY_GRADE: the grade as a table that other programs can apply. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "post/readback.h"

enum { CURVE_SIZE = 256, CURVE_FIRST_STOP = -12, CURVE_LAST_STOP = 8 };

/* The shaper takes exposed light x to log2(1 + x / toe) / stops. It puts x = 1, where the operator `none` has
 * a corner, at 9/16: on a node of every usual cube. It ends at x = 75, where every tone map is flat. A .cube
 * spaces its entries evenly in x, so it takes this many to follow the toe. */
enum { SHAPER_SIZE = 65536 };
#define SHAPER_TOE (1.0 / 256)
#define SHAPER_STOPS (log2(1 + 1 / SHAPER_TOE) * 16 / 9)

static int count_entries(const tw_grade_notes *notes) {
    return notes->form == TW_GRADE_CURVE ? notes->size : notes->size * notes->size * notes->size;
}

bool tw_grade_ask(tw_post *post, tw_readbacks *pool, const tw_query *query, tw_readback **readback,
                  tw_error *error) {
    tw_grade_notes notes = {query->grade, query->cube_size ? query->cube_size : TW_DEFAULT_CUBE};
    if (notes.size < 2 || notes.size > TW_MAX_CUBE)
        return tw_fail(error, TW_ERROR_INVALID, "a cube's size must be 2..%d, not %d", TW_MAX_CUBE,
                       notes.size);
    if (notes.form == TW_GRADE_CURVE) notes.size = CURVE_SIZE;
    int entries = count_entries(&notes);
    size_t size = entries * sizeof(float[3]);
    if (!(*readback = tw_readback_take(pool, size + sizeof(tw_exposure_report), error))) return false;
    (*readback)->notes.grade = notes;

    tw_compute_desc desc = {
        .shader = "bake.glsl",
        .defines = {{"FORM", notes.form}},
        .buffers = {[2] = post->exposure, [3] = (*readback)->buffer},
        .uniforms = {TW_UNIFORM("size", notes.size), TW_UNIFORM("entries", entries),
                     TW_UNIFORM("manual_exposure", exp2f(post->params.exposure.ev)),
                     TW_UNIFORM("shaper", SHAPER_TOE, SHAPER_STOPS),
                     TW_UNIFORM("curve_stops", CURVE_FIRST_STOP, CURVE_LAST_STOP)},
        .threads = {entries, 1},
    };
    tw_grade_prepare(post, &desc);
    if (!tw_compute(post->device, &desc, error)) return false;
    tw_readback_copy(*readback, size, post->exposure, sizeof(tw_exposure_report));
    return true;
}

static tw_lut_table table(int size, float min, float max, const float *rgb) {
    return (tw_lut_table){size, {min, min, min}, {max, max, max}, rgb};
}

static tw_lut_table make_shaper(float *rgb, float exposure) {
    double top = exp2(SHAPER_STOPS) - 1; /* in toes */
    for (int i = 0; i < SHAPER_SIZE; i++)
        rgb[3 * i] = rgb[3 * i + 1] = rgb[3 * i + 2] =
            (float)(log2(1 + top * i / (SHAPER_SIZE - 1)) / SHAPER_STOPS);
    return table(SHAPER_SIZE, 0, (float)(top * SHAPER_TOE / exposure), rgb);
}

bool tw_grade_finish(const tw_readback *readback, tw_query *query, tw_error *error) {
    const tw_grade_notes *notes = &readback->notes.grade;
    size_t floats = 3 * (size_t)count_entries(notes),
           extra = notes->form == TW_GRADE_LINEAR ? 3 * SHAPER_SIZE : 0;
    tw_lut *lut = query->lut = malloc(sizeof *lut + (floats + extra) * sizeof(float));
    if (!lut) return tw_fail(error, TW_ERROR_MEMORY, "out of memory for a colour table");
    float *rgb = memcpy(lut + 1, readback->bytes, floats * sizeof(float));
    const tw_exposure_report *report = (const void *)(readback->bytes + floats * sizeof(float));

    *lut = (tw_lut){0};
    if (notes->form == TW_GRADE_CURVE)
        lut->curves = table(notes->size, CURVE_FIRST_STOP, CURVE_LAST_STOP, rgb);
    else
        lut->cube = table(notes->size, 0, 1, rgb);
    if (extra) lut->curves = make_shaper(rgb + floats, readback->manual_exposure * report->multiplier);
    return true;
}

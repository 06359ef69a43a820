/* Match a reference picture. Both are averaged onto one coarse grid, so noise, aliasing and size hardly
 * count, and the residuals are the differences there, in 8-bit steps. FLIP judges only the result. */
#include <math.h>
#include <stdlib.h>

#include "engine/json.h"
#include "engine/measure/objective.h"
#include "image/compare.h"
#include "image/convert.h"
#include "image/decode.h"

enum { GRID_CELLS = 128 * 72 };

typedef struct match {
    const char *path;
    tw_image reference; /* TW_U8 RGB, at the region's size */
    int cell, columns;
    float *wanted;
} match;

static bool parse(tw_objective *objective, tw_error *error) {
    match *m = objective->state;
    m->path = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(objective->desc->objective, "reference"));
    objective->noise = 0.4;
    objective->good_enough = 0.002;
    return m->path || tw_fail(error, TW_ERROR_INVALID, "reference must be a picture's path");
}

static void average(const match *m, const tw_image *picture, float *cells, int count) {
    for (int i = 0; i < count; i++)
        cells[i] = 0;
    const uint8_t *pixel = picture->pixels;
    float weight = 1.0f / (float)(m->cell * m->cell);
    for (int y = 0; y < picture->height; y++) {
        float *row = cells + 3 * (size_t)(y / m->cell) * m->columns;
        for (int x = 0; x < picture->width; x++)
            for (int c = 0; c < 3; c++)
                row[3 * (x / m->cell) + c] += weight * (float)*pixel++;
    }
}

/* Replaces a picture with what `made` says was made from it. */
static bool swap_in(bool made, tw_image *picture, const tw_image *result) {
    if (made) tw_image_free(picture), *picture = *result;
    return made;
}

static bool load_reference(match *m, const tw_tune_desc *desc, const tw_shot *shot, tw_error *error) {
    const tw_origin origin = desc->origin ? *desc->origin : (tw_origin){0};
    char path[PATH_MAX];
    tw_image *picture = &m->reference, next;
    if (!tw_roots_resolve(origin.roots, origin.folder, m->path, path, error) ||
        !tw_image_load(path, picture, NULL, error))
        return false;
    if (fabs(log((double)picture->width * shot->height / picture->height / shot->width)) > 0.02)
        return tw_fail(error, TW_ERROR_INVALID,
                       "the reference is %dx%d, another shape than %dx%d; set size to match it",
                       picture->width, picture->height, shot->width, shot->height);
    bool same_size = picture->width == shot->width && picture->height == shot->height;
    tw_rect r = desc->region;
    if (r.x < 0 || r.y < 0 || r.width > shot->width - r.x || r.height > shot->height - r.y)
        return tw_fail(error, TW_ERROR_INVALID, "region must lie inside the %dx%d picture", shot->width,
                       shot->height);
    return (same_size ||
            swap_in(tw_image_resize(picture, shot->width, shot->height, &next, error), picture, &next)) &&
           (r.width <= 0 || r.height <= 0 ||
            swap_in(tw_image_crop(picture, r.x, r.y, r.width, r.height, &next, error), picture, &next)) &&
           swap_in(tw_image_convert(picture, TW_U8, 3, &next, error), picture, &next);
}

static bool prepare(tw_objective *objective, const tw_shot *shot, tw_error *error) {
    match *m = objective->state;
    if (!load_reference(m, objective->desc, shot, error)) return false;
    int width = m->reference.width, height = m->reference.height;
    m->cell = (int)ceil(sqrt((double)width * height / GRID_CELLS));
    m->columns = (width + m->cell - 1) / m->cell;
    objective->residual_count = 3 * m->columns * ((height + m->cell - 1) / m->cell);
    if (!(m->wanted = malloc((size_t)objective->residual_count * sizeof *m->wanted)))
        return tw_fail(error, TW_ERROR_MEMORY, "out of memory");
    average(m, &m->reference, m->wanted, objective->residual_count);
    return true;
}

static bool render(const tw_objective *objective, const tw_shot *shot, tw_query *picture, tw_error *error) {
    *picture = (tw_query){.region = objective->desc->region};
    return tw_studio_render(objective->studio, shot, NULL, error) &&
           tw_studio_ask(objective->studio, picture, 1, error);
}

static bool judge(tw_objective *objective, const tw_shot *shot, double *score, float *residuals,
                  cJSON *measured, tw_error *error) {
    const match *m = objective->state;
    tw_query picture;
    if (!render(objective, shot, &picture, error)) return false;
    average(m, &picture.image, residuals, objective->residual_count);
    tw_query_free(&picture);
    for (int i = 0; i < objective->residual_count; i++)
        residuals[i] -= m->wanted[i];
    *score = tw_mean_magnitude(residuals, objective->residual_count);
    cJSON_AddItemToObject(measured, "difference", tw_json_float((float)*score));
    objective->effort.done++;
    return true;
}

static bool conclude(tw_objective *objective, const tw_shot *best, cJSON *measured, tw_error *error) {
    const match *m = objective->state;
    tw_query picture;
    tw_comparison result;
    bool compared = render(objective, best, &picture, error) &&
                    tw_image_compare(&m->reference, &picture.image, NULL, &result, error);
    if (compared) cJSON_AddItemToObject(measured, "flip_mean", tw_json_float((float)result.flip_mean));
    tw_query_free(&picture);
    return compared;
}

static void release(tw_objective *objective) {
    match *m = objective->state;
    tw_image_free(&m->reference);
    free(m->wanted);
}

const tw_objective_kind tw_match_objective = {
    .type = "match",
    .keys = (const char *const[]){"type", "reference", NULL},
    .state_size = sizeof(match),
    .parse = parse,
    .prepare = prepare,
    .judge = judge,
    .conclude = conclude,
    .release = release,
};

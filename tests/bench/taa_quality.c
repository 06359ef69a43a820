/* Makes the tables of docs/taa.md with the code behind quality.measure, and its enlarged crops. None of these
 * stretches of time was used to fit adaptive TAA's constants.
 *
 *     bench_taa_quality WxH DEVICE CROPS.png [ANIMATED_MODEL...] */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "engine/measure/quality.h"
#include "image/encode.h"
#include "image/file.h"
#include "image/sheet.h"

enum { WARMUP = 32, CROP_WIDTH = 56, CROP_HEIGHT = 36, ZOOM = 5, MAX_VIEWS = 16 };

typedef struct view {
    const char *source, *camera;
    int frame;
    float crop[2]; /* the centre of one, as shares of the picture; none if 0 */
} view;

static const view built_in[] = {
    {"courtyard", "still", 500, {0.5f, 0.25f}},
    {"courtyard", "pool", 400, {0}},
    {"courtyard", "stroll", 700, {0.5f, 0.5f}},
    {"roads", "still", 200, {0.5f, 0.4f}},
    {"roads", "flight", 900, {0.5f, 0.4f}},
    {"tunnel", "trip", 500, {0}},
    {"chart", "front", 60, {0}},
};

enum { OFF, CLAMP, VARIANCE, ADAPTIVE, UPSCALED_67, UPSCALED_50, STRETCHED_50, LOOKS };

static const struct look {
    const char *mode, *scale, *upscale;
} looks[LOOKS] = {{"off", "1", "false"},       {"clamp", "1", "false"},      {"variance", "1", "false"},
                  {"adaptive", "1", "false"},  {"adaptive", "0.67", "true"}, {"adaptive", "0.5", "true"},
                  {"adaptive", "0.5", "false"}};

typedef struct report {
    tw_engine *engine;
    tw_studio *studio;
    int width, height;
    tw_error error;

    int count, crop_count;
    char names[MAX_VIEWS][64];
    tw_quality figures[MAX_VIEWS][LOOKS];
    tw_image crops[4 * MAX_VIEWS];
    tw_sheet_cell cells[4 * MAX_VIEWS];
} report;

static bool wear(tw_shot *shot, int look, tw_error *error) {
    return tw_settings_set_text(shot->settings, "taa.mode", looks[look].mode, NULL, error) &&
           tw_settings_set_text(shot->settings, "render.scale", looks[look].scale, NULL, error) &&
           tw_settings_set_text(shot->settings, "taa.upscale", looks[look].upscale, NULL, error) &&
           tw_settings_set_text(shot->settings, "taa.sharpen", "0", NULL, error);
}

static bool add_crop(report *r, const tw_shot *shot, const float centre[2], const char *label) {
    tw_query query = {.region = {(int)(centre[0] * (float)(r->width - CROP_WIDTH)),
                                 (int)(centre[1] * (float)(r->height - CROP_HEIGHT)), CROP_WIDTH,
                                 CROP_HEIGHT}};
    tw_image *crop = &r->crops[r->crop_count];
    *crop = (tw_image){.width = CROP_WIDTH * ZOOM, .height = CROP_HEIGHT * ZOOM, .channels = 3};
    r->cells[r->crop_count++] = (tw_sheet_cell){crop, label};
    bool made = tw_studio_render(r->studio, shot, NULL, &r->error) &&
                tw_studio_ask(r->studio, &query, 1, &r->error) && tw_image_alloc(crop, &r->error);
    for (int y = 0; made && y < crop->height; y++)
        for (int x = 0; x < crop->width; x++)
            memcpy(tw_image_pixel(crop, x, y), tw_image_pixel(&query.image, x / ZOOM, y / ZOOM), 3);
    tw_query_free(&query);
    return made;
}

static bool add_crops(report *r, tw_shot *shot, const float centre[2]) {
    for (int look = CLAMP; look <= ADAPTIVE; look++)
        if (!wear(shot, look, &r->error) || !add_crop(r, shot, centre, looks[look].mode)) return false;
    shot->samples = 256;
    return wear(shot, OFF, &r->error) && add_crop(r, shot, centre, "ground truth");
}

static bool judge(report *r, tw_shot *shot, tw_quality figures[LOOKS]) {
    tw_effort effort = {0};
    tw_truth *truth = tw_truth_render(r->studio, &(tw_quality_desc){.shot = shot}, &effort, &r->error);
    bool going = truth;
    for (int look = 0; going && look < LOOKS; look++)
        going = wear(shot, look, &r->error) &&
                tw_truth_judge(truth, r->studio, shot->settings, &figures[look], &effort, &r->error);
    tw_truth_destroy(truth);
    return going;
}

static bool add_view(report *r, view v) {
    if (r->count == MAX_VIEWS) return tw_fail(&r->error, TW_ERROR_LIMIT, "too many models");
    tw_source *source = tw_source_open(r->engine, v.source, NULL, NULL, &r->error);
    if (!source) return false;
    tw_shot shot;
    tw_shot_from_source(source, &shot);
    tw_source_release(source);
    shot.width = r->width, shot.height = r->height, shot.frame = v.frame, shot.warmup = WARMUP;
    cJSON *camera = cJSON_CreateObject();
    if (v.camera) cJSON_AddStringToObject(camera, "name", v.camera);
    snprintf(r->names[r->count], sizeof *r->names, "%s, %s", tw_path_name(v.source),
             v.camera ? v.camera : "animated");
    bool done = tw_shot_aim(&shot, camera, &r->error) && judge(r, &shot, r->figures[r->count++]) &&
                (!v.crop[0] || add_crops(r, &shot, v.crop));
    cJSON_Delete(camera);
    tw_shot_free(&shot);
    return done;
}

static void print_column(double clamp, double variance, double adaptive) {
    double better = fmin(clamp, variance);
    printf(" %.2f, %.2f, %.2f |", clamp, variance, adaptive);
    printf(better > 0.001 ? " **%.2f** |" : " |", adaptive / better);
}

static void print_tables(const report *r) {
    puts("| scene, camera | error | ratio | flicker | ratio | ghosting | ratio "
         "|\n|---|---|---|---|---|---|---|");
    for (int i = 0; i < r->count; i++) {
        const tw_quality *q = r->figures[i];
        printf("| %s |", r->names[i]);
        print_column(q[CLAMP].error, q[VARIANCE].error, q[ADAPTIVE].error);
        print_column(q[CLAMP].flicker, q[VARIANCE].flicker, q[ADAPTIVE].flicker);
        print_column(q[CLAMP].ghosting, q[VARIANCE].ghosting, q[ADAPTIVE].ghosting);
        putchar('\n');
    }
    puts("\n| scene, camera | full size, no TAA | 0.67, upscaled | 0.5, stretched | 0.5, upscaled |\n"
         "|---|---|---|---|---|");
    for (int i = 0; i < r->count; i++) {
        const tw_quality *q = r->figures[i];
        printf("| %s | %.2f | %.2f | %.2f | %.2f |\n", r->names[i], q[OFF].error, q[UPSCALED_67].error,
               q[STRETCHED_50].error, q[UPSCALED_50].error);
    }
}

static bool write_crops(report *r, const char *path) {
    tw_image sheet = {0};
    tw_bytes png = {0};
    bool written = tw_sheet_make(r->cells, r->crop_count, 4, &sheet, &r->error) &&
                   tw_png_encode(&sheet, NULL, &png, &r->error) &&
                   tw_file_write(path, png.data, png.size, true, &r->error);
    tw_image_free(&sheet);
    free(png.data);
    return written;
}

int main(int argc, char **argv) {
    static report r = {.error.message = "usage: bench_taa_quality WxH DEVICE CROPS.png [ANIMATED_MODEL...]"};
    bool ok = argc >= 4 && tw_size_parse(argv[1], &r.width, &r.height, &r.error) &&
              tw_context_create(argv[2], &r.error) &&
              (r.engine = tw_engine_create(&(tw_engine_desc){.paused = true}, &r.error)) &&
              tw_engine_attach(r.engine, tw_context_loader, true, &r.error) &&
              (r.studio = tw_studio_open(r.engine, NULL, &r.error));
    for (size_t i = 0; ok && i < sizeof built_in / sizeof *built_in; i++)
        ok = add_view(&r, built_in[i]);
    for (int i = 4; ok && i < argc; i++)
        ok = add_view(&r, (view){.source = argv[i], .frame = 130});
    if (!ok || !write_crops(&r, argv[3])) return fprintf(stderr, "%s\n", r.error.message), 1;
    print_tables(&r);
    return 0;
}

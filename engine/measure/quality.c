#include "engine/measure/quality.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "engine/measure/flicker.h"
#include "engine/measure/trail.h"
#include "image/convert.h"

enum { DEFAULT_FRAMES = 8, DEFAULT_SAMPLES = 64 };

/* Where each pixel of a whole frame comes from. */
typedef struct surfaces {
    tw_image age;    /* as in trail.h */
    tw_image motion; /* TW_F16; empty if the source has none */
} surfaces;

struct tw_truth {
    tw_shot shot;
    tw_rect region;
    int frames, samples;
    float auto_exposure;
    tw_image pictures[TW_QUALITY_MAX_FRAMES];
    surfaces surfaces[TW_QUALITY_MAX_FRAMES];
};

static int frames_of(const tw_quality_desc *desc) {
    return desc->frames ? desc->frames : DEFAULT_FRAMES;
}

static int samples_of(const tw_quality_desc *desc) {
    return desc->samples ? desc->samples : DEFAULT_SAMPLES;
}

static bool check_count(const char *name, int count, int least, int most, tw_error *error) {
    return (count >= least && count <= most) ||
           tw_fail(error, count > most ? TW_ERROR_LIMIT : TW_ERROR_INVALID,
                   "%s must be from %d to the limit of %d, not %d", name, least, most, count);
}

bool tw_quality_check(const tw_quality_desc *desc, tw_error *error) {
    tw_shot shot = *desc->shot;
    tw_rect r = desc->region;
    shot.samples = samples_of(desc);
    if (!check_count("frames", frames_of(desc), 2, TW_QUALITY_MAX_FRAMES, error) ||
        !check_count("samples", shot.samples, 1, TW_QUALITY_MAX_SAMPLES, error) ||
        !tw_shot_check(&shot, error))
        return false;
    if (shot.source && shot.source->kind == TW_SOURCE_PICTURE)
        return tw_fail(error, TW_ERROR_UNSUPPORTED,
                       "ground truth needs a scene that can be drawn again, not a picture");
    if ((int64_t)shot.width * shot.height * frames_of(desc) > TW_QUALITY_MAX_PIXELS)
        return tw_fail(error, TW_ERROR_LIMIT, "%d frames of %dx%d are past the limit of %d pixels in all",
                       frames_of(desc), shot.width, shot.height, TW_QUALITY_MAX_PIXELS);
    bool inside = r.x >= 0 && r.y >= 0 && r.width > 0 && r.height > 0 && r.width <= shot.width - r.x &&
                  r.height <= shot.height - r.y;
    return (!r.width && !r.height) || !shot.width || inside ||
           tw_fail(error, TW_ERROR_INVALID, "region must lie inside the %dx%d picture", shot.width,
                   shot.height);
}

static int lead_in(const tw_shot *shot) {
    return shot->warmup < 0 ? (int)tw_post_defaults().taa.jitter_samples * 2 : shot->warmup;
}

double tw_truth_effort(const tw_quality_desc *desc) {
    return (double)frames_of(desc) * samples_of(desc);
}

double tw_judging_effort(const tw_quality_desc *desc) {
    return lead_in(desc->shot) + frames_of(desc);
}

static bool spend(tw_effort *effort, double renders, const char *doing, tw_error *error) {
    effort->done += renders;
    return tw_task_report(effort->task, effort->done, effort->total, doing, error);
}

static void force(tw_settings *settings, const char *const *assignments) {
    for (; *assignments; assignments += 2)
        tw_settings_set_text(settings, assignments[0], assignments[1], NULL, NULL);
}

/* Noise would count as error and distortion would move the trails. Exposure is held, so that both sides share
 * it. */
static void make_comparable(tw_settings *settings, float auto_exposure) {
    force(settings, (const char *[]){"output.dither", "false", "output.grain", "0", "lens.distortion", "0",
                                     "exposure.auto", "false", NULL});
    int ev = tw_param_find(tw_settings_engine(settings), "exposure.ev", NULL);
    const tw_param *row = tw_param_at(tw_settings_engine(settings), ev);
    double stops = tw_settings_value(settings, ev).number[0] + log2f(auto_exposure);
    tw_settings_set_value(settings, ev, (tw_value){.number = {fmin(fmax(stops, row->min), row->max)}}, NULL);
}

/* ---- The truth ---- */

static void free_surfaces(surfaces *s) {
    tw_image_free(&s->age);
    tw_image_free(&s->motion);
}

static bool follow_surfaces(tw_studio *studio, const surfaces *before, surfaces *now, tw_error *error) {
    tw_query scene = {.target = "hdr", .type = TW_F16, .with_frame_data = true},
             motion = {.target = "motion", .type = TW_F16};
    if (!tw_studio_ask(studio, &scene, 1, error)) return false;
    const tw_frame_data *data = &scene.frame_data;
    bool moves = data->motion.pixels || (data->depth.pixels && data->has_camera);
    bool followed =
        (!moves || tw_studio_ask(studio, &motion, 1, error)) &&
        tw_trail_advance(before ? &before->age : NULL, &data->motion, &motion.image, &now->age, error);
    now->motion = motion.image;
    tw_query_free(&scene);
    return followed;
}

/* One plain render of each frame, from a little before the first, gives the trails and the exposure to hold.
 */
static bool scout(tw_truth *truth, tw_studio *studio, tw_error *error) {
    tw_shot shot = truth->shot;
    shot.frame = (int64_t)fmax((double)shot.frame - TW_TRAIL_FRAMES - 1, 0);
    shot.warmup = shot.samples = 0;
    tw_query stats = {.kind = TW_QUERY_STATS};
    if (!tw_studio_render(studio, &shot, NULL, error) || !tw_studio_ask(studio, &stats, 1, error))
        return false;
    truth->auto_exposure = stats.stats->auto_exposure;
    tw_query_free(&stats);

    surfaces early = {0}, *before = NULL;
    bool going = true;
    for (int i = (int)(shot.frame - truth->shot.frame); going && i < truth->frames; i++) {
        surfaces now = {.age = {.width = shot.width, .height = shot.height, .channels = 1}};
        going = (!before || tw_studio_advance(studio, error)) && follow_surfaces(studio, before, &now, error);
        free_surfaces(&early);
        before = i < 0 ? &early : &truth->surfaces[i];
        *before = now;
    }
    free_surfaces(&early);
    return going;
}

static bool read_final(tw_studio *studio, tw_rect region, tw_image *picture, tw_error *error) {
    tw_query query = {.region = region};
    bool read = tw_studio_ask(studio, &query, 1, error);
    *picture = query.image;
    return read;
}

static bool render_truth(tw_truth *truth, tw_studio *studio, tw_effort *effort, tw_error *error) {
    force(truth->shot.settings, (const char *[]){"render.scale", "1", "render.msaa", "1", "taa.mode", "off",
                                                 "fxaa.enabled", "false", "output.sharpen", "0", NULL});
    if (!scout(truth, studio, error)) return false;
    make_comparable(truth->shot.settings, truth->auto_exposure);
    tw_shot shot = truth->shot;
    shot.samples = truth->samples;
    for (int i = 0; i < truth->frames; i++, shot.frame++)
        if (!tw_studio_render(studio, &shot, NULL, error) ||
            !read_final(studio, truth->region, &truth->pictures[i], error) ||
            !spend(effort, truth->samples, "rendering ground truth", error))
            return false;
    return true;
}

tw_truth *tw_truth_render(tw_studio *studio, const tw_quality_desc *desc, tw_effort *effort,
                          tw_error *error) {
    tw_truth *truth = calloc(1, sizeof *truth);
    if (!truth) return tw_fail(error, TW_ERROR_MEMORY, "out of memory"), NULL;
    tw_shot *shot = &truth->shot;
    tw_shot_copy(desc->shot, shot);
    tw_quality_desc whole = *desc;
    whole.shot = shot;
    if (tw_shot_complete(tw_settings_engine(shot->settings), shot, effort->task, error) &&
        tw_quality_check(&whole, error)) {
        truth->frames = frames_of(desc);
        truth->samples = samples_of(desc);
        truth->region = desc->region.width ? desc->region : (tw_rect){0, 0, shot->width, shot->height};
        if (render_truth(truth, studio, effort, error)) return truth;
    }
    tw_truth_destroy(truth);
    return NULL;
}

void tw_truth_destroy(tw_truth *truth) {
    if (!truth) return;
    for (int i = 0; i < truth->frames; i++) {
        tw_image_free(&truth->pictures[i]);
        free_surfaces(&truth->surfaces[i]);
    }
    tw_shot_free(&truth->shot);
    free(truth);
}

/* ---- Judging ---- */

typedef struct mean {
    double sum;
    int64_t count;
} mean;

typedef struct tally {
    mean error, flicker, ghosting;
    int64_t edges, true_edges;
} tally;

static void add(mean *m, double sum_of_three) {
    m->sum += sum_of_three;
    m->count += 3;
}

static double value_of(mean m) {
    return m.count ? m.sum / (double)m.count : 0;
}

static int distance(const uint8_t *a, const uint8_t *b) {
    return abs(a[0] - b[0]) + abs(a[1] - b[1]) + abs(a[2] - b[2]);
}

/* Squared, because blurring an edge leaves the plain sum of its steps as it was. */
static int edge_energy(const uint8_t *pixel, size_t stride) {
    int across = distance(pixel, pixel - 3), down = distance(pixel, pixel - stride);
    return across * across + down * down;
}

static void count_frame(const tw_truth *truth, int frame, const tw_image *now, const tw_image *before,
                        tally *t) {
    const tw_image *right = &truth->pictures[frame];
    const surfaces *s = &truth->surfaces[frame];
    tw_rect r = truth->region;
    size_t stride = tw_image_row_size(now);
    for (int y = 0; y < r.height; y++) {
        const uint8_t *shown = tw_image_row(now, y), *wanted = tw_image_row(right, y),
                      *age = tw_image_pixel(&s->age, r.x, r.y + y);
        for (int x = 0; x < r.width; x++, shown += 3, wanted += 3) {
            int wrong = distance(shown, wanted);
            add(&t->error, wrong);
            if (tw_in_trail(age[x])) add(&t->ghosting, wrong);
            if (x && y) t->edges += edge_energy(shown, stride), t->true_edges += edge_energy(wanted, stride);
            if (!frame || age[x] <= TW_TRAIL_FRAMES) continue;
            float motion[2] = {0};
            if (s->motion.pixels) {
                tw_image pixel = tw_image_span(&s->motion, r.x + x, r.y + y, 1);
                tw_image_read_row(&pixel, 0, motion);
            }
            float change = tw_flicker_at((tw_judged_frame){now, right}, (tw_judged_frame){before, right - 1},
                                         x, y, motion);
            if (change >= 0) add(&t->flicker, change);
        }
    }
}

static int ascending(const void *a, const void *b) {
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

static double median(double *values, int count) {
    qsort(values, (size_t)count, sizeof *values, ascending);
    return values[(count - 1) / 2];
}

static bool read_cost(tw_studio *studio, double *frame_ms, double *taa_ms, tw_error *error) {
    tw_run_timing timing;
    if (!tw_studio_timing(studio, &timing, error)) return false;
    for (const tw_span *span = timing.spans; span < timing.spans + timing.count; span++) {
        *frame_ms += span->ms;
        if (strstr(span->name, "taa")) *taa_ms += span->ms;
    }
    return true;
}

bool tw_truth_judge(const tw_truth *truth, tw_studio *studio, const tw_settings *settings,
                    tw_quality *quality, tw_effort *effort, tw_error *error) {
    tw_shot shot = truth->shot;
    shot.settings = tw_settings_copy(settings);
    shot.warmup = lead_in(&shot);
    shot.samples = 0;
    make_comparable(shot.settings, truth->auto_exposure);

    tally t = {0};
    tw_image before = {0};
    double frame_ms[TW_QUALITY_MAX_FRAMES] = {0}, taa_ms[TW_QUALITY_MAX_FRAMES] = {0};
    bool going =
        tw_studio_render(studio, &shot, NULL, error) && spend(effort, shot.warmup, "measuring", error);
    for (int i = 0; going && i < truth->frames; i++) {
        tw_image now = {0};
        going = (!i || tw_studio_advance(studio, error)) &&
                read_cost(studio, &frame_ms[i], &taa_ms[i], error) &&
                read_final(studio, truth->region, &now, error) && spend(effort, 1, "measuring", error);
        if (going) count_frame(truth, i, &now, &before, &t);
        tw_image_free(&before);
        before = now;
    }
    tw_image_free(&before);
    tw_settings_destroy(shot.settings);
    if (!going) return false;

    double values = (double)t.error.count;
    *quality = (tw_quality){
        .frames = truth->frames,
        .samples = truth->samples,
        .error = value_of(t.error),
        .flicker = value_of(t.flicker),
        .ghosting = value_of(t.ghosting),
        .sharpness = t.true_edges ? sqrt((double)t.edges / (double)t.true_edges) : 1,
        .steady_share = (double)t.flicker.count / values * truth->frames / (truth->frames - 1),
        .trail_share = (double)t.ghosting.count / values,
        .frame_ms = median(frame_ms, truth->frames),
        .taa_ms = median(taa_ms, truth->frames),
    };
    return true;
}

bool tw_quality_measure(const tw_quality_desc *desc, tw_quality *quality, tw_task *task, tw_error *error) {
    if (!tw_quality_check(desc, error)) return false;
    tw_studio *studio = tw_studio_open(tw_settings_engine(desc->shot->settings), task, error);
    if (!studio) return false;
    tw_effort effort = {.task = task, .total = tw_truth_effort(desc) + tw_judging_effort(desc)};
    tw_truth *truth = tw_truth_render(studio, desc, &effort, error);
    bool measured = truth && tw_truth_judge(truth, studio, desc->shot->settings, quality, &effort, error);
    tw_truth_destroy(truth);
    tw_studio_close(studio);
    return measured;
}

/* TW_QUERY_STATS. The GPU reduces a region to histograms and a sum for each tile; the CPU reads those. */
#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "post/readback.h"

enum {
    TILE_COLUMNS = 64,
    TILE_ROWS = 64,
    STOPS = 16, /* a histogram in stops runs from minus this to this */

    /* Percentiles come from bins that are 0.1% wide at most, from 2^-24 to 2^24 on each side of zero. */
    MANTISSA_BITS = 10,
    FIRST_STEP = (127 - 24) << MANTISSA_BITS,
    STEPS = 48 << MANTISSA_BITS,
};

typedef struct partial {
    float sum[4], low, high;
    uint32_t clipped_high, clipped_low;
} partial;

typedef struct counters {
    uint32_t non_finite;
    uint32_t channels[3][TW_HISTOGRAM_BINS];
    uint32_t lumas[2 * STEPS];
} counters;

typedef uint32_t scope_cells[TW_SCOPE_SIZE * TW_SCOPES_WIDTH];

/* What follows the tiles' partials in the buffer. */
typedef struct totals {
    tw_exposure_report exposure;
    counters counted;
    scope_cells scopes; /* only where asked for */
} totals;

static_assert(sizeof(counters) <= TW_COUNTERS_SIZE && sizeof(scope_cells) <= TW_COUNTERS_SIZE, "they fit");

/* Cuts one axis of a region to the pixels that lie wholly in the picture, which is in the frame's pixels. */
static void cut_axis(int *start, int *length, int picture_start, int picture_length, int frame, int target) {
    int first = tw_divide_up(picture_start * target, frame);
    int end = (picture_start + picture_length) * target / frame;
    if (end > *start + *length) end = *start + *length;
    if (first > *start) *start = first;
    *length = end > *start ? end - *start : 0;
}

static void leave_out_padding(const tw_post *post, tw_view *view) {
    tw_rect picture = post->run.frame.picture, *region = &view->region;
    const tw_texture *frame = &post->given.color;
    cut_axis(&region->x, &region->width, picture.x, picture.width, frame->width, view->info.width);
    cut_axis(&region->y, &region->height, picture.y, picture.height, frame->height, view->info.height);
}

static bool reduce(tw_post *post, tw_readbacks *pool, const tw_view *view, tw_readback *readback,
                   tw_error *error) {
    const tw_stats_notes *notes = &readback->notes.stats;
    GLuint buffer = tw_readbacks_counters(pool, sizeof(counters));
    tw_compute_desc desc = {
        .shader = "stats.glsl",
        .defines = {{"COLUMNS", TILE_COLUMNS},
                    {"BINS", TW_HISTOGRAM_BINS},
                    {"IN_STOPS", notes->in_stops},
                    {"STOPS", STOPS},
                    {"MANTISSA_BITS", MANTISSA_BITS},
                    {"FIRST_STEP", FIRST_STEP},
                    {"STEPS", STEPS}},
        .buffers = {buffer, 0, readback->buffer},
        .threads = {view->region.width, view->region.height},
        .rows = TILE_ROWS,
    };
    if (!tw_view_bind(pool, view, false, &desc, error)) return false;
    if (notes->groups && !tw_compute(post->device, &desc, error)) return false;
    if (!tw_find_non_finite(post, NULL, buffer, error)) return false;
    size_t after = notes->groups * sizeof(partial);
    tw_readback_copy(readback, after + offsetof(totals, counted), buffer, sizeof(counters));
    tw_readback_copy(readback, after + offsetof(totals, exposure), post->exposure,
                     sizeof(tw_exposure_report));
    return true;
}

static bool count_scopes(tw_post *post, tw_readbacks *pool, const tw_view *view, tw_readback *readback,
                         tw_error *error) {
    int groups = readback->notes.stats.groups;
    tw_compute_desc desc = {
        .shader = "scopes.glsl",
        .defines = {{"SIZE", TW_SCOPE_SIZE},
                    {"WIDTH", TW_SCOPES_WIDTH},
                    {"PARADE_X", TW_PARADE_X},
                    {"PARADE_WIDTH", TW_PARADE_WIDTH},
                    {"VECTORSCOPE_X", TW_VECTORSCOPE_X}},
        .buffers = {tw_readbacks_counters(pool, sizeof(scope_cells))},
        .threads = {view->region.width, view->region.height},
    };
    if (!tw_view_bind(pool, view, true, &desc, error)) return false;
    if (groups && !tw_compute(post->device, &desc, error)) return false;
    tw_readback_copy(readback, groups * sizeof(partial) + offsetof(totals, scopes), desc.buffers[0],
                     sizeof(scope_cells));
    return true;
}

bool tw_stats_ask(tw_post *post, tw_readbacks *pool, const tw_query *query, tw_readback **readback,
                  tw_error *error) {
    tw_view view;
    if (!tw_view_open(post, pool, query->target, query->region, &view, error)) return false;
    leave_out_padding(post, &view);
    tw_stats_notes notes = {
        .in_stops = view.info.kind != TW_TARGET_DISPLAY && view.info.kind != TW_TARGET_MASK,
        .with_scopes = query->with_scopes,
        .groups = tw_divide_up(view.region.width, TILE_COLUMNS) * tw_divide_up(view.region.height, TILE_ROWS),
        .region = view.region,
    };
    size_t size =
        notes.groups * sizeof(partial) + (notes.with_scopes ? sizeof(totals) : offsetof(totals, scopes));
    if (!(*readback = tw_readback_take(pool, size, error))) return false;
    (*readback)->notes.stats = notes;
    return reduce(post, pool, &view, *readback, error) &&
           (!notes.with_scopes || count_scopes(post, pool, &view, *readback, error));
}

/* ---- On the CPU ---- */

/* The middle of a bin of counters.lumas; the two next to zero stand for zero itself. */
static float bin_value(int bin) {
    int step = bin < STEPS ? STEPS - 1 - bin : bin - STEPS;
    uint32_t bits = (2 * (uint32_t)(FIRST_STEP + step) + 1) << (22 - MANTISSA_BITS);
    float value;
    memcpy(&value, &bits, sizeof value);
    return step == 0 ? 0 : bin < STEPS ? -value : value;
}

static int histogram_bin(float value, bool in_stops) {
    float place = in_stops ? (log2f(fabsf(value)) / (2 * STOPS) + 0.5f) * TW_HISTOGRAM_BINS
                           : value * (TW_HISTOGRAM_BINS - 1) + 0.5f;
    return (int)fminf(fmaxf(place, 0), TW_HISTOGRAM_BINS - 1);
}

/* A percentile is the smallest value that at least its share of the pixels do not exceed. */
static void read_lumas(const uint32_t *lumas, uint32_t counted, tw_stats *stats) {
    const uint64_t percents[] = {1, 50, 99};
    float *percentiles[] = {&stats->luma.p1, &stats->luma.median, &stats->luma.p99};
    uint64_t seen = 0;
    for (int bin = 0, next = 0; bin < 2 * STEPS; bin++) {
        if (!lumas[bin]) continue;
        float value = fminf(fmaxf(bin_value(bin), stats->luma.min), stats->luma.max);
        stats->histogram[0][histogram_bin(value, stats->in_stops)] += lumas[bin];
        if (!seen) value = stats->luma.min; /* the ends are known exactly, and clipped pixels gather there */
        seen += lumas[bin];
        if (seen == counted) value = stats->luma.max;
        while (next < 3 && 100 * seen >= percents[next] * counted)
            *percentiles[next++] = value;
    }
}

static void read_partials(const partial *partials, int count, uint32_t counted, tw_stats *stats) {
    double sum[4] = {0}, high = 0, low = 0;
    tw_spread luma = {.min = INFINITY, .max = -INFINITY};
    for (const partial *tile = partials; tile < partials + count; tile++) {
        for (int c = 0; c < 4; c++)
            sum[c] += tile->sum[c];
        luma.min = fminf(luma.min, tile->low);
        luma.max = fmaxf(luma.max, tile->high);
        high += tile->clipped_high;
        low += tile->clipped_low;
    }
    stats->clipped_high = count ? (float)(high / stats->pixels) : 0;
    stats->clipped_low = count ? (float)(low / stats->pixels) : 0;
    if (!counted) return;
    luma.mean = fminf(fmaxf((float)(sum[3] / counted), luma.min), luma.max);
    stats->luma = luma;
    for (int c = 0; c < 3; c++)
        stats->mean[c] = (float)(sum[c] / counted);
}

bool tw_stats_finish(const tw_readback *readback, tw_query *query, tw_error *error) {
    const tw_stats_notes *notes = &readback->notes.stats;
    const partial *partials = (const partial *)readback->bytes;
    const totals *total = (const totals *)(partials + notes->groups);
    tw_stats *stats = query->stats = malloc(sizeof *stats);
    if (!stats) return tw_fail(error, TW_ERROR_MEMORY, "out of memory for statistics");
    *stats = (tw_stats){
        .pixels = (uint32_t)notes->region.width * notes->region.height,
        .non_finite = total->counted.non_finite,
        .exposure = readback->manual_exposure * total->exposure.multiplier,
        .auto_exposure = total->exposure.multiplier,
        .in_stops = notes->in_stops,
        .histogram_min = notes->in_stops ? -STOPS : 0,
        .histogram_max = notes->in_stops ? STOPS : 1,
    };
    memcpy(stats->histogram[1], total->counted.channels, sizeof total->counted.channels);
    uint32_t counted = 0;
    for (int bin = 0; bin < TW_HISTOGRAM_BINS; bin++)
        counted += stats->histogram[1][bin];
    read_partials(partials, notes->groups, counted, stats);
    read_lumas(total->counted.lumas, counted, stats);
    return !notes->with_scopes ||
           tw_scopes_draw(total->scopes, stats->pixels, notes->region.width ? notes->region.width : 1,
                          &query->image, error);
}

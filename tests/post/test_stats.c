#include <math.h>
#include <stdlib.h>

#include "image/convert.h"
#include "tests/post/probe_rig.h"

enum { WIDTH = 203, HEIGHT = 131 };

/* Twenty stops of noise. */
static void noise(int x, int y, float rgba[4]) {
    uint32_t seed = (uint32_t)(y * WIDTH + x) * 2654435761u;
    float level = exp2f((float)(seed >> 16) / 65536 * 20 - 14);
    for (int c = 0; c < 3; c++)
        rgba[c] = level * (0.5f + (float)(seed >> 4 * c & 15) / 16);
}

static void bars(int x, int y, float rgba[4]) {
    static const float colors[4][3] = {{0, 0, 0}, {0.2158605f, 0.2158605f, 0.2158605f}, {1, 0, 0}, {4, 4, 4}};
    memcpy(rgba, colors[x / 16], sizeof *colors);
    if (x == 3 && y < 3) rgba[y] = y ? NAN : -INFINITY;
}

static int by_value(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

static const tw_stats *stats_of(probe_rig *rig, const char *target, tw_rect region) {
    return probe_ask(rig, (tw_query){.kind = TW_QUERY_STATS, .target = target, .region = region})->stats;
}

static void check_against_pixels(probe_rig *rig, const char *target, tw_rect region) {
    const tw_image *image =
        &probe_ask(rig, (tw_query){.target = target, .type = TW_F32, .region = region})->image;
    int count = image->width * image->height;
    float *lumas = malloc(count * sizeof *lumas);
    double sum = 0, blue = 0;
    for (int i = 0; i < count; i++) {
        float c[3];
        for (int k = 0; k < 3; k++)
            c[k] = target ? float_pixel(image, i, 0)[k] : tw_linear_to_srgb(float_pixel(image, i, 0)[k]);
        sum += lumas[i] = 0.2126f * c[0] + 0.7152f * c[1] + 0.0722f * c[2];
        blue += c[2];
    }
    qsort(lumas, count, sizeof *lumas, by_value);
    const tw_stats *stats = stats_of(rig, target, region);
    const double pairs[][2] = {
        {stats->luma.min, lumas[0]},
        {stats->luma.p1, lumas[(count + 99) / 100 - 1]},
        {stats->luma.median, lumas[(count + 1) / 2 - 1]},
        {stats->luma.p99, lumas[(99 * count + 99) / 100 - 1]},
        {stats->luma.max, lumas[count - 1]},
        {stats->luma.mean, sum / count},
        {stats->mean[2], blue / count},
    };
    free(lumas);
    for (size_t i = 0; i < TW_COUNT(pairs); i++)
        assert_near(pairs[i][0], pairs[i][1], 0.001 * pairs[i][1]);
    assert_int_equal(stats->pixels, count);
    for (int channel = 0; channel < 4; channel++) {
        uint32_t total = 0;
        for (int bin = 0; bin < TW_HISTOGRAM_BINS; bin++)
            total += stats->histogram[channel][bin];
        assert_int_equal(total, count);
    }
}

static void statistics_match_the_sorted_pixels(void **state) {
    probe_rig *rig = *state;
    rig->run.frame.bottom_up = true;
    probe_paint(rig, WIDTH, HEIGHT, noise);
    probe_run(rig);
    const tw_rect regions[] = {{0}, {7, 60, 129, 65}, {202, 130, 1, 1}};
    for (size_t i = 0; i < TW_COUNT(regions); i++) {
        check_against_pixels(rig, "hdr", regions[i]);
        check_against_pixels(rig, NULL, regions[i]);
    }
    tw_stats first = *stats_of(rig, "hdr", (tw_rect){0});
    assert_memory_equal(&first.luma, &stats_of(rig, "hdr", (tw_rect){0})->luma, sizeof first.luma);
}

static void clipping_and_exposure_are_reported(void **state) {
    probe_rig *rig = *state;
    probe_paint(rig, 64, 10, bars);
    probe_run(rig);
    const tw_stats *stats = stats_of(rig, NULL, (tw_rect){0});
    assert_true(stats->clipped_high == 0.5f && stats->clipped_low == 0.25f && !stats->in_stops);
    assert_int_equal(stats->non_finite, 3);
    assert_true(stats->histogram[0][128] == 160 && stats->histogram[1][255] == 320);
    assert_int_equal(stats_of(rig, "hdr", (tw_rect){0})->histogram[2][128 + 2 * 8], 160);

    rig->params.exposure.ev = 1;
    rig->params.exposure.automatic = true;
    rig->run.frame.picture = (tw_rect){16, 0, 16, 10};
    rig->run.frame.cut = true;
    probe_run(rig);
    stats = stats_of(rig, NULL, (tw_rect){0});
    assert_near(stats->auto_exposure, 0.19 / 0.2158605, 0.005);
    assert_near(stats->exposure, 2 * stats->auto_exposure, 0);
}

static void padding_is_left_out(void **state) {
    probe_rig *rig = *state;
    rig->run.frame.picture = (tw_rect){16, 2, 16, 6};
    rig->run.width = 128;
    rig->run.height = 20;
    probe_paint(rig, 64, 10, bars);
    probe_run(rig);
    assert_int_equal(stats_of(rig, NULL, (tw_rect){0})->pixels, 32 * 12);
    assert_near(stats_of(rig, "hdr", (tw_rect){0})->luma.mean, 0.2158605, 1e-6);
    const tw_stats *none = stats_of(rig, "hdr", (tw_rect){0, 0, 16, 10});
    assert_true(none->pixels == 0 && none->luma.mean == 0 && none->clipped_low == 0);
}

static void the_sky_is_not_part_of_depth(void **state) {
    probe_rig *rig = *state;
    probe_build(rig, &(probe_room){40, 40, .eye_height = 1});
    probe_run(rig);
    const tw_stats *stats = stats_of(rig, "depth", (tw_rect){0});
    assert_near(stats->clipped_high, 0.5, 0);
    assert_near(stats->luma.max, 80, 0.1);
}

static void the_scopes_show_the_bars(void **state) {
    probe_rig *rig = *state;
    probe_paint(rig, 64, 10, bars);
    probe_run(rig);
    const tw_image *scopes = &probe_ask(rig, (tw_query){.kind = TW_QUERY_STATS, .with_scopes = true})->image;
    const int lumas[] = {0, 128, 54, 255}, greens[] = {0, 128, 0, 255};
    for (int y = 0; y < TW_SCOPE_SIZE; y++) {
        for (int x = 0; x < TW_SCOPE_SIZE; x++)
            assert_int_equal(byte_pixel(scopes, TW_WAVEFORM_X + x, y)[0] > 0, 255 - y == lumas[x / 64]);
        for (int x = 0; x < TW_PARADE_WIDTH; x++)
            assert_int_equal(byte_pixel(scopes, TW_PARADE_X + TW_PARADE_WIDTH + x, y)[1] > 0,
                             255 - y == greens[x / 32]);
        for (int x = 0; x < TW_SCOPE_SIZE; x++)
            assert_int_equal(byte_pixel(scopes, TW_VECTORSCOPE_X + x, y)[0] > 0,
                             (x == 128 && y == 127) || (x == 98 && y == 0));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        probe_test(statistics_match_the_sorted_pixels),
        probe_test(clipping_and_exposure_are_reported),
        probe_test(padding_is_left_out),
        probe_test(the_sky_is_not_part_of_depth),
        probe_test(the_scopes_show_the_bars),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

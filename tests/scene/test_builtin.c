/* Each built-in scene shows what it was made to show. */
#include <math.h>

#include "image/convert.h"
#include "tests/scene/take.h"

enum { WIDTH = 320, HEIGHT = 180 };

static tw_error error;
static tw_engine *courtyard;

static int open_courtyard(void **state) {
    (void)state;
    courtyard = test_engine("courtyard", WIDTH, HEIGHT);
    return 0;
}

static int close_courtyard(void **state) {
    (void)state;
    tw_engine_destroy(courtyard);
    return 0;
}

/* The share of pixels where some channel of `b` is at least four 8-bit steps above `a`'s. */
static double share_brighter(const tw_image *a, const tw_image *b) {
    int count = 0;
    const uint8_t(*low)[3] = a->pixels, (*high)[3] = b->pixels;
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        count += high[i][0] >= low[i][0] + 4 || high[i][1] >= low[i][1] + 4 || high[i][2] >= low[i][2] + 4;
    return (double)count / (WIDTH * HEIGHT);
}

static void ao_darkens_and_gi_lightens_the_default_view(void **state) {
    (void)state;
    tw_image both = take_final(courtyard, SHOT(courtyard, .warmup = 3));
    tw_image no_ao = take_final(courtyard, SHOT(courtyard, .warmup = 3, .set = "{'ao.enabled': false}"));
    tw_image no_gi = take_final(courtyard, SHOT(courtyard, .warmup = 3, .set = "{'gi.enabled': false}"));
    double darkened = share_brighter(&both, &no_ao), lightened = share_brighter(&no_gi, &both);
    print_message("AO changes %.0f%% of the picture, and GI %.0f%%\n", 100 * darkened, 100 * lightened);
    assert_between(darkened, 0.15, 1);
    assert_between(lightened, 0.05, 1);
    assert_between(share_brighter(&no_ao, &both) + share_brighter(&both, &no_gi), 0, 0.01);
    tw_image_free(&both);
    tw_image_free(&no_ao);
    tw_image_free(&no_gi);
}

static double error_against(const tw_image *truth, const char *set) {
    tw_image copy;
    assert_ok(tw_image_convert(truth, TW_U8, 3, &copy, &error));
    return test_difference(copy, take_final(courtyard, SHOT(courtyard, .set = set)));
}

static void msaa_is_nearer_the_truth(void **state) {
    (void)state;
    tw_image truth = take_final(courtyard, SHOT(courtyard, .samples = 32));
    double none = error_against(&truth, NO_TAA);
    double four = error_against(&truth, "{'taa.mode': 'off', 'render.msaa': 4}");
    print_message("error: %.2f without MSAA, %.2f with 4x\n", none, four);
    assert_between(four / none, 0, 0.8);
    tw_image_free(&truth);
}

/* How many pixels `picture` lies to the right of `truth` in a region: the shift that makes them most alike.
 */
static double lag(const tw_image *picture, const tw_image *truth, tw_rect region) {
    double best = 0, least = INFINITY;
    for (int step = -60; step <= 60; step++) {
        double sum = 0;
        for (int y = region.y; y < region.y + region.height; y++)
            for (int x = region.x; x < region.x + region.width; x++)
                sum += fabsf(sqrtf(tap(picture, x + step / 40.0, y, 1)) -
                             sqrtf(tap(truth, x - step / 40.0, y, 1)));
        if (sum < least) least = sum, best = step / 20.0;
    }
    return best;
}

/* An orbit slides the water against its mirror image. Reprojected by depth alone, that lags by a pixel. */
static void the_pools_reflection_keeps_up_with_an_orbit(void **state) {
    (void)state;
    const tw_rect pool = {WIDTH * 3 / 8, HEIGHT * 3 / 4, WIDTH / 4, HEIGHT / 5};
    for (int frame = 0; frame < 12; frame++) {
        assert_ok(tw_engine_orbit(courtyard, (float[]){0.4f, 0}, (float[]){0, 0}, 1, &error));
        assert_ok(tw_engine_step(courtyard, 1, NULL, NULL, &error));
    }
    tw_query live = {.type = TW_F32};
    tw_stamp stamp;
    assert_ok(tw_engine_ask(courtyard, &(tw_subject){0}, &live, 1, &stamp, NULL, &error));
    tw_image truth = TAKE(courtyard, "final", .frame = (int)stamp.frame, .samples = 16);
    double behind = lag(&live.image, &truth, pool);
    print_message("the reflection is %.2f px behind\n", behind);
    assert_near(behind, 0, 0.25);
    tw_query_free(&live);
    tw_image_free(&truth);
    assert_ok(tw_engine_load(courtyard, "courtyard", NULL, &error));
}

static void a_frame_depends_on_its_number_alone(void **state) {
    (void)state;
    static const char *const scenes[] = {"courtyard", "roads", "tunnel", "chart"};
    for (size_t i = 0; i < sizeof scenes / sizeof *scenes; i++) {
        tw_engine *fresh = test_engine(scenes[i], 96, 54), *used = test_engine(scenes[i], 96, 54);
        tw_image other = take_final(used, SHOT(used, .frame = 700, .set = "{'scene.sun_azimuth': 40}"));
        tw_image_free(&other);
        assert_true(test_difference(take_final(fresh, SHOT(fresh, .frame = 250, .warmup = 2)),
                                    take_final(used, SHOT(used, .frame = 250, .warmup = 2))) == 0);
        tw_engine_destroy(fresh);
        tw_engine_destroy(used);
    }
}

/* How much the picture changes from frame to frame, in 8-bit steps, for an eye that follows the motion. */
static double shimmer(tw_engine *engine, tw_shot shot) {
    enum { FRAMES = 3 };
    tw_studio *studio;
    assert_ok(studio = tw_studio_open(engine, NULL, &error));
    tw_image before = {0};
    double sum = 0, count = 0;
    for (int frame = 0; frame <= FRAMES; frame++) {
        tw_query now[] = {{.type = TW_F32}, {.target = "motion", .type = TW_F32}};
        assert_ok(frame ? tw_studio_advance(studio, &error) : tw_studio_render(studio, &shot, NULL, &error));
        assert_ok(tw_studio_ask(studio, now, 2, &error));
        for (int y = 4; frame && y < shot.height - 4; y++)
            for (int x = 4; x < shot.width - 4; x++, count++) {
                const float *step = tw_image_pixel(&now[1].image, x, y);
                sum += fabsf(tw_linear_to_srgb(tap(&now[0].image, x, y, 1)) -
                             tw_linear_to_srgb(tap(&before, x + step[0], y + step[1], 1)));
            }
        tw_image_free(&before);
        tw_image_free(&now[1].image);
        before = now[0].image;
    }
    tw_image_free(&before);
    tw_studio_close(studio);
    tw_shot_free(&shot);
    return 255 * sum / count;
}

static void on_the_roads_taa_shimmers_less_than_msaa(void **state) {
    (void)state;
    tw_engine *engine = test_engine("roads", WIDTH, HEIGHT);
    for (int frame = 60; frame <= 400; frame += 340) {
        double taa = shimmer(engine, SHOT(engine, .frame = frame, .warmup = 16));
        double msaa =
            shimmer(engine, SHOT(engine, .frame = frame, .set = "{'taa.mode': 'off', 'render.msaa': 4}"));
        double both =
            shimmer(engine, SHOT(engine, .frame = frame, .warmup = 16, .set = "{'render.msaa': 4}"));
        print_message("shimmer: %.3f with TAA, %.3f with 4x MSAA, %.3f with both\n", taa, msaa, both);
        assert_true(taa < msaa && both < taa);
    }
    tw_engine_destroy(engine);
}

static tw_stats stats_of(tw_engine *engine, const char *target, tw_shot shot) {
    tw_query query = {.kind = TW_QUERY_STATS, .target = target};
    assert_ok(tw_engine_ask(engine, &(tw_subject){.shot = &shot}, &query, 1, NULL, NULL, &error));
    tw_stats stats = *query.stats;
    tw_query_free(&query);
    tw_shot_free(&shot);
    return stats;
}

static void auto_exposure_evens_out_the_tunnel(void **state) {
    (void)state;
    tw_engine *engine = test_engine("tunnel", 96, 54);
    test_set(engine, "{'exposure.auto': true}");
    double light[3];
    for (int i = 0; i < 3; i++) {
        light[i] = stats_of(engine, "hdr", SHOT(engine, .frame = 360 * i)).luma.median;
        assert_between(stats_of(engine, "final", SHOT(engine, .frame = 360 * i)).luma.median, 0.4, 0.7);
    }
    print_message("daylight is %.1f stops above the tunnel\n", log2(light[1] / light[0]));
    assert_between(log2(light[1] / light[0]), 5, 12);
    assert_near(light[2] / light[0], 1, 0.1);
    tw_engine_destroy(engine);
}

static void the_chart_reads_as_documented(void **state) {
    (void)state;
    static const float hues[7][3] = {{1, 1, 1}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1},
                                     {0, 1, 1}, {1, 0, 1}, {1, 1, 0}};
    tw_engine *engine = test_engine("chart", 160, 90);
    tw_image hdr = TAKE(engine, 0);
    assert_ok(tw_engine_use_preset(engine, "neutral", &error));
    tw_image final = test_picture(engine, NULL);
    for (int column = 0; column < 16; column++)
        for (int c = 0; c < 3; c++) {
            double grey = 0.18 * exp2(column - 8);
            for (int row = 0; row < 7; row++)
                assert_near(pixel_at(&hdr, (column + 0.5) / 16, (row + 0.5) / 9)[c], grey * hues[row][c],
                            grey / 1000);
            assert_int_equal(((uint8_t *)tw_image_pixel(&final, 10 * column + 5, 75))[c], 17 * column);
        }
    assert_memory_equal(tw_image_pixel(&final, 5, 85), "\x4A\x30\x24", 3);
    assert_memory_equal(tw_image_pixel(&final, 155, 85), "\xF0\x88\x20", 3);
    tw_image_free(&hdr);
    tw_image_free(&final);
    tw_engine_destroy(engine);
}

static void the_filmic_preset_exposes_the_courtyard_well(void **state) {
    (void)state;
    assert_ok(tw_engine_use_preset(courtyard, "filmic", &error));
    tw_stats stats = stats_of(courtyard, "final", SHOT(courtyard, 0));
    assert_between(stats.luma.mean, 0.2, 0.55);
    assert_between(stats.clipped_high + stats.clipped_low, 0, 0.05);
    assert_int_equal(stats.non_finite, 0);
    assert_ok(tw_engine_use_preset(courtyard, "default", &error));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ao_darkens_and_gi_lightens_the_default_view),
        cmocka_unit_test(msaa_is_nearer_the_truth),
        cmocka_unit_test(the_pools_reflection_keeps_up_with_an_orbit),
        cmocka_unit_test(the_filmic_preset_exposes_the_courtyard_well),
        cmocka_unit_test(a_frame_depends_on_its_number_alone),
        cmocka_unit_test(on_the_roads_taa_shimmers_less_than_msaa),
        cmocka_unit_test(auto_exposure_evens_out_the_tunnel),
        cmocka_unit_test(the_chart_reads_as_documented),
    };
    return cmocka_run_group_tests(tests, open_courtyard, close_courtyard);
}

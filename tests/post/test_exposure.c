/* Auto exposure: what it meters, and how it adapts. */
#include <math.h>
#include <stdlib.h>

#include "tests/post/harness.h"

static harness auto_exposed(tw_metering metering) {
    harness h = harness_create();
    h.params.exposure.automatic = true;
    h.params.exposure.metering = metering;
    return h;
}

static void show_grey(harness *h, float grey) {
    test_upload(&h->textures.color, GL_RGBA32F, 1, 1, 4, (float[]){grey, grey, grey, 1});
}

static double stops_after_run(harness *h) {
    harness_run(h);
    tw_post_status status = tw_post_poll(h->post, true);
    assert_false(status.exposure_pending);
    return log2f(status.auto_exposure);
}

static int compare_floats(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

static void meters_the_picture_without_its_padding(void **state) {
    (void)state;
    const tw_rect areas[] = {{5, 11, 90, 50}, {0, 100, 701, 433}};
    for (const tw_rect *area = areas; area < areas + TW_COUNT(areas); area++) {
        int width = area->x + area->width + 7, height = area->y + area->height + 31, count = 0;
        float *pixels = random_picture(width, height, 3),
              *lumas = calloc((size_t)width * height, sizeof *lumas);
        for (int i = 0; i < width * height; i++) {
            int x = i % width - area->x, y = height - 1 - i / width - area->y;
            float *p = pixels + 4 * i;
            if (x >= 0 && y >= 0 && x < area->width && y < area->height)
                lumas[count++] = 0.2126f * p[0] + 0.7152f * p[1] + 0.0722f * p[2];
            else
                p[1] = 5000;
        }
        qsort(lumas, count, sizeof *lumas, compare_floats);
        double sum = 0, stops = 0;
        for (int i = 0; i < count; i++) {
            sum += lumas[i];
            if (i >= count / 10 && i < count - count / 10) stops += log2f(lumas[i]);
        }
        const double metered[] = {
            [TW_METERING_HISTOGRAM] = stops / (0.8 * count), [TW_METERING_MEAN] = log2(sum / count)};
        for (tw_metering metering = 0; metering < 2; metering++) {
            harness h = auto_exposed(metering);
            test_upload(&h.textures.color, GL_RGBA32F, width, height, 4, pixels);
            h.run.frame = (tw_frame){.picture = *area, .bottom_up = true};
            for (int run = 0; run < 2; run++) {
                assert_near(stops_after_run(&h), log2(0.19) - metered[metering], 0.01);
                h.run.frame.cut = true;
            }
            harness_destroy(&h);
        }
        free(lumas);
        free(pixels);
    }
}

static void adapts_alike_at_any_frame_rate(void **state) {
    (void)state;
    const int rates[] = {10, 240};
    for (int i = 0; i < 4; i++) {
        int rate = rates[i % 2];
        double change = i / 2 ? 3 : -3, time = i / 2 ? 0.6 : 0.2, stops = 0;
        harness h = auto_exposed(TW_METERING_MEAN);
        h.run.dt = 1 / (float)rate;
        show_grey(&h, 0.19f);
        assert_near(stops_after_run(&h), 0, 1e-4);
        show_grey(&h, 0.19f * exp2f((float)-change));
        for (int frame = 0; frame < rate / 2; frame++) {
            double next = stops_after_run(&h);
            assert_between(next / change, stops / change, 1);
            stops = next;
        }
        assert_near(stops, change * (1 - exp(-0.5 / time)), 0.002);
        assert_near(tw_post_poll(h.post, false).exposure_gap, fabs(change - stops), 0.002);
        h.run.frame.cut = true;
        assert_near(stops_after_run(&h), change, 1e-4);
        harness_destroy(&h);
    }
}

static void keeps_to_its_bounds_and_adds_ev(void **state) {
    (void)state;
    harness h = auto_exposed(TW_METERING_HISTOGRAM);
    h.run.frame.cut = true;
    show_grey(&h, 0);
    assert_near(stops_after_run(&h), log2(20), 1e-4);
    show_grey(&h, INFINITY);
    assert_near(stops_after_run(&h), log2(0.02), 1e-4);
    show_grey(&h, 2);
    h.params.exposure.ev = 1;
    for (int i = 0; i < 2; i++) {
        harness_run(&h);
        float *pixel = harness_target(&h, "composite");
        assert_near(pixel[0], i ? 0.5 : 0.38, 0.002);
        free(pixel);
        h.params.exposure.automatic = false;
        h.params.exposure.ev = -2;
    }
    assert_near(stops_after_run(&h), 0, 0);
    harness_destroy(&h);
}

static void moves_on_while_the_picture_stands_still(void **state) {
    (void)state;
    harness h = auto_exposed(TW_METERING_MEAN);
    show_grey(&h, 0.19f);
    h.run.dt = 0.6f;
    harness_run(&h);
    h.run.again = true;
    h.params.exposure.key = 0.76f;
    for (int i = 1; i < 12; i++)
        assert_near(stops_after_run(&h), 2 * (1 - exp(-i)), 0.002);
    tw_run_timing timing;
    while (tw_post_next_timing(h.post, &timing))
        assert_string_equal(timing.spans[timing.count - 1].name, "composite+finish");
    stops_after_run(&h);
    assert_false(tw_post_next_timing(h.post, &timing)); /* it has arrived, so nothing ran */
    harness_destroy(&h);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(meters_the_picture_without_its_padding),
        cmocka_unit_test(adapts_alike_at_any_frame_rate),
        cmocka_unit_test(keeps_to_its_bounds_and_adds_ev),
        cmocka_unit_test(moves_on_while_the_picture_stands_still),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

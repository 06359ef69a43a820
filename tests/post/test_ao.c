#include <math.h>
#include <stdlib.h>

#include "tests/post/probe_rig.h"

static const probe_room corner = {.width = 161, .height = 121, .eye_height = 2, .pitch = 27, .wall = true};

static void light(probe_rig *rig, const probe_room *room) {
    rig->params.ao.enabled = rig->params.gi.enabled = true;
    probe_build(rig, room);
    probe_run(rig);
}

/* The mean of a channel over the floor between two distances from the wall, away from the picture's sides. */
static double floor_mean(const probe_room *room, const tw_image *image, int channel, float from, float to) {
    double sum = 0, count = 0;
    for (int y = 0; y < room->height; y++)
        for (int x = room->width / 4; x < room->width * 3 / 4; x++) {
            float point[3];
            if (isinf(probe_trace(room, (float[2]){0}, x, y, point)) || point[1] > 1e-3f) continue;
            if (point[2] + 4 < from || point[2] + 4 > to) continue;
            sum += float_pixel(image, x, y)[channel];
            count++;
        }
    assert_true(count > 20);
    return sum / count;
}

static void a_plane_is_unoccluded_at_every_angle(void **state) {
    probe_rig *rig = *state;
    const float pitches[] = {-10, 0, 0.5f, 2, 5, 15, 45, 89, 90}, heights[] = {0.12f, 1.7f, 40};
    rig->run.frame.jitter[0] = 0.4f;
    rig->run.frame.jitter[1] = -0.3f;
    for (size_t i = 0; i < TW_COUNT(pitches) * TW_COUNT(heights) * 4; i++) {
        probe_room room = {
            .width = 96 + (int)i % 2,
            .height = 63 + (int)i % 3,
            .pitch = pitches[i % TW_COUNT(pitches)],
            .eye_height = heights[i / TW_COUNT(pitches) % TW_COUNT(heights)],
        };
        size_t variant = i / (TW_COUNT(pitches) * TW_COUNT(heights));
        room.roll = variant % 2 ? 31 : 0;
        room.reversed = room.bottom_up = variant == 1;
        room.orthographic = variant >= 2;
        room.depth_format = room.reversed ? GL_DEPTH_COMPONENT32F : GL_DEPTH_COMPONENT24;
        light(rig, &room);
        float least = probe_ask(rig, (tw_query){.kind = TW_QUERY_STATS, .target = "ao"})->stats->luma.min;
        if (least != 1)
            fail_msg("ao is %g at pitch %g, height %g, variant %zu", least, room.pitch, room.eye_height,
                     variant);
    }
}

static void a_corner_darkens_under_every_convention(void **state) {
    probe_rig *rig = *state;
    double first = 0;
    for (int variant = 0; variant < 4; variant++) {
        probe_room room = corner;
        room.bottom_up = variant == 1;
        room.reversed = variant == 2;
        room.orthographic = variant == 3;
        light(rig, &room);
        const tw_image *ao = probe_floats(rig, "ao");
        double near = floor_mean(&room, ao, 0, 0, 0.1f), middle = floor_mean(&room, ao, 0, 0.2f, 0.4f);
        assert_between(near, 0.4, 0.75);
        assert_between(middle, near + 0.1, 0.99);
        assert_near(floor_mean(&room, ao, 0, 1.2f, 2), 1, 0);
        if (!variant) first = near;
        assert_near(near, first, room.orthographic ? 0.08 : 0.002);
    }
}

static void a_red_wall_tints_the_floor(void **state) {
    probe_rig *rig = *state;
    rig->params.ao.strength = 0;
    light(rig, &corner);
    const tw_image *final = probe_floats(rig, "final");
    assert_between(floor_mean(&corner, final, 0, 0, 0.2f) - floor_mean(&corner, final, 1, 0, 0.2f), 0.015,
                   0.1);
    assert_near(floor_mean(&corner, final, 0, 1.2f, 2), floor_mean(&corner, final, 1, 1.2f, 2), 0);
    const tw_image *gi = probe_floats(rig, "gi");
    assert_between(floor_mean(&corner, gi, 0, 0, 0.2f) / floor_mean(&corner, gi, 1, 0, 0.2f), 5, 26);
}

static void each_effect_has_its_own_switch(void **state) {
    probe_rig *rig = *state;
    tw_error error;
    probe_build(rig, &corner);
    rig->params.ao.enabled = true;
    probe_run(rig);
    const tw_image *final = probe_floats(rig, "final");
    assert_between(floor_mean(&corner, final, 0, 0, 0.1f), 0.2, 0.42);
    assert_near(floor_mean(&corner, final, 0, 0, 0.1f), floor_mean(&corner, final, 1, 0, 0.1f), 0);
    assert_fails(probe_try(rig, (tw_query){.target = "gi"}, &error), TW_ERROR_INVALID, "gi");

    rig->params.ao.enabled = false;
    rig->params.gi.enabled = true;
    rig->run.again = true;
    probe_run(rig);
    assert_between(floor_mean(&corner, probe_floats(rig, "final"), 1, 0, 0.1f), 0.495, 0.52);
}

static void the_pattern_of_rays_does_not_show(void **state) {
    probe_rig *rig = *state;
    light(rig, &corner);
    const tw_image *ao = probe_floats(rig, "ao");
    for (int y = 0; y < ao->height; y++)
        for (int x = 60; x < 100; x++)
            assert_near(float_pixel(ao, x, y)[0], float_pixel(ao, x + 3, y)[0], 0.04);
}

static void without_taa_every_frame_is_the_same(void **state) {
    probe_rig *rig = *state;
    light(rig, &corner);
    double before = floor_mean(&corner, probe_floats(rig, "final"), 0, 0, 0.3f);
    rig->run.number = rig->run.phase = 5;
    probe_run(rig);
    assert_near(floor_mean(&corner, probe_floats(rig, "final"), 0, 0, 0.3f), before, 0);
}

static void wild_depth_makes_no_wild_colour(void **state) {
    probe_rig *rig = *state;
    const float wild[] = {NAN, INFINITY, -INFINITY, 0, 1, -3, 0.5f, 0.999f, 1e30f};
    probe_build(rig, &corner);
    float *depths = malloc(sizeof *depths * corner.width * corner.height);
    for (unsigned i = 0; i < (unsigned)(corner.width * corner.height); i++)
        depths[i] = wild[(i * 2654435761u >> 20) % TW_COUNT(wild)];
    test_upload(&rig->depth, GL_R32F, corner.width, corner.height, 1, depths);
    free(depths);
    rig->params.ao.enabled = rig->params.gi.enabled = true;
    probe_run(rig);
    const char *targets[] = {"ao", "gi"};
    for (size_t t = 0; t < TW_COUNT(targets); t++) {
        const tw_image *image = probe_floats(rig, targets[t]);
        for (int i = 0; i < image->width * image->height * image->channels; i++)
            assert_between(((float *)image->pixels)[i], 0, 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        probe_test(a_plane_is_unoccluded_at_every_angle), probe_test(a_corner_darkens_under_every_convention),
        probe_test(a_red_wall_tints_the_floor),           probe_test(each_effect_has_its_own_switch),
        probe_test(the_pattern_of_rays_does_not_show),    probe_test(without_taa_every_frame_is_the_same),
        probe_test(wild_depth_makes_no_wild_colour),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

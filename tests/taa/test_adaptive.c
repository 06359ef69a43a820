/* Guards adaptive TAA's lead over the classic modes, and prints the first table of docs/taa.md. */
#include <math.h>
#include <stdlib.h>

#include "post/status.h"
#include "tests/taa/trial.h"

/* An exact capture's history is this young by default. */
enum { ONE_PERIOD_AGO = LAST_FRAME - 16 };

static score trial_of(sequence scene, tw_taa_mode mode) {
    return run_trial(scene, trial_params(mode), 0);
}

static void check_lead(const char *name, sequence scene) {
    static const char *const modes[] = {"off", "clamp", "variance", "adaptive"};
    score s[4];
    for (tw_taa_mode mode = TW_TAA_OFF; mode <= TW_TAA_ADAPTIVE; mode++) {
        s[mode] = trial_of(scene, mode);
        print_message("| %s | `%s` | %.2f | %.2f | %.2f |\n", name, modes[mode], s[mode].error,
                      s[mode].flicker, s[mode].trail);
    }
    score clamp = s[TW_TAA_CLAMP], variance = s[TW_TAA_VARIANCE], adaptive = s[TW_TAA_ADAPTIVE];
    double error = adaptive.error / fmin(clamp.error, variance.error),
           flicker = adaptive.flicker / fmin(clamp.flicker, variance.flicker),
           trail = adaptive.trail / fmin(clamp.trail, variance.trail);
    print_message("| %s | ratio | **%.2f** | **%.2f** | **%.2f** |\n", name, error, flicker, trail);
    assert_between(error, 0, 0.7);
    assert_between(flicker, 0, 0.5);
    assert_between(trail, 0, 1);
}

static void it_beats_the_better_classic_mode_in_each_column(void **state) {
    (void)state;
    check_lead("hairlines", disc_over_hairlines);
    check_lead("fence", disc_over_fence);
    check_lead("grille", disc_over_grille);
}

/* Settled is when the error is no more than that of a history begun at the change. */
static void a_switched_light_settles_within_four_frames(void **state) {
    (void)state;
    const sequence scenes[] = {light_switched_on, light_switched_off, hairlines_dimmed};
    tw_post_params params = trial_params(TW_TAA_ADAPTIVE);
    for (int i = 0; i < 3; i++) {
        double fresh = run_trial(scenes[i], params, CHANGE_FRAME).frame_error[CHANGE_FRAME + 3];
        for (int start = 0; start <= ONE_PERIOD_AGO; start += ONE_PERIOD_AGO) {
            double error = run_trial(scenes[i], params, start).frame_error[CHANGE_FRAME + 3];
            print_message("light %d, from frame %d: %.2f, fresh %.2f\n", i, start, error, fresh);
            assert_between(error, 0, 1.15 * fresh);
        }
    }
}

/* How much of its old light is left where the shadow came or went four to eight frames ago. */
static double smear(tw_taa_mode mode, int start) {
    tw_post_params params = trial_params(mode);
    const float *right = truth(moving_shadow, LAST_FRAME), *before = truth(moving_shadow, LAST_FRAME - 4),
                *long_before = truth(moving_shadow, LAST_FRAME - 8);
    player p = {0};
    for (int frame = start; frame <= LAST_FRAME; frame++)
        play(&p, moving_shadow, frame, (tw_post_run_desc){.params = &params, .phase = frame});
    float *picture = player_picture(&p);
    double left = 0, change = 0;
    for (int i = 1; i < 4 * WIDTH * HEIGHT; i += 4) {
        if (before[i] != right[i]) continue;
        left += (picture[i] - right[i]) * (long_before[i] - right[i]);
        change += pow(long_before[i] - right[i], 2);
    }
    free(picture);
    player_stop(&p);
    return left / change;
}

static void a_moving_shadow_settles_within_four_frames(void **state) {
    (void)state;
    for (int start = 0; start <= ONE_PERIOD_AGO; start += ONE_PERIOD_AGO) {
        double clamp = smear(TW_TAA_CLAMP, start), variance = smear(TW_TAA_VARIANCE, start),
               adaptive = smear(TW_TAA_ADAPTIVE, start);
        print_message("shadow, from frame %d: %.3f, %.3f, %.3f\n", start, clamp, variance, adaptive);
        assert_between(fabs(adaptive), 0, fmin(0.1, fmin(clamp, variance)));
    }
}

static void thin_movers_and_small_lights_keep_their_brightness(void **state) {
    (void)state;
    double wire = trial_of(bright_wire_moving, TW_TAA_ADAPTIVE).brightness,
           lights = trial_of(small_lights, TW_TAA_ADAPTIVE).brightness,
           panned = trial_of(small_lights_panned, TW_TAA_ADAPTIVE).brightness;
    print_message("brightness: wire %.2f, lights %.2f, panned %.2f\n", wire, lights, panned);
    assert_near(wire, 1, 0.1);
    assert_near(lights, 1, 0.1);
    assert_between(panned, 0.7, 1.1);
}

static void a_pan_is_sharper_than_with_either(void **state) {
    (void)state;
    double classic = fmin(trial_of(slow_pan, TW_TAA_CLAMP).error, trial_of(slow_pan, TW_TAA_VARIANCE).error);
    assert_between(trial_of(slow_pan, TW_TAA_ADAPTIVE).error, 0, 0.8 * classic);
}

static point grainy(float x, float y, int frame) {
    point p = shadow_at_rest(x, y, 0);
    uint32_t hash =
        ((uint32_t)(x * 977) * 7919 + (uint32_t)(y * 1013) + (uint32_t)frame * 104729) * 2654435761u;
    hash = (hash ^ hash >> 15) * 2246822519u;
    for (int c = 0; c < 3; c++)
        p.color[c] *= 0.75f + 0.5f * (float)(hash >> 16) / 65536;
    return p;
}

/* A host's own noise does not repeat with the jitter. */
static void noise_is_not_taken_for_change(void **state) {
    (void)state;
    score variance = run_trial(grainy, trial_params(TW_TAA_VARIANCE), -40),
          adaptive = run_trial(grainy, trial_params(TW_TAA_ADAPTIVE), -40);
    print_message("noise: %.2f, %.2f\n", variance.error, adaptive.error);
    assert_between(adaptive.error, 0, variance.error);
}

static double scaled_error(sequence scene, float scale, bool upscale) {
    tw_post_params params = trial_params(TW_TAA_ADAPTIVE);
    params.render.scale = scale;
    params.taa.upscale = upscale;
    return run_trial(scene, params, 0).error;
}

static void upscaling_recovers_detail(void **state) {
    (void)state;
    const sequence scenes[] = {disc_over_grille, slow_pan};
    tw_post_params plain = trial_params(TW_TAA_OFF);
    for (int i = 0; i < 2; i++) {
        assert_between(scaled_error(scenes[i], 0.67f, true), 0,
                       run_trial(scenes[i], plain, FIRST_SCORED).error);
        assert_between(scaled_error(scenes[i], 0.5f, true), 0, 0.8 * scaled_error(scenes[i], 0.5f, false));
    }
}

static float *hold(player *p, const tw_post_params *params, sequence scene, int first_phase, int runs) {
    for (int i = 0; i < runs; i++)
        play(p, scene, LAST_FRAME,
             (tw_post_run_desc){.params = params, .phase = first_phase + i, .held = true});
    return player_picture(p);
}

static void a_held_picture_forgets_its_past_and_stops_changing(void **state) {
    (void)state;
    tw_post_params params = trial_params(TW_TAA_ADAPTIVE);
    player moved = {0}, mean = {0};
    for (int frame = 0; frame <= LAST_FRAME; frame++)
        play(&moved, disc_over_fence, frame, (tw_post_run_desc){.params = &params, .phase = frame});
    free(hold(&moved, &params, disc_over_fence, 30, 16));
    assert_false(tw_post_poll(moved.post, false).taa_finished);
    float *finished = hold(&moved, &params, disc_over_fence, 46, 1);
    assert_true(tw_post_poll(moved.post, false).taa_finished);
    float *later = hold(&moved, &params, disc_over_fence, 47, 5);
    assert_memory_equal(finished, later, sizeof(float) * 4 * WIDTH * HEIGHT);

    for (int i = 0; i < 16; i++)
        play(&mean, disc_over_fence, LAST_FRAME,
             (tw_post_run_desc){.params = &params, .phase = i, .sample = i + 1});
    float *expected = player_picture(&mean);
    for (int i = 0; i < 4 * WIDTH * HEIGHT; i++)
        assert_near(finished[i], expected[i], 0.004 * expected[i]);
    free(finished), free(later), free(expected);
    player_stop(&moved), player_stop(&mean);
}

static point slightly_relit(float x, float y, int frame) {
    point p = shadow_at_rest(x, y, 0);
    for (int c = 0; c < 3 && frame >= CHANGE_FRAME; c++)
        p.color[c] *= 1.02f;
    return p;
}

/* Two percent is too little for a pixel to notice by itself. */
static void an_announced_change_is_followed_by_the_time_it_counts_as_converged(void **state) {
    (void)state;
    tw_post_params params = trial_params(TW_TAA_ADAPTIVE);
    player p = {0}, always = {0};
    for (int frame = 0; frame < CHANGE_FRAME + tw_taa_settle_frames(&params); frame++) {
        tw_post_run_desc run = {.params = &params, .phase = frame, .changed = frame == CHANGE_FRAME};
        play(&p, slightly_relit, frame, run);
        play(&always, slightly_relit, CHANGE_FRAME, run);
    }
    float *followed = player_picture(&p), *expected = player_picture(&always);
    double light = 0, expected_light = 0;
    for (int i = 1; i < 4 * WIDTH * HEIGHT; i += 4)
        light += followed[i], expected_light += expected[i];
    assert_near(light / expected_light, 1, 0.002);
    free(followed), free(expected);
    player_stop(&p), player_stop(&always);
}

static point broken(float x, float y, int frame) {
    static const float values[] = {NAN, INFINITY, -INFINITY, -3, 65000, 0};
    point p = shadow_at_rest(x, y, 0);
    int n = (int)x + 7 * (int)y + 1000 + frame;
    float *fields[] = {&p.color[0], &p.color[1], &p.depth, &p.motion[0], &p.motion[1]};
    if (frame < -228) *fields[n % 5] = values[n / 5 % 6];
    return p;
}

/* A young history takes them for thin features, so the last of them fades only at the square of taa.blend. */
static void bad_values_do_not_stay_in_the_history(void **state) {
    (void)state;
    double error = run_trial(broken, trial_params(TW_TAA_ADAPTIVE), -234).error;
    assert_between(error, 0, 1.2 * trial_of(shadow_at_rest, TW_TAA_ADAPTIVE).error);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_beats_the_better_classic_mode_in_each_column),
        cmocka_unit_test(a_switched_light_settles_within_four_frames),
        cmocka_unit_test(a_moving_shadow_settles_within_four_frames),
        cmocka_unit_test(thin_movers_and_small_lights_keep_their_brightness),
        cmocka_unit_test(a_pan_is_sharper_than_with_either),
        cmocka_unit_test(noise_is_not_taken_for_change),
        cmocka_unit_test(upscaling_recovers_detail),
        cmocka_unit_test(a_held_picture_forgets_its_past_and_stops_changing),
        cmocka_unit_test(an_announced_change_is_followed_by_the_time_it_counts_as_converged),
        cmocka_unit_test(bad_values_do_not_stay_in_the_history),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The classic TAA modes on a scene that is traced exactly: a striped wall under a moving, turning camera. */
#include <cglm/cglm.h>
#include <stdlib.h>

#include "image/convert.h"
#include "tests/post/harness.h"

enum { WIDTH = 96, HEIGHT = 64, PIXELS = WIDTH * HEIGHT, FRAMES = 24, MARGIN = 8 };

static const float near = 0.5f, far = 50;

typedef struct camera {
    mat4 view, projection, to_clip, to_world;
} camera;

static camera camera_at(int frame, const tw_frame *conventions) {
    camera c;
    float t = (float)frame;
    glm_lookat((vec3){0.05f * t, 0.03f * t, 5}, (vec3){0.02f * t, 0.05f * t, 0}, GLM_YUP, c.view);
    glm_perspective(0.8f, (float)WIDTH / HEIGHT, near, far, c.projection);
    float sign = conventions->reversed_depth ? -1 : 1, half = conventions->depth_zero_to_one ? 0.5f : 1;
    mat4 remap = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, sign * half, 0}, {0, 0, 1 - half, 1}};
    glm_mat4_mul(remap, c.projection, c.projection);
    glm_mat4_mul(c.projection, c.view, c.to_clip);
    glm_mat4_inv(c.to_clip, c.to_world);
    return c;
}

static void transform(mat4 matrix, vec3 point, vec3 result) {
    vec4 v = {point[0], point[1], point[2], 1};
    glm_mat4_mulv(matrix, v, v);
    glm_vec3_divs(v, v[3], result);
}

/* The wall is z = 0. `x` and `y` are in 0..1 from the top left. */
static float trace(camera *c, float x, float y, vec3 hit) {
    vec3 a, b;
    transform(c->to_world, (vec3){2 * x - 1, 1 - 2 * y, 0.1f}, a);
    transform(c->to_world, (vec3){2 * x - 1, 1 - 2 * y, 0.9f}, b);
    glm_vec3_lerp(a, b, a[2] / (a[2] - b[2]), hit);
    return sinf(7 * hit[0] + 2 * hit[1]) * sinf(6 * hit[1] - hit[0]) > 0 ? 0.3f : 0.02f;
}

/* A mistake for the renderer to make in its motion vectors. */
static enum { NONE, WRONG_SIGN, JITTERED } fault;

static void draw(harness *h, int frame, int width, int height) {
    static vec4 color[PIXELS];
    static float depth[PIXELS], motion[PIXELS][2];
    tw_frame *f = &h->run.frame;
    camera now = camera_at(frame, f), before = camera_at(frame - 1, f);
    float last_jitter[2];
    tw_post_jitter(&h->params, frame - 1, last_jitter);
    tw_post_jitter(&h->params, frame, f->jitter);
    memcpy(f->view, now.view, sizeof f->view);
    memcpy(f->projection, now.projection, sizeof f->projection);
    camera jittered = now;
    tw_jitter_projection(f->jitter, width, height, (float *)jittered.projection);
    glm_mat4_mul(jittered.projection, now.view, jittered.to_clip);
    glm_mat4_inv(jittered.to_clip, jittered.to_world);
    for (int i = 0; i < width * height; i++) {
        int y = f->bottom_up ? height - 1 - i / width : i / width;
        vec3 hit, here, there;
        glm_vec4_fill(color[i], trace(&jittered, ((float)(i % width) + 0.5f) / (float)width,
                                      ((float)y + 0.5f) / (float)height, hit));
        transform(now.to_clip, hit, here);
        transform(before.to_clip, hit, there);
        depth[i] = f->depth_zero_to_one ? here[2] : 0.5f * here[2] + 0.5f;
        motion[i][0] = 0.5f * (there[0] - here[0]) * (float)width;
        motion[i][1] = 0.5f * (here[1] - there[1]) * (float)height;
        for (int axis = 0; axis < 2; axis++) {
            if (fault == WRONG_SIGN) motion[i][axis] *= -1;
            if (fault == JITTERED) motion[i][axis] += f->jitter[axis] - last_jitter[axis];
        }
    }
    test_upload(&h->textures.color, GL_RGBA16F, width, height, 4, color[0]);
    test_upload(&h->textures.depth, GL_DEPTH_COMPONENT32F, width, height, 1, depth);
    if (f->motion_has_camera) test_upload(&h->textures.motion, GL_RG16F, width, height, 2, motion[0]);
}

/* The last frame's mean distance from 64 samples a pixel, in linear light. */
static double error_of(tw_taa_mode mode, tw_frame conventions, float scale) {
    harness h = harness_create();
    h.params.taa.mode = mode;
    h.params.taa.upscale = true;
    h.params.render.scale = scale;
    h.run = (tw_post_run_desc){.frame = conventions, .width = WIDTH, .height = HEIGHT};
    int size[2];
    tw_post_scene_size(&h.params, WIDTH, HEIGHT, size);
    for (int frame = 0; frame <= FRAMES; frame++) {
        draw(&h, frame, size[0], size[1]);
        harness_run(&h);
    }
    uint8_t *result = harness_final(&h);
    camera c = camera_at(FRAMES, &conventions);
    double sum = 0;
    for (int y = MARGIN; y < HEIGHT - MARGIN; y++)
        for (int x = MARGIN; x < WIDTH - MARGIN; x++) {
            float truth = 0, offset[2];
            for (int sample = 1; sample <= 64; sample++) {
                tw_halton_jitter(sample, offset);
                truth += trace(&c, ((float)x + 0.5f + offset[0]) / WIDTH,
                               ((float)y + 0.5f + offset[1]) / HEIGHT, (vec3){0}) /
                         64;
            }
            sum += powf(tw_srgb_to_linear((float)result[4 * (y * WIDTH + x)] / 255) - truth, 2);
        }
    free(result);
    harness_destroy(&h);
    return sqrt(sum / PIXELS);
}

static void follows_the_camera_in_every_convention(void **state) {
    (void)state;
    const tw_frame usual = {.has_camera = true},
                   others[] = {
                       {.has_camera = true, .bottom_up = true},
                       {.has_camera = true, .reversed_depth = true, .depth_zero_to_one = true},
                       {.has_camera = true, .motion_has_camera = true, .bottom_up = true},
                   };
    double aliased = error_of(TW_TAA_OFF, usual, 1);
    for (tw_taa_mode mode = TW_TAA_CLAMP; mode <= TW_TAA_VARIANCE; mode++) {
        double followed = error_of(mode, usual, 1);
        assert_between(followed, 0, 0.5 * error_of(mode, (tw_frame){0}, 1));
        if (mode == TW_TAA_VARIANCE) assert_between(followed, 0, 0.7 * aliased);
        for (size_t i = 0; i < TW_COUNT(others); i++)
            assert_near(error_of(mode, others[i], 1), followed, 0.02 * followed);
    }
}

/* The test above holds the stack's own vectors to within 2% of true ones, which these are far from. */
static void faulty_motion_vectors_would_be_noticed(void **state) {
    (void)state;
    const tw_frame given = {.has_camera = true, .motion_has_camera = true};
    double right = error_of(TW_TAA_VARIANCE, given, 1), wrong[2];
    for (fault = WRONG_SIGN; fault <= JITTERED; fault++)
        wrong[fault - WRONG_SIGN] = error_of(TW_TAA_VARIANCE, given, 1);
    fault = NONE;
    assert_between(fmin(wrong[0], wrong[1]) / right, 1.1, INFINITY);
}

static void jitter_is_halton_2_3(void **state) {
    (void)state;
    static const double points[][2] = {{1 / 2.0, 1 / 3.0}, {1 / 4.0, 2 / 3.0}, {3 / 4.0, 1 / 9.0}};
    tw_post_params params = tw_post_defaults();
    params.taa.mode = TW_TAA_VARIANCE;
    params.taa.jitter_samples = 3;
    params.taa.jitter_scale = 2;
    for (int frame = -3; frame < 6; frame++) {
        float jitter[2];
        tw_post_jitter(&params, frame, jitter);
        for (int axis = 0; axis < 2; axis++)
            assert_near(jitter[axis], 2 * (points[(frame + 3) % 3][axis] - 0.5), 1e-6);
    }
}

static void upscaling_beats_stretching(void **state) {
    (void)state;
    const tw_frame usual = {.has_camera = true};
    assert_between(error_of(TW_TAA_VARIANCE, usual, 0.5f), 0, 0.8 * error_of(TW_TAA_OFF, usual, 0.5f));
}

static void a_bright_hairline_makes_no_firefly(void **state) {
    (void)state;
    static vec4 color[PIXELS];
    harness h = harness_create();
    h.params.taa.mode = TW_TAA_VARIANCE;
    h.params.taa.sharpen = 1;
    for (int frame = 0; frame < 32; frame++) {
        tw_post_jitter(&h.params, frame, h.run.frame.jitter);
        for (int y = 0; y < HEIGHT; y++)
            for (int x = 0; x < WIDTH; x++) {
                float distance =
                    (float)y + h.run.frame.jitter[1] - 0.3f * ((float)x + h.run.frame.jitter[0]) - 10;
                glm_vec4_fill(color[y * WIDTH + x], fabsf(distance) < 0.4f ? 50 : 0.05f);
            }
        test_upload(&h.textures.color, GL_RGBA16F, WIDTH, HEIGHT, 4, color[0]);
        harness_run(&h);
        float *result = harness_target(&h, "taa"), brightest = 0;
        for (int i = 0; i < 4 * PIXELS; i++)
            brightest = fmaxf(brightest, result[i]);
        assert_between(brightest, 1, 100.1);
        free(result);
    }
    harness_destroy(&h);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(follows_the_camera_in_every_convention),
        cmocka_unit_test(faulty_motion_vectors_would_be_noticed),
        cmocka_unit_test(jitter_is_halton_2_3),
        cmocka_unit_test(upscaling_beats_stretching),
        cmocka_unit_test(a_bright_hairline_makes_no_firefly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

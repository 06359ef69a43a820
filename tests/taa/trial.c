#include "tests/taa/trial.h"

#include <math.h>
#include <stdlib.h>

#include "image/convert.h"
#include "post/stack.h"

enum { PIXELS = WIDTH * HEIGHT, TRAIL_FRAMES = 4 };

tw_post_params trial_params(tw_taa_mode mode) {
    tw_post_params params = tw_post_defaults();
    params.ao.enabled = params.gi.enabled = params.bloom.enabled = params.output.dither = false;
    params.tonemap.curve = TW_TONEMAP_NONE;
    params.taa.mode = mode;
    params.taa.sharpen = 0;
    return params;
}

void draw(drawing *d, sequence scene, int frame, const float jitter[2]) {
    const float step[2] = {(float)WIDTH / d->width, (float)HEIGHT / d->height};
    for (int y = 0, i = 0; y < d->height; y++)
        for (int x = 0; x < d->width; x++, i++) {
            point seen = scene((x + 0.5f + jitter[0]) * step[0], (y + 0.5f + jitter[1]) * step[1], frame);
            memcpy(d->color + 4 * i, seen.color, sizeof seen.color);
            d->color[4 * i + 3] = 1;
            d->depth[i] = seen.depth;
            for (int axis = 0; axis < 2; axis++)
                d->motion[2 * i + axis] = seen.motion[axis] / step[axis];
        }
}

void play(player *p, sequence scene, int frame, tw_post_run_desc run) {
    static drawing d;
    int size[2];
    tw_post_scene_size(run.params, WIDTH, HEIGHT, size);
    tw_post_jitter(run.params, run.phase, run.frame.jitter);
    d.width = size[0], d.height = size[1];
    draw(&d, scene, frame, run.frame.jitter);
    if (run.held) memset(d.motion, 0, sizeof d.motion);
    test_upload(&p->color, GL_RGBA16F, d.width, d.height, 4, d.color);
    test_upload(&p->depth, GL_R32F, d.width, d.height, 1, d.depth);
    test_upload(&p->motion, GL_RG16F, d.width, d.height, 2, d.motion);

    tw_error error;
    if (!p->post) assert_ok(p->post = tw_post_create(test_device(), &error));
    run.frame.color = p->color.id;
    run.frame.depth = p->depth.id;
    run.frame.motion = p->motion.id;
    run.width = WIDTH;
    run.height = HEIGHT;
    assert_ok(tw_post_run(p->post, &run, &error));
}

/* TAA's own result where it has the output's size, as that keeps what is brighter than white. */
float *player_picture(player *p) {
    const tw_target *taa = tw_post_find_target(p->post, "taa", NULL);
    if (taa && taa->texture.width == WIDTH) return test_download(taa->texture.id, GL_FLOAT);
    float *picture = test_download(tw_post_texture(p->post), GL_FLOAT);
    for (int i = 0; i < 4 * PIXELS; i++)
        picture[i] = tw_srgb_to_linear(picture[i]);
    return picture;
}

void player_stop(player *p) {
    tw_post_destroy(p->post);
    tw_texture_release(test_device(), &p->color);
    tw_texture_release(test_device(), &p->depth);
    tw_texture_release(test_device(), &p->motion);
}

const float *truth(sequence scene, int frame) {
    typedef struct known {
        sequence scene;
        int frame;
        struct known *next;
        float picture[4 * PIXELS];
    } known;
    static known *all;
    for (known *k = all; k; k = k->next)
        if (k->scene == scene && k->frame == frame) return k->picture;

    known *k = calloc(1, sizeof *k);
    k->scene = scene, k->frame = frame, k->next = all;
    all = k;
    for (int sample = 1; sample <= 256; sample++) {
        float jitter[2];
        tw_halton_jitter(sample, jitter);
        for (int y = 0, i = 0; y < HEIGHT; y++)
            for (int x = 0; x < WIDTH; x++, i++) {
                point seen = scene(x + 0.5f + jitter[0], y + 0.5f + jitter[1], frame);
                for (int c = 0; c < 3; c++)
                    k->picture[4 * i + c] += seen.color[c] / 256;
            }
    }
    return k->picture;
}

static float steps_between(float a, float b) {
    assert_true(isfinite(a));
    return 255 * (tw_linear_to_srgb(fminf(a, 1)) - tw_linear_to_srgb(fminf(b, 1)));
}

double picture_error(const float *picture, const float *reference) {
    double sum = 0;
    for (int i = 0; i < 4 * PIXELS; i++)
        if (i % 4 < 3) sum += fabsf(steps_between(picture[i], reference[i]));
    return sum / (3 * PIXELS);
}

/* How many frames ago a mover was last on a pixel, up to one more than TRAIL_FRAMES. */
static int frames_uncovered(sequence scene, int x, int y, int frame) {
    for (int ago = 0; ago <= TRAIL_FRAMES; ago++)
        if (scene(x + 0.5f, y + 0.5f, frame - ago).motion[0] != 0) return ago;
    return TRAIL_FRAMES + 1;
}

typedef struct mean {
    double sum, count;
} mean;

static void add(mean *m, double value) {
    m->sum += fabs(value);
    m->count++;
}

typedef struct tally {
    mean flicker, trail;
    double light, true_light;
    float last[4 * PIXELS]; /* the differences in the frame before */
} tally;

static void tally_frame(tally *t, sequence scene, int frame, const float *picture) {
    const float *right = truth(scene, frame), *before = truth(scene, frame - (frame > FIRST_SCORED));
    float darkest = INFINITY;
    for (int i = 0; i < PIXELS; i++)
        darkest = fminf(darkest, right[4 * i + 1]);
    for (int i = 0; i < PIXELS; i++) {
        int ago = frames_uncovered(scene, i % WIDTH, i / WIDTH, frame);
        /* A mover may cover part of a pixel and miss its centre. */
        bool still = ago > TRAIL_FRAMES && right[4 * i] == before[4 * i];
        for (int c = 4 * i; c < 4 * i + 3; c++) {
            float difference = steps_between(picture[c], right[c]);
            if (still && frame > FIRST_SCORED) add(&t->flicker, difference - t->last[c]);
            if (ago > 0 && ago <= TRAIL_FRAMES) add(&t->trail, difference);
            t->last[c] = difference;
        }
        t->light += picture[4 * i + 1] - darkest;
        t->true_light += right[4 * i + 1] - darkest;
    }
}

score run_trial(sequence scene, tw_post_params params, int first_frame) {
    player p = {0};
    score result = {0};
    tally t = {0};
    for (int frame = first_frame; frame <= LAST_SCORED; frame++) {
        play(&p, scene, frame,
             (tw_post_run_desc){.params = &params, .phase = frame, .lead_in = frame < FIRST_SCORED});
        if (frame < FIRST_SCORED) continue;
        float *picture = player_picture(&p);
        result.frame_error[frame] = picture_error(picture, truth(scene, frame));
        result.error += result.frame_error[frame] / (LAST_SCORED - FIRST_SCORED + 1);
        tally_frame(&t, scene, frame, picture);
        free(picture);
    }
    player_stop(&p);
    result.flicker = t.flicker.sum / fmax(t.flicker.count, 1);
    result.trail = t.trail.sum / fmax(t.trail.count, 1);
    result.brightness = t.light / t.true_light;
    return result;
}

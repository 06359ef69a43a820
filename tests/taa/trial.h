/* Plays a sequence through the real stack, and scores TAA's result against the truth. */
#pragma once

#include "tests/support/gl.h"
#include "tests/taa/sequences.h"

enum { FIRST_SCORED = 22, LAST_SCORED = LAST_FRAME };

/* In 8-bit steps of sRGB, as docs/taa.md defines them. */
typedef struct score {
    double error, flicker, trail;
    double frame_error[LAST_SCORED + 1];
    double
        brightness; /* the light in the pictures over that in the truth, with the darkest level taken off */
} score;

/* Without sharpening, and with nothing after TAA but the sRGB curve. */
tw_post_params trial_params(tw_taa_mode mode);

/* The history starts at `first_frame`. */
score run_trial(sequence scene, tw_post_params params, int first_frame);

/* For tests that steer the stack themselves. A picture is WIDTH by HEIGHT of RGBA, linear, from malloc. */
typedef struct player {
    tw_post *post;
    tw_texture color, depth, motion;
} player;

/* Textures of a frame, with the jitter that it was drawn at. */
typedef struct drawing {
    int width, height;
    float color[4 * WIDTH * HEIGHT], depth[WIDTH * HEIGHT], motion[2 * WIDTH * HEIGHT];
} drawing;

void draw(drawing *d, sequence scene, int frame, const float jitter[2]); /* at the size that `d` has */
void play(player *p, sequence scene, int frame, tw_post_run_desc run);
float *player_picture(player *p);
void player_stop(player *p);

/* The mean of 256 samples a pixel. It lasts until the program ends. */
const float *truth(sequence scene, int frame);
double picture_error(const float *picture, const float *reference);

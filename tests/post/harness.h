/* A stack with one frame's textures, for the tests of the chain. Any failure fails the test. */
#pragma once

#include "post/stack.h"
#include "tests/support/gl.h"

typedef struct harness {
    tw_post *post;
    tw_post_params params;
    tw_post_run_desc run; /* `params` and the frame's textures are filled in by harness_desc */
    tw_frame_textures textures;
} harness;

/* Starts with every effect off and no tone map. */
harness harness_create(void);
void harness_destroy(harness *h);

/* Gives every stage from TAA on some work. */
void use_everything(tw_post_params *params);

/* Makes a random_picture the frame's colour. */
void harness_show(harness *h, int width, int height, uint32_t seed);

const tw_post_run_desc *harness_desc(harness *h);
void harness_run(harness *h);

/* RGBA, from malloc. */
uint8_t *harness_final(const harness *h);
float *harness_target(harness *h, const char *name);

/* 0..1, repeatable from `state`. */
float random_unit(uint32_t *state);

/* RGBA from malloc: hard-edged HDR blocks with noise and varying alpha. */
float *random_picture(int width, int height, uint32_t seed);

/* Gives a row of the table a random allowed value. A file is left as it is. */
void randomize_param(const tw_param *row, tw_post_params *params, uint32_t *state);

/* A smooth, strongly coloured cube. `rgb` needs room for its entries. */
tw_lut warm_lut(int size, float *rgb);

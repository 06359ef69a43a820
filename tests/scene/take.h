/* Exact pictures of a scene, as floats. */
#pragma once

#include "tests/support/engine.h"

typedef struct take {
    const char *target;       /* NULL for `hdr`: the scene as it was drawn */
    const char *set, *camera; /* JSON, over the live state */
    int frame, warmup, samples;
} take;

#define TAKE(engine, ...) take_picture(engine, (take){__VA_ARGS__})
#define SHOT(engine, ...) take_shot(engine, (take){__VA_ARGS__})
#define NO_TAA "{'taa.mode': 'off'}"

tw_shot take_shot(tw_engine *engine, take t);
tw_image take_picture(tw_engine *engine, take t);

/* `final` in 8 bits. Frees the shot. */
tw_image take_final(tw_engine *engine, tw_shot shot);

/* The pixel at these shares of the width and height. */
const float *pixel_at(const tw_image *image, double u, double v);

/* One channel between pixels, whose centres are at whole numbers. */
float tap(const tw_image *image, double x, double y, int channel);

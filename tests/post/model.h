/* docs/post-stack.md written out plainly in doubles, one effect at a time, to check the shaders against. */
#pragma once

#include "tonewire/post.h"

typedef struct model_color {
    double c[4];
} model_color;

typedef struct model_picture {
    int width, height;
    model_color *pixels; /* from malloc */
} model_picture;

model_picture model_load(int width, int height, const float *rgba); /* and makes it safe */

/* One frame of TAA at the scene's size. `history` is empty at first, and is replaced. */
typedef struct model_frame {
    model_picture color;
    const float *depth, *motion, *reactive;
    int age;
} model_frame;

model_picture model_taa(const tw_post_params *params, const model_frame *frame, model_picture *history);

/* Bloom to finish, without noise. The result is sRGB-encoded. Frees `scene`. */
model_picture model_display(const tw_post_params *params, model_picture scene, int width, int height);

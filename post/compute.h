/* One dispatch of a compute shader, with everything that it reads and writes named in one place. */
#pragma once

#include "post/program.h"
#include "post/texture.h"

/* A pass binds nothing beyond these units, so they are all of a host's that need saving. */
enum { TW_MAX_INPUTS = 8, TW_MAX_OUTPUTS = 8, TW_MAX_BUFFERS = 4 };

typedef struct tw_compute_desc {
    const char *shader;        /* a file of post/shaders, or else */
    const tw_program *program; /* a program of the caller's */
    tw_define defines[TW_MAX_DEFINES];

    /* Each one's place is its `binding` in the shader. Any may be NULL, empty or 0. */
    const tw_texture *inputs[TW_MAX_INPUTS];   /* samplers: bilinear, clamped to the edge */
    const tw_texture *outputs[TW_MAX_OUTPUTS]; /* images: level 0, readable too */
    GLuint buffers[TW_MAX_BUFFERS];            /* shader storage */
    unsigned point_inputs;                     /* a bit for each input that is sampled without filtering */

    tw_uniform uniforms[TW_MAX_UNIFORMS];
    int threads[2]; /* rounded up to whole groups; by default one for each pixel of outputs[0] */
} tw_compute_desc;

/* Later dispatches see what this one writes. Anything else that reads it needs a memory barrier first. */
bool tw_compute(tw_device *device, const tw_compute_desc *desc, tw_error *error);

static inline int tw_divide_up(int count, int step) {
    return (count + step - 1) / step;
}

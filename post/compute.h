/* One dispatch of a compute shader, with everything that it reads and writes named in one place. */
#pragma once

#include "post/program.h"
#include "post/texture.h"

/* A pass binds nothing beyond these units, so they are all of a host's that need saving. */
enum { TW_MAX_INPUTS = 8, TW_MAX_OUTPUTS = 8, TW_MAX_BUFFERS = 4 };

/* Barriers. Most passes make a picture for others to sample, which a GPU waits least for. */
#define TW_SAMPLED GL_TEXTURE_FETCH_BARRIER_BIT
#define TW_ANY_ACCESS                                                                                        \
    (TW_SAMPLED | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT | GL_FRAMEBUFFER_BARRIER_BIT |                          \
     GL_TEXTURE_UPDATE_BARRIER_BIT | GL_PIXEL_BUFFER_BARRIER_BIT)

typedef struct tw_compute_desc {
    const char *shader;        /* a file of post/shaders, or else */
    const tw_program *program; /* a program of the caller's */
    tw_define defines[TW_MAX_DEFINES];
    tw_define switches[TW_MAX_SWITCHES];

    /* Each one's place is its `binding` in the shader. Any may be NULL, empty or 0. */
    const tw_texture *inputs[TW_MAX_INPUTS];   /* samplers: bilinear, clamped to the edge */
    const tw_texture *outputs[TW_MAX_OUTPUTS]; /* images: level 0, readable too */
    GLuint buffers[TW_MAX_BUFFERS];            /* shader storage */
    unsigned point_inputs;                     /* a bit for each input that is sampled without filtering */
    GLbitfield barrier; /* how its results are used next; by default in any way that a dispatch can */

    tw_uniform uniforms[TW_MAX_UNIFORMS];
    int threads[2]; /* rounded up to whole groups; by default one for each pixel of outputs[0] */
    int rows; /* for a shader that includes strip.glsl: the rows of that area that one thread walks down */
} tw_compute_desc;

bool tw_compute(tw_device *device, const tw_compute_desc *desc, tw_error *error);

/* Adds the defines, switches, inputs and uniforms of `more`, which a shared include needs, to a pass's own.
 */
void tw_compute_add(tw_compute_desc *desc, const tw_compute_desc *more);

/* The uniform that fetch.glsl's `fetch` needs: the scale and offset from a pixel, counted from the top, to
 * uv. */
#define TW_GRID(label, texture)                                                                              \
    TW_UNIFORM(label, 1.0 / (texture)->width, ((texture)->bottom_up ? -1.0 : 1.0) / (texture)->height,       \
               0.5 / (texture)->width,                                                                       \
               (texture)->bottom_up ? 1 - 0.5 / (texture)->height : 0.5 / (texture)->height)

static inline int tw_divide_up(int count, int step) {
    return (count + step - 1) / step;
}

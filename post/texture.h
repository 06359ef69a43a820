/* Textures that know their size and format. A zeroed one is empty. */
#pragma once

#include "post/device.h"

typedef struct tw_texture {
    GLuint id;
    GLenum format; /* sized: GL_RGBA16F */
    int width, height;
    int depth;   /* above 0 for a 3D texture */
    int samples; /* above 0 for a multisample texture */
    int levels;  /* 0 counts as 1 */

    /* Of the contents. A pass's own output is neither. */
    bool bottom_up; /* row 0 is the bottom of the picture */
    bool unsafe;    /* may hold NaN, infinities and negative colour */
} tw_texture;

/* Gives `texture` the format, size, samples and levels of `shape`. If it has them already, its contents stay;
 * otherwise they are undefined. After a failure it is empty. */
bool tw_texture_ensure(tw_device *device, tw_texture *texture, const char *label, tw_texture shape,
                       tw_error *error);
void tw_texture_release(tw_device *device, tw_texture *texture);

/* Describes somebody else's 2D or 2D multisample texture. Errors call it "the `role` texture". */
bool tw_texture_describe(tw_device *device, GLuint id, const char *role, tw_texture *texture,
                         tw_error *error);

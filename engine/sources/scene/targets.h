/* A framebuffer and the textures that it draws into. A zeroed one is empty. Render thread. */
#pragma once

#include "post/texture.h"

enum { TW_ATTACH_COLOR, TW_ATTACH_MOTION, TW_ATTACH_REACTIVE, TW_ATTACH_DEPTH, TW_ATTACH_COUNT };

typedef struct tw_targets {
    GLuint framebuffer;
    tw_texture textures[TW_ATTACH_COUNT];
} tw_targets;

typedef struct tw_targets_desc {
    const char *label;
    int width, height, samples;
    int color_levels;
    GLenum formats[TW_ATTACH_COUNT]; /* 0 leaves an attachment out, and must do so in every call */
} tw_targets_desc;

bool tw_targets_ensure(tw_device *device, tw_targets *targets, const tw_targets_desc *desc, tw_error *error);
void tw_targets_release(tw_device *device, tw_targets *targets);

/* Draws into `area` from now on, through a viewport of the whole target. */
void tw_targets_bind(tw_device *device, const tw_targets *targets, tw_rect area);

/* Zeroes that area of every attachment. Depth is reversed, so zero is far away. */
void tw_targets_clear(tw_device *device);

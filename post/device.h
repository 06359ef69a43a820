/* One OpenGL context's functions, and what its stacks and scenes share. Only the thread on which the context
 * is current may use it. */
#pragma once

#include <glad/gl.h>

#include "post/guard.h"
#include "tonewire/post.h"

#define TW_COUNT(array) (sizeof(array) / sizeof *(array))

struct tw_device {
    GladGLContext gl;
    tw_device_info info;
    tw_log log;
    tw_shader_cache cache;
    bool exclusive;

    struct tw_program *programs; /* every variant compiled so far */
    GLuint linear, nearest;      /* samplers that clamp to the edge and ignore mipmaps */

    tw_guard guard; /* a host's state, while the library draws */
};

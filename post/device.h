/* One OpenGL context's functions, and what its stacks and scenes share. Only the thread on which the context
 * is current may use it. */
#pragma once

#include <glad/gl.h>

#include "post/guard.h"
#include "tonewire/post.h"

#define TW_COUNT(array) (sizeof(array) / sizeof *(array))

/* What a dispatch does about programs that are yet to be compiled. */
typedef enum tw_pace {
    TW_PACE_EXACT,     /* waits for the general one, and uses no other */
    TW_PACE_REALTIME,  /* changes to the specialised one once the driver has compiled it in the background */
    TW_PACE_REHEARSAL, /* has the driver start on the general one, and dispatches nothing */
} tw_pace;

struct tw_device {
    GladGLContext gl;
    tw_device_info info;
    tw_log log;
    tw_shader_cache cache;
    bool exclusive;

    struct tw_program *programs; /* every variant compiled so far */
    int programs_built;          /* a run in which this grows has paid for a compilation */
    tw_pace pace;
    GLuint linear, nearest; /* samplers that clamp to the edge and ignore mipmaps */

    tw_guard guard; /* a host's state, while the library draws */
};

/* A host's OpenGL state, put aside while the library draws (see tw_device_enter in post/status.h). */
#pragma once

#include <glad/gl.h>

/* The library binds nothing past these units and binding points. */
enum { TW_GUARD_TEXTURES = 16, TW_GUARD_IMAGES = 8, TW_GUARD_BLOCKS = 8 };

enum { TW_GUARD_DRAW_BUFFERS = 8, TW_GUARD_VIEWPORTS = 16 }; /* what OpenGL 4.5 promises */

typedef struct tw_gl_bindings {
    GLint program, pipeline, vertex_array, draw_framebuffer, read_framebuffer, renderbuffer, active_texture;
    GLint buffers[10];
    GLint textures[TW_GUARD_TEXTURES][11], samplers[TW_GUARD_TEXTURES];
    struct {
        GLint texture, level, layered, layer, access, format;
    } images[TW_GUARD_IMAGES];
    struct {
        GLint64 buffer, start, size;
    } blocks[2][TW_GUARD_BLOCKS]; /* uniform, storage */
} tw_gl_bindings;

typedef struct tw_gl_settings {
    GLboolean switches[32];
    GLint pixel_store[16];
    struct tw_gl_draw_buffer {
        GLboolean blend, mask[4];
        GLint equation[2], source[2], destination[2]; /* colour, alpha */
    } draw_buffers[TW_GUARD_DRAW_BUFFERS];
    GLfloat viewports[TW_GUARD_VIEWPORTS][4];
    GLdouble depth_ranges[TW_GUARD_VIEWPORTS][2];
    GLboolean scissor_tests[TW_GUARD_VIEWPORTS];
    GLint scissor[4], clip_origin, clip_depth, depth_function, depth_mask, cull_face, front_face;
    GLint polygon_mode[2], provoking_vertex, clamp_read;
    GLfloat polygon_offset[2], clear_color[4], clear_depth;
} tw_gl_settings;

/* Zero is ready for use. */
typedef struct tw_guard {
    int depth;
    tw_gl_bindings bindings;
    tw_gl_settings settings;
} tw_guard;

/* Calls nest; only the outermost pair does anything. */
void tw_guard_enter(tw_guard *guard, const GladGLContext *gl);
void tw_guard_leave(tw_guard *guard, const GladGLContext *gl);

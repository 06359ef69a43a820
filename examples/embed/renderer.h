/* The host's own renderer: a ring of cubes around a lamp. It knows nothing of Tonewire. */
#pragma once

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>
#include <cglm/cglm.h>

enum { COLOR, MOTION, REACTIVE, NORMALS, DEPTH, ATTACHMENTS };

typedef struct renderer {
    GLuint program, vertices, framebuffer, attachments[ATTACHMENTS];
    GLuint normals, normals_framebuffer; /* resolved */
    int width, height, samples;
} renderer;

typedef struct shot {
    int width, height, samples;
    float time, previous_time, lamp;
    mat4 view, projection; /* with reversed depth in 0..1 */
} shot;

renderer renderer_create(void);
void renderer_destroy(renderer *r);

/* Fills in the shot's matrices. */
void renderer_aim(shot *s);
void renderer_draw(renderer *r, shot *s);

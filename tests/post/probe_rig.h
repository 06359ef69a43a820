/* A stack with a frame to run on and a way to ask about it, and rooms whose depth is known exactly. */
#pragma once

#include "post/inspect.h"
#include "tests/support/gl.h"

typedef struct probe_rig {
    tw_post *post;
    tw_readbacks *pool;
    tw_post_params params; /* neutral to begin with */
    tw_post_run_desc run;
    tw_texture color, depth, motion, reactive;
    tw_query query; /* the last that was asked */
} probe_rig;

/* For cmocka: `*state` is the rig. */
int probe_rig_open(void **state);
int probe_rig_close(void **state);
#define probe_test(test) cmocka_unit_test_setup_teardown(test, probe_rig_open, probe_rig_close)

/* Sets the frame's colour from a function of the pixel. */
void probe_paint(probe_rig *rig, int width, int height, void (*paint)(int x, int y, float rgba[4]));
void probe_run(probe_rig *rig);

/* The answer lasts until the next question. */
bool probe_try(probe_rig *rig, tw_query query, tw_error *error);
const tw_query *probe_ask(probe_rig *rig, tw_query query);
const tw_image *probe_floats(probe_rig *rig, const char *target);
const float *float_pixel(const tw_image *image, int x, int y);
const uint8_t *byte_pixel(const tw_image *image, int x, int y);

/* A white floor at y = 0, and perhaps a red wall at z = -4, seen from (0, height, 0) looking down -z. */
typedef struct probe_room {
    int width, height;
    float eye_height, pitch, roll; /* degrees; a positive pitch looks down */
    bool wall, orthographic, bottom_up, reversed;
    GLenum depth_format; /* GL_DEPTH_COMPONENT32F if 0 */
} probe_room;

void probe_build(probe_rig *rig, const probe_room *room);

/* What a pixel shows: its distance along the view axis (infinite in the sky), and its place in the world. */
float probe_trace(const probe_room *room, const float jitter[2], int x, int y, float point[3]);

/* Moving pictures given by formulas, so that their ground truth is exact. */
#pragma once

enum { WIDTH = 128, HEIGHT = 72, CHANGE_FRAME = 24, LAST_FRAME = 29 };

typedef struct point {
    float color[3], depth, motion[2];
} point;

/* What is seen at a position, in pixels of the output, in a frame. */
typedef point (*sequence)(float x, float y, int frame);

point disc_over_hairlines(float x, float y, int frame); /* still hairlines behind a striped, moving disc */
point disc_over_fence(float x, float y, int frame); /* a faster disc over thinner, dark wires and a checker */
point disc_over_grille(float x, float y, int frame);  /* a slanting path over crossed hairlines */
point slow_pan(float x, float y, int frame);          /* edges, wires and texture, all sliding */
point light_switched_on(float x, float y, int frame); /* at CHANGE_FRAME, over still texture and wires */
point light_switched_off(float x, float y, int frame);
point hairlines_dimmed(float x, float y, int frame);
point moving_shadow(float x, float y, int frame);  /* which has no motion vectors */
point shadow_at_rest(float x, float y, int frame); /* where that one is in LAST_FRAME */
point bright_wire_moving(float x, float y, int frame);
point small_lights(float x, float y, int frame); /* still, and smaller than a pixel */
point small_lights_panned(float x, float y, int frame);

/* The forward renderer: draws a model's frames for one stack. Render thread. */
#pragma once

#include "engine/sources/scene/assets.h"

typedef struct tw_canvas tw_canvas;

/* The assets must be uploaded, and outlive the canvas. `exposure` is the gain of the model's own lights. */
tw_canvas *tw_canvas_create(tw_assets *assets, float exposure, tw_error *error);
void tw_canvas_destroy(tw_canvas *canvas);

/* Expects OpenGL's default state, and leaves it so. */
bool tw_canvas_draw(tw_canvas *canvas, const tw_draw *draw, tw_frame *frame, tw_error *error);

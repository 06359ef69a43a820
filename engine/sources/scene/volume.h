/* Soft light for a still scene, baked on a coarse grid in a few hundredths of a second. No OpenGL.
 *
 * The sky's light and the lamps' are kept apart and for a unit of each, so `scene.*` needs no new bake. */
#pragma once

#include "engine/sources/scene/model.h"

typedef struct tw_volume {
    int size[3];
    float origin[3], cell_size;

    /* Four floats a cell, x varying fastest. Both are null in an empty volume. */
    float *sky; /* xyz . n + w is the share of the sky's light on a surface that faces n, bounces included */
    float *lamps; /* rgb: lamp light after bouncing, as mean radiance; a: the share of it that arrives
                     directly */
} tw_volume;

/* The model must have a setting with a cell size. */
bool tw_volume_bake(const tw_model *model, const tw_pose *pose, tw_volume *volume, tw_error *error);
void tw_volume_free(tw_volume *volume);

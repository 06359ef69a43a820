/* Joins a model's own sun and sky with the `scene.*` parameters, and keeps the sky's textures. Render thread.
 */
#pragma once

#include "engine/sources/scene/items.h"
#include "engine/sources/scene/params.h"

typedef struct tw_lighting {
    uint64_t key; /* of the environment that the rest was made from */
    float harmonics[9][3], horizon[3];
    GLuint reflections;
    tw_texture picture;
} tw_lighting;

/* A file's first directional light stands in for the sun, and so casts shadows. Else TW_NONE. */
int tw_sun_light(const tw_model *model);

/* Binds the sky's textures and fills in the block, but for its shadow fields and times. `exposure` is the
 * gain of the model's own lights. */
bool tw_lighting_update(tw_lighting *lighting, const tw_items *items, const tw_scene_params *params,
                        float exposure, tw_lighting_block *block, tw_error *error);
void tw_lighting_release(tw_lighting *lighting, tw_device *device);

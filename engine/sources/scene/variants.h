/* Which shader draws a primitive: one with just the maps, layers and lights that it needs. Render thread. */
#pragma once

#include "engine/sources/scene/assets.h"

extern const tw_embedded tw_scene_shaders[];

/* For the model's primitive `index`; compiled on first use. */
const tw_program *tw_variant_for(tw_assets *assets, int index, bool deformed, bool depth_only,
                                 tw_error *error);

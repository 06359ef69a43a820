/* The sun's shadow map. It is fitted to the model, not to the view, so its edges never crawl; and what stands
 * still is drawn only when the sun moves. Render thread. */
#pragma once

#include "engine/sources/scene/items.h"
#include "engine/sources/scene/targets.h"

typedef struct tw_shadow {
    tw_targets still, all; /* `all` stays empty unless something moves */
    vec3s direction;       /* that `still` was drawn for */
    tw_rect dirty;         /* where `all` differs from `still` */
    GLuint sampler, view_buffer;
} tw_shadow;

/* Brings the map up to date for the block's sun, binds it, and fills in the block's shadow fields. */
bool tw_shadow_update(tw_shadow *shadow, const tw_items *items, tw_lighting_block *lighting, bool enabled,
                      tw_error *error);
void tw_shadow_release(tw_shadow *shadow, tw_device *device);

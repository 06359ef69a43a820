/* The `scene.*` parameters. Each is relative to a scene's own lighting, so the defaults suit every scene. */
#pragma once

#include "engine/sources/scene/environment.h"
#include "tonewire/post.h"

typedef struct tw_scene_params {
    float sun_intensity, sun_color[3];
    float sun_azimuth, sun_elevation; /* degrees from where the scene puts it */
    bool shadows;
    const tw_environment *environment; /* NULL for the scene's own sky */
    float environment_intensity, environment_rotation;
    bool background;
    float lamp_intensity, emissive_intensity;
    float haze;
} tw_scene_params;

/* The rows that describe tw_scene_params. Any thread. */
const tw_param *tw_scene_param_table(size_t *count);

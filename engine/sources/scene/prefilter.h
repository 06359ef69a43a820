/* Turns an equirectangular picture into what shading reads: spherical harmonics and a blurred cube map. */
#pragma once

#include "engine/sources/scene/environment.h"
#include "engine/sources/scene/space.h"

/* Radiance in every direction: `2 * height` columns around, and `height` rows down from the zenith. */
typedef struct tw_panorama {
    int height;
    vec3s *texels;
} tw_panorama;

vec3s tw_panorama_direction(const tw_panorama *panorama, int x, int y);
float tw_panorama_solid_angle(const tw_panorama *panorama, int y);

/* Fills in `harmonics`, `horizon`, `size` and `levels`. The height must be a power of two, from 64. */
bool tw_prefilter(const tw_panorama *panorama, tw_environment *environment, tw_error *error);

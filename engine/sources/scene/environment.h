/* Light from far away, prepared for shading. No OpenGL; any thread. */
#pragma once

#include "engine/sources/scene/setting.h"
#include "image/image.h"

enum { TW_ENVIRONMENT_LEVELS = 5 };

typedef struct tw_environment {
    uint64_t hash;
    tw_image picture; /* the file's, as TW_F16 RGBA, for the background; empty for a built-in sky */

    /* The sun is taken out of the rest, so that it can cast shadows. */
    float sun[3], sun_azimuth, sun_elevation;
    float harmonics[9][3]; /* of irradiance / pi; the terms are 1, x, y, z, xy, yz, zx, 3yy - 1, xx - zz */
    float horizon[3];      /* mean radiance */

    /* A cube map in OpenGL's order, as RGB. Level i is blurred for a roughness of i / (levels - 1). */
    int size;
    float *levels[TW_ENVIRONMENT_LEVELS];
} tw_environment;

/* An equirectangular picture. Its middle lies towards -z. */
tw_environment *tw_environment_load(const char *path, tw_error *error);
tw_environment *tw_environment_of_sky(const tw_sky *sky, tw_error *error);
void tw_environment_free(tw_environment *environment);

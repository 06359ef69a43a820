/* Light from far away: an equirectangular picture, prepared for lighting. No OpenGL; any thread. */
#pragma once

#include "tonewire/error.h"

typedef struct tw_environment tw_environment;

tw_environment *tw_environment_load(const char *path, tw_error *error);
void tw_environment_free(tw_environment *environment);

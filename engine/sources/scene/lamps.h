/* A model's lights as the shaders take them. No OpenGL; any thread. */
#pragma once

#include "engine/sources/scene/model.h"
#include "engine/sources/scene/space.h"

enum { TW_LAMPS_PER_ITEM = 64 };

/* Laid out as `Lamp` in shaders/blocks.glsl. */
typedef struct tw_lamp {
    vec3s position;
    float inverse_range2; /* 0 for no limit */
    vec3s color;
    float cone_scale;
    vec3s axis;
    float cone_offset;
} tw_lamp;

/* Light `index` in a pose. A directional light becomes a very distant, very bright one. */
tw_lamp tw_lamp_of(const tw_model *model, const tw_pose *pose, int index, float gain);

/* What `color` is multiplied by at a squared distance, leaving the cone aside. */
float tw_lamp_falloff(const tw_lamp *lamp, float distance2, float lamp_radius);

/* A gain that brings a file's lights, whatever their units, to where the default exposure shows them well. */
float tw_lamps_exposure(const tw_model *model, const tw_pose *pose, float lamp_radius);

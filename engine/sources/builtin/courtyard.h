/* What the files that build the courtyard share.
 *
 * The court lies within COURT of x = 0, from z = FAR to NEAR, and is seen looking along -z. A wall is built
 * in a frame of its own: x runs along it, and +z points into the court. */
#pragma once

#include "engine/sources/builtin/shapes.h"

enum {
    PLASTER,
    PAVING,
    MOSAIC,
    ROOF,
    LEAVES,
    FRONDS,
    METAL,
    FLAME,
    BULB,
    WINDOW,
    PAPER,
    WATER,
    MATERIAL_COUNT
};

#define BAY 2.6f
#define COURT (2.5f * BAY)
#define FAR (-9.0f)
#define NEAR (FAR + 8 * BAY)
#define STOREY 4.3f

#define CREAM V3(0.84f, 0.78f, 0.66f)
#define LIMESTONE V3(0.74f, 0.68f, 0.58f)
#define TERRACOTTA V3(0.60f, 0.19f, 0.10f)
#define IRON V3(0.03f, 0.028f, 0.026f)
#define TIMBER V3(0.13f, 0.065f, 0.035f)

void tw_courtyard_buildings(tw_builder *b);
void tw_courtyard_garden(tw_builder *b);

/* A glazed lantern `size` tall, standing on `base`, with a lamp in it unless `power` is 0. */
void tw_courtyard_lantern(tw_builder *b, vec3s base, float size, float power, float range);

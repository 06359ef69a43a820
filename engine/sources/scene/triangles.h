/* Walks over a posed model's surface on the CPU. Skins and morphs are left at rest. */
#pragma once

#include "engine/sources/scene/model.h"
#include "engine/sources/scene/space.h"

typedef struct tw_triangle {
    vec3s corners[3];    /* in the world */
    vec3s normal, color; /* the colour leaves textures out */
    float area;
    const tw_material *material;
    bool moves;
} tw_triangle;

void tw_triangles_visit(const tw_model *model, const tw_pose *pose,
                        void (*visit)(void *user, const tw_triangle *triangle), void *user);

/* Point `index` of a sequence that covers the triangle evenly. */
vec3s tw_triangle_point(const tw_triangle *triangle, int index);

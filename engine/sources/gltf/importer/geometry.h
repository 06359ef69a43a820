/* One primitive's vertices and faces, on their way into the model. */
#pragma once

#include "engine/sources/gltf/importer/importer.h"

/* The arrays are from malloc. */
typedef struct tw_geometry {
    tw_vertex *vertices;
    uint32_t *indices;
    size_t vertex_count, index_count;
    int corners; /* of a face: 1, 2 or 3; 0 if there is nothing to draw */
    bool has_joints;
    uint32_t *origins; /* for each vertex, the file's that it was made from; NULL where they are the same */
} tw_geometry;

/* assimp.c. Decodes one of a mesh's "primitives". Strips, fans and loops come back as lists. */
tw_geometry tw_geometry_read(tw_import *import, const cJSON *primitive);

/* strokes.c. Turns points and lines into thin solids, as the renderer draws only triangles. */
void tw_geometry_thicken(const tw_import *import, tw_geometry *geometry);

/* meshes.c. Refuses if the model has no room for so many more vertices. */
void tw_geometry_check_room(const tw_import *import, size_t vertex_count);

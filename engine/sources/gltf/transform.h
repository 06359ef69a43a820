/* A node's matrix from its parts, for the importer and for playback alike. */
#pragma once

#include <cglm/cglm.h>
#include <string.h>

#include "engine/sources/gltf/asset.h"

/* The rotation need not be normalised. */
static inline void tw_gltf_compose(float parts[TW_GLTF_MORPH][4], float matrix[16]) {
    versor rotation;
    memcpy(rotation, parts[TW_GLTF_ROTATION], sizeof rotation);
    glm_quat_normalize(rotation);
    mat4 made;
    glm_quat_mat4(rotation, made);
    glm_scale(made, parts[TW_GLTF_SCALE]);
    glm_vec3_copy(parts[TW_GLTF_TRANSLATION], made[3]);
    memcpy(matrix, made, sizeof made);
}

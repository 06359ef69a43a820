/* A point becomes a small tetrahedron, and a line a rod of three sides. glTF gives neither a size, so it
 * follows from the primitive's own. */
#include <cglm/cglm.h>
#include <stdlib.h>

#include "engine/sources/gltf/importer/geometry.h"

typedef struct shape {
    int vertex_count, index_count;
    float offsets[6][3]; /* across, across and along; a rod's last three vertices are at its far end */
    uint32_t indices[18];
} shape;

static const shape dot = {
    4, 12, {{1, 1, 1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}}, {0, 1, 2, 0, 3, 1, 0, 2, 3, 1, 3, 2}};
static const shape rod = {
    6,
    18,
    {{1, 0, 0}, {-0.5f, 0.87f, 0}, {-0.5f, -0.87f, 0}, {1, 0, 0}, {-0.5f, 0.87f, 0}, {-0.5f, -0.87f, 0}},
    {0, 1, 4, 0, 4, 3, 1, 2, 5, 1, 5, 4, 2, 0, 3, 2, 3, 5},
};

/* Many points get smaller, so that a scanned surface just closes. */
static float choose_radius(const tw_geometry *geometry) {
    vec3 bounds[2];
    glm_aabb_invalidate(bounds);
    for (size_t i = 0; i < geometry->vertex_count; i++) {
        glm_vec3_minv(bounds[0], geometry->vertices[i].position, bounds[0]);
        glm_vec3_maxv(bounds[1], geometry->vertices[i].position, bounds[1]);
    }
    float size = glm_aabb_size(bounds) > 0 ? glm_aabb_size(bounds) : 1;
    return size * fminf(geometry->corners == 1 ? 0.008f : 0.004f, 0.4f / sqrtf((float)geometry->index_count));
}

static void axes_along(vec3 from, vec3 to, mat3 axes) {
    glm_vec3_sub(to, from, axes[2]);
    glm_vec3_normalize(axes[2]);
    glm_vec3_crossn(fabsf(axes[2][1]) < 0.9f ? GLM_YUP : GLM_XUP, axes[2], axes[0]);
    glm_vec3_cross(axes[2], axes[0], axes[1]);
}

void tw_geometry_thicken(const tw_import *import, tw_geometry *geometry) {
    const shape *s = geometry->corners == 1 ? &dot : &rod;
    size_t count = geometry->index_count / geometry->corners;
    tw_geometry_check_room(import, count * s->vertex_count);
    tw_vertex *vertices = tw_zeroed(count * s->vertex_count, sizeof *vertices);
    uint32_t *origins = tw_zeroed(count * s->vertex_count, sizeof *origins);
    uint32_t *indices = tw_zeroed(count * s->index_count, sizeof *indices);
    float radius = choose_radius(geometry);

    for (size_t i = 0; i < count; i++) {
        const uint32_t *ends = geometry->indices + i * geometry->corners;
        mat3 axes = GLM_MAT3_IDENTITY_INIT;
        if (s == &rod)
            axes_along(geometry->vertices[ends[0]].position, geometry->vertices[ends[1]].position, axes);
        size_t first = i * s->vertex_count;
        for (int k = 0; k < s->vertex_count; k++) {
            origins[first + k] = ends[s == &rod && k >= 3];
            vertices[first + k] = geometry->vertices[origins[first + k]];
            vec3 offset;
            glm_mat3_mulv(axes, (float *)s->offsets[k], offset);
            glm_vec3_muladds(offset, radius, vertices[first + k].position);
        }
        for (int k = 0; k < s->index_count; k++)
            indices[i * s->index_count + k] = first + s->indices[k];
    }
    free(geometry->vertices);
    free(geometry->indices);
    geometry->vertices = vertices;
    geometry->vertex_count = count * s->vertex_count;
    geometry->indices = indices;
    geometry->index_count = count * s->index_count;
    geometry->origins = origins;
    geometry->corners = 3;
}

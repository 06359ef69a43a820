/* Puts the meshes that the scene shows into the model, mended, with their morph targets. */
#include <cglm/cglm.h>
#include <stdlib.h>
#include <string.h>

#include "engine/sources/gltf/importer/geometry.h"

void tw_geometry_check_room(const tw_import *import, size_t vertex_count) {
    if (import->parts[TW_GLTF_VERTICES].count + vertex_count > TW_GLTF_MAX_VERTICES)
        tw_refuse(TW_ERROR_LIMIT, "it has more vertices than the limit of %d", TW_GLTF_MAX_VERTICES);
}

static void zero_non_finite(float *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!isfinite(values[i])) values[i] = 0;
}

/* Exporters leave zeros and NaN where a face has no area. Returns whether the vertex came with a normal. */
static bool mend_vertex(tw_vertex *vertex) {
    if (!glm_vec3_isvalid(vertex->position)) tw_damaged("a vertex's position is not finite");
    glm_vec3_normalize(vertex->normal);
    bool has_normal = glm_vec3_norm2(vertex->normal) > 0.5f;
    if (!has_normal) glm_vec3_copy(GLM_YUP, vertex->normal);
    glm_vec3_normalize(vertex->tangent);
    if (!(glm_vec3_norm2(vertex->tangent) > 0.5f)) memset(vertex->tangent, 0, sizeof vertex->tangent);
    zero_non_finite((float *)vertex->uv, 4);
    zero_non_finite(vertex->color, 4);

    float *weights = vertex->weights, sum = weights[0] + weights[1] + weights[2] + weights[3];
    for (int i = 0; i < 4; i++)
        weights[i] = sum > 0 && isfinite(sum) ? weights[i] / sum : (float)(i == 0);
    return has_normal;
}

static void read_deltas(tw_import *import, const cJSON *index, const tw_geometry *geometry, float *first) {
    if (!index) return;
    tw_accessor accessor = tw_import_accessor(import, index, 3, 3);
    float *values = tw_import_floats(import, &accessor);
    zero_non_finite(values, 3 * accessor.count);
    for (size_t i = 0; i < geometry->vertex_count; i++) {
        size_t origin = geometry->origins ? geometry->origins[i] : i;
        if (origin >= accessor.count) tw_damaged("a morph target has fewer vertices than its mesh");
        glm_vec3_copy(values + 3 * origin, first + i * sizeof(tw_morph_delta) / sizeof(float));
    }
    free(values);
}

/* Returns how many there are. */
static int add_targets(tw_import *import, const cJSON *primitive, const tw_geometry *geometry) {
    tw_items targets = tw_field_items(primitive, "targets");
    tw_morph_delta *deltas = tw_import_add(import, TW_GLTF_DELTAS, targets.count * geometry->vertex_count);
    for (int i = 0; i < targets.count; i++, deltas += geometry->vertex_count) {
        read_deltas(import, tw_field(targets.at[i], "POSITION"), geometry, deltas->position);
        read_deltas(import, tw_field(targets.at[i], "NORMAL"), geometry, deltas->normal);
    }
    return targets.count;
}

static void add_primitive(tw_import *import, const cJSON *json, tw_geometry *geometry, tw_mesh *mesh) {
    bool has_normals = false;
    for (size_t i = 0; i < geometry->vertex_count; i++) {
        tw_vertex *vertex = &geometry->vertices[i];
        has_normals |= mend_vertex(vertex);
        for (int k = 0; k < 4; k++)
            if (vertex->joints[k] >= mesh->joint_count) mesh->joint_count = vertex->joints[k] + 1;
    }
    bool strokes = geometry->corners < 3;
    if (strokes) tw_geometry_thicken(import, geometry);

    tw_primitive primitive = {
        .first_vertex = tw_import_count(import, TW_GLTF_VERTICES),
        .vertex_count = geometry->vertex_count,
        .first_index = tw_import_count(import, TW_GLTF_INDICES),
        .index_count = geometry->index_count,
        .first_delta = tw_import_count(import, TW_GLTF_DELTAS),
        .material = tw_import_material(import, tw_field(json, "material"), strokes && !has_normals),
        .flat = !has_normals,
    };
    primitive.target_count = add_targets(import, json, geometry);
    tw_import_append(import, TW_GLTF_VERTICES, geometry->vertices, geometry->vertex_count);
    tw_import_append(import, TW_GLTF_INDICES, geometry->indices, geometry->index_count);
    tw_import_append(import, TW_GLTF_PRIMITIVES, &primitive, 1);

    mesh->primitive_count++;
    mesh->vertex_count += geometry->vertex_count;
    mesh->skinned |= geometry->has_joints;
    if (primitive.target_count > mesh->target_count) mesh->target_count = primitive.target_count;
}

void tw_import_meshes(tw_import *import) {
    const tw_items *meshes = &import->items[TW_MESH];
    for (int i = 0; i < meshes->count; i++) {
        tw_mesh *mesh = &import->meshes[i];
        if (!mesh->shown) continue;
        mesh->first_primitive = tw_import_count(import, TW_GLTF_PRIMITIVES);
        tw_items primitives = tw_field_items(meshes->at[i], "primitives");
        for (int p = 0; p < primitives.count; p++) {
            tw_geometry geometry = tw_geometry_read(import, primitives.at[p]);
            if (geometry.corners) add_primitive(import, primitives.at[p], &geometry, mesh);
            free(geometry.vertices);
            free(geometry.indices);
            free(geometry.origins);
        }
        int percent = 10 + 40 * (i + 1) / meshes->count;
        if (percent != 10 + 40 * i / meshes->count) tw_progress(percent, "reading meshes");
    }
    if (!tw_import_count(import, TW_GLTF_PRIMITIVES))
        tw_refuse(TW_ERROR_UNSUPPORTED, "its scene has no mesh to draw");
}

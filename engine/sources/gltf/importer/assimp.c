/* Reads a primitive with assimp.
 *
 * assimp never sees the user's file. It gets a document of one primitive, whose "files" are spans of memory
 * that have been checked already, so it opens nothing. The document also steers round what 5.2 gets wrong: it
 * takes quantised numbers for floats, mislays strides, and reports joints only by name. */
#include <assimp/cimport.h>
#include <assimp/scene.h>
#include <cglm/cglm.h>
#include <stdlib.h>
#include <string.h>

#include "engine/sources/gltf/importer/draco_faces.h"
#include "engine/sources/gltf/importer/geometry.h"
#include "engine/sources/gltf/importer/memory_files.h"

enum {
    POSITION,
    NORMAL,
    TANGENT,
    UV_0,
    UV_1,
    COLOR,
    JOINTS_0,
    WEIGHTS_0,
    JOINTS_1,
    WEIGHTS_1,
    ATTRIBUTE_COUNT
};
enum { POINTS, LINES, LINE_LOOP, LINE_STRIP, TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN };

static const struct {
    const char *name;
    int min_width, max_width;
} attributes[ATTRIBUTE_COUNT] = {
    {"POSITION", 3, 3}, {"NORMAL", 3, 3},   {"TANGENT", 4, 4},   {"TEXCOORD_0", 2, 2}, {"TEXCOORD_1", 2, 2},
    {"COLOR_0", 3, 4},  {"JOINTS_0", 4, 4}, {"WEIGHTS_0", 4, 4}, {"JOINTS_1", 4, 4},   {"WEIGHTS_1", 4, 4},
};

typedef struct request {
    tw_import *import;
    cJSON *document, *primitive;
    tw_slice files[ATTRIBUTE_COUNT + 3]; /* the document, then its buffers */
    void *unpacked[ATTRIBUTE_COUNT + 1];
    int file_count, unpacked_count;

    const cJSON *draco;
    tw_accessor accessors[ATTRIBUTE_COUNT]; /* a NULL `json` where absent */
    int color_set[ATTRIBUTE_COUNT], color_count;
    size_t vertex_count, face_count;
} request;

/* ---- Writing the document ---- */

static cJSON *append(request *r, const char *array, int *index) {
    cJSON *items = cJSON_GetObjectItemCaseSensitive(r->document, array),
          *item = tw_need(cJSON_CreateObject());
    *index = cJSON_GetArraySize(items);
    cJSON_AddItemToArray(items, item);
    return item;
}

static void add_view(request *r, cJSON *owner, tw_slice bytes) {
    int index;
    char uri[16];
    snprintf(uri, sizeof uri, "%d", r->file_count);
    r->files[r->file_count++] = bytes;
    cJSON *buffer = append(r, "buffers", &index), *view = append(r, "bufferViews", &index);
    cJSON_AddStringToObject(buffer, "uri", uri);
    cJSON_AddNumberToObject(buffer, "byteLength", (double)bytes.size);
    cJSON_AddNumberToObject(view, "buffer", index);
    cJSON_AddNumberToObject(view, "byteLength", (double)bytes.size);
    cJSON_AddNumberToObject(owner, "bufferView", index);
}

static cJSON *add_accessor(request *r, cJSON *owner, const char *key, const tw_accessor *like,
                           tw_component type) {
    int index;
    cJSON *accessor = append(r, "accessors", &index);
    cJSON_AddNumberToObject(accessor, "componentType", type);
    cJSON_AddNumberToObject(accessor, "count", (double)like->count);
    cJSON_AddStringToObject(accessor, "type", tw_field_text(like->json, "type", "SCALAR"));
    cJSON_AddNumberToObject(owner, key, index);
    return accessor;
}

/* The accessor's own bytes where they are a plain array of `type`, else a copy that is. */
static tw_slice plain_bytes(request *r, const tw_accessor *accessor, tw_component type) {
    if (accessor->packed && accessor->component == type) return accessor->bytes;
    float *values = r->unpacked[r->unpacked_count++] = tw_import_floats(r->import, accessor);
    size_t count = accessor->count * accessor->width;
    for (size_t i = 0; type == TW_UNSIGNED_INT && i < count; i++)
        memcpy(&values[i], &(uint32_t){(uint32_t)fminf(fabsf(values[i]), TW_GLTF_MAX_VERTICES)},
               sizeof(uint32_t));
    return (tw_slice){(const uint8_t *)values, count * sizeof *values};
}

/* Joints and weights travel as further colour sets. */
static void add_attribute(request *r, int which, const cJSON *index, cJSON *draco_ids) {
    tw_accessor *accessor = &r->accessors[which];
    *accessor =
        tw_import_accessor(r->import, index, attributes[which].min_width, attributes[which].max_width);
    if (accessor->count != r->vertex_count)
        tw_damaged("a mesh has %zu positions but %zu of %s", r->vertex_count, accessor->count,
                   attributes[which].name);
    char name[24];
    snprintf(name, sizeof name, "%s", attributes[which].name);
    if (which >= COLOR) snprintf(name, sizeof name, "COLOR_%d", r->color_set[which] = r->color_count++);

    cJSON *added = add_accessor(r, cJSON_GetObjectItemCaseSensitive(r->primitive, "attributes"), name,
                                accessor, TW_FLOAT);
    const cJSON *id = tw_field(tw_field(r->draco, "attributes"), attributes[which].name);
    if (id) {
        cJSON_AddNumberToObject(draco_ids, name, cJSON_GetNumberValue(id));
    } else {
        add_view(r, added, plain_bytes(r, accessor, TW_FLOAT));
        accessor->scale = 1;
    }
}

static bool needs_wide_draco(const request *r) {
    return r->draco && r->vertex_count > UINT16_MAX + 1;
}

static void write_primitive(request *r, const cJSON *json, const tw_accessor *indices, size_t mode) {
    cJSON *draco_ids = NULL;
    if (r->draco) {
        cJSON *extensions = cJSON_AddObjectToObject(r->primitive, "extensions");
        cJSON *draco = cJSON_AddObjectToObject(extensions, "KHR_draco_mesh_compression");
        add_view(r, draco, tw_import_view(r->import, r->draco));
        draco_ids = cJSON_AddObjectToObject(draco, "attributes");
    }
    for (int which = 0; which < ATTRIBUTE_COUNT; which++) {
        const cJSON *index = tw_field(tw_field(json, "attributes"), attributes[which].name);
        if (index) add_attribute(r, which, index, draco_ids);
    }
    cJSON_AddNumberToObject(r->primitive, "mode", (double)mode);
    if (!indices->json || needs_wide_draco(r)) return;
    tw_component type = r->draco ? TW_UNSIGNED_SHORT : indices->packed ? indices->component : TW_UNSIGNED_INT;
    cJSON *added = add_accessor(r, r->primitive, "indices", indices, type);
    if (!r->draco) add_view(r, added, plain_bytes(r, indices, type));
}

/* ---- Reading the answer ---- */

static const float *color_set(const request *r, const struct aiMesh *mesh, int which, size_t vertex) {
    return r->accessors[which].json ? (const float *)&mesh->mColors[r->color_set[which]][vertex] : NULL;
}

/* Keeps the four strongest of up to eight joints. */
static void read_influences(const request *r, const struct aiMesh *mesh, size_t index, tw_vertex *vertex) {
    for (int set = JOINTS_0; set <= JOINTS_1; set += 2) {
        const float *joints = color_set(r, mesh, set, index), *weights = color_set(r, mesh, set + 1, index);
        for (int i = 0; joints && weights && i < 4; i++) {
            int weakest = 0;
            for (int k = 1; k < 4; k++)
                if (vertex->weights[k] < vertex->weights[weakest]) weakest = k;
            if (!(weights[i] > vertex->weights[weakest])) continue;
            vertex->weights[weakest] = weights[i];
            vertex->joints[weakest] = (uint16_t)fminf(fmaxf(joints[i], 0), UINT16_MAX);
        }
    }
}

static void read_vertex(const request *r, const struct aiMesh *mesh, size_t i, tw_vertex *vertex) {
    memcpy(vertex->position, &mesh->mVertices[i], sizeof vertex->position);
    if (mesh->mNormals) memcpy(vertex->normal, &mesh->mNormals[i], sizeof vertex->normal);
    if (mesh->mTangents) {
        memcpy(vertex->tangent, &mesh->mTangents[i], sizeof(vec3));
        vec3 unmirrored;
        glm_cross(vertex->normal, vertex->tangent, unmirrored);
        vertex->tangent[3] = glm_dot(unmirrored, (float *)&mesh->mBitangents[i]) < 0 ? -1 : 1;
    }
    for (int set = 0; set < 2; set++) {
        if (!mesh->mTextureCoords[set]) continue;
        vertex->uv[set][0] = mesh->mTextureCoords[set][i].x;
        vertex->uv[set][1] = 1 - mesh->mTextureCoords[set][i].y; /* assimp turned it over */
    }
    const float *color = color_set(r, mesh, COLOR, i);
    for (int c = 0; c < 4; c++)
        vertex->color[c] = color && c < r->accessors[COLOR].width ? color[c] : 1;
    read_influences(r, mesh, i, vertex);
}

/* Draco scales normalised integers only if its own stream says that they are, and not every encoder does. */
static void normalise(const tw_accessor *accessor, tw_geometry *geometry, size_t offset) {
    if (!accessor->json || accessor->scale == 1) return;
    float largest = 0;
    for (size_t i = 0; i < geometry->vertex_count; i++)
        for (int c = 0; c < accessor->width; c++)
            largest = fmaxf(largest, fabsf(((float *)((char *)&geometry->vertices[i] + offset))[c]));
    for (size_t i = 0; largest >= 2 && i < geometry->vertex_count; i++)
        for (int c = 0; c < accessor->width; c++)
            ((float *)((char *)&geometry->vertices[i] + offset))[c] *= accessor->scale;
}

static void read_faces(const request *r, const struct aiMesh *mesh, tw_geometry *geometry) {
    geometry->index_count = r->face_count * geometry->corners;
    geometry->indices = tw_zeroed(geometry->index_count, sizeof *geometry->indices);
    if (needs_wide_draco(r) && geometry->corners == 3) {
        tw_slice packed = tw_import_view(r->import, r->draco);
        if (!tw_draco_faces(packed.data, packed.size, geometry->indices, r->face_count))
            tw_damaged("a Draco mesh has fewer triangles than it claims");
        return;
    }
    if (mesh->mNumFaces != r->face_count) tw_damaged("a mesh's indices name vertices that it does not have");
    for (size_t i = 0; i < r->face_count; i++)
        for (int k = 0; k < geometry->corners; k++)
            geometry->indices[i * geometry->corners + k] = mesh->mFaces[i].mIndices[k];
}

static void read_mesh(const request *r, const struct aiMesh *mesh, tw_geometry *geometry) {
    geometry->vertex_count = mesh->mNumVertices;
    geometry->vertices = tw_zeroed(mesh->mNumVertices, sizeof *geometry->vertices);
    for (size_t i = 0; i < mesh->mNumVertices; i++)
        read_vertex(r, mesh, i, &geometry->vertices[i]);
    normalise(&r->accessors[POSITION], geometry, offsetof(tw_vertex, position));
    normalise(&r->accessors[UV_0], geometry, offsetof(tw_vertex, uv[0]));
    normalise(&r->accessors[UV_1], geometry, offsetof(tw_vertex, uv[1]));
    normalise(&r->accessors[COLOR], geometry, offsetof(tw_vertex, color));
    geometry->has_joints = r->accessors[JOINTS_0].json && r->accessors[WEIGHTS_0].json;
    read_faces(r, mesh, geometry);
}

static size_t count_faces(size_t mode, size_t corners) {
    switch (mode) {
    case POINTS: return corners;
    case LINES: return corners / 2;
    case LINE_LOOP: return corners < 2 ? 0 : corners;
    case LINE_STRIP: return corners < 2 ? 0 : corners - 1;
    case TRIANGLES: return corners / 3;
    case TRIANGLE_STRIP:
    case TRIANGLE_FAN: return corners < 3 ? 0 : corners - 2;
    default: tw_damaged("%zu is not a primitive's mode", mode);
    }
}

static void run_assimp(request *r, tw_geometry *geometry) {
    char *text = tw_need(cJSON_PrintUnformatted(r->document));
    r->files[0] = (tw_slice){(const uint8_t *)text, strlen(text)};
    struct aiFileIO io = tw_memory_files(r->files);
    const struct aiScene *scene = aiImportFileEx("0.gltf", 0, &io);
    if (!scene && strstr(aiGetErrorString(), "bad_alloc")) tw_need(NULL);
    if (!scene) tw_damaged("a mesh is damaged (%s)", aiGetErrorString());
    read_mesh(r, scene->mMeshes[0], geometry);
    if (geometry->vertex_count > r->import->longest_array) r->import->longest_array = geometry->vertex_count;
    aiReleaseImport(scene);
    free(text);
}

tw_geometry tw_geometry_read(tw_import *import, const cJSON *primitive) {
    const cJSON *position = tw_field(tw_field(primitive, "attributes"), "POSITION");
    if (!position) return (tw_geometry){0};
    request r = {
        .import = import, .file_count = 1, .draco = tw_extension(primitive, "KHR_draco_mesh_compression")};
    r.vertex_count = tw_import_accessor(import, position, 3, 3).count;
    tw_geometry_check_room(import, r.vertex_count);

    tw_accessor indices = {.count = r.vertex_count};
    if (tw_field(primitive, "indices"))
        indices = tw_import_accessor(import, tw_field(primitive, "indices"), 1, 1);
    if (indices.json && !r.draco && !indices.bytes.data && indices.count && !tw_field(indices.json, "sparse"))
        tw_damaged("a mesh's indices have no data");
    size_t mode = tw_field(primitive, "mode") ? tw_field_size(primitive, "mode") : TRIANGLES;
    r.face_count = count_faces(mode, indices.count);
    if (!r.face_count || !r.vertex_count) return (tw_geometry){0};

    r.document = tw_need(cJSON_Parse(
        "{\"asset\": {\"version\": \"2.0\"}, \"extensionsUsed\": [\"KHR_draco_mesh_compression\"],"
        " \"scenes\": [{\"nodes\": [0]}], \"nodes\": [{\"mesh\": 0}], \"buffers\": [], \"bufferViews\": [],"
        " \"accessors\": [], \"meshes\": [{\"primitives\": [{\"attributes\": {}}]}]}"));
    r.primitive = tw_field(tw_field(r.document, "meshes")->child, "primitives")->child;
    write_primitive(&r, primitive, &indices, mode);

    tw_geometry geometry = {.corners = mode == POINTS ? 1 : mode < TRIANGLES ? 2 : 3};
    run_assimp(&r, &geometry);
    cJSON_Delete(r.document);
    while (r.unpacked_count)
        free(r.unpacked[--r.unpacked_count]);
    return geometry;
}

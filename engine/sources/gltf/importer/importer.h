/* The importer: a program that reads one glTF file and writes asset.h's records to stdout.
 *
 * It lives for one file. So it frees only what is large, and at the first fault it reports and exits, which
 * is why nothing here returns an error.
 *
 * assimp reads the meshes. The rest comes from the JSON, because assimp 5.2 drops cubic tangents,
 * interpolation modes, emissive strength and instances, and ties nodes to lights and joints by name. */
#pragma once

#include <cjson/cJSON.h>

#include "engine/sources/gltf/asset.h"

/* ---- report.c: talking to the parent. Any thread. ---- */

#define TW_PRINTF(position) __attribute__((format(printf, position, (position) + 1)))

void tw_send(tw_gltf_record_kind kind, uint32_t detail, const void *data, size_t size);
TW_PRINTF(3) void tw_send_text(tw_gltf_record_kind kind, uint32_t detail, const char *format, ...);
_Noreturn TW_PRINTF(2) void tw_refuse(tw_error_id id, const char *format, ...);

#define tw_damaged(...) tw_refuse(TW_ERROR_BAD_FILE, __VA_ARGS__)
#define tw_warn(...) tw_send_text(TW_GLTF_RECORD_LOG, TW_LOG_WARNING, __VA_ARGS__)
#define tw_progress(percent, doing) tw_send_text(TW_GLTF_RECORD_PROGRESS, percent, doing)

void *tw_need(void *allocated);             /* refuses if it is NULL */
void *tw_zeroed(size_t count, size_t size); /* never NULL */

/* ---- document.c: the file and its JSON ---- */

typedef enum tw_kind {
    TW_ACCESSOR,
    TW_ANIMATION,
    TW_BUFFER,
    TW_VIEW,
    TW_CAMERA,
    TW_IMAGE,
    TW_LIGHT,
    TW_MATERIAL,
    TW_MESH,
    TW_NODE,
    TW_SAMPLER,
    TW_SCENE,
    TW_SKIN,
    TW_TEXTURE,
    TW_KIND_COUNT,
} tw_kind;

typedef struct tw_slice {
    const uint8_t *data;
    size_t size;
} tw_slice;

/* A JSON array that can be indexed in constant time. */
typedef struct tw_items {
    const cJSON **at;
    int count;
} tw_items;

/* What became of one of the file's meshes. */
typedef struct tw_mesh {
    bool shown, skinned;
    int first_primitive, primitive_count, target_count, joint_count;
    size_t vertex_count;
} tw_mesh;

typedef struct tw_import {
    const tw_roots *roots;
    char folder[PATH_MAX];
    const cJSON *json;
    tw_items items[TW_KIND_COUNT];
    tw_slice body; /* a GLB's binary chunk */

    /* For each of the file's own, filled as they are needed. */
    tw_slice *buffers, *views;
    tw_mesh *meshes;
    int *materials; /* see tw_import_material */
    int *nodes;     /* its place among the model's */
    bool *shown;    /* whether a node is in the scene */

    tw_gltf_array parts[TW_GLTF_PART_COUNT];
    size_t capacities[TW_GLTF_PART_COUNT];
    size_t longest_array; /* of those whose elements the file really holds */
} tw_import;

void tw_import_open(tw_import *import, const char *path);

/* Adds zeroed items to an array of the result, and returns the first. That may move the array. */
void *tw_import_add(tw_import *import, tw_gltf_part part, size_t count);

/* Adds copies, and returns the index of the first. */
int tw_import_append(tw_import *import, tw_gltf_part part, const void *items, size_t count);

static inline int tw_import_count(const tw_import *import, tw_gltf_part part) {
    return (int)import->parts[part].count;
}

/* ---- fields.c: typed reads. `object` may be NULL. A value of the wrong type is refused. ---- */

const cJSON *tw_field(const cJSON *object, const char *key); /* NULL if absent or null */
const cJSON *tw_extension(const cJSON *object, const char *name);
tw_items tw_field_items(const cJSON *object, const char *key);
float tw_field_number(const cJSON *object, const char *key, float fallback);
size_t tw_field_size(const cJSON *object, const char *key); /* 0 if absent */
const char *tw_field_text(const cJSON *object, const char *key, const char *fallback);

/* Which of `choices` (ending with NULL) the text is; the first if absent. */
int tw_field_choice(const cJSON *object, const char *key, const char *const *choices);

/* Reads up to `count` numbers, and leaves the rest of `values` as it is. */
void tw_field_floats(const cJSON *object, const char *key, float *values, int count);

/* The index that `value` holds, and the item there: TW_NONE and NULL if `value` is NULL. */
int tw_index(const tw_import *import, tw_kind kind, const cJSON *value);
const cJSON *tw_item(const tw_import *import, tw_kind kind, const cJSON *value);
const char *tw_kind_key(tw_kind kind);

/* ---- extensions.c ---- */

void tw_import_check_extensions(const tw_import *import);

/* ---- buffers.c: bytes ---- */

/* Reads a data URI, or a file within the roots. Any thread. */
bool tw_import_uri(const tw_import *import, const char *uri, tw_bytes *bytes, tw_error *error);

/* The bytes of the buffer view that `owner` names, decompressed. */
tw_slice tw_import_view(tw_import *import, const cJSON *owner);

/* ---- accessors.c: numbers ---- */

typedef enum tw_component {
    TW_BYTE = 5120,
    TW_UNSIGNED_BYTE,
    TW_SHORT,
    TW_UNSIGNED_SHORT,
    TW_UNSIGNED_INT = 5125,
    TW_FLOAT,
} tw_component;

typedef struct tw_accessor {
    const cJSON *json;
    tw_component component;
    int width;
    size_t count, stride;
    float scale;    /* what a normalised integer is multiplied by; else 1 */
    tw_slice bytes; /* from the first element to the end of the last; empty without a buffer view */
    bool packed;    /* no gaps between elements, and none replaced by a sparse list */
} tw_accessor;

/* The accessor that `index` names, checked against its buffer. Its width must lie in the range. */
tw_accessor tw_import_accessor(tw_import *import, const cJSON *index, int min_width, int max_width);

/* Its `count` times `width` numbers, from malloc. */
float *tw_import_floats(tw_import *import, const tw_accessor *accessor);

/* ---- The steps, in order ---- */

void tw_import_hierarchy(tw_import *import); /* nodes.c: orders the nodes, and marks what is shown */
void tw_import_meshes(tw_import *import);    /* meshes.c */
void tw_import_nodes(tw_import *import);     /* nodes.c: what hangs on them */
void tw_import_clips(tw_import *import);     /* clips.c */
void tw_import_textures(tw_import *import);  /* textures.c */

/* nodes.c. A node's translation, rotation and scale at rest. */
void tw_import_rest(const cJSON *node, float parts[TW_GLTF_MORPH][4]);

/* materials.c. The model's material for the file's (`index` may be NULL). Until tw_import_textures, it names
 * images by their index in the file. */
int tw_import_material(tw_import *import, const cJSON *index, bool unlit);

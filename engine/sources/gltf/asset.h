/* A glTF file as flat arrays without pointers: what the importer process sends, and its parent keeps. */
#pragma once

#include "engine/sources/scene/model.h"

enum {
    TW_GLTF_MAX_VERTICES = 1 << 24,
    TW_GLTF_MAX_PLACED_VERTICES = 1 << 27, /* counting a mesh once for each node that shows it */
    TW_GLTF_MAX_NODES = 1 << 20,
};

typedef enum tw_gltf_property {
    TW_GLTF_TRANSLATION,
    TW_GLTF_ROTATION,
    TW_GLTF_SCALE,
    TW_GLTF_MORPH,
    TW_GLTF_PROPERTY_COUNT,
} tw_gltf_property;

/* How many numbers a translation, rotation or scale has. */
static inline int tw_gltf_width(tw_gltf_property property) {
    return property == TW_GLTF_ROTATION ? 4 : 3;
}

typedef enum tw_gltf_interpolation { TW_GLTF_LINEAR, TW_GLTF_STEP, TW_GLTF_CUBIC } tw_gltf_interpolation;

/* The keyframes of one property. A cubic key has three values: in-tangent, value and out-tangent. */
typedef struct tw_gltf_curve {
    int key_count; /* 0 for a property that stays at rest */
    int width;     /* numbers in a value */
    int first_time, first_value;
    tw_gltf_interpolation interpolation;
} tw_gltf_curve;

/* An animated node. */
typedef struct tw_gltf_track {
    int node;
    float rest[TW_GLTF_MORPH][4]; /* translation, rotation and scale */
    tw_gltf_curve curves[TW_GLTF_PROPERTY_COUNT];
} tw_gltf_track;

#define TW_GLTF_FRAMING_CAMERA "default" /* a name that none of the file's cameras may take */

typedef struct tw_gltf_camera {
    char name[96];
    int node;
    float fov, ortho_height; /* as in tw_camera */
} tw_gltf_camera;

/* The arrays: name, and type of an item. */
#define TW_GLTF_PARTS(X)                                                                                     \
    X(VERTICES, tw_vertex)                                                                                   \
    X(INDICES, uint32_t)                                                                                     \
    X(DELTAS, tw_morph_delta)                                                                                \
    X(PRIMITIVES, tw_primitive)                                                                              \
    X(MATERIALS, tw_material)                                                                                \
    X(NODES, tw_node)                                                                                        \
    X(JOINTS, tw_joint)                                                                                      \
    X(SKINS, tw_skin)                                                                                        \
    X(LIGHTS, tw_light)                                                                                      \
    X(WEIGHTS, float)                                                                                        \
    X(TRACKS, tw_gltf_track)                                                                                 \
    X(KEYS, float)                                                                                           \
    X(CAMERAS, tw_gltf_camera)

#define TW_GLTF_PART_NAME(name, type) TW_GLTF_##name,
#define TW_GLTF_PART_SIZE(name, type) sizeof(type),

typedef enum tw_gltf_part { TW_GLTF_PARTS(TW_GLTF_PART_NAME) TW_GLTF_PART_COUNT } tw_gltf_part;

static inline size_t tw_gltf_item_size(tw_gltf_part part) {
    static const size_t sizes[] = {TW_GLTF_PARTS(TW_GLTF_PART_SIZE)};
    return sizes[part];
}

typedef struct tw_gltf_array {
    void *items; /* from malloc */
    size_t count;
} tw_gltf_array;

/* ---- The pipe from the importer: records, each a header and `size` bytes ---- */

typedef enum tw_gltf_record_kind {
    TW_GLTF_RECORD_PROGRESS, /* what is being done; the detail is the percentage */
    TW_GLTF_RECORD_LOG,      /* a message; the detail is its tw_log_level */
    TW_GLTF_RECORD_FAILURE,  /* a message; the detail is its tw_error_id. Nothing follows. */
    TW_GLTF_RECORD_FILE,     /* the real path of a file that was read */
    TW_GLTF_RECORD_IMAGE,    /* the next image, as RGBA bytes; the detail is its width */
    TW_GLTF_RECORD_PART,     /* an array; the detail is its tw_gltf_part */
    TW_GLTF_RECORD_END,
} tw_gltf_record_kind;

typedef struct tw_gltf_record {
    uint32_t kind, detail;
    uint64_t size;
} tw_gltf_record;

/* A 3D model in memory, without OpenGL: what the glTF importer and the built-in scenes hand to the renderer.
 *
 * Conventions are glTF's: right-handed, y up, counter-clockwise front faces, column-major matrices, linear
 * colours, and uv (0,0) at a picture's top left. Every array is from malloc and belongs to the model. Every
 * index is valid, or TW_NONE where that is allowed, and every number is finite: the renderer checks nothing.
 */
#pragma once

#include "engine/sources/source.h"
#include "image/image.h"

enum { TW_NONE = -1 };

typedef struct tw_vertex {
    float position[3], normal[3];
    float tangent[4]; /* w is the bitangent's sign; all zero to have it derived from the uvs */
    float uv[2][2];
    float color[4]; /* white where the mesh has none */
    uint16_t joints[4];
    float weights[4]; /* sum to 1 in a skinned mesh */
} tw_vertex;

typedef struct tw_morph_delta {
    float position[3], normal[3];
} tw_morph_delta;

/* Triangles of one material. */
typedef struct tw_primitive {
    uint32_t first_vertex, vertex_count;
    uint32_t first_index, index_count; /* indices count from `first_vertex` */
    uint32_t first_delta;              /* `vertex_count` deltas for each morph target in turn */
    int target_count;
    int material;
    bool flat; /* it has no normals: each face gets its own */
} tw_primitive;

typedef enum tw_wrap { TW_WRAP_REPEAT, TW_WRAP_CLAMP, TW_WRAP_MIRROR } tw_wrap;

typedef struct tw_texture_use {
    int image;          /* or TW_NONE */
    int uv_set;         /* 0 or 1 */
    float transform[6]; /* u' = t0 u + t1 v + t2, v' = t3 u + t4 v + t5 */
    tw_wrap wrap[2];
    bool nearest; /* when magnified */
} tw_texture_use;

typedef enum tw_texture_slot {
    TW_SLOT_BASE_COLOR,  /* sRGB, and alpha */
    TW_SLOT_METAL_ROUGH, /* roughness in green, metalness in blue */
    TW_SLOT_NORMAL,
    TW_SLOT_OCCLUSION,       /* red */
    TW_SLOT_EMISSIVE,        /* sRGB */
    TW_SLOT_TRANSMISSION,    /* red */
    TW_SLOT_THICKNESS,       /* green */
    TW_SLOT_SPECULAR,        /* alpha */
    TW_SLOT_SPECULAR_COLOR,  /* sRGB, and glossiness in alpha */
    TW_SLOT_SHEEN_COLOR,     /* sRGB */
    TW_SLOT_SHEEN_ROUGHNESS, /* alpha */
    TW_SLOT_COAT,            /* red */
    TW_SLOT_COAT_ROUGHNESS,  /* green */
    TW_SLOT_COAT_NORMAL,
    TW_SLOT_COUNT,
} tw_texture_slot;

typedef enum tw_alpha_mode { TW_ALPHA_OPAQUE, TW_ALPHA_MASK, TW_ALPHA_BLEND } tw_alpha_mode;

/* The numbers before `alpha_mode` are laid out as the start of `Material` in shaders/blocks.glsl. */
typedef struct tw_material {
    float base_color[4];
    float emissive[3]; /* times the emissive strength */
    float metallic;
    float f0[3], specular; /* a dielectric's reflectance head-on, and the weight of its highlight */
    float sheen_color[3], sheen_roughness;
    float absorption[3], thickness; /* per metre inside it; in its node's units, and 0 for a thin wall */
    float roughness, normal_scale, occlusion_strength, transmission;
    float coat, coat_roughness, coat_normal_scale, ior;
    float alpha_cutoff;
    tw_alpha_mode alpha_mode;
    bool double_sided;
    bool unlit;      /* it shows its base colour and its glow, whatever the light */
    bool glossiness; /* smoothness is mapped, by TW_SLOT_SPECULAR_COLOR, where others map roughness */
    tw_texture_use textures[TW_SLOT_COUNT];
} tw_material;

/* White, rough and opaque, with no textures and identity transforms. Start every material from this. */
tw_material tw_material_default(void);

typedef struct tw_node {
    int parent;      /* an earlier node, or TW_NONE */
    float local[16]; /* at rest */
    int first_primitive, primitive_count;
    int skin;         /* or TW_NONE */
    int first_weight; /* where its morph weights start, in the model's and the pose's `weights` */
    bool animated;    /* `animate` may change its own matrix or weights */
} tw_node;

typedef struct tw_joint {
    int node;
    float inverse_bind[16];
} tw_joint;

/* A vertex's joints count from `first_joint`. */
typedef struct tw_skin {
    int first_joint, joint_count;
} tw_skin;

typedef enum tw_light_kind { TW_LIGHT_POINT, TW_LIGHT_SPOT, TW_LIGHT_DIRECTIONAL } tw_light_kind;

/* Sits at its node's origin and shines along the node's -z. */
typedef struct tw_light {
    tw_light_kind kind;
    int node;
    float color[3];               /* times the intensity, as the file gives it: candela, or lux */
    float range;                  /* 0 for no limit */
    float inner_cone, outer_cone; /* radians from the axis */
} tw_light;

/* Everything that changes with time. */
typedef struct tw_pose {
    float (*local)[16], (*world)[16]; /* for each node */
    float *weights;
    float *light_gains; /* for each light */
} tw_pose;

typedef struct tw_model tw_model;
typedef struct tw_setting tw_setting; /* engine/sources/scene/setting.h */

struct tw_model {
    tw_vertex *vertices;
    uint32_t *indices;
    tw_morph_delta *deltas;
    size_t vertex_count, index_count, delta_count;

    tw_primitive *primitives;
    tw_material *materials;
    tw_image *images; /* TW_U8, with 1 (grey), 2 (grey and alpha), 3 or 4 channels */
    tw_node *nodes;
    tw_joint *joints;
    tw_skin *skins;
    tw_light *lights;
    float *weights; /* at rest */
    int primitive_count, material_count, image_count, node_count, joint_count, skin_count, light_count;
    int weight_count;

    float origin[3];      /* the point of the file's space that is the world's origin */
    float min[3], max[3]; /* world bounds over the whole animation; see tw_model_measure */
    tw_setting *setting;  /* a built-in scene's own sky, water and baked light; NULL for a file */

    /* Any thread; pure functions of their arguments. `animate` may be NULL. It is given the pose at rest,
     * and changes `local`, `weights` and `light_gains`. */
    void (*animate)(const tw_model *model, double time, tw_pose *pose);
    tw_camera (*camera)(const tw_model *model, int index, double time, float aspect);

    void *user; /* for those two */
    void (*free_user)(void *user);
};

/* Frees what the model holds, `user` included, and zeroes it. A partly filled model is fine. */
void tw_model_free(tw_model *model);

/* Any thread. Room for one model's pose, and the pose at a time. */
bool tw_pose_alloc(const tw_model *model, tw_pose *pose, tw_error *error);
void tw_pose_free(tw_pose *pose);
void tw_model_pose(const tw_model *model, double time, tw_pose *pose);

/* Whether a node's meshes may be anywhere else, or any other shape, at another time. */
bool tw_node_moves(const tw_model *model, int node);

/* Sets `min` and `max` from poses spread over the first `duration` seconds, skins and morphs included. */
bool tw_model_measure(tw_model *model, double duration, tw_error *error);

/* Any thread. Makes a source that draws the model. It takes over the model's contents, also when it fails.
 * The caller then fills in `kind`, `animated`, `frame_count`, `cameras` and `files`, with strings that are
 * static or live in `user`. */
tw_source *tw_model_source_create(tw_model *model, tw_error *error);

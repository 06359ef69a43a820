/* What the shaders read. Each struct is laid out as its std140 block in shaders/blocks.glsl. */
#pragma once

#include "engine/sources/scene/lamps.h"

enum { TW_BLOCK_LIGHTING, TW_BLOCK_VIEW, TW_BLOCK_MATERIAL, TW_BLOCK_ITEM };
enum { TW_STORAGE_DELTAS, TW_STORAGE_POSE };

/* Texture units. A material's slots come first. */
enum {
    TW_UNIT_SHADOW = TW_SLOT_COUNT,
    TW_UNIT_REFLECTIONS,
    TW_UNIT_VOLUME_SKY,
    TW_UNIT_VOLUME_LAMPS,
    TW_UNIT_BACKDROP, /* the environment's picture, or the clouds */
    TW_UNIT_OPAQUE,
    TW_UNIT_OPAQUE_DEPTH,
    TW_UNIT_MIRROR,
    TW_UNIT_MIRROR_DEPTH,
    TW_UNIT_COUNT,
};

enum { TW_BLOCK_ALIGNMENT = 256 };

typedef struct tw_lighting_block {
    mat4s shadow_matrix;
    vec4s harmonics[9];
    vec3s sun_direction;
    float shadow_texel;
    vec3s sun_color;
    float sky_gain;
    vec3s haze_color;
    float haze;
    vec3s volume_origin;
    float volume_cell;
    vec3s volume_scale;
    float lamp_gain;
    vec3s cloud_lit;
    float cloud_cover;
    vec3s cloud_shaded;
    float emissive_gain;
    vec3s absorption;
    float lamp_radius;
    float sky_turn[2], time, elapsed;
} tw_lighting_block;

typedef struct tw_view_block {
    mat4s to_clip, from_clip; /* jittered */
    mat4s previous_to_clip;
    vec4s eye;    /* a point, or for parallel rays the direction towards the viewer */
    vec4s copied; /* the uv rectangle in which the opaque copy and the mirror are valid */
    float size[2], jitter[2];
    float mip_bias;
    int coverage_samples; /* 0 without alpha to coverage */
    int unused[2];
} tw_view_block;

typedef struct tw_material_block {
    float numbers[offsetof(tw_material, alpha_mode) / sizeof(float)];
    int glossiness, unused[2];
    float uv_rows[TW_SLOT_COUNT][2][4]; /* the first row ends with the uv set */
} tw_material_block;

typedef struct tw_item_block {
    mat4s world, previous_world;
    int first_delta, vertex_count, target_count, first_weight;
    int first_joint, previous_pose, lamp_count, flat; /* the first two index the pose's storage */
    tw_lamp lamps[TW_LAMPS_PER_ITEM];
} tw_item_block;

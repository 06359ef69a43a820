/* A model's copy on the device: buffers, textures and programs, shared by all its canvases. Render thread. */
#pragma once

#include "engine/sources/scene/blocks.h"
#include "engine/sources/scene/setting.h"
#include "engine/sources/scene/volume.h"
#include "post/program.h"
#include "post/texture.h"

/* When a primitive is drawn. */
typedef enum tw_layer { TW_LAYER_OPAQUE, TW_LAYER_WATER, TW_LAYER_SORTED } tw_layer;

typedef struct tw_assets {
    tw_device *device; /* NULL until uploaded */
    const tw_model *model;
    const tw_setting *setting;
    GLuint vertex_array, vertices, indices, deltas, materials;
    GLuint samplers[3][3][2]; /* by wrap in u, wrap in v, and `nearest` */
    tw_texture (*images)[2];  /* as numbers, and as sRGB; only what is used */
    tw_texture volume[2];
    const tw_program *(*programs)[2][2]; /* by primitive, whether deformed, and whether depth only */
} tw_assets;

bool tw_assets_upload(tw_assets *assets, tw_device *device, const tw_volume *volume, tw_error *error);
void tw_assets_release(tw_assets *assets);

tw_layer tw_assets_layer(const tw_assets *assets, int material);

/* Binds the buffers and textures that every pass uses. */
void tw_assets_bind(const tw_assets *assets);
void tw_assets_bind_material(const tw_assets *assets, int material);

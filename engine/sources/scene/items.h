/* One frame's list of things to draw: every primitive of every node, posed, with the lamps that reach it.
 * Render thread. */
#pragma once

#include "engine/sources/scene/assets.h"

typedef struct tw_item {
    int node, primitive, material;
    tw_layer layer;
    bool moves, deformed;
    tw_box rest;  /* in its node's space */
    size_t block; /* where its tw_item_block starts */

    /* These change from frame to frame. */
    tw_box bounds;
    bool mirrored;
    float depth; /* of its middle, along the view */
} tw_item;

typedef struct tw_items {
    tw_assets *assets;
    tw_item *list; /* by layer; the sorted one from back to front, the others by material and front to back */
    int count;
    tw_pose pose, previous_pose;
    tw_lamp *lamps;
    char *blocks;
    float *storage; /* joint matrices and morph weights, now and a frame ago */
    size_t blocks_size, storage_count;
    GLuint blocks_buffer, storage_buffer;
} tw_items;

bool tw_items_create(tw_items *items, tw_assets *assets, tw_error *error);
void tw_items_destroy(tw_items *items);

/* Poses the model, sorts the list for a view matrix, and uploads it. Light `sun` is not among the lamps. */
void tw_items_update(tw_items *items, const tw_plan *plan, mat4s view, float lamp_gain, int sun);

/* Which items a pass draws, and how. */
typedef struct tw_selection {
    mat4s frustum; /* to a clip space whose sides bound what is seen */
    bool (*wanted)(const tw_items *items, const tw_item *item);
    bool depth_only, mirrored, both_sides;
} tw_selection;

bool tw_items_draw(const tw_items *items, const tw_selection *selection, tw_error *error);

/* For passes that change state from item to item. */
bool tw_item_selected(const tw_items *items, const tw_item *item, const tw_selection *selection);
bool tw_item_draw(const tw_items *items, const tw_item *item, const tw_selection *selection, tw_error *error);

/* The pixels of a target that the selected items can touch, widened by `margin`. Empty if none. */
tw_rect tw_items_cover(const tw_items *items, const tw_selection *selection, int width, int height,
                       int margin);

static inline const tw_material *tw_item_material(const tw_items *items, const tw_item *item) {
    return &items->assets->model->materials[item->material];
}

#include "engine/sources/scene/items.h"

#include <stdlib.h>

#include "engine/sources/scene/variants.h"

static tw_box rest_bounds(const tw_model *model, const tw_primitive *primitive) {
    tw_box box = TW_EMPTY_BOX;
    const uint32_t *indices = model->indices + primitive->first_index;
    for (uint32_t i = 0; i < primitive->index_count; i++)
        tw_box_enclose(&box, tw_vec3(model->vertices[primitive->first_vertex + indices[i]].position));
    return box;
}

static void list_items(tw_items *items, tw_box *rest) {
    const tw_model *model = items->assets->model;
    /* Blocks overlap where the model has too few lights to fill them. */
    size_t lamps = model->light_count < TW_LAMPS_PER_ITEM ? model->light_count : TW_LAMPS_PER_ITEM;
    size_t used = offsetof(tw_item_block, lamps) + lamps * sizeof(tw_lamp);
    size_t stride = (used + TW_BLOCK_ALIGNMENT - 1) / TW_BLOCK_ALIGNMENT * TW_BLOCK_ALIGNMENT;
    for (int p = 0; p < model->primitive_count; p++)
        rest[p] = rest_bounds(model, &model->primitives[p]);
    for (int n = 0; n < model->node_count; n++) {
        const tw_node *node = &model->nodes[n];
        for (int p = node->first_primitive; p < node->first_primitive + node->primitive_count; p++) {
            if (!model->primitives[p].index_count) continue;
            items->list[items->count] = (tw_item){
                .node = n,
                .primitive = p,
                .material = model->primitives[p].material,
                .layer = tw_assets_layer(items->assets, model->primitives[p].material),
                .moves = tw_node_moves(model, n),
                .deformed = node->skin != TW_NONE || model->primitives[p].target_count,
                .rest = rest[p],
                .block = stride * items->count,
            };
            items->count++;
        }
    }
    items->blocks_size = stride * items->count + sizeof(tw_item_block);
}

bool tw_items_create(tw_items *items, tw_assets *assets, tw_error *error) {
    const tw_model *model = assets->model;
    size_t most = 1;
    for (int n = 0; n < model->node_count; n++)
        most += model->nodes[n].primitive_count;
    *items =
        (tw_items){.assets = assets, .storage_count = 16 * (size_t)model->joint_count + model->weight_count};
    assets->device->gl.CreateBuffers(1, &items->blocks_buffer);
    assets->device->gl.CreateBuffers(1, &items->storage_buffer);
    items->list = calloc(most, sizeof *items->list);
    items->lamps = calloc(model->light_count + 1, sizeof *items->lamps);
    items->storage = calloc(2 * items->storage_count + 1, sizeof *items->storage);
    tw_box *rest = calloc(model->primitive_count + 1, sizeof *rest);
    if (items->list && rest) {
        list_items(items, rest);
        items->blocks = calloc(1, items->blocks_size);
    }
    free(rest);
    if (!items->lamps || !items->storage || !items->blocks)
        return tw_fail(error, TW_ERROR_MEMORY, "out of memory for a model's %zu primitives", most);
    return tw_pose_alloc(model, &items->pose, error) && tw_pose_alloc(model, &items->previous_pose, error);
}

void tw_items_destroy(tw_items *items) {
    if (!items->assets) return;
    items->assets->device->gl.DeleteBuffers(2, (GLuint[]){items->blocks_buffer, items->storage_buffer});
    tw_pose_free(&items->pose);
    tw_pose_free(&items->previous_pose);
    free(items->list);
    free(items->lamps);
    free(items->blocks);
    free(items->storage);
}

static void store_pose(const tw_model *model, const tw_pose *pose, float *storage) {
    for (const tw_joint *joint = model->joints; joint < model->joints + model->joint_count;
         joint++, storage += 16)
        tw_mat4_store(glms_mat4_mul(tw_mat4(pose->world[joint->node]), tw_mat4(joint->inverse_bind)),
                      storage);
    memcpy(storage, pose->weights, model->weight_count * sizeof *storage);
}

/* Keeps the lamps that can be brightest on the item, in order of brightness. */
static void choose_lamps(const tw_items *items, const tw_item *item, int lamp_count, tw_item_block *block) {
    float brightness[TW_LAMPS_PER_ITEM];
    block->lamp_count = 0;
    if (items->assets->model->light_count) block->lamps[0] = (tw_lamp){0}; /* shaders always read the first */
    for (const tw_lamp *lamp = items->lamps; lamp < items->lamps + lamp_count; lamp++) {
        vec3s nearest = glms_vec3_minv(glms_vec3_maxv(lamp->position, item->bounds.min), item->bounds.max);
        float distance2 = glms_vec3_distance2(nearest, lamp->position);
        float own =
            tw_luma(lamp->color) * tw_lamp_falloff(lamp, distance2, items->assets->setting->lamp_radius);
        bool full = block->lamp_count == TW_LAMPS_PER_ITEM;
        if (own <= (full ? brightness[TW_LAMPS_PER_ITEM - 1] : 0)) continue;
        int at = full ? TW_LAMPS_PER_ITEM - 1 : block->lamp_count++;
        for (; at > 0 && brightness[at - 1] < own; at--) {
            brightness[at] = brightness[at - 1];
            block->lamps[at] = block->lamps[at - 1];
        }
        brightness[at] = own;
        block->lamps[at] = *lamp;
    }
}

static void place_item(const tw_items *items, tw_item *item, mat4s view, tw_item_block *block) {
    const tw_model *model = items->assets->model;
    const tw_node *node = &model->nodes[item->node];
    const tw_primitive *primitive = &model->primitives[item->primitive];
    block->world = tw_mat4(items->pose.world[item->node]);
    block->previous_world = tw_mat4(items->previous_pose.world[item->node]);
    block->first_delta =
        (int)(primitive->first_delta - primitive->first_vertex); /* gl_VertexID adds it back */
    block->vertex_count = (int)primitive->vertex_count;
    block->target_count = primitive->target_count;
    block->first_weight = 16 * model->joint_count + node->first_weight;
    block->first_joint = node->skin == TW_NONE ? TW_NONE : 16 * model->skins[node->skin].first_joint;
    block->previous_pose = (int)items->storage_count;
    block->flat = primitive->flat;

    mat4s world = node->skin == TW_NONE ? block->world : tw_mat4(items->storage + block->first_joint);
    item->mirrored = glms_mat3_det(glms_mat4_pick3(world)) < 0;
    item->bounds = tw_box_transform(item->rest, world);
    item->depth = -glms_mat4_mulv3(view, tw_box_centre(item->bounds), 1).z;
    if (item->deformed) item->bounds = (tw_box){tw_vec3(model->min), tw_vec3(model->max)};
}

static int drawing_order(const void *first, const void *second) {
    const tw_item *a = first, *b = second;
    if (a->layer != b->layer) return (int)a->layer - (int)b->layer;
    if (a->layer != TW_LAYER_SORTED && a->material != b->material) return a->material - b->material;
    if (a->depth != b->depth) return (a->depth < b->depth) == (a->layer == TW_LAYER_SORTED) ? 1 : -1;
    return (a->block > b->block) - (a->block < b->block);
}

void tw_items_update(tw_items *items, const tw_plan *plan, mat4s view, float lamp_gain, int sun) {
    const GladGLContext *gl = &items->assets->device->gl;
    const tw_model *model = items->assets->model;
    tw_model_pose(model, plan->time, &items->pose);
    tw_model_pose(model, plan->previous_time, &items->previous_pose);
    store_pose(model, &items->pose, items->storage);
    store_pose(model, &items->previous_pose, items->storage + items->storage_count);

    int lamp_count = 0;
    for (int i = 0; i < model->light_count; i++)
        if (i != sun) items->lamps[lamp_count++] = tw_lamp_of(model, &items->pose, i, lamp_gain);
    for (tw_item *item = items->list; item < items->list + items->count; item++) {
        tw_item_block *block = (tw_item_block *)(items->blocks + item->block);
        place_item(items, item, view, block);
        choose_lamps(items, item, lamp_count, block);
    }
    qsort(items->list, items->count, sizeof *items->list, drawing_order);

    gl->NamedBufferData(items->blocks_buffer, (GLsizeiptr)items->blocks_size, items->blocks, GL_STREAM_DRAW);
    gl->NamedBufferData(items->storage_buffer, (GLsizeiptr)((2 * items->storage_count + 1) * sizeof(float)),
                        items->storage, GL_STREAM_DRAW);
    gl->BindBufferBase(GL_SHADER_STORAGE_BUFFER, TW_STORAGE_POSE, items->storage_buffer);
}

static vec4s clip_corner(const tw_item *item, int corner, const tw_selection *selection) {
    return glms_mat4_mulv(selection->frustum, glms_vec4(tw_box_corner(item->bounds, corner), 1));
}

bool tw_item_selected(const tw_items *items, const tw_item *item, const tw_selection *selection) {
    if (!selection->wanted(items, item)) return false;
    unsigned outside = item->deformed ? 0 : 15;
    for (int corner = 0; outside && corner < 8; corner++) {
        vec4s c = clip_corner(item, corner, selection);
        outside &= (c.x < -c.w) | (c.x > c.w) << 1 | (c.y < -c.w) << 2 | (c.y > c.w) << 3;
    }
    return !outside;
}

bool tw_item_draw(const tw_items *items, const tw_item *item, const tw_selection *selection,
                  tw_error *error) {
    tw_assets *assets = items->assets;
    const GladGLContext *gl = &assets->device->gl;
    const tw_primitive *primitive = &assets->model->primitives[item->primitive];
    const tw_material *material = tw_item_material(items, item);
    const tw_program *program =
        tw_variant_for(assets, item->primitive, item->deformed, selection->depth_only, error);
    if (!program) return false;
    gl->UseProgram(program->id);
    if (!selection->depth_only || material->alpha_mode != TW_ALPHA_OPAQUE)
        tw_assets_bind_material(assets, primitive->material);
    gl->BindBufferRange(GL_UNIFORM_BUFFER, TW_BLOCK_ITEM, items->blocks_buffer, (GLintptr)item->block,
                        sizeof(tw_item_block));
    (selection->both_sides || material->double_sided ? gl->Disable : gl->Enable)(GL_CULL_FACE);
    gl->FrontFace(item->mirrored != selection->mirrored ? GL_CW : GL_CCW);
    gl->DrawElementsBaseVertex(GL_TRIANGLES, (GLsizei)primitive->index_count, GL_UNSIGNED_INT,
                               (const void *)(primitive->first_index * sizeof(uint32_t)),
                               (GLint)primitive->first_vertex);
    return true;
}

bool tw_items_draw(const tw_items *items, const tw_selection *selection, tw_error *error) {
    for (const tw_item *item = items->list; item < items->list + items->count; item++)
        if (tw_item_selected(items, item, selection) && !tw_item_draw(items, item, selection, error))
            return false;
    return true;
}

/* Encloses the part of a box's edge that is in front of the eye. */
static void enclose_edge(tw_box *seen, vec4s from, vec4s to) {
    const float near = 1e-3f;
    if (from.w < near && to.w < near) return;
    if (from.w < near) from = glms_vec4_mix(from, to, (near - from.w) / (to.w - from.w));
    tw_box_enclose(seen, glms_vec3_clamp(glms_vec3_divs(glms_vec3(from), from.w), -1, 1));
}

tw_rect tw_items_cover(const tw_items *items, const tw_selection *selection, int width, int height,
                       int margin) {
    tw_box seen = TW_EMPTY_BOX;
    for (const tw_item *item = items->list; item < items->list + items->count; item++) {
        if (!tw_item_selected(items, item, selection)) continue;
        if (item->deformed) return (tw_rect){0, 0, width, height};
        for (int corner = 0; corner < 8; corner++)
            for (int axis = 1; axis < 8; axis <<= 1)
                enclose_edge(&seen, clip_corner(item, corner, selection),
                             clip_corner(item, corner ^ axis, selection));
    }
    if (seen.min.x > seen.max.x) return (tw_rect){0};
    int left = (int)fmaxf((1 + seen.min.x) / 2 * width - margin, 0);
    int top = (int)fmaxf((1 - seen.max.y) / 2 * height - margin, 0);
    int right = (int)fminf((1 + seen.max.x) / 2 * width + margin + 1, width);
    int bottom = (int)fminf((1 - seen.min.y) / 2 * height + margin + 1, height);
    return (tw_rect){left, top, right - left, bottom - top};
}

#include "engine/sources/scene/model.h"

#include <stdlib.h>

#include "engine/sources/scene/space.h"

enum { MEASURED_POSES = 24 };

tw_material tw_material_default(void) {
    tw_material material = {
        .base_color = {1, 1, 1, 1},
        .f0 = {0.04f, 0.04f, 0.04f},
        .specular = 1,
        .ior = 1.5f,
        .roughness = 1,
        .normal_scale = 1,
        .occlusion_strength = 1,
        .alpha_cutoff = 0.5f,
    };
    for (int slot = 0; slot < TW_SLOT_COUNT; slot++)
        material.textures[slot] = (tw_texture_use){.image = TW_NONE, .transform = {1, 0, 0, 0, 1, 0}};
    return material;
}

void tw_model_free(tw_model *model) {
    if (model->free_user) model->free_user(model->user);
    for (int i = 0; model->images && i < model->image_count; i++)
        free(model->images[i].pixels);
    void *arrays[] = {model->vertices,  model->indices, model->deltas,  model->primitives,
                      model->materials, model->images,  model->nodes,   model->joints,
                      model->skins,     model->lights,  model->weights, model->setting};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        free(arrays[i]);
    *model = (tw_model){0};
}

bool tw_pose_alloc(const tw_model *model, tw_pose *pose, tw_error *error) {
    size_t nodes = model->node_count;
    float *block = calloc(32 * nodes + model->weight_count + model->light_count + 1, sizeof *block);
    if (!block) {
        tw_fail(error, TW_ERROR_MEMORY, "no memory for a pose of %zu nodes", nodes);
        return false;
    }
    pose->local = (float(*)[16])block;
    pose->world = pose->local + nodes;
    pose->weights = block + 32 * nodes;
    pose->light_gains = pose->weights + model->weight_count;
    return true;
}

void tw_pose_free(tw_pose *pose) {
    free(pose->local);
    *pose = (tw_pose){0};
}

void tw_model_pose(const tw_model *model, double time, tw_pose *pose) {
    for (int i = 0; i < model->node_count; i++)
        memcpy(pose->local[i], model->nodes[i].local, sizeof(mat4));
    for (int i = 0; i < model->weight_count; i++)
        pose->weights[i] = model->weights[i];
    for (int i = 0; i < model->light_count; i++)
        pose->light_gains[i] = 1;
    if (model->animate) model->animate(model, time, pose);

    for (int i = 0; i < model->node_count; i++) {
        int parent = model->nodes[i].parent;
        if (parent != TW_NONE) {
            glm_mat4_mul((vec4 *)pose->world[parent], (vec4 *)pose->local[i], (vec4 *)pose->world[i]);
            continue;
        }
        memcpy(pose->world[i], pose->local[i], sizeof(mat4));
        glm_vec3_sub(pose->local[i] + 12, (float *)model->origin, pose->world[i] + 12);
    }
}

/* Where a vertex is in the world; the vertex shader does the same. */
static void place_vertex(const tw_model *model, const tw_pose *pose, int node_index,
                         const tw_primitive *primitive, uint32_t index, vec3 placed) {
    const tw_node *node = &model->nodes[node_index];
    tw_vertex *vertex = &model->vertices[primitive->first_vertex + index];
    vec3 position;
    glm_vec3_copy(vertex->position, position);
    for (int target = 0; target < primitive->target_count; target++) {
        size_t delta = primitive->first_delta + (size_t)target * primitive->vertex_count + index;
        glm_vec3_muladds(model->deltas[delta].position, pose->weights[node->first_weight + target], position);
    }
    if (node->skin == TW_NONE) {
        glm_mat4_mulv3((vec4 *)pose->world[node_index], position, 1, placed);
        return;
    }
    glm_vec3_zero(placed);
    for (int i = 0; i < 4; i++) {
        if (vertex->weights[i] == 0) continue;
        tw_joint *joint = &model->joints[model->skins[node->skin].first_joint + vertex->joints[i]];
        vec3 moved;
        glm_mat4_mulv3((vec4 *)joint->inverse_bind, position, 1, moved);
        glm_mat4_mulv3((vec4 *)pose->world[joint->node], moved, 1, moved);
        glm_vec3_muladds(moved, vertex->weights[i], placed);
    }
}

bool tw_node_moves(const tw_model *model, int node) {
    if (!model->animate) return false;
    if (model->nodes[node].skin != TW_NONE) return true;
    for (; node != TW_NONE; node = model->nodes[node].parent)
        if (model->nodes[node].animated) return true;
    return false;
}

static void enclose_node(tw_model *model, const tw_pose *pose, int node, uint32_t stride) {
    const tw_primitive *primitive = &model->primitives[model->nodes[node].first_primitive];
    for (int p = 0; p < model->nodes[node].primitive_count; p++, primitive++)
        for (uint32_t i = 0; i<primitive->vertex_count; i += primitive->vertex_count> 4096 ? stride : 1) {
            vec3 placed;
            place_vertex(model, pose, node, primitive, i, placed);
            glm_vec3_minv(model->min, placed, model->min);
            glm_vec3_maxv(model->max, placed, model->max);
        }
}

bool tw_model_measure(tw_model *model, double duration, tw_error *error) {
    tw_pose pose;
    if (!tw_pose_alloc(model, &pose, error)) return false;
    glm_vec3_fill(model->min, FLT_MAX);
    glm_vec3_fill(model->max, -FLT_MAX);
    for (int step = 0; step < (duration > 0 ? MEASURED_POSES : 1); step++) {
        tw_model_pose(model, duration * step / MEASURED_POSES, &pose);
        /* After the first pose, a sample of a large mesh's vertices tells where it goes. */
        for (int node = 0; node < model->node_count; node++)
            if (model->nodes[node].primitive_count && (step == 0 || tw_node_moves(model, node)))
                enclose_node(model, &pose, node, step == 0 ? 1 : 13);
    }
    tw_pose_free(&pose);
    if (model->min[0] > model->max[0]) {
        glm_vec3_fill(model->min, -1);
        glm_vec3_fill(model->max, 1);
    }
    return true;
}

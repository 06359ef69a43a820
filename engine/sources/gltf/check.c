/* The renderer checks nothing, and a hostile file may have subverted the importer: every index and number
 * that it sent is checked here. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "engine/sources/gltf/gltf.h"

#define FINITE(floats) all_finite((const float *)&(floats), sizeof(floats) / sizeof(float))

static bool all_finite(const float *values, size_t count) {
    bool finite = true;
    for (size_t i = 0; i < count; i++)
        finite &= isfinite(values[i]) != 0;
    return finite;
}

static bool within(int64_t first, int64_t count, int64_t total) {
    return first >= 0 && count >= 0 && first <= total && count <= total - first;
}

static bool is_index(int index, int count) {
    return index >= 0 && index < count;
}

static bool vertices_valid(const tw_model *model) {
    for (size_t i = 0; i < model->vertex_count; i++) {
        const tw_vertex *v = &model->vertices[i];
        if (!(FINITE(v->position) && FINITE(v->normal) && FINITE(v->tangent) && FINITE(v->uv) &&
              FINITE(v->color) && FINITE(v->weights)))
            return false;
    }
    return all_finite((const float *)model->deltas, 6 * model->delta_count) &&
           all_finite(model->weights, model->weight_count);
}

/* Primitives lie end to end, which also bounds the time that checking them takes. */
static bool primitives_valid(const tw_model *model) {
    size_t vertices = 0, indices = 0;
    for (int i = 0; i < model->primitive_count; i++) {
        const tw_primitive *p = &model->primitives[i];
        if (p->first_vertex != vertices || p->first_index != indices || p->index_count % 3 ||
            (vertices += p->vertex_count) > model->vertex_count ||
            (indices += p->index_count) > model->index_count || p->target_count < 0 ||
            !within(p->first_delta, (int64_t)p->target_count * p->vertex_count, model->delta_count) ||
            !is_index(p->material, model->material_count))
            return false;
        for (size_t k = p->first_index; k < indices; k++)
            if (model->indices[k] >= p->vertex_count) return false;
    }
    return true;
}

static bool materials_valid(const tw_model *model) {
    for (int i = 0; i < model->material_count; i++) {
        const tw_material *m = &model->materials[i];
        if (!all_finite(m->base_color, offsetof(tw_material, alpha_mode) / sizeof(float)) ||
            m->alpha_mode > TW_ALPHA_BLEND)
            return false;
        for (const tw_texture_use *use = m->textures; use < m->textures + TW_SLOT_COUNT; use++)
            if ((use->image != TW_NONE && !is_index(use->image, model->image_count)) ||
                !is_index(use->uv_set, 2) || !FINITE(use->transform) || use->wrap[0] > TW_WRAP_MIRROR ||
                use->wrap[1] > TW_WRAP_MIRROR)
                return false;
    }
    return true;
}

static bool skins_valid(const tw_model *model) {
    for (int i = 0; i < model->skin_count; i++)
        if (!within(model->skins[i].first_joint, model->skins[i].joint_count, model->joint_count))
            return false;
    for (int i = 0; i < model->joint_count; i++)
        if (!is_index(model->joints[i].node, model->node_count) || !FINITE(model->joints[i].inverse_bind))
            return false;
    return true;
}

static bool joints_within(const tw_model *model, const tw_primitive *primitive, const tw_skin *skin) {
    const tw_vertex *vertices = model->vertices + primitive->first_vertex;
    for (uint32_t i = 0; i < primitive->vertex_count; i++)
        for (int k = 0; k < 4; k++)
            if (vertices[i].joints[k] >= skin->joint_count) return false;
    return true;
}

static bool nodes_valid(const tw_model *model) {
    int64_t placed = 0;
    for (int i = 0; i < model->node_count; i++) {
        const tw_node *node = &model->nodes[i];
        if ((node->parent != TW_NONE && !is_index(node->parent, i)) || !FINITE(node->local) ||
            (node->skin != TW_NONE && !is_index(node->skin, model->skin_count)) ||
            !within(node->first_primitive, node->primitive_count, model->primitive_count))
            return false;
        for (int k = 0; k < node->primitive_count; k++) {
            const tw_primitive *p = &model->primitives[node->first_primitive + k];
            if ((placed += p->vertex_count) > TW_GLTF_MAX_PLACED_VERTICES ||
                !within(node->first_weight, p->target_count, model->weight_count) ||
                (node->skin != TW_NONE && !joints_within(model, p, &model->skins[node->skin])))
                return false;
        }
    }
    return true;
}

static bool lights_valid(const tw_model *model) {
    for (int i = 0; i < model->light_count; i++) {
        const tw_light *light = &model->lights[i];
        if (light->kind > TW_LIGHT_DIRECTIONAL || !is_index(light->node, model->node_count) ||
            !FINITE(light->color) || !isfinite(light->range + light->inner_cone + light->outer_cone))
            return false;
    }
    return true;
}

static bool curve_valid(const tw_gltf *gltf, const tw_gltf_curve *curve) {
    int64_t values = (int64_t)curve->key_count * (curve->interpolation == TW_GLTF_CUBIC ? 3 : 1);
    return curve->interpolation <= TW_GLTF_CUBIC &&
           within(curve->first_time, curve->key_count, gltf->key_count) && values <= gltf->key_count &&
           within(curve->first_value, values * curve->width, gltf->key_count);
}

static bool tracks_valid(const tw_model *model) {
    const tw_gltf *gltf = model->user;
    for (int i = 0; i < gltf->track_count; i++) {
        const tw_gltf_track *track = &gltf->tracks[i];
        if (!is_index(track->node, model->node_count) || !FINITE(track->rest)) return false;
        for (int property = 0; property < TW_GLTF_PROPERTY_COUNT; property++) {
            const tw_gltf_curve *curve = &track->curves[property];
            bool fits = property == TW_GLTF_MORPH ? within(model->nodes[track->node].first_weight,
                                                           curve->width, model->weight_count)
                                                  : curve->width == tw_gltf_width(property);
            if (curve->key_count && !(fits && curve_valid(gltf, curve))) return false;
        }
    }
    return all_finite(gltf->keys, gltf->key_count);
}

static bool cameras_valid(const tw_model *model) {
    const tw_gltf *gltf = model->user;
    for (int i = 0; i < gltf->camera_count; i++) {
        const tw_gltf_camera *camera = &gltf->cameras[i];
        if (!memchr(camera->name, 0, sizeof camera->name) || !is_index(camera->node, model->node_count) ||
            !(camera->fov > 0 && camera->fov < 180) || !isfinite(camera->ortho_height))
            return false;
    }
    return true;
}

bool tw_gltf_check(const tw_model *model, tw_error *error) {
    /* Each may rely on those before it. */
    static const struct {
        const char *what;
        bool (*valid)(const tw_model *model);
    } checks[] = {
        {"vertices", vertices_valid}, {"triangles", primitives_valid}, {"materials", materials_valid},
        {"skins", skins_valid},       {"nodes", nodes_valid},          {"lights", lights_valid},
        {"animations", tracks_valid}, {"cameras", cameras_valid},
    };
    for (size_t i = 0; i < sizeof checks / sizeof *checks; i++)
        if (!checks[i].valid(model))
            return tw_fail(error, TW_ERROR_BAD_FILE,
                           "its %s hold a number that is out of range or not finite", checks[i].what);
    return true;
}

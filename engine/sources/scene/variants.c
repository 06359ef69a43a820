#include "engine/sources/scene/variants.h"

/* From here up, spherical harmonics are as good a reflection as the cube map, and much cheaper. */
static const float MATTE_ROUGHNESS = 0.55f;

enum { NO_LAMPS, POINT_LAMPS, SPOT_LAMPS }; /* as in shaders/light.glsl */

static int lamp_kind(const tw_model *model) {
    for (int i = 0; i < model->light_count; i++)
        if (model->lights[i].kind == TW_LIGHT_SPOT) return SPOT_LAMPS;
    return model->light_count ? POINT_LAMPS : NO_LAMPS;
}

static int map_bits(const tw_material *material) {
    int maps = 0;
    for (int slot = 0; slot < TW_SLOT_COUNT; slot++)
        maps |= (material->textures[slot].image != TW_NONE) << slot;
    return maps;
}

static tw_program_desc describe_depth(const tw_material *material, bool deformed) {
    bool masked = material->alpha_mode != TW_ALPHA_OPAQUE;
    return (tw_program_desc){
        .files = tw_scene_shaders,
        .vertex = "mesh.glsl",
        .fragment = masked ? "cutout.glsl" : NULL,
        .defines = {{"SHADED", 0},
                    {"TANGENTS", 0},
                    {"DEFORMED", deformed},
                    {"MASKED", masked},
                    {"BLENDED", material->alpha_mode == TW_ALPHA_BLEND},
                    {"MAPS", masked ? map_bits(material) & 1 << TW_SLOT_BASE_COLOR : 0}},
    };
}

static tw_program_desc describe_color(const tw_assets *assets, const tw_primitive *primitive, bool deformed) {
    const tw_material *material = &assets->model->materials[primitive->material];
    int maps = map_bits(material);
    bool bumpy = maps & (1 << TW_SLOT_NORMAL | 1 << TW_SLOT_COAT_NORMAL);
    bool glossy = material->roughness < MATTE_ROUGHNESS || material->metallic > 0 || material->coat > 0 ||
                  maps & 1 << TW_SLOT_METAL_ROUGH;
    return (tw_program_desc){
        .files = tw_scene_shaders,
        .vertex = "mesh.glsl",
        .fragment = primitive->material == assets->setting->water.material ? "water.glsl" : "surface.glsl",
        .defines = {{"SHADED", 1},
                    {"TANGENTS", bumpy && assets->model->vertices[primitive->first_vertex].tangent[3] != 0},
                    {"DEFORMED", deformed},
                    {"MASKED", 0},
                    {"MAPS", maps},
                    {"BLENDED", material->alpha_mode == TW_ALPHA_BLEND},
                    {"TRANSMISSIVE", material->transmission > 0},
                    {"UNLIT", material->unlit},
                    {"GLOSSY", glossy},
                    {"SHEEN", glms_vec3_max(tw_vec3(material->sheen_color)) > 0},
                    {"COATED", material->coat > 0},
                    {"LAMPS", lamp_kind(assets->model)},
                    {"BAKED", assets->volume[0].id != 0}},
    };
}

const tw_program *tw_variant_for(tw_assets *assets, int index, bool deformed, bool depth_only,
                                 tw_error *error) {
    const tw_program **program = &assets->programs[index][deformed][depth_only];
    if (*program) return *program;
    const tw_primitive *primitive = &assets->model->primitives[index];
    tw_program_desc desc = depth_only
                               ? describe_depth(&assets->model->materials[primitive->material], deformed)
                               : describe_color(assets, primitive, deformed);
    return *program = tw_program_get(assets->device, &desc, error);
}

#include <cglm/cglm.h>

#include "engine/sources/gltf/importer/importer.h"

enum { NEAREST = 9728, CLAMP_TO_EDGE = 33071, MIRRORED_REPEAT = 33648 };

static tw_wrap read_wrap(const cJSON *sampler, const char *key) {
    size_t wrap = tw_field_size(sampler, key);
    return wrap == CLAMP_TO_EDGE ? TW_WRAP_CLAMP : wrap == MIRRORED_REPEAT ? TW_WRAP_MIRROR : TW_WRAP_REPEAT;
}

/* `info` may be NULL, and then names no image. */
static tw_texture_use read_texture(const tw_import *import, const cJSON *info) {
    const cJSON *texture = tw_item(import, TW_TEXTURE, tw_field(info, "index"));
    const cJSON *sampler = tw_item(import, TW_SAMPLER, tw_field(texture, "sampler"));
    const cJSON *transform = tw_extension(info, "KHR_texture_transform");
    float offset[2] = {0, 0}, scale[2] = {1, 1}, angle = tw_field_number(transform, "rotation", 0);
    tw_field_floats(transform, "offset", offset, 2);
    tw_field_floats(transform, "scale", scale, 2);

    int image = tw_index(import, TW_IMAGE, tw_field(texture, "source"));
    size_t uv_set = tw_field_size(tw_field(transform, "texCoord") ? transform : info, "texCoord");
    if (uv_set > 1) {
        tw_warn("a texture on TEXCOORD_%zu is left out; only sets 0 and 1 are read", uv_set);
        image = TW_NONE;
    }
    return (tw_texture_use){
        .image = image,
        .uv_set = uv_set == 1,
        .transform = {scale[0] * cosf(angle), scale[1] * sinf(angle), offset[0], /* u, then v */
                      -scale[0] * sinf(angle), scale[1] * cosf(angle), offset[1]},
        .wrap = {read_wrap(sampler, "wrapS"), read_wrap(sampler, "wrapT")},
        .nearest = tw_field_size(sampler, "magFilter") == NEAREST,
    };
}

static float read_share(const cJSON *object, const char *key, float fallback) {
    return glm_clamp_zo(tw_field_number(object, key, fallback));
}

static void read_metal_rough(const tw_import *import, const cJSON *json, tw_material *material) {
    tw_field_floats(json, "baseColorFactor", material->base_color, 4);
    material->metallic = read_share(json, "metallicFactor", 1);
    material->roughness = read_share(json, "roughnessFactor", 1);
    material->textures[TW_SLOT_BASE_COLOR] = read_texture(import, tw_field(json, "baseColorTexture"));
    material->textures[TW_SLOT_METAL_ROUGH] =
        read_texture(import, tw_field(json, "metallicRoughnessTexture"));
}

/* The older model, from its factors: a surface that is black but for its highlight is a metal. */
static void read_specular_glossy(const tw_import *import, const cJSON *json, tw_material *material) {
    vec3 specular = {1, 1, 1};
    tw_field_floats(json, "diffuseFactor", material->base_color, 4);
    tw_field_floats(json, "specularFactor", specular, 3);
    bool mapped = tw_field(json, "specularGlossinessTexture");
    material->roughness = 1 - read_share(json, "glossinessFactor", 1) * (mapped ? 0.5f : 1);
    material->textures[TW_SLOT_BASE_COLOR] = read_texture(import, tw_field(json, "diffuseTexture"));
    if (!mapped && glm_vec3_max(material->base_color) < 0.04f && glm_vec3_max(specular) > 0.2f) {
        material->metallic = 1;
        glm_vec3_copy(specular, material->base_color);
    }
}

static tw_material read_material(const tw_import *import, const cJSON *json) {
    tw_material material = tw_material_default();
    const cJSON *metal_rough = tw_field(json, "pbrMetallicRoughness");
    const cJSON *specular_glossy = tw_extension(json, "KHR_materials_pbrSpecularGlossiness");
    if (specular_glossy && !tw_field(metal_rough, "metallicRoughnessTexture"))
        read_specular_glossy(import, specular_glossy, &material);
    else
        read_metal_rough(import, metal_rough, &material);

    const cJSON *normal = tw_field(json, "normalTexture"), *occlusion = tw_field(json, "occlusionTexture");
    material.textures[TW_SLOT_NORMAL] = read_texture(import, normal);
    material.normal_scale = tw_field_number(normal, "scale", 1);
    material.textures[TW_SLOT_OCCLUSION] = read_texture(import, occlusion);
    material.occlusion_strength = read_share(occlusion, "strength", 1);

    const cJSON *strength = tw_extension(json, "KHR_materials_emissive_strength");
    material.textures[TW_SLOT_EMISSIVE] = read_texture(import, tw_field(json, "emissiveTexture"));
    tw_field_floats(json, "emissiveFactor", material.emissive, 3);
    glm_vec3_scale(material.emissive, tw_field_number(strength, "emissiveStrength", 1), material.emissive);

    const cJSON *transmission = tw_extension(json, "KHR_materials_transmission");
    material.transmission = read_share(transmission, "transmissionFactor", 0);
    material.textures[TW_SLOT_TRANSMISSION] =
        read_texture(import, tw_field(transmission, "transmissionTexture"));

    material.alpha_mode =
        tw_field_choice(json, "alphaMode", (const char *[]){"OPAQUE", "MASK", "BLEND", NULL});
    material.alpha_cutoff = tw_field_number(json, "alphaCutoff", 0.5f);
    material.double_sided = cJSON_IsTrue(tw_field(json, "doubleSided"));
    material.unlit = tw_extension(json, "KHR_materials_unlit");
    return material;
}

/* glTF's default is a rough white metal, which hides a shape. Light grey clay shows it. */
static tw_material clay(void) {
    tw_material material = tw_material_default();
    glm_vec3_fill(material.base_color, 0.7f);
    return material;
}

int tw_import_material(tw_import *import, const cJSON *index, bool unlit) {
    int *made = &import->materials[2 * (tw_index(import, TW_MATERIAL, index) + 1) + unlit]; /* plus one */
    if (!*made) {
        tw_material material = index ? read_material(import, tw_item(import, TW_MATERIAL, index)) : clay();
        material.unlit |= unlit;
        *made = tw_import_append(import, TW_GLTF_MATERIALS, &material, 1) + 1;
    }
    return *made - 1;
}

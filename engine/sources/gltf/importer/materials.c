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

/* Reads the texture `key` into a slot, and returns its description. */
static const cJSON *read_map(const tw_import *import, const cJSON *json, const char *key,
                             tw_material *material, tw_texture_slot slot) {
    material->textures[slot] = read_texture(import, tw_field(json, key));
    return tw_field(json, key);
}

static void read_metal_rough(const tw_import *import, const cJSON *json, tw_material *material) {
    tw_field_floats(json, "baseColorFactor", material->base_color, 4);
    material->metallic = read_share(json, "metallicFactor", 1);
    material->roughness = read_share(json, "roughnessFactor", 1);
    read_map(import, json, "baseColorTexture", material, TW_SLOT_BASE_COLOR);
    read_map(import, json, "metallicRoughnessTexture", material, TW_SLOT_METAL_ROUGH);
}

/* The older model is a dielectric that may reflect any amount. */
static void read_specular_glossy(const tw_import *import, const cJSON *json, tw_material *material) {
    tw_field_floats(json, "diffuseFactor", material->base_color, 4);
    glm_vec3_one(material->f0);
    tw_field_floats(json, "specularFactor", material->f0, 3);
    material->roughness = 1 - read_share(json, "glossinessFactor", 1);
    material->glossiness = true;
    read_map(import, json, "diffuseTexture", material, TW_SLOT_BASE_COLOR);
    read_map(import, json, "specularGlossinessTexture", material, TW_SLOT_SPECULAR_COLOR);
}

static void read_specular(const tw_import *import, const cJSON *json, tw_material *material) {
    const cJSON *specular = tw_extension(json, "KHR_materials_specular");
    float ior = tw_field_number(tw_extension(json, "KHR_materials_ior"), "ior", 1.5f);
    material->ior = ior == 0 ? 1e6f : glm_clamp(ior, 1, 1e6f); /* 0 stands for infinity */
    vec3 tint = {1, 1, 1};
    tw_field_floats(specular, "specularColorFactor", tint, 3);
    glm_vec3_scale(tint, glm_pow2((material->ior - 1) / (material->ior + 1)), material->f0);
    material->specular = read_share(specular, "specularFactor", 1);
    read_map(import, specular, "specularTexture", material, TW_SLOT_SPECULAR);
    read_map(import, specular, "specularColorTexture", material, TW_SLOT_SPECULAR_COLOR);
}

static void read_glass(const tw_import *import, const cJSON *json, tw_material *material) {
    const cJSON *transmission = tw_extension(json, "KHR_materials_transmission");
    material->transmission = read_share(transmission, "transmissionFactor", 0);
    if (material->transmission == 0) return;
    read_map(import, transmission, "transmissionTexture", material, TW_SLOT_TRANSMISSION);

    const cJSON *volume = tw_extension(json, "KHR_materials_volume");
    material->thickness = tw_field_number(volume, "thicknessFactor", 0);
    read_map(import, volume, "thicknessTexture", material, TW_SLOT_THICKNESS);
    vec3 left = {1, 1, 1}; /* of white light, after that distance */
    tw_field_floats(volume, "attenuationColor", left, 3);
    float distance = tw_field_number(volume, "attenuationDistance", 0);
    for (int i = 0; distance > 0 && i < 3; i++)
        material->absorption[i] = -logf(glm_clamp(left[i], 1e-6f, 1)) / distance;
}

static void read_layers(const tw_import *import, const cJSON *json, tw_material *material) {
    const cJSON *sheen = tw_extension(json, "KHR_materials_sheen");
    tw_field_floats(sheen, "sheenColorFactor", material->sheen_color, 3);
    material->sheen_roughness = read_share(sheen, "sheenRoughnessFactor", 0);
    read_map(import, sheen, "sheenColorTexture", material, TW_SLOT_SHEEN_COLOR);
    read_map(import, sheen, "sheenRoughnessTexture", material, TW_SLOT_SHEEN_ROUGHNESS);

    const cJSON *coat = tw_extension(json, "KHR_materials_clearcoat");
    material->coat = read_share(coat, "clearcoatFactor", 0);
    material->coat_roughness = read_share(coat, "clearcoatRoughnessFactor", 0);
    read_map(import, coat, "clearcoatTexture", material, TW_SLOT_COAT);
    read_map(import, coat, "clearcoatRoughnessTexture", material, TW_SLOT_COAT_ROUGHNESS);
    const cJSON *normal = read_map(import, coat, "clearcoatNormalTexture", material, TW_SLOT_COAT_NORMAL);
    material->coat_normal_scale = tw_field_number(normal, "scale", 1);
}

static tw_material read_material(const tw_import *import, const cJSON *json) {
    tw_material material = tw_material_default();
    const cJSON *specular_glossy = tw_extension(json, "KHR_materials_pbrSpecularGlossiness");
    if (specular_glossy) {
        read_specular_glossy(import, specular_glossy, &material);
    } else {
        read_metal_rough(import, tw_field(json, "pbrMetallicRoughness"), &material);
        read_specular(import, json, &material);
    }
    material.alpha_mode =
        tw_field_choice(json, "alphaMode", (const char *[]){"OPAQUE", "MASK", "BLEND", NULL});
    material.alpha_cutoff = tw_field_number(json, "alphaCutoff", 0.5f);
    material.double_sided = cJSON_IsTrue(tw_field(json, "doubleSided"));
    material.unlit = tw_extension(json, "KHR_materials_unlit");
    if (material.unlit) return material;

    const cJSON *normal = read_map(import, json, "normalTexture", &material, TW_SLOT_NORMAL);
    material.normal_scale = tw_field_number(normal, "scale", 1);
    const cJSON *occlusion = read_map(import, json, "occlusionTexture", &material, TW_SLOT_OCCLUSION);
    material.occlusion_strength = read_share(occlusion, "strength", 1);

    const cJSON *strength = tw_extension(json, "KHR_materials_emissive_strength");
    read_map(import, json, "emissiveTexture", &material, TW_SLOT_EMISSIVE);
    tw_field_floats(json, "emissiveFactor", material.emissive, 3);
    glm_vec3_scale(material.emissive, tw_field_number(strength, "emissiveStrength", 1), material.emissive);

    read_glass(import, json, &material);
    read_layers(import, json, &material);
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

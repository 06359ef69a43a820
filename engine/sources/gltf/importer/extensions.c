/* Refuses a required extension that is not read, and warns of optional ones. */
#include <string.h>

#include "engine/sources/gltf/importer/importer.h"

static const char *const understood[] = {
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_clearcoat",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_node_visibility",
    "KHR_texture_transform",
    "KHR_xmp", /* these two are notes about the file, with nothing to draw */
    "KHR_xmp_json_ld",
    NULL,
};

static bool is_understood(const char *name) {
    for (const char *const *known = understood; *known; known++)
        if (!strcmp(name, *known)) return true;
    return false;
}

static const char *remedy(const char *name) {
    if (!strcmp(name, "KHR_texture_basisu"))
        return "unpack its textures with `gltf-transform ktxdecompress IN.glb OUT.glb`";
    if (!strcmp(name, "EXT_texture_webp") || !strcmp(name, "EXT_texture_avif"))
        return "convert its textures with `gltf-transform png --formats '*' IN.glb OUT.glb`";
    if (!strcmp(name, "KHR_meshopt_compression")) return "convert it with `gltfpack -i IN.glb -o OUT.glb`";
    return "convert the file by exporting it again without that extension, from Blender for instance";
}

static const char *name_of(const cJSON *item) {
    if (!cJSON_IsString(item)) tw_damaged("the name of an extension must be a string");
    return item->valuestring;
}

void tw_import_check_extensions(const tw_import *import) {
    tw_items required = tw_field_items(import->json, "extensionsRequired");
    for (int i = 0; i < required.count; i++) {
        const char *name = name_of(required.at[i]);
        if (!is_understood(name))
            tw_refuse(TW_ERROR_UNSUPPORTED, "it requires the extension %s, which is not supported; %s", name,
                      remedy(name));
    }

    char ignored[900] = "";
    tw_items used = tw_field_items(import->json, "extensionsUsed");
    for (int i = 0; i < used.count; i++) {
        const char *name = name_of(used.at[i]);
        size_t length = strlen(ignored);
        if (!is_understood(name))
            snprintf(ignored + length, sizeof ignored - length, "%s%s", length ? ", " : "", name);
    }
    if (*ignored) tw_warn("optional extensions are ignored: %s", ignored);
}

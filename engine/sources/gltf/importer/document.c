/* Opens a .gltf or .glb, whichever its name says it is, and holds the arrays of the result. */
#include <libgen.h>
#include <stdlib.h>
#include <string.h>

#include "engine/json.h"
#include "engine/sources/gltf/importer/importer.h"
#include "image/file.h"

enum { GLB_HEADER = 12, CHUNK_HEADER = 8 };

static bool starts_with(tw_slice bytes, const char *text) {
    return bytes.size >= strlen(text) && !memcmp(bytes.data, text, strlen(text));
}

static uint32_t word_at(tw_slice bytes, size_t offset) {
    uint32_t word;
    if (offset + sizeof word > bytes.size) tw_damaged("the file is cut off");
    memcpy(&word, bytes.data + offset, sizeof word);
    return word;
}

static _Noreturn void refuse_version(void) {
    tw_refuse(TW_ERROR_UNSUPPORTED,
              "only glTF 2 is read; convert version 1 with `gltf-pipeline -i OLD -o new.glb`");
}

/* Returns the JSON chunk. */
static tw_slice split_glb(tw_import *import, tw_slice file) {
    if (word_at(file, 4) != 2) refuse_version();
    size_t stated = word_at(file, 8);
    if (stated > file.size) tw_damaged("the file is cut off: it has %zu of its %zu bytes", file.size, stated);
    tw_slice json = {0};
    for (size_t offset = GLB_HEADER; offset + CHUNK_HEADER <= stated;) {
        const uint8_t *type = file.data + offset + 4;
        tw_slice chunk = {file.data + offset + CHUNK_HEADER, word_at(file, offset)};
        offset += CHUNK_HEADER + chunk.size;
        if (offset > file.size) tw_damaged("a chunk runs past the end of the file");
        if (!memcmp(type, "JSON", 4) && !json.data) json = chunk;
        if (!memcmp(type, "BIN", 4) && !import->body.data) import->body = chunk;
    }
    if (!json.data) tw_damaged("it has no JSON chunk");
    while (json.size && !json.data[json.size - 1]) /* some exporters pad with zeros, not spaces */
        json.size--;
    return json;
}

static const cJSON *parse(tw_slice text) {
    if (starts_with(text, "version https://git-lfs"))
        tw_damaged("this is a Git LFS pointer and not the model; run `git lfs pull`");
    if (starts_with(text, "\xEF\xBB\xBF")) text = (tw_slice){text.data + 3, text.size - 3};
    tw_error error;
    const cJSON *json = tw_json_parse((const char *)text.data, text.size, &error);
    if (!json)
        tw_refuse(error.id == TW_ERROR_INVALID ? TW_ERROR_BAD_FILE : error.id, "not glTF: %s", error.message);

    const char *version = cJSON_GetStringValue(tw_field(tw_field(json, "asset"), "version"));
    if (!version) tw_damaged("not glTF: it has no asset.version");
    if (version[0] != '2') refuse_version();
    return json;
}

void tw_import_open(tw_import *import, const char *path) {
    char real[PATH_MAX];
    tw_bytes bytes;
    tw_error error;
    if (!tw_roots_resolve(NULL, NULL, path, real, &error) || !tw_file_read(real, UINT32_MAX, &bytes, &error))
        tw_refuse(error.id, "%s", error.message);
    tw_send(TW_GLTF_RECORD_FILE, 0, real, strlen(real));
    snprintf(import->folder, sizeof import->folder, "%s", dirname(real));

    tw_slice file = {bytes.data, bytes.size};
    import->json = parse(starts_with(file, "glTF") ? split_glb(import, file) : file);
    if (!import->body.data) free(bytes.data);

    const cJSON *lights = tw_extension(import->json, "KHR_lights_punctual");
    for (tw_kind kind = 0; kind < TW_KIND_COUNT; kind++)
        import->items[kind] = tw_field_items(kind == TW_LIGHT ? lights : import->json, tw_kind_key(kind));
    import->buffers = tw_zeroed(import->items[TW_BUFFER].count, sizeof *import->buffers);
    import->views = tw_zeroed(import->items[TW_VIEW].count, sizeof *import->views);
    import->meshes = tw_zeroed(import->items[TW_MESH].count, sizeof *import->meshes);
    import->materials = tw_zeroed(2 * (import->items[TW_MATERIAL].count + 1), sizeof *import->materials);
    import->nodes = tw_zeroed(import->items[TW_NODE].count, sizeof *import->nodes);
    import->shown = tw_zeroed(import->items[TW_NODE].count, sizeof *import->shown);
}

void *tw_import_add(tw_import *import, tw_gltf_part part, size_t count) {
    tw_gltf_array *array = &import->parts[part];
    size_t size = tw_gltf_item_size(part), first = array->count;
    array->count += count;
    if (array->count >= import->capacities[part]) {
        import->capacities[part] = array->count + first / 2 + 1;
        array->items = tw_need(reallocarray(array->items, import->capacities[part], size));
    }
    return memset((char *)array->items + first * size, 0, count * size);
}

int tw_import_append(tw_import *import, tw_gltf_part part, const void *items, size_t count) {
    int first = tw_import_count(import, part);
    memcpy(tw_import_add(import, part, count), items, count * tw_gltf_item_size(part));
    return first;
}

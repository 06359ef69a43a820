/* Typed arrays in buffers: strided, quantised or sparse. */
#include <math.h>
#include <string.h>

#include "engine/sources/gltf/importer/importer.h"

enum { MAX_STRIDE = 256, MAX_IMPLIED = 1 << 18 };

static size_t component_size(size_t component) {
    switch (component) {
    case TW_BYTE:
    case TW_UNSIGNED_BYTE: return 1;
    case TW_SHORT:
    case TW_UNSIGNED_SHORT: return 2;
    case TW_UNSIGNED_INT:
    case TW_FLOAT: return 4;
    default: tw_damaged("%zu is not a \"componentType\"", component);
    }
}

static float normalising_scale(tw_component component) {
    switch (component) {
    case TW_BYTE: return 1.0f / INT8_MAX;
    case TW_UNSIGNED_BYTE: return 1.0f / UINT8_MAX;
    case TW_SHORT: return 1.0f / INT16_MAX;
    case TW_UNSIGNED_SHORT: return 1.0f / UINT16_MAX;
    default: return 1;
    }
}

static double read_component(const uint8_t *at, tw_component component) {
#define READ(type) (*(type *)memcpy(&(type){0}, at, sizeof(type)))
    switch (component) {
    case TW_BYTE: return READ(int8_t);
    case TW_UNSIGNED_BYTE: return READ(uint8_t);
    case TW_SHORT: return READ(int16_t);
    case TW_UNSIGNED_SHORT: return READ(uint16_t);
    case TW_UNSIGNED_INT: return READ(uint32_t);
    default: return READ(float);
    }
#undef READ
}

/* `size` bytes at the view and offset that `owner` names. */
static tw_slice locate(tw_import *import, const cJSON *owner, size_t size) {
    tw_slice view = tw_import_view(import, owner);
    size_t offset = tw_field_size(owner, "byteOffset");
    if (offset + size > view.size)
        tw_damaged("an accessor claims %zu bytes of a buffer view that has %zu", offset + size, view.size);
    return (tw_slice){view.data + offset, size};
}

tw_accessor tw_import_accessor(tw_import *import, const cJSON *index, int min_width, int max_width) {
    static const char *const types[] = {"SCALAR", "VEC2", "VEC3", "VEC4", "MAT4", NULL};
    static const int widths[] = {1, 2, 3, 4, 16};
    const cJSON *json = tw_item(import, TW_ACCESSOR, index);
    if (!json) tw_damaged("an accessor is missing");
    tw_accessor accessor = {
        .json = json,
        .component = tw_field_size(json, "componentType"),
        .width = widths[tw_field_choice(json, "type", types)],
        .count = tw_field_size(json, "count"),
    };
    if (accessor.width < min_width || accessor.width > max_width)
        tw_damaged("accessors[%d] has the wrong type for its use", index->valueint);
    accessor.scale = cJSON_IsTrue(tw_field(json, "normalized")) ? normalising_scale(accessor.component) : 1;

    const cJSON *view = tw_item(import, TW_VIEW, tw_field(json, "bufferView"));
    size_t element = accessor.width * component_size(accessor.component),
           stride = tw_field_size(view, "byteStride");
    accessor.stride = stride ? stride : element;
    if (accessor.stride < element || accessor.stride > MAX_STRIDE)
        tw_damaged("%zu is not a possible stride", stride);
    if (view && accessor.count)
        accessor.bytes = locate(import, json, (accessor.count - 1) * accessor.stride + element);
    if (view && accessor.count > import->longest_array) import->longest_array = accessor.count;
    accessor.packed = accessor.bytes.data && accessor.stride == element && !tw_field(json, "sparse");
    return accessor;
}

static void read_element(const tw_accessor *accessor, const uint8_t *at, float *values) {
    size_t size = component_size(accessor->component);
    for (int i = 0; i < accessor->width; i++) {
        float value = (float)read_component(at + i * size, accessor->component);
        values[i] = accessor->scale == 1 ? value : fmaxf(value * accessor->scale, -1);
    }
}

static void apply_sparse(tw_import *import, const tw_accessor *accessor, const cJSON *sparse, float *values) {
    const cJSON *indices = tw_field(sparse, "indices");
    size_t count = tw_field_size(sparse, "count"), index_type = tw_field_size(indices, "componentType");
    size_t index_size = component_size(index_type),
           element = accessor->width * component_size(accessor->component);
    const uint8_t *places = locate(import, indices, count * index_size).data;
    const uint8_t *replacements = locate(import, tw_field(sparse, "values"), count * element).data;
    for (size_t i = 0; i < count; i++) {
        double place = read_component(places + i * index_size, index_type);
        if (!(place >= 0 && place < (double)accessor->count))
            tw_damaged("a sparse accessor's index is out of range");
        read_element(accessor, replacements + i * element, values + (size_t)place * accessor->width);
    }
}

float *tw_import_floats(tw_import *import, const tw_accessor *accessor) {
    /* Zeros cost a file nothing, so a few bytes could ask for gigabytes of them. */
    if (accessor->count > MAX_IMPLIED && accessor->count > import->longest_array)
        tw_damaged("an accessor claims %zu elements, but has no data for them", accessor->count);
    float *values = tw_zeroed(accessor->count, accessor->width * sizeof *values);
    for (size_t i = 0; accessor->bytes.data && i < accessor->count; i++)
        read_element(accessor, accessor->bytes.data + i * accessor->stride, values + i * accessor->width);
    const cJSON *sparse = tw_field(accessor->json, "sparse");
    if (sparse) apply_sparse(import, accessor, sparse, values);
    return values;
}

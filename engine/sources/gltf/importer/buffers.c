/* Where bytes come from. Every file that a model names is opened here, and nowhere else. */
#include <ctype.h>
#include <meshoptimizer.h>
#include <openssl/evp.h>
#include <stdlib.h>
#include <string.h>

#include "engine/sources/gltf/importer/importer.h"
#include "image/file.h"

static bool decode_data_uri(const char *uri, tw_bytes *bytes, tw_error *error) {
    const char *text = strstr(uri, ";base64,");
    if (!text) return tw_fail(error, TW_ERROR_BAD_FILE, "a data URI is not base64");
    text += strlen(";base64,");
    size_t length = strlen(text);
    bytes->data = tw_zeroed(length / 4 + 1, 3);
    int size = length <= INT_MAX ? EVP_DecodeBlock(bytes->data, (const uint8_t *)text, (int)length) : -1;
    if (size < 0) return tw_fail(error, TW_ERROR_BAD_FILE, "a data URI has damaged base64");
    bytes->size = size; /* with up to two zeros of padding, which no reader minds */
    return true;
}

/* Undoes percent-encoding, and the backslashes of exporters on Windows. */
static char *uri_to_path(const char *uri) {
    char *path = tw_zeroed(strlen(uri), 1);
    for (char *out = path; *uri; uri++, out++) {
        *out = *uri;
        if (*uri == '%' && isxdigit((uint8_t)uri[1]) && isxdigit((uint8_t)uri[2])) {
            *out = (char)strtol((char[]){uri[1], uri[2], 0}, NULL, 16);
            uri += 2;
        }
        if (*out == '\\') *out = '/';
    }
    return path;
}

bool tw_import_uri(const tw_import *import, const char *uri, tw_bytes *bytes, tw_error *error) {
    if (!strncmp(uri, "data:", strlen("data:"))) return decode_data_uri(uri, bytes, error);
    if (strstr(uri, "://"))
        return tw_fail(error, TW_ERROR_NOT_FOUND,
                       "%s is a URL, and only files are read; save it beside the model", uri);

    /* Some exporters write names as they are, percent signs and all. */
    char real[PATH_MAX];
    bool found =
        tw_roots_resolve(import->roots, import->folder, uri_to_path(uri), real, error) ||
        (error->id == TW_ERROR_NOT_FOUND && tw_roots_resolve(import->roots, import->folder, uri, real, NULL));
    if (!found || !tw_file_read(real, UINT32_MAX, bytes, error)) return false;
    tw_send(TW_GLTF_RECORD_FILE, 0, real, strlen(real));
    return true;
}

static tw_slice read_buffer(tw_import *import, const cJSON *index) {
    if (!index) tw_damaged("a buffer view names no buffer");
    int number = tw_index(import, TW_BUFFER, index);
    tw_slice *buffer = &import->buffers[number];
    if (buffer->data) return *buffer;

    const cJSON *json = import->items[TW_BUFFER].at[number];
    const char *uri = tw_field_text(json, "uri", NULL);
    tw_bytes bytes = {0};
    tw_error error;
    if (uri && !tw_import_uri(import, uri, &bytes, &error))
        tw_refuse(error.id, "buffers[%d]: %s", number, error.message);
    *buffer = uri ? (tw_slice){bytes.data, bytes.size} : import->body;
    size_t stated = tw_field_size(json, "byteLength");
    if (!buffer->data || buffer->size < stated)
        tw_damaged("buffers[%d] is cut off: it has %zu of its %zu bytes", number, buffer->size, stated);
    return *buffer;
}

/* `range` is a buffer view, or the meshopt extension of one. */
static tw_slice read_range(tw_import *import, const cJSON *range) {
    tw_slice buffer = read_buffer(import, tw_field(range, "buffer"));
    size_t offset = tw_field_size(range, "byteOffset"), size = tw_field_size(range, "byteLength");
    if (offset + size > buffer.size) tw_damaged("a buffer view runs past the end of its buffer");
    return (tw_slice){buffer.data + offset, size};
}

/* meshoptimizer asserts what is checked here. */
static tw_slice decode_meshopt(tw_import *import, const cJSON *json) {
    enum { ATTRIBUTES, TRIANGLES, INDICES };
    enum { NONE, OCTAHEDRAL, QUATERNION, EXPONENTIAL };
    int mode = tw_field_choice(json, "mode", (const char *[]){"ATTRIBUTES", "TRIANGLES", "INDICES", NULL});
    int filter = tw_field_choice(json, "filter",
                                 (const char *[]){"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", NULL});
    size_t count = tw_field_size(json, "count"), stride = tw_field_size(json, "byteStride");
    bool possible = mode == ATTRIBUTES ? stride && stride % 4 == 0 && stride <= 256
                                       : (stride == 2 || stride == 4) && filter == NONE;
    if (!possible || (mode == TRIANGLES && count % 3) || (filter == OCTAHEDRAL && stride > 8) ||
        (filter == QUATERNION && stride != 8))
        tw_damaged("a meshopt buffer view has an impossible layout");

    tw_slice packed = read_range(import, json);
    uint8_t *data = tw_zeroed(count, stride);
    int (*const decoders[])(void *, size_t, size_t, const unsigned char *, size_t) = {
        meshopt_decodeVertexBuffer, meshopt_decodeIndexBuffer, meshopt_decodeIndexSequence};
    void (*const filters[])(void *, size_t, size_t) = {NULL, meshopt_decodeFilterOct,
                                                       meshopt_decodeFilterQuat, meshopt_decodeFilterExp};
    if (decoders[mode](data, count, stride, packed.data, packed.size))
        tw_damaged("its meshopt data is damaged");
    if (filter != NONE) filters[filter](data, count, stride);
    return (tw_slice){data, count * stride};
}

tw_slice tw_import_view(tw_import *import, const cJSON *owner) {
    int index = tw_index(import, TW_VIEW, tw_field(owner, "bufferView"));
    if (index == TW_NONE) tw_damaged("a \"bufferView\" is missing");
    const cJSON *json = import->items[TW_VIEW].at[index],
                *meshopt = tw_extension(json, "EXT_meshopt_compression");
    tw_slice *view = &import->views[index];
    if (!view->data) *view = meshopt ? decode_meshopt(import, meshopt) : read_range(import, json);
    return *view;
}

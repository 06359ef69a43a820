#include "tests/support/maker.h"

#include <stdlib.h>

#include "image/encode.h"
#include "image/file.h"

#define APPEND(text, ...) snprintf((text) + strlen(text), sizeof(text) - strlen(text), __VA_ARGS__)

char logged[4096];

int make_view(maker *m, const void *data, size_t size, const char *more) {
    APPEND(m->views, "%s{'buffer': 0, 'byteOffset': %zu, 'byteLength': %zu%s}", m->view_count ? "," : "",
           m->size, size, more);
    memcpy(m->data + m->size, data, size);
    m->size += (size + 3) / 4 * 4;
    return m->view_count++;
}

int make_accessor(maker *m, const char *members) {
    APPEND(m->accessors, "%s{%s}", m->accessor_count ? "," : "", members);
    return m->accessor_count++;
}

int make_array(maker *m, int component, const char *type, const void *data, size_t size, const char *more) {
    size_t width = type[0] == 'S' ? 1 : type[0] == 'M' ? 16 : type[3] - '0';
    size_t bytes = component >= U32 ? 4 : component >= I16 ? 2 : 1;
    char members[512];
    snprintf(members, sizeof members, "'bufferView': %d, 'componentType': %d, 'type': '%s', 'count': %zu%s",
             make_view(m, data, size, ""), component, type, size / width / bytes, more);
    return make_accessor(m, members);
}

maker *make_triangle(void) {
    static maker m;
    memset(&m, 0, sizeof m);
    make_floats(&m, "VEC3", 0, 0, 0, 1, 0, 0, 0, 1, 0);
    return &m;
}

static char *write_json(const maker *m, const char *uri, const char *members) {
    char *json;
    assert_true(asprintf(&json,
                         "{'asset': {'version': '2.0'}, 'buffers': [{'byteLength': %zu%s%s%s}],"
                         " 'bufferViews': [%s], 'accessors': [%s], %s}    ",
                         m->size, uri ? ", 'uri': '" : "", uri ? uri : "", uri ? "'" : "", m->views,
                         m->accessors, members) > 0);
    for (char *quote = json; (quote = strchr(quote, '\''));)
        *quote = '"';
    return json;
}

const char *make_glb(const maker *m, const char *name, const char *members) {
    char *json = write_json(m, NULL, members);
    uint32_t length = strlen(json) / 4 * 4;
    const char *path = test_scratch(name);
    FILE *file = fopen(path, "wb");
    fwrite((uint32_t[]){0x46546C67, 2, 28 + length + m->size, length, 0x4E4F534A}, 4, 5, file);
    fwrite(json, 1, length, file);
    fwrite((uint32_t[]){m->size, 0x004E4942}, 4, 2, file);
    fwrite(m->data, 1, m->size, file);
    fclose(file);
    free(json);
    return path;
}

const char *make_gltf(const maker *m, const char *name, const char *uri, const char *members) {
    char *json = write_json(m, uri, members);
    const char *path = test_write(name, json);
    free(json);
    return path;
}

tw_bytes make_png(void) {
    tw_image image = {2, 1, 4, TW_U8, (uint8_t[]){255, 0, 0, 255, 0, 255, 0, 255}};
    tw_bytes bytes;
    tw_error error;
    assert_ok(tw_png_encode(&image, NULL, &bytes, &error));
    return bytes;
}

static void keep_message(void *user, tw_log_level level, const char *message) {
    (void)user, (void)level;
    APPEND(logged, "%s\n", message);
}

bool try_read(const char *path, const tw_roots *roots, tw_model *model, tw_error *error) {
    logged[0] = 0;
    tw_load load = {.roots = roots, .log = &(tw_log){.write = keep_message}};
    return tw_gltf_read(path, &load, TW_GLTF_LIMITS, model, error);
}

tw_model must_read(const char *path) {
    tw_model model;
    tw_error error;
    assert_ok(try_read(path, NULL, &model, &error));
    return model;
}

tw_model read_made(const maker *m, const char *members) {
    return must_read(make_glb(m, "made.glb", members));
}

void assert_refused(const maker *m, const char *members, tw_error_id id, const char *text) {
    tw_model model;
    tw_error error;
    assert_fails(try_read(make_glb(m, "made.glb", members), NULL, &model, &error), id, text);
}

void assert_floats(const float *values, const float *expected, int count) {
    for (int i = 0; i < count; i++)
        assert_near(values[i], expected[i], 1e-4);
}

/* Writes small glTF files. JSON is given with ' for ". */
#pragma once

#include "engine/sources/gltf/gltf.h"
#include "tests/support/support.h"

enum { I8 = 5120, U8, I16, U16, U32 = 5125, F32 };

typedef struct maker {
    char accessors[8192], views[8192];
    uint8_t data[1 << 16];
    size_t size;
    int accessor_count, view_count;
} maker;

/* Each returns the new item's index. `more` is further members, each starting with a comma. */
int make_view(maker *m, const void *data, size_t size, const char *more);
int make_accessor(maker *m, const char *members);
int make_array(maker *m, int component, const char *type, const void *data, size_t size, const char *more);
#define make_floats(m, type, ...)                                                                            \
    make_array(m, F32, type, (float[]){__VA_ARGS__}, sizeof((float[]){__VA_ARGS__}), "")

/* A maker whose accessor 0 is the triangle (0,0,0), (1,0,0), (0,1,0). */
maker *make_triangle(void);
#define TRIANGLE_MESH "'meshes': [{'primitives': [{'attributes': {'POSITION': 0}}]}]"
#define TRIANGLE TRIANGLE_MESH ", 'nodes': [{'mesh': 0}]"

/* A .glb in the scratch folder. `members` is all but the asset, buffers, views and accessors. */
const char *make_glb(const maker *m, const char *name, const char *members);

/* A .gltf whose buffer is at `uri`; writing that is up to the caller. */
const char *make_gltf(const maker *m, const char *name, const char *uri, const char *members);

/* A PNG of two pixels, red and green. */
tw_bytes make_png(void);

/* What the last read logged, one message a line. */
extern char logged[4096];

bool try_read(const char *path, const tw_roots *roots, tw_model *model, tw_error *error);
tw_model must_read(const char *path);
tw_model read_made(const maker *m, const char *members);
void assert_refused(const maker *m, const char *members, tw_error_id id, const char *text);
void assert_floats(const float *values, const float *expected, int count);
#define assert_values(values, ...)                                                                           \
    assert_floats(values, (float[]){__VA_ARGS__}, sizeof((float[]){__VA_ARGS__}) / sizeof(float))

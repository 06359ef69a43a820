/* Builds a model in code. Calls cannot fail: running out of memory is reported once, by tw_builder_finish.
 *
 * Shapes take the current frame, material and colour. Texture coordinates are in metres. */
#pragma once

#include "engine/sources/builtin/patterns.h"
#include "engine/sources/scene/model.h"
#include "engine/sources/scene/setting.h"
#include "engine/sources/scene/space.h"

typedef struct tw_builder {
    tw_model model;
    tw_setting setting;
    mat4s frame;
    int material;
    vec3s color;

    uint32_t seed;
    bool failed;
    int node; /* of the open part, whose triangles wait in `faces` to be grouped by material */
    struct tw_face *faces;
    size_t face_count;
    int pattern_images[TW_PATTERN_COUNT];
} tw_builder;

/* Nodes 0 to `movers - 1` are for the model's `animate` to place. */
void tw_builder_start(tw_builder *b, int movers);
tw_source *tw_builder_finish(tw_builder *b, tw_box bounds, const char *const *cameras, tw_error *error);

/* The same numbers in every run. */
float tw_random(tw_builder *b, float low, float high);
vec3s tw_random_direction(tw_builder *b);

/* The index of the pattern's picture. Its normal map comes next. */
int tw_build_pattern(tw_builder *b, tw_pattern pattern);

typedef struct tw_finish {
    tw_pattern pattern;
    float tile, bump; /* the pattern's size in metres, and its normal scale */
    float roughness, metallic;
    vec3s glow; /* if there is any, the surface is unlit, and the pattern shapes the glow */
    bool unlit;
} tw_finish;

/* Materials are numbered from 0, in the order given. */
void tw_build_materials(tw_builder *b, const tw_finish *finishes, int count);

/* Starts a part, which is culled, and given its lamps, as one. `mover` is TW_NONE for a still part. */
void tw_build_part(tw_builder *b, int mover);

/* Turns the frame by `yaw` degrees, anticlockwise from above, and puts it at `origin`. */
void tw_build_at(tw_builder *b, vec3s origin, float yaw);
void tw_build_paint(tw_builder *b, int material, vec3s color);

/* Returns the light's index. It moves with the open part. */
int tw_build_lamp(tw_builder *b, vec3s position, vec3s color, float range);

uint32_t tw_build_vertex(tw_builder *b, vec3s position, vec3s normal, float u, float v);
void tw_build_face(tw_builder *b, uint32_t first, uint32_t second, uint32_t third);

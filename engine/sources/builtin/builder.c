#include "engine/sources/builtin/builder.h"

#include <stdlib.h>

typedef struct tw_face {
    int material;
    uint32_t vertices[3];
} tw_face;

/* Makes room for one more element. An array's capacity is its count, rounded up to a power of two. */
static void *grow(tw_builder *b, void *array, size_t count, size_t size) {
    if (b->failed || (count & (count - 1))) return array;
    void *larger = realloc(array, (count ? 2 * count : 1) * size);
    b->failed = !larger;
    return larger ? larger : array;
}

#define APPEND(b, array, count, ...)                                                                         \
    do {                                                                                                     \
        (array) = grow(b, array, count, sizeof *(array));                                                    \
        if (!(b)->failed) (array)[(count)++] = __VA_ARGS__;                                                  \
    } while (0)

static int add_node(tw_builder *b, int parent, mat4s local, bool animated) {
    tw_node node = {.parent = parent, .skin = TW_NONE, .animated = animated};
    tw_mat4_store(local, node.local);
    APPEND(b, b->model.nodes, b->model.node_count, node);
    return b->model.node_count - 1;
}

void tw_builder_start(tw_builder *b, int movers) {
    *b = (tw_builder){
        .setting = {.lamp_radius = 0.3f, .clouds.image = TW_NONE, .water.material = TW_NONE},
        .frame = GLMS_MAT4_IDENTITY,
        .seed = 1,
        .node = TW_NONE,
    };
    for (int i = 0; i < TW_PATTERN_COUNT; i++)
        b->pattern_images[i] = TW_NONE;
    for (int i = 0; i < movers; i++)
        add_node(b, TW_NONE, GLMS_MAT4_IDENTITY, true);
}

static void close_part(tw_builder *b) {
    tw_model *model = &b->model;
    int first = model->primitive_count;
    for (int material = 0; material < model->material_count; material++) {
        tw_primitive primitive = {.first_index = model->index_count, .material = material};
        for (size_t i = 0; i < b->face_count; i++)
            for (int corner = 0; b->faces[i].material == material && corner < 3; corner++)
                APPEND(b, model->indices, model->index_count, b->faces[i].vertices[corner]);
        primitive.index_count = model->index_count - primitive.first_index;
        primitive.vertex_count = model->vertex_count;
        if (primitive.index_count) APPEND(b, model->primitives, model->primitive_count, primitive);
    }
    b->face_count = 0;
    if (b->failed || b->node == TW_NONE) return;
    model->nodes[b->node].first_primitive = first;
    model->nodes[b->node].primitive_count = model->primitive_count - first;
}

void tw_build_part(tw_builder *b, int mover) {
    close_part(b);
    b->node = mover == TW_NONE ? add_node(b, TW_NONE, GLMS_MAT4_IDENTITY, false) : mover;
}

tw_source *tw_builder_finish(tw_builder *b, tw_box bounds, const char *const *cameras, tw_error *error) {
    close_part(b);
    free(b->faces);
    tw_vec3_store(bounds.min, b->model.min);
    tw_vec3_store(bounds.max, b->model.max);
    b->model.setting = grow(b, NULL, 0, sizeof b->setting);
    if (b->failed) {
        tw_model_free(&b->model);
        tw_fail(error, TW_ERROR_MEMORY, "out of memory for a built-in scene");
        return NULL;
    }
    *b->model.setting = b->setting;
    bool animated = b->model.animate;
    tw_source *source = tw_model_source_create(&b->model, error);
    if (!source) return NULL;
    source->kind = TW_SOURCE_SCENE;
    source->animated = animated;
    source->cameras = cameras;
    return source;
}

float tw_random(tw_builder *b, float low, float high) {
    b->seed = b->seed * 1664525 + 1013904223;
    return glm_lerp(low, high, (float)(b->seed >> 8) / 0x1p24f);
}

vec3s tw_random_direction(tw_builder *b) {
    float azimuth = tw_random(b, 0, 360);
    return tw_direction(azimuth, glm_deg(asinf(tw_random(b, -1, 1))));
}

int tw_build_pattern(tw_builder *b, tw_pattern pattern) {
    if (b->pattern_images[pattern] != TW_NONE) return b->pattern_images[pattern];
    int first = b->pattern_images[pattern] = b->model.image_count;
    for (int i = 0; i < 2; i++)
        APPEND(b, b->model.images, b->model.image_count, (tw_image){0});
    b->failed = b->failed || !tw_pattern_paint(pattern, b->model.images + first);
    return first;
}

void tw_build_materials(tw_builder *b, const tw_finish *finishes, int count) {
    for (const tw_finish *finish = finishes; finish < finishes + count; finish++) {
        tw_material material = tw_material_default();
        material.roughness = finish->roughness;
        material.metallic = finish->metallic;
        material.normal_scale = finish->bump;
        material.unlit = finish->unlit || finish->glow.x > 0;
        tw_vec3_store(finish->glow, material.emissive);
        if (finish->pattern != TW_PATTERN_NONE) {
            tw_texture_use use = {tw_build_pattern(b, finish->pattern),
                                  .transform = {1 / finish->tile, 0, 0, 0, 1 / finish->tile}};
            material.textures[finish->glow.x > 0 ? TW_SLOT_EMISSIVE : TW_SLOT_BASE_COLOR] = use;
            use.image++;
            if (finish->bump > 0) material.textures[TW_SLOT_NORMAL] = use;
        }
        if (finish->pattern == TW_PATTERN_LEAVES || finish->pattern == TW_PATTERN_FROND)
            material.alpha_mode = TW_ALPHA_MASK;
        APPEND(b, b->model.materials, b->model.material_count, material);
    }
}

void tw_build_at(tw_builder *b, vec3s origin, float yaw) {
    b->frame = glms_rotate_y(glms_translate_make(origin), glm_rad(yaw));
}

void tw_build_paint(tw_builder *b, int material, vec3s color) {
    b->material = material;
    b->color = color;
}

int tw_build_lamp(tw_builder *b, vec3s position, vec3s color, float range) {
    tw_light light = {.node = add_node(b, b->node, glms_translate(b->frame, position), false),
                      .range = range};
    tw_vec3_store(color, light.color);
    APPEND(b, b->model.lights, b->model.light_count, light);
    return b->model.light_count - 1;
}

uint32_t tw_build_vertex(tw_builder *b, vec3s position, vec3s normal, float u, float v) {
    tw_vertex vertex = {.uv = {{u, v}}, .color = {b->color.x, b->color.y, b->color.z, 1}};
    tw_vec3_store(glms_mat4_mulv3(b->frame, position, 1), vertex.position);
    tw_vec3_store(glms_vec3_normalize(glms_mat4_mulv3(b->frame, normal, 0)), vertex.normal);
    APPEND(b, b->model.vertices, b->model.vertex_count, vertex);
    return b->model.vertex_count - 1;
}

void tw_build_face(tw_builder *b, uint32_t first, uint32_t second, uint32_t third) {
    APPEND(b, b->faces, b->face_count, (tw_face){b->material, {first, second, third}});
}

#include "engine/sources/scene/triangles.h"

void tw_triangles_visit(const tw_model *model, const tw_pose *pose,
                        void (*visit)(void *user, const tw_triangle *triangle), void *user) {
    for (int n = 0; n < model->node_count; n++) {
        const tw_node *node = &model->nodes[n];
        mat4s world = tw_mat4(pose->world[n]);
        tw_triangle t = {.moves = tw_node_moves(model, n)};
        for (int p = 0; p < node->primitive_count; p++) {
            const tw_primitive *primitive = &model->primitives[node->first_primitive + p];
            const tw_vertex *vertices = model->vertices + primitive->first_vertex;
            const uint32_t *indices = model->indices + primitive->first_index;
            t.material = &model->materials[primitive->material];
            for (uint32_t i = 0; i + 2 < primitive->index_count; i += 3) {
                for (int c = 0; c < 3; c++)
                    t.corners[c] = glms_mat4_mulv3(world, tw_vec3(vertices[indices[i + c]].position), 1);
                vec3s cross = glms_vec3_cross(glms_vec3_sub(t.corners[1], t.corners[0]),
                                              glms_vec3_sub(t.corners[2], t.corners[0]));
                t.area = glms_vec3_norm(cross) / 2;
                t.normal = glms_vec3_normalize(cross);
                t.color = glms_vec3_mul(tw_vec3(t.material->base_color), tw_vec3(vertices[indices[i]].color));
                visit(user, &t);
            }
        }
    }
}

/* Roberts's R2 sequence, with the far half of the unit square folded back. */
vec3s tw_triangle_point(const tw_triangle *triangle, int index) {
    float u = (float)(0x55555555u + 0xC13FA9A9u * (uint32_t)index) / 0x1p32f;
    float v = (float)(0x55555555u + 0x91E10DA5u * (uint32_t)index) / 0x1p32f;
    if (u + v > 1) u = 1 - u, v = 1 - v;
    vec3s point = glms_vec3_scale(triangle->corners[0], 1 - u - v);
    return glms_vec3_muladds(triangle->corners[2], v, glms_vec3_muladds(triangle->corners[1], u, point));
}

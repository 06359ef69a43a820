#include "tests/post/probe_rig.h"

#include <cglm/cglm.h>
#include <stdlib.h>

#define NEAR 0.1f
#define FAR 500.0f
#define HALF_FOV 0.5f    /* as a tangent */
#define HALF_HEIGHT 2.0f /* of the orthographic view */

int probe_rig_open(void **state) {
    tw_error error;
    probe_rig *rig = *state = calloc(1, sizeof *rig);
    assert_ok(rig->post = tw_post_create(test_device(), &error));
    rig->pool = tw_readbacks_create(test_device());
    rig->params = tw_post_defaults();
    rig->params.ao.enabled = rig->params.gi.enabled = rig->params.bloom.enabled = false;
    rig->params.output.dither = false;
    rig->params.taa.mode = TW_TAA_OFF;
    rig->params.tonemap.curve = TW_TONEMAP_NONE;
    rig->run.params = &rig->params;
    return 0;
}

int probe_rig_close(void **state) {
    probe_rig *rig = *state;
    tw_texture *textures[] = {&rig->color, &rig->depth, &rig->motion, &rig->reactive};
    for (size_t i = 0; i < TW_COUNT(textures); i++)
        tw_texture_release(test_device(), textures[i]);
    tw_query_free(&rig->query);
    tw_readbacks_destroy(rig->pool);
    tw_post_destroy(rig->post);
    free(rig);
    return 0;
}

void probe_paint(probe_rig *rig, int width, int height, void (*paint)(int x, int y, float rgba[4])) {
    float(*pixels)[4] = malloc(sizeof *pixels * width * height);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            float *pixel = pixels[(rig->run.frame.bottom_up ? height - 1 - y : y) * width + x];
            pixel[3] = 1;
            paint(x, y, pixel);
        }
    test_upload(&rig->color, GL_RGBA32F, width, height, 4, pixels[0]);
    free(pixels);
}

void probe_run(probe_rig *rig) {
    tw_error error;
    rig->run.frame.color = rig->color.id;
    rig->run.frame.depth = rig->depth.id;
    rig->run.frame.motion = rig->motion.id;
    rig->run.frame.reactive = rig->reactive.id;
    assert_ok(tw_post_run(rig->post, &rig->run, &error));
}

bool probe_try(probe_rig *rig, tw_query query, tw_error *error) {
    tw_query_free(&rig->query);
    rig->query = query;
    tw_readback *readback = tw_post_ask(rig->post, rig->pool, &rig->query, error);
    if (!readback) return false;
    assert_true(tw_readback_ready(readback, 60));
    return tw_readback_finish(readback, &rig->query, error);
}

const tw_query *probe_ask(probe_rig *rig, tw_query query) {
    tw_error error;
    assert_ok(probe_try(rig, query, &error));
    return &rig->query;
}

const tw_image *probe_floats(probe_rig *rig, const char *target) {
    return &probe_ask(rig, (tw_query){.target = target, .type = TW_F32})->image;
}

const float *float_pixel(const tw_image *image, int x, int y) {
    return (const float *)image->pixels + (y * image->width + x) * image->channels;
}

const uint8_t *byte_pixel(const tw_image *image, int x, int y) {
    return (const uint8_t *)image->pixels + (y * image->width + x) * image->channels;
}

static void camera_to_world(const probe_room *room, mat4 matrix) {
    glm_translate_make(matrix, (vec3){0, room->eye_height, 0});
    glm_rotate_x(matrix, glm_rad(-room->pitch), matrix);
    glm_rotate_z(matrix, glm_rad(room->roll), matrix);
}

float probe_trace(const probe_room *room, const float jitter[2], int x, int y, float point[3]) {
    float u = (2 * (x + 0.5f + jitter[0]) - room->width) / room->height;
    float v = 1 - 2 * (y + 0.5f + jitter[1]) / room->height;
    float offset = room->orthographic ? HALF_HEIGHT : 0, slope = room->orthographic ? 0 : HALF_FOV;
    mat4 camera;
    vec3 from, way;
    camera_to_world(room, camera);
    glm_mat4_mulv3(camera, (vec3){u * offset, v * offset, 0}, 1, from);
    glm_mat4_mulv3(camera, (vec3){u * slope, v * slope, -1}, 0, way);
    float floor = -from[1] / way[1], wall = (-4 - from[2]) / way[2], distance = INFINITY;
    if (floor > NEAR && floor < FAR) distance = floor;
    if (room->wall && wall > NEAR && wall < FAR) distance = fminf(distance, wall);
    for (int i = 0; i < 3; i++)
        point[i] = from[i] + way[i] * distance;
    return distance;
}

static void aim(tw_frame *frame, const probe_room *room) {
    mat4 view, projection;
    float aspect = (float)room->width / room->height, side = HALF_HEIGHT * aspect;
    camera_to_world(room, view);
    glm_inv_tr(view);
    if (room->orthographic)
        glm_ortho(-side, side, -HALF_HEIGHT, HALF_HEIGHT, NEAR, FAR, projection);
    else
        glm_perspective(2 * atanf(HALF_FOV), aspect, NEAR, FAR, projection);
    for (int column = 0; room->reversed && column < 4; column++)
        projection[column][2] = (projection[column][3] - projection[column][2]) / 2;
    memcpy(frame->view, view, sizeof frame->view);
    memcpy(frame->projection, projection, sizeof frame->projection);
    frame->has_camera = true;
    frame->bottom_up = room->bottom_up;
    frame->reversed_depth = frame->depth_zero_to_one = room->reversed;
}

void probe_build(probe_rig *rig, const probe_room *room) {
    aim(&rig->run.frame, room);
    const float *p = rig->run.frame.projection;
    float(*colors)[4] = malloc(sizeof *colors * room->width * room->height);
    float *depths = malloc(sizeof *depths * room->width * room->height);
    for (int y = 0; y < room->height; y++)
        for (int x = 0; x < room->width; x++) {
            int at = (room->bottom_up ? room->height - 1 - y : y) * room->width + x;
            float point[3];
            double z = -probe_trace(room, rig->run.frame.jitter, x, y, point);
            double ndc = (p[10] * z + p[14]) / (p[11] * z + p[15]);
            depths[at] = isinf(z) ? !room->reversed : room->reversed ? ndc : ndc / 2 + 0.5;
            float green = !isinf(z) && point[1] > 1e-3f ? 0.02f : 0.5f;
            memcpy(colors[at], (float[4]){0.5f, green, green, 1}, sizeof *colors);
        }
    test_upload(&rig->color, GL_RGBA16F, room->width, room->height, 4, colors[0]);
    test_upload(&rig->depth, room->depth_format ? room->depth_format : GL_DEPTH_COMPONENT32F, room->width,
                room->height, 1, depths);
    free(colors);
    free(depths);
}

#include "engine/sources/camera.h"

#include <cglm/struct.h>
#include <string.h>

static vec3s load(const float v[3]) {
    return (vec3s){{v[0], v[1], v[2]}};
}

static void store(vec3s v, float out[3]) {
    memcpy(out, v.raw, sizeof v.raw);
}

typedef struct axes {
    vec3s right, up, forward;
    float distance;
} axes;

static axes axes_of(const tw_camera *camera) {
    vec3s to_target = glms_vec3_sub(load(camera->target), load(camera->position));
    axes a = {.forward = glms_vec3_normalize(to_target), .distance = glms_vec3_norm(to_target)};
    vec3s right = glms_vec3_cross(a.forward, glms_vec3_normalize(load(camera->up)));
    /* Looking straight along `up`, any roll is as good as another. */
    if (glms_vec3_norm2(right) < 1e-10f)
        right = fabsf(a.forward.x) < 0.9f ? glms_vec3_cross(a.forward, glms_vec3_cross(GLMS_XUP, a.forward))
                                          : GLMS_ZUP;
    a.right = glms_vec3_normalize(right);
    a.up = glms_vec3_cross(a.right, a.forward);
    return a;
}

void tw_camera_view(const tw_camera *camera, float view[16]) {
    axes a = axes_of(camera);
    vec3s rows[3] = {a.right, a.up, glms_vec3_negate(a.forward)};
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++)
            view[4 * column + row] = rows[row].raw[column];
        view[12 + row] = -glms_vec3_dot(rows[row], load(camera->position));
        view[4 * row + 3] = 0;
    }
    view[15] = 1;
}

void tw_camera_projection(const tw_camera *camera, float aspect, const float centre[3], float radius,
                          float projection[16]) {
    axes a = axes_of(camera);
    memset(projection, 0, 16 * sizeof *projection);
    if (camera->ortho_height > 0) {
        float middle = glms_vec3_dot(glms_vec3_sub(load(centre), load(camera->position)), a.forward);
        float near = fmaxf(middle - 2 * radius, 0), far = fmaxf(middle, 0) + 2 * radius;
        projection[5] = 2 / camera->ortho_height;
        projection[10] = 1 / (far - near);
        projection[14] = far / (far - near);
        projection[15] = 1;
    } else {
        /* Reversed float depth keeps its precision at any range: no far plane, and a near one very close. */
        projection[5] = 1 / tanf(glm_rad(camera->fov) / 2);
        projection[11] = -1;
        projection[14] = fminf(radius * 1e-3f, a.distance * 1e-2f);
    }
    projection[0] = projection[5] / aspect;
}

static void slide(tw_camera *camera, vec3s by) {
    store(glms_vec3_add(load(camera->position), by), camera->position);
    store(glms_vec3_add(load(camera->target), by), camera->target);
}

void tw_camera_orbit(tw_camera *camera, float yaw, float pitch) {
    axes a = axes_of(camera);
    vec3s pole = glms_vec3_normalize(load(camera->up)), back = glms_vec3_negate(a.forward);
    float elevation = asinf(glm_clamp(glms_vec3_dot(back, pole), -1, 1)), limit = glm_rad(89);
    back = glms_vec3_rotate(back, elevation - glm_clamp(elevation + glm_rad(pitch), -limit, limit), a.right);
    back = glms_vec3_rotate(back, glm_rad(yaw), pole);
    store(glms_vec3_muladds(back, a.distance, load(camera->target)), camera->position);
}

void tw_camera_pan(tw_camera *camera, float right, float up) {
    float height = camera->ortho_height;
    if (height <= 0) height = 2 * axes_of(camera).distance * tanf(glm_rad(camera->fov) / 2);
    tw_camera_fly(camera, (float[]){right * height, up * height, 0});
}

void tw_camera_dolly(tw_camera *camera, float factor) {
    axes a = axes_of(camera);
    store(glms_vec3_muladds(a.forward, -a.distance * factor, load(camera->target)), camera->position);
    camera->ortho_height *= factor;
}

void tw_camera_fly(tw_camera *camera, const float move[3]) {
    axes a = axes_of(camera);
    vec3s by = glms_vec3_scale(a.right, move[0]);
    slide(camera, glms_vec3_muladds(a.forward, move[2], glms_vec3_muladds(a.up, move[1], by)));
}

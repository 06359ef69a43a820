/* The camera that frames a model, and the file's own. */
#include <cglm/cglm.h>
#include <string.h>

#include "engine/sources/gltf/gltf.h"

static const float FOV = 35, MARGIN = 1.08f;

/* From the front, which in glTF is +z, and a little from the right and above, so that depth shows. A flat
 * model is faced more squarely: a wall from the front, a floor from above. */
static void choose_direction(vec3 half, vec3 back) {
    float flat = 0.3f * glm_vec3_max(half), yaw = 25, pitch = 18;
    if (half[2] < flat && half[1] > half[2])
        yaw = 10, pitch = 8;
    else if (half[1] < flat && half[1] < half[0])
        pitch = 40;
    else if (half[0] < flat)
        yaw = 60;
    yaw = glm_rad(yaw), pitch = glm_rad(pitch);
    glm_vec3_copy((vec3){sinf(yaw) * cosf(pitch), sinf(pitch), cosf(yaw) * cosf(pitch)}, back);
}

/* Backs away until every corner of the bounds is in view. */
static tw_camera frame_bounds(vec3 centre, vec3 half, float aspect) {
    vec3 back, right, up;
    choose_direction(half, back);
    glm_vec3_crossn(GLM_YUP, back, right);
    glm_vec3_cross(back, right, up);
    float slope = tanf(glm_rad(FOV) / 2) / MARGIN, distance = 0;
    for (int i = 0; i < 8; i++) {
        vec3 corner = {i & 1 ? half[0] : -half[0], i & 2 ? half[1] : -half[1], i & 4 ? half[2] : -half[2]};
        float reach = fmaxf(fabsf(glm_dot(corner, right)) / aspect, fabsf(glm_dot(corner, up)));
        distance = fmaxf(distance, glm_dot(corner, back) + reach / slope);
    }
    tw_camera camera = {.up = {0, 1, 0}, .fov = FOV};
    glm_vec3_copy(centre, camera.target);
    glm_vec3_copy(centre, camera.position);
    glm_vec3_muladds(back, distance > 0 ? distance : 1, camera.position);
    return camera;
}

/* Scales by the largest component first, so that a node of any scale has axes. */
static bool normalize(const float *axis, vec3 unit) {
    float largest = fmaxf(fabsf(axis[0]), fmaxf(fabsf(axis[1]), fabsf(axis[2])));
    glm_vec3_divs((float *)axis, largest, unit);
    glm_vec3_normalize(unit);
    return glm_vec3_isvalid(unit);
}

/* A file's camera has no target to orbit, so it gets one level with the middle of the model. */
static bool follow_node(const tw_gltf_camera *own, const float world[16], vec3 centre, float radius,
                        tw_camera *camera) {
    *camera = (tw_camera){.fov = own->fov, .ortho_height = own->ortho_height};
    memcpy(camera->position, world + 12, sizeof camera->position);
    vec3 back, away;
    if (!normalize(world + 8, back) || !normalize(world + 4, camera->up)) return false;
    glm_vec3_sub(camera->position, centre, away);
    glm_vec3_copy(camera->position, camera->target);
    glm_vec3_muladds(back, -fmaxf(glm_dot(away, back), radius / 4), camera->target);
    return glm_vec3_isvalid(camera->target);
}

tw_camera tw_gltf_view(const tw_model *model, int index, double time, float aspect) {
    const tw_gltf *gltf = model->user;
    vec3 centre, half;
    glm_vec3_center((float *)model->min, (float *)model->max, centre);
    glm_vec3_sub((float *)model->max, centre, half);

    tw_pose pose;
    if (index > 0 && tw_pose_alloc(model, &pose, NULL)) {
        const tw_gltf_camera *own = &gltf->cameras[index - 1];
        tw_model_pose(model, time, &pose);
        tw_camera camera;
        bool usable = follow_node(own, pose.world[own->node], centre, glm_vec3_norm(half), &camera);
        tw_pose_free(&pose);
        if (usable) return camera;
    }
    return frame_bounds(centre, half, aspect);
}

/* Vectors, matrices and boxes: cglm's, and the bridge to the plain float arrays of the other headers. */
#pragma once

#define CGLM_ALL_UNALIGNED 1
#include <cglm/struct.h>
#include <string.h>

#define V3(x, y, z) ((vec3s){{x, y, z}})

static inline vec3s tw_vec3(const float v[3]) {
    return V3(v[0], v[1], v[2]);
}

static inline void tw_vec3_store(vec3s v, float out[3]) {
    memcpy(out, v.raw, sizeof v.raw);
}

static inline mat4s tw_mat4(const float m[16]) {
    mat4s matrix;
    memcpy(matrix.raw, m, sizeof matrix.raw);
    return matrix;
}

static inline void tw_mat4_store(mat4s m, float out[16]) {
    memcpy(out, m.raw, sizeof m.raw);
}

static inline float tw_luma(vec3s color) {
    return glms_vec3_dot(color, V3(0.2126f, 0.7152f, 0.0722f));
}

/* Azimuth turns from -z towards +x. Both are in degrees. */
static inline vec3s tw_direction(float azimuth, float elevation) {
    float a = glm_rad(azimuth), e = glm_rad(elevation);
    return V3(sinf(a) * cosf(e), sinf(e), -cosf(a) * cosf(e));
}

typedef struct tw_box {
    vec3s min, max;
} tw_box;

#define TW_EMPTY_BOX ((tw_box){V3(FLT_MAX, FLT_MAX, FLT_MAX), V3(-FLT_MAX, -FLT_MAX, -FLT_MAX)})

static inline void tw_box_enclose(tw_box *box, vec3s point) {
    box->min = glms_vec3_minv(box->min, point);
    box->max = glms_vec3_maxv(box->max, point);
}

static inline vec3s tw_box_corner(tw_box box, int corner) {
    return V3((corner & 1 ? box.max : box.min).x, (corner & 2 ? box.max : box.min).y,
              (corner & 4 ? box.max : box.min).z);
}

static inline vec3s tw_box_centre(tw_box box) {
    return glms_vec3_center(box.min, box.max);
}

static inline float tw_box_radius(tw_box box) {
    return glms_vec3_distance(box.min, box.max) / 2;
}

/* For an affine matrix. */
static inline tw_box tw_box_transform(tw_box box, mat4s matrix) {
    tw_box moved = TW_EMPTY_BOX;
    for (int corner = 0; corner < 8; corner++)
        tw_box_enclose(&moved, glms_mat4_mulv3(matrix, tw_box_corner(box, corner), 1));
    return moved;
}

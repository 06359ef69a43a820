/* A camera, its matrices, and the ways that a person moves it. Right-handed, y up, metres, degrees. */
#pragma once

#include <stdbool.h>

typedef struct tw_camera {
    float position[3], target[3], up[3];
    float fov;          /* vertical */
    float ortho_height; /* above 0, the view is orthographic and this tall */
} tw_camera;

void tw_camera_view(const tw_camera *camera, float view[16]);

/* Reversed depth in 0..1, with y up. `centre` and `radius` bound the scene, and place the clip planes. */
void tw_camera_projection(const tw_camera *camera, float aspect, const float centre[3], float radius,
                          float projection[16]);

void tw_camera_orbit(tw_camera *camera, float yaw, float pitch);
void tw_camera_pan(tw_camera *camera, float right, float up); /* in view heights at the target */
void tw_camera_dolly(tw_camera *camera, float factor);        /* multiplies the distance to the target */
void tw_camera_fly(tw_camera *camera, const float move[3]);   /* right, up, forward, in metres */

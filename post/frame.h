/* A renderer's frame as the stack takes it in. */
#pragma once

#include "post/stack.h"

/* Describes the frame's textures, and fails with the reason if the stack cannot use them together. */
bool tw_frame_check(tw_device *device, const tw_frame *frame, tw_frame_textures *textures, tw_error *error);

/* Lists the resolved frame's parts as targets. */
void tw_frame_publish(tw_post *post);

/* The uniform of shaders/reproject.glsl. False, with a matrix that gives no motion, where the frame leaves no
 * camera motion to derive. */
bool tw_reprojection(const tw_post *post, float matrix[16]);

/* The same matrix, even where the frame's own motion has the camera's in it. */
void tw_camera_reprojection(const tw_post *post, float matrix[16]);

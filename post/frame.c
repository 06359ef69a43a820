#include "post/frame.h"

#include <cglm/mat4.h>
#include <math.h>
#include <string.h>

static bool has_channel(tw_device *device, GLuint texture, GLenum size_name) {
    GLint bits = 0;
    device->gl.GetTextureLevelParameteriv(texture, 0, size_name, &bits);
    return bits > 0;
}

static bool check_companion(tw_device *device, GLuint id, const char *role, const tw_texture *color,
                            tw_texture *texture, tw_error *error) {
    if (!id) return true;
    if (!tw_texture_describe(device, id, role, texture, error)) return false;
    if (texture->width != color->width || texture->height != color->height)
        return tw_fail(error, TW_ERROR_INVALID,
                       "the %s texture's size is %dx%d, but the colour texture's is %dx%d", role,
                       texture->width, texture->height, color->width, color->height);
    texture->bottom_up = color->bottom_up;
    return true;
}

static bool is_invertible(const float matrix[16]) {
    mat4 copy;
    memcpy(copy, matrix, sizeof copy);
    float determinant = glm_mat4_det(copy);
    return isfinite(determinant) && determinant != 0;
}

bool tw_frame_check(tw_device *device, const tw_frame *frame, tw_frame_textures *textures, tw_error *error) {
    *textures = (tw_frame_textures){0};
    tw_texture *color = &textures->color;
    if (!frame->color) return tw_fail(error, TW_ERROR_INVALID, "the frame has no colour texture");
    if (!tw_texture_describe(device, frame->color, "colour", color, error)) return false;
    color->bottom_up = frame->bottom_up;
    color->unsafe = !frame->clean;
    if (!check_companion(device, frame->depth, "depth", color, &textures->depth, error) ||
        !check_companion(device, frame->motion, "motion", color, &textures->motion, error) ||
        !check_companion(device, frame->reactive, "reactive", color, &textures->reactive, error))
        return false;

    if (!has_channel(device, frame->color, GL_TEXTURE_BLUE_SIZE))
        return tw_fail(
            error, TW_ERROR_INVALID,
            "the colour texture's format, 0x%04X, lacks red, green and blue; use one such as GL_RGBA16F",
            color->format);
    if (frame->motion && !has_channel(device, frame->motion, GL_TEXTURE_GREEN_SIZE))
        return tw_fail(error, TW_ERROR_INVALID,
                       "the motion texture's format, 0x%04X, lacks red and green; use one such as GL_RG16F",
                       textures->motion.format);
    if (frame->has_camera && !(is_invertible(frame->view) && is_invertible(frame->projection)))
        return tw_fail(error, TW_ERROR_INVALID, "the frame has a camera, but its %s matrix has no inverse",
                       is_invertible(frame->view) ? "projection" : "view");
    tw_rect p = frame->picture;
    if (p.width > 0 && p.height > 0 &&
        (p.x < 0 || p.y < 0 || p.width > color->width - p.x || p.height > color->height - p.y))
        return tw_fail(error, TW_ERROR_INVALID,
                       "the picture, %dx%d at (%d, %d), does not fit the %dx%d frame", p.width, p.height, p.x,
                       p.y, color->width, color->height);
    return true;
}

static void publish_data(tw_post *post, tw_target_info info, const tw_texture *texture) {
    info.width = post->scene.color.width;
    info.height = post->scene.color.height;
    tw_post_publish(post, (tw_target){.info = info, .texture = *texture});
}

void tw_frame_publish(tw_post *post) {
    const tw_frame_textures *scene = &post->scene;
    for (int i = 0; i < post->offered_count; i++) {
        post->offered[i].texture.bottom_up = post->run.frame.bottom_up;
        tw_post_publish(post, post->offered[i]);
    }
    post->offered_count = 0;
    tw_post_publish_color(post, "hdr", "The scene as it was drawn, before every effect.", &scene->color);
    if (scene->depth.id)
        publish_data(
            post,
            (tw_target_info){
                .name = "depth", .help = "Distance from the camera.", .kind = TW_TARGET_DEPTH, .channels = 1},
            &scene->depth);
    if (scene->motion.id || (scene->depth.id && post->run.frame.has_camera))
        publish_data(post,
                     (tw_target_info){.name = "motion",
                                      .help = "Pixels to last frame's position.",
                                      .kind = TW_TARGET_MOTION,
                                      .channels = 2},
                     &scene->motion);
    if (scene->reactive.id)
        publish_data(post,
                     (tw_target_info){.name = "reactive",
                                      .help = "Where TAA distrusts its history.",
                                      .kind = TW_TARGET_MASK,
                                      .channels = 1},
                     &scene->reactive);
}

/* From view space to a pixel position and the depth that the texture holds. */
static void to_screen(const tw_frame *frame, const tw_texture *size, mat4 result) {
    float x = 0.5f * (float)size->width, y = 0.5f * (float)size->height,
          z = frame->depth_zero_to_one ? 1 : 0.5f;
    mat4 projection, viewport = {{x, 0, 0, 0}, {0, -y, 0, 0}, {0, 0, z, 0}, {x, y, 1 - z, 1}};
    memcpy(projection, frame->projection, sizeof projection);
    glm_mat4_mul(viewport, projection, result);
}

static bool same_matrix(const float a[16], const float b[16]) {
    for (int i = 0; i < 16; i++)
        if (a[i] != b[i]) return false;
    return true;
}

/* The matrix takes a pixel and its depth to last frame's, less the identity: small motion then stays precise,
 * and a camera at rest gives exactly none. */
void tw_camera_reprojection(const tw_post *post, float matrix[16]) {
    const tw_frame *now = &post->run.frame, *before = &post->previous_frame;
    memset(matrix, 0, sizeof(mat4));
    if (!now->has_camera || !before->has_camera) return;
    if (same_matrix(now->view, before->view) && same_matrix(now->projection, before->projection)) return;

    mat4 step, result;
    memcpy(step, now->view, sizeof step);
    glm_mat4_inv(step, result);
    memcpy(step, before->view, sizeof step);
    glm_mat4_mul(step, result, result);
    to_screen(before, &post->scene.color, step);
    glm_mat4_mul(step, result, result);
    to_screen(now, &post->scene.color, step);
    glm_mat4_inv(step, step);
    glm_mat4_mul(result, step, result);
    for (int i = 0; i < 4; i++)
        result[i][i] -= 1;
    memcpy(matrix, result, sizeof result);
}

bool tw_reprojection(const tw_post *post, float matrix[16]) {
    const tw_frame *now = &post->run.frame;
    bool derived = now->has_camera && !(now->motion && now->motion_has_camera);
    memset(matrix, 0, sizeof(mat4));
    if (derived) tw_camera_reprojection(post, matrix);
    return derived;
}

bool tw_post_make_safe(tw_post *post, tw_error *error) {
    const tw_texture *color = &post->color;
    if (!color->unsafe && !color->bottom_up) return true;
    tw_storage *copy = tw_post_claim(post, "safe", GL_RGBA16F, color->width, color->height, error);
    if (!copy) return false;
    if (copy->serial != post->serial) {
        tw_compute_desc pass = {
            .shader = "make_safe.glsl",
            .inputs = {color},
            .point_inputs = 1,
            .barrier = TW_SAMPLED,
            .outputs = {&copy->texture},
            .uniforms = {TW_GRID("grid", color)},
            .rows = tw_strip_rows_of(post, color, 2),
        };
        if (!tw_post_timed(post, "resolve", &pass, error)) return false;
        copy->serial = post->serial;
    }
    post->color = copy->texture;
    return true;
}

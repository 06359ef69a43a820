#include "engine/sources/slide.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "image/convert.h"
#include "image/decode.h"
#include "post/compute.h"

extern const tw_embedded tw_source_shaders[];

static bool convert(tw_image *image, tw_sample_type type, tw_error *error) {
    tw_image converted;
    if (!tw_image_convert(image, type, image->channels, &converted, error)) return false;
    tw_image_free(image);
    *image = converted;
    return true;
}

/* Files hold the distance along the view axis. The stack wants what a depth buffer would hold. */
static bool project_depth(tw_image *depth, tw_frame *frame, tw_error *error) {
    if (depth->type != TW_F32 && !convert(depth, TW_F32, error)) return false;
    const float *p = frame->projection;
    frame->depth_zero_to_one = true; /* that is, the values need no remapping */
    frame->reversed_depth = p[11] * p[14] - p[10] * p[15] < 0;
    float *z = depth->pixels;
    for (size_t i = 0; i < (size_t)depth->width * depth->height; i++)
        z[i] = isfinite(z[i]) ? (p[14] - p[10] * z[i]) / (p[15] - p[11] * z[i]) : !frame->reversed_depth;
    return true;
}

/* Halves that are not negative sort as their bits do, and all others come after them. */
static bool is_clean(const tw_image *color) {
    if (color->type != TW_F16 || color->channels != 4) return false;
    const uint16_t one = tw_float_to_half(1), bright = tw_float_to_half(60000);
    const uint16_t(*pixels)[4] = color->pixels;
    uint16_t highest[4] = {0};
    for (size_t i = 0; i < (size_t)color->width * color->height; i++)
        for (int c = 0; c < 4; c++)
            highest[c] = MAX(highest[c], pixels[i][c]);
    return MAX(MAX(highest[0], highest[1]), highest[2]) <= bright && highest[3] <= one;
}

bool tw_slide_decode(const char *path, tw_slide *slide, tw_error *error) {
    tw_image color;
    tw_frame_data data;
    *slide = (tw_slide){0};
    if (!tw_image_load(path, &color, &data, error)) return false;
    *slide = (tw_slide){.layers = {color, data.depth, data.motion, data.reactive},
                        .frame = {.has_camera = data.has_camera, .jitter = {data.jitter[0], data.jitter[1]}},
                        .has_jitter = data.has_jitter};
    memcpy(slide->frame.view, data.view, sizeof data.view);
    memcpy(slide->frame.projection, data.projection, sizeof data.projection);

    /* Drivers decode sRGB textures only roughly, and an 8-bit picture must come back unchanged. */
    bool ready = (color.type != TW_U8 || convert(&slide->layers[TW_LAYER_COLOR], TW_F16, error)) &&
                 (!data.has_camera || !data.depth.pixels ||
                  project_depth(&slide->layers[TW_LAYER_DEPTH], &slide->frame, error));
    slide->frame.clean = ready && is_clean(&slide->layers[TW_LAYER_COLOR]);
    if (!ready) tw_slide_free(slide);
    return ready;
}

void tw_slide_free(tw_slide *slide) {
    for (int i = 0; i < TW_LAYER_COUNT; i++)
        tw_image_free(&slide->layers[i]);
}

void tw_layers_release(tw_layers *layers) {
    for (int i = 0; layers->device && i < TW_LAYER_COUNT; i++)
        tw_texture_release(layers->device, &layers->textures[i]);
}

static GLenum format_of(int channels, tw_sample_type type) {
    if (channels == 1) return type == TW_F16 ? GL_R16F : GL_R32F;
    if (channels == 2) return type == TW_F16 ? GL_RG16F : GL_RG32F;
    return type == TW_F16 ? GL_RGBA16F : GL_RGBA32F;
}

bool tw_slide_upload(tw_slide *slide, tw_device *device, tw_layers *uploaded, tw_error *error) {
    static const GLenum layouts[] = {GL_RED, GL_RG, GL_RGB, GL_RGBA};
    const GladGLContext *gl = &device->gl;
    uploaded->device = device;
    for (int i = 0; i < TW_LAYER_COUNT; i++) {
        const tw_image *image = &slide->layers[i];
        tw_texture *texture = &uploaded->textures[i];
        if (!image->pixels) {
            tw_texture_release(device, texture);
            continue;
        }
        tw_texture shape = {.format = format_of(image->channels, image->type),
                            .width = image->width,
                            .height = image->height};
        if (!tw_texture_ensure(device, texture, "picture", shape, error)) return false;
        gl->PixelStorei(GL_UNPACK_ALIGNMENT, 1);
        gl->TextureSubImage2D(texture->id, 0, 0, 0, image->width, image->height, layouts[image->channels - 1],
                              image->type == TW_F16 ? GL_HALF_FLOAT : GL_FLOAT, image->pixels);
        gl->PixelStorei(GL_UNPACK_ALIGNMENT, 4);
    }
    tw_slide_free(slide);
    return true;
}

static tw_rect fit(int width, int height, const tw_plan *plan) {
    double scale = fmin((double)plan->width / width, (double)plan->height / height);
    tw_rect area = {.width = (int)fmax(round(width * scale), 1),
                    .height = (int)fmax(round(height * scale), 1)};
    /* Rounding the scene's size can leave a sliver, which is not worth a black line. */
    if (plan->width - area.width == 1) area.width++;
    if (plan->height - area.height == 1) area.height++;
    area.x = (plan->width - area.width) / 2;
    area.y = (plan->height - area.height) / 2;
    return area;
}

static bool resample(const tw_layers *from, tw_layers *to, int layer, const tw_plan *plan,
                     const tw_frame *frame, tw_error *error) {
    tw_device *device = to->device = from->device;
    const tw_texture *picture = &from->textures[layer];
    tw_texture *target = &to->textures[layer];
    if (!picture->id) return tw_texture_release(device, target), true;

    tw_rect area = frame->picture;
    bool color = layer == TW_LAYER_COLOR, motion = layer == TW_LAYER_MOTION;
    double far = frame->has_camera ? !frame->reversed_depth : 60000;
    tw_texture shape = {
        .format = color ? GL_RGBA16F : picture->format, .width = plan->width, .height = plan->height};
    tw_program_desc variant = {
        .files = tw_source_shaders, .compute = "fit.glsl", .defines = {{"COLOR", color}}};
    tw_compute_desc pass = {
        .program = tw_program_get(device, &variant, error),
        .inputs = {picture},
        .outputs = {target},
        .uniforms = {TW_UNIFORM("area", area.x, area.y, area.width, area.height),
                     TW_UNIFORM("padding", layer == TW_LAYER_DEPTH ? far : 0),
                     TW_UNIFORM("factor", motion ? (double)area.width / picture->width : 1,
                                motion ? (double)area.height / picture->height : 1, 1, 1)},
    };
    return pass.program && tw_texture_ensure(device, target, "fitted picture", shape, error) &&
           tw_compute(device, &pass, error);
}

/* The recorded camera and jitter belong to the file's pixels. */
static void follow_fit(tw_frame *frame, const tw_texture *picture, const tw_plan *plan) {
    frame->jitter[0] *= (float)frame->picture.width / (float)picture->width;
    frame->jitter[1] *= (float)frame->picture.height / (float)picture->height;
    for (int column = 0; column < 4; column++) {
        frame->projection[4 * column] *= (float)frame->picture.width / (float)plan->width;
        frame->projection[4 * column + 1] *= (float)frame->picture.height / (float)plan->height;
    }
}

bool tw_slide_show(const tw_slide *slide, const tw_layers *uploaded, tw_layers *fitted, bool keep,
                   const tw_plan *plan, tw_frame *frame, tw_error *error) {
    const tw_texture *shown = uploaded->textures, *picture = &shown[TW_LAYER_COLOR],
                     *last = &fitted->textures[TW_LAYER_COLOR];
    *frame = slide->frame;
    if (picture->width == plan->width && picture->height == plan->height) {
        tw_layers_release(fitted);
    } else {
        frame->picture = fit(picture->width, picture->height, plan);
        follow_fit(frame, picture, plan);
        keep = keep && last->width == plan->width && last->height == plan->height;
        for (int i = 0; !keep && i < TW_LAYER_COUNT; i++)
            if (!resample(uploaded, fitted, i, plan, frame, error)) return tw_layers_release(fitted), false;
        shown = fitted->textures;
    }
    frame->color = shown[TW_LAYER_COLOR].id;
    frame->depth = shown[TW_LAYER_DEPTH].id;
    frame->motion = shown[TW_LAYER_MOTION].id;
    frame->reactive = shown[TW_LAYER_REACTIVE].id;
    return true;
}

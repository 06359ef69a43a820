#include "engine/capture.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "engine/json.h"
#include "engine/presets.h"
#include "engine/state.h"
#include "image/encode.h"
#include "image/file.h"

static const struct {
    const char *name, *extension, *media_type;
} formats[] = {
    [TW_FORMAT_PNG] = {"png", "png", "image/png"},
    [TW_FORMAT_JPEG] = {"jpeg", "jpg", "image/jpeg"},
    [TW_FORMAT_EXR] = {"exr", "exr", "image/x-exr"},
};

bool tw_format_parse(const char *name_or_path, tw_format *format, tw_error *error) {
    const char *dot = strrchr(name_or_path, '.'), *name = dot ? dot + 1 : name_or_path;
    for (*format = TW_FORMAT_PNG; *format <= TW_FORMAT_EXR; ++*format)
        if (!strcasecmp(name, formats[*format].name) || !strcasecmp(name, formats[*format].extension))
            return true;
    return tw_fail(error, TW_ERROR_INVALID, "%.200s: the format must be png, jpeg or exr", name_or_path);
}

const char *tw_format_name(tw_format format) {
    return formats[format].name;
}

const char *tw_format_extension(tw_format format) {
    return formats[format].extension;
}

const char *tw_format_media_type(tw_format format) {
    return formats[format].media_type;
}

cJSON *tw_camera_json(const tw_camera *camera) {
    cJSON *json = cJSON_CreateObject();
    cJSON_AddItemToObject(json, "position", tw_json_floats(camera->position, 3));
    cJSON_AddItemToObject(json, "target", tw_json_floats(camera->target, 3));
    cJSON_AddItemToObject(json, "up", tw_json_floats(camera->up, 3));
    cJSON_AddItemToObject(json, "fov", tw_json_float(camera->fov));
    cJSON_AddItemToObject(json, "ortho_height", tw_json_float(camera->ortho_height));
    return json;
}

cJSON *tw_shot_recipe(const tw_shot *shot) {
    cJSON *recipe = tw_preset_without_paths(shot->settings), *made = cJSON_AddObjectToObject(recipe, "shot");
    const tw_source *source = shot->source;
    char size[32];
    snprintf(size, sizeof size, "%dx%d", shot->width, shot->height);
    cJSON_AddStringToObject(made, "source", source->path ? tw_path_name(source->path) : source->name);
    cJSON_AddStringToObject(made, "size", size);
    cJSON_AddNumberToObject(made, "frame", (double)shot->frame);
    cJSON_AddNumberToObject(made, shot->samples ? "samples" : "warmup",
                            shot->samples ? shot->samples : tw_shot_warmup(shot));
    if (shot->viewpoint.fixed)
        cJSON_AddItemToObject(made, "camera", tw_camera_json(&shot->viewpoint.camera));
    else if (source->cameras)
        cJSON_AddStringToObject(cJSON_AddObjectToObject(made, "camera"), "name",
                                source->cameras[shot->viewpoint.index]);
    return recipe;
}

static tw_query pixel_query(const tw_capture_options *options) {
    const char *target = options->target ? options->target : "final";
    bool exr = options->format == TW_FORMAT_EXR;
    bool exact_data = !strcmp(target, "depth") || !strcmp(target, "motion");
    return (tw_query){
        .kind = TW_QUERY_PIXELS,
        .target = options->target,
        .region = options->region,
        .type = !exr         ? TW_U8
                : exact_data ? TW_F32
                             : TW_F16,
        .max_size = options->max_size,
        .overlay = options->overlay,
        /* A crop or a smaller copy would no longer agree with the matrices and the motion. */
        .with_frame_data = exr && !strcmp(target, "hdr") && !options->max_size && !options->region.width,
    };
}

static tw_capture empty_capture(const tw_capture_options *options) {
    return (tw_capture){.format = options->format,
                        .quality = options->quality ? options->quality : TW_DEFAULT_QUALITY};
}

static char *recipe_text(const tw_shot *shot) {
    cJSON *recipe = tw_shot_recipe(shot);
    char *text = tw_json_print(recipe, false);
    cJSON_Delete(recipe);
    return text;
}

bool tw_capture_take(tw_engine *engine, const tw_subject *subject, const tw_capture_options *options,
                     tw_capture *capture, tw_query *stats, tw_task *task, tw_error *error) {
    *capture = empty_capture(options);
    tw_query queries[] = {pixel_query(options),
                          {.kind = TW_QUERY_STATS, .target = options->target, .region = options->region}};
    queries[0].in_place = options->format == TW_FORMAT_JPEG; /* its encoder skips a fourth channel */
    tw_shot shown;
    tw_subject asked = *subject;
    asked.shown = &shown;
    if (!tw_engine_ask(engine, &asked, queries, stats ? 2 : 1, &capture->stamp, task, error)) return false;

    capture->pixels = queries[0];
    if (stats) *stats = queries[1];
    capture->recipe = recipe_text(&shown);
    if (subject->shown)
        *subject->shown = shown;
    else
        tw_shot_free(&shown);
    return true;
}

bool tw_capture_start(tw_studio *studio, const tw_shot *shot, const tw_capture_options *options,
                      tw_capture *capture, tw_task *progress, tw_error *error) {
    *capture = empty_capture(options);
    capture->pixels = pixel_query(options);
    capture->recipe = recipe_text(shot);
    return tw_studio_render(studio, shot, progress, error) &&
           (capture->readback =
                tw_post_ask(studio->rig.post, studio->engine->readbacks, &capture->pixels, error));
}

bool tw_capture_wait(tw_studio *studio, const tw_capture *capture, tw_error *error) {
    tw_readback_ready(capture->readback, INFINITY);
    return tw_device_check(studio->engine->device, error);
}

bool tw_capture_unpack(tw_capture *capture, tw_error *error) {
    tw_readback *readback = capture->readback;
    capture->readback = NULL;
    return tw_readback_finish(readback, &capture->pixels, error);
}

bool tw_capture_encode(const tw_capture *capture, tw_bytes *bytes, tw_error *error) {
    const tw_query *pixels = &capture->pixels;
    switch (capture->format) {
    case TW_FORMAT_PNG: return tw_png_encode(&pixels->image, capture->recipe, bytes, error);
    case TW_FORMAT_JPEG:
        return tw_jpeg_encode(&pixels->image, capture->quality, capture->recipe, bytes, error);
    default:
        return tw_exr_encode(&pixels->image, pixels->with_frame_data ? &pixels->frame_data : NULL,
                             capture->recipe, bytes, error);
    }
}

void tw_capture_free(tw_capture *capture) {
    tw_readback_drop(capture->readback);
    capture->readback = NULL;
    tw_query_free(&capture->pixels);
    free(capture->recipe);
    capture->recipe = NULL;
}

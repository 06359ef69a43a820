/* A picture as a file. frame.capture, `tonewire capture` and `batch` all come through here, so they agree to
 * the byte. Taking and encoding are apart, so that another thread can encode while the next picture renders.
 */
#pragma once

#include "engine/shot.h"

enum { TW_DEFAULT_QUALITY = 85 };

typedef enum tw_format { TW_FORMAT_PNG, TW_FORMAT_JPEG, TW_FORMAT_EXR } tw_format;

bool tw_format_parse(const char *name_or_path, tw_format *format, tw_error *error); /* "jpeg", "a/b.JPG" */
const char *tw_format_name(tw_format format);
const char *tw_format_extension(tw_format format); /* without the dot */
const char *tw_format_media_type(tw_format format);

typedef struct tw_capture_options {
    const char *target; /* NULL for `final` */
    tw_format format;
    int quality; /* JPEG, 1..100; 0 for the default */
    tw_rect region;
    int max_size;
    tw_overlay overlay;
} tw_capture_options;

typedef struct tw_capture {
    tw_stamp stamp;
    tw_format format;
    int quality;
    tw_query pixels;
    tw_readback *readback; /* between tw_capture_start and tw_capture_unpack */
    char *recipe; /* how the picture was made, as a preset; it holds no path and nothing that varies */
} tw_capture;

/* With `stats`, also measures the same target and region of the same frame; free that with tw_query_free. */
bool tw_capture_take(tw_engine *engine, const tw_subject *subject, const tw_capture_options *options,
                     tw_capture *capture, tw_query *stats, tw_task *task, tw_error *error);

/* The same in three steps, so that a run of pictures overlaps them: the render thread starts one and waits
 * for the one before, and any thread unpacks that. Free the capture whichever step fails. */
bool tw_capture_start(tw_studio *studio, const tw_shot *shot, const tw_capture_options *options,
                      tw_capture *capture, tw_task *progress, tw_error *error);
bool tw_capture_wait(tw_studio *studio, const tw_capture *capture, tw_error *error);
bool tw_capture_unpack(tw_capture *capture, tw_error *error);

bool tw_capture_encode(const tw_capture *capture, tw_bytes *bytes, tw_error *error);
void tw_capture_free(tw_capture *capture);

/* A shot's recipe: a preset, with the source, size, frame and camera under "shot". The caller's to delete. */
cJSON *tw_shot_recipe(const tw_shot *shot);
cJSON *tw_camera_json(const tw_camera *camera); /* as tw_shot_aim reads it */

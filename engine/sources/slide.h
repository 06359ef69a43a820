/* One picture file on its way into the stack: decoded on any thread, then uploaded, then fitted to the scene.
 */
#pragma once

#include "engine/sources/source.h"
#include "image/image.h"
#include "post/texture.h"

enum { TW_LAYER_COLOR, TW_LAYER_DEPTH, TW_LAYER_MOTION, TW_LAYER_REACTIVE, TW_LAYER_COUNT };

typedef struct tw_slide {
    tw_image layers[TW_LAYER_COUNT]; /* as floats; uploading frees them */
    tw_frame frame;                  /* what the file says of its camera and jitter */
    bool has_jitter;
} tw_slide;

typedef struct tw_layers {
    tw_device *device;
    tw_texture textures[TW_LAYER_COUNT];
} tw_layers;

bool tw_slide_decode(const char *path, tw_slide *slide, tw_error *error);
void tw_slide_free(tw_slide *slide);

bool tw_slide_upload(tw_slide *slide, tw_device *device, tw_layers *uploaded, tw_error *error);

/* Hands over the uploaded layers as they are where the sizes agree, and otherwise through `fitted`. With
 * `keep`, `fitted` holds this slide already if it has the right size. */
bool tw_slide_show(const tw_slide *slide, const tw_layers *uploaded, tw_layers *fitted, bool keep,
                   const tw_plan *plan, tw_frame *frame, tw_error *error);

void tw_layers_release(tw_layers *layers);

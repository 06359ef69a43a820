/* A single picture as a source. */
#include <stdlib.h>

#include "engine/sources/slide.h"

typedef struct picture {
    tw_source source;
    tw_slide slide;
    tw_layers uploaded;
} picture;

static bool draw_picture(tw_source *source, void **canvas, const tw_draw *draw, tw_frame *frame,
                         tw_error *error) {
    picture *self = (picture *)source;
    if (!*canvas && !(*canvas = calloc(1, sizeof(tw_layers))))
        return tw_fail(error, TW_ERROR_MEMORY, "out of memory");
    bool waiting = self->slide.layers[TW_LAYER_COLOR].pixels;
    if (waiting && !tw_slide_upload(&self->slide, draw->device, &self->uploaded, error)) return false;
    if (!tw_slide_show(&self->slide, &self->uploaded, *canvas, true, &draw->plan, frame, error)) return false;
    frame->still = true;
    return true;
}

static void close_canvas(tw_source *source, void *canvas) {
    (void)source;
    tw_layers_release(canvas);
    free(canvas);
}

static void destroy(tw_source *source) {
    picture *self = (picture *)source;
    tw_slide_free(&self->slide);
    tw_layers_release(&self->uploaded);
    free(self);
}

tw_source *tw_picture_load(const char *path, const tw_load *load, tw_error *error) {
    static const tw_source_ops ops = {.draw = draw_picture, .close_canvas = close_canvas, .destroy = destroy};
    picture *self = calloc(1, sizeof *self);
    if (!self) return tw_fail(error, TW_ERROR_MEMORY, "out of memory"), NULL;
    if (!tw_slide_decode(path, &self->slide, error) || !tw_task_check(load->task, error))
        return destroy(&self->source), NULL;
    const tw_image *color = &self->slide.layers[TW_LAYER_COLOR];
    self->source =
        (tw_source){.ops = &ops, .kind = TW_SOURCE_PICTURE, .width = color->width, .height = color->height};
    return &self->source;
}

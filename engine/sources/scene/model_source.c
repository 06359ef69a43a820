/* A model as a source. */
#include <stdlib.h>

#include "engine/sources/scene/canvas.h"

typedef struct model_source {
    tw_source source;
    tw_model model;
    tw_setting setting;
    float exposure;
    tw_volume volume; /* until it is uploaded */
    tw_assets assets;
} model_source;

/* Near-white light, so that a file's colours are its own, and enough of it from below to show a ceiling. */
static const tw_setting PLAIN_DAY = {
    .sky = {.zenith = {0.17f, 0.23f, 0.35f},
            .horizon = {0.29f, 0.31f, 0.35f},
            .ground = {0.10f, 0.095f, 0.09f},
            .glow = {0.75f, 0.67f, 0.57f},
            .sun = {2.1f, 1.95f, 1.7f},
            .sun_azimuth = -140,
            .sun_elevation = 42},
    .clouds.image = TW_NONE,
    .water.material = TW_NONE,
};

static tw_setting setting_for_file(const tw_model *model) {
    tw_setting setting = PLAIN_DAY;
    setting.lamp_radius = 0.005f * tw_box_radius((tw_box){tw_vec3(model->min), tw_vec3(model->max)}) + 1e-9f;
    /* Where the author placed lights, ours only fill in. */
    float *colors[] = {setting.sky.zenith, setting.sky.horizon, setting.sky.ground, setting.sky.glow,
                       setting.sky.sun};
    for (size_t i = 0; model->light_count && i < TW_COUNT(colors); i++)
        glm_vec3_scale(colors[i], 0.55f, colors[i]);
    return setting;
}

static bool draw(tw_source *source, void **canvas, const tw_draw *request, tw_frame *frame, tw_error *error) {
    model_source *self = (model_source *)source;
    if (!self->assets.device && !tw_assets_upload(&self->assets, request->device, &self->volume, error))
        return false;
    tw_volume_free(&self->volume);
    if (!*canvas) *canvas = tw_canvas_create(&self->assets, self->exposure, error);
    return *canvas && tw_canvas_draw(*canvas, request, frame, error);
}

static void close_canvas(tw_source *source, void *canvas) {
    (void)source;
    tw_canvas_destroy(canvas);
}

static tw_camera camera(const tw_source *source, int index, double time, float aspect) {
    const tw_model *model = &((const model_source *)source)->model;
    return model->camera(model, index, time, aspect);
}

static void destroy(tw_source *source) {
    model_source *self = (model_source *)source;
    tw_assets_release(&self->assets);
    tw_volume_free(&self->volume);
    tw_model_free(&self->model);
    free(self);
}

static bool prepare_light(model_source *self, tw_error *error) {
    const tw_model *model = &self->model;
    tw_pose pose;
    if (!tw_pose_alloc(model, &pose, error)) return false;
    tw_model_pose(model, 0, &pose);
    self->setting = model->setting ? *model->setting : setting_for_file(model);
    self->exposure = model->setting ? 1 : tw_lamps_exposure(model, &pose, self->setting.lamp_radius);
    bool ok = self->setting.cell_size == 0 || tw_volume_bake(model, &pose, &self->volume, error);
    tw_pose_free(&pose);
    return ok;
}

tw_source *tw_model_source_create(tw_model *model, tw_error *error) {
    static const tw_source_ops ops = {
        .draw = draw, .close_canvas = close_canvas, .camera = camera, .destroy = destroy};
    model_source *self = calloc(1, sizeof *self);
    if (!self) {
        tw_model_free(model);
        tw_fail(error, TW_ERROR_MEMORY, "out of memory for a model");
        return NULL;
    }
    self->source.ops = &ops;
    self->model = *model;
    self->assets = (tw_assets){.model = &self->model, .setting = &self->setting};
    *model = (tw_model){0};
    if (prepare_light(self, error)) return &self->source;
    destroy(&self->source);
    return NULL;
}

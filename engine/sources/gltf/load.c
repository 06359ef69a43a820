#include <math.h>
#include <stdlib.h>

#include "engine/control.h"
#include "engine/sources/gltf/gltf.h"
#include "image/file.h"

static void free_gltf(void *user) {
    tw_gltf *gltf = user;
    for (int i = 0; i < gltf->file_count; i++)
        free(gltf->files[i]);
    free(gltf->files);
    free(gltf->tracks);
    free(gltf->keys);
    free(gltf->cameras);
    free(gltf->camera_names);
    free(gltf);
}

static bool prepare(tw_model *model, tw_error *error) {
    tw_gltf *gltf = model->user;
    gltf->camera_names = calloc(gltf->camera_count + 2, sizeof *gltf->camera_names);
    if (!gltf->camera_names) return tw_fail(error, TW_ERROR_MEMORY, "out of memory");
    gltf->camera_names[0] = TW_GLTF_FRAMING_CAMERA;
    for (int i = 0; i < gltf->camera_count; i++)
        gltf->camera_names[i + 1] = gltf->cameras[i].name;

    gltf->duration = tw_gltf_duration(gltf);
    model->animate = gltf->track_count ? tw_gltf_animate : NULL;
    model->camera = tw_gltf_view;
    if (!tw_model_measure(model, gltf->duration, error)) return false;
    for (int axis = 0; axis < 3; axis++)
        if (!(fmaxf(fabsf(model->min[axis]), fabsf(model->max[axis])) < 1e15f))
            return tw_fail(error, TW_ERROR_LIMIT, "it reaches past the limit of 1e15 metres from the origin");
    return true;
}

bool tw_gltf_read(const char *path, const tw_load *load, tw_gltf_limits limits, tw_model *model,
                  tw_error *error) {
    *model = (tw_model){.user = calloc(1, sizeof(tw_gltf))};
    if (!model->user) return tw_fail(error, TW_ERROR_MEMORY, "out of memory");
    model->free_user = free_gltf;

    tw_error why;
    if (tw_gltf_import(path, load, limits, model, &why) && tw_gltf_check(model, &why) && prepare(model, &why))
        return true;
    tw_model_free(model);
    return tw_fail(error, why.id, "%s: %s", tw_path_name(path), why.message);
}

tw_source *tw_gltf_load(const char *path, const tw_load *load, tw_error *error) {
    tw_model model;
    if (!tw_gltf_read(path, load, TW_GLTF_LIMITS, &model, error)) return NULL;
    const tw_gltf *gltf = model.user;
    tw_source *source = tw_model_source_create(&model, error);
    if (!source) return NULL;
    source->kind = TW_SOURCE_MODEL;
    source->animated = gltf->duration > 0;
    source->frame_count = llround(fmin(gltf->duration * TW_FRAME_RATE, TW_MAX_FRAME));
    source->cameras = gltf->camera_names;
    source->files = (const char *const *)gltf->files;
    return source;
}

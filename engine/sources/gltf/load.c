#include <math.h>
#include <stdlib.h>

#include "engine/control.h"
#include "engine/sources/gltf/gltf.h"
#include "engine/sources/scene/lamps.h"
#include "image/file.h"

enum { FAR_AWAY = 2000 }; /* of a model's own radii */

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

/* Floats are too coarse to draw a model where a map's coordinates put it, so it is brought to the origin. */
static bool centre_if_far(tw_model *model, const char *name, const tw_log *log, tw_error *error) {
    tw_box bounds = {tw_vec3(model->min), tw_vec3(model->max)};
    vec3s centre = tw_box_centre(bounds);
    if (glms_vec3_norm(centre) <= FAR_AWAY * tw_box_radius(bounds)) return true;
    tw_vec3_store(centre, model->origin);
    tw_log_print(log, TW_LOG_INFO, "%s: it lies far away, so (%.9g, %.9g, %.9g) becomes the origin", name,
                 centre.x, centre.y, centre.z);
    return tw_model_measure(model, ((const tw_gltf *)model->user)->duration, error);
}

static bool prepare(tw_model *model, const char *name, const tw_log *log, tw_error *error) {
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
    if (model->light_count > TW_LAMPS_PER_ITEM)
        tw_log_print(log, TW_LOG_WARNING,
                     "%s: of its %d lights, each mesh gets the %d that are brightest on it", name,
                     model->light_count, TW_LAMPS_PER_ITEM);
    return centre_if_far(model, name, log, error);
}

bool tw_gltf_read(const char *path, const tw_load *load, tw_gltf_limits limits, tw_model *model,
                  tw_error *error) {
    *model = (tw_model){.user = calloc(1, sizeof(tw_gltf))};
    if (!model->user) return tw_fail(error, TW_ERROR_MEMORY, "out of memory");
    model->free_user = free_gltf;

    tw_error why;
    if (tw_gltf_import(path, load, limits, model, &why) && tw_gltf_check(model, &why) &&
        prepare(model, tw_path_name(path), load->log, &why))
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

/* The glTF source. A child process (importer/) reads the file; this side checks what comes back, and plays
 * it. */
#pragma once

#include "engine/sources/gltf/asset.h"

typedef struct tw_gltf_limits {
    double seconds;
    size_t bytes; /* of the importer's memory, and again of the model that it sends */
} tw_gltf_limits;

#define TW_GLTF_LIMITS ((tw_gltf_limits){.seconds = 120, .bytes = (size_t)4 << 30})

/* Any thread. tw_gltf_load is this under TW_GLTF_LIMITS, made into a source. On failure `model` is empty. */
bool tw_gltf_read(const char *path, const tw_load *load, tw_gltf_limits limits, tw_model *model,
                  tw_error *error);

/* What a model from a file holds besides what the renderer needs: its `user`. */
typedef struct tw_gltf {
    tw_gltf_track *tracks;
    float *keys;
    tw_gltf_camera *cameras;
    int track_count, key_count, camera_count, file_count;
    double duration;           /* of one loop, in seconds */
    const char **camera_names; /* the framing camera, then the file's, then NULL */
    char **files;              /* ending with NULL */
} tw_gltf;

/* child.c. Runs the importer and fills `model` and its `user`, unchecked, and perhaps in part on failure. */
bool tw_gltf_import(const char *path, const tw_load *load, tw_gltf_limits limits, tw_model *model,
                    tw_error *error);

/* check.c. Holds a model to the promises of model.h and asset.h, whatever became of the importer. */
bool tw_gltf_check(const tw_model *model, tw_error *error);

/* animation.c and cameras.c: the model's callbacks. */
double tw_gltf_duration(const tw_gltf *gltf);
void tw_gltf_animate(const tw_model *model, double time, tw_pose *pose);
tw_camera tw_gltf_view(const tw_model *model, int index, double time, float aspect);

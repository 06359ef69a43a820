/* A source is whatever draws: given a time and a jitter, it gives colour, depth, motion and matrices.
 *
 * It is loaded on any thread, without OpenGL, and its description never changes afterwards. Each stack draws
 * it through a canvas of its own, which holds the render targets, so a capture never disturbs the live
 * picture. */
#pragma once

#include "engine/roots.h"
#include "engine/sources/camera.h"
#include "engine/task.h"
#include "tonewire/engine.h"

typedef struct tw_source tw_source;
typedef struct tw_scene_params tw_scene_params; /* engine/sources/scene/params.h */

typedef struct tw_draw {
    tw_plan plan;
    tw_device *device;
    tw_post *post; /* for timed sections and extra targets */
    tw_camera camera, previous_camera;
    float aspect; /* of the output: the plan's size is rounded */
    const tw_scene_params *scene;
} tw_draw;

typedef struct tw_source_ops {
    /* Render thread. `*canvas` starts as NULL and is the source's to fill. The frame's textures stay valid
     * until the canvas is next drawn or closed, and depend on `draw` alone, never on what was drawn before.
     */
    bool (*draw)(tw_source *source, void **canvas, const tw_draw *draw, tw_frame *frame, tw_error *error);
    void (*close_canvas)(tw_source *source, void *canvas);

    /* Any thread. Where camera `index` is at a time. NULL for a source without cameras. */
    tw_camera (*camera)(const tw_source *source, int index, double time, float aspect);

    /* Render thread if it was ever drawn, after its canvases are closed. */
    void (*destroy)(tw_source *source);
} tw_source_ops;

typedef enum tw_source_kind {
    TW_SOURCE_SCENE,
    TW_SOURCE_MODEL,
    TW_SOURCE_PICTURE,
    TW_SOURCE_FRAMES,
    TW_SOURCE_HOST
} tw_source_kind;

/* The first member of each kind's own struct. The loader fills in the part above the line. */
struct tw_source {
    const tw_source_ops *ops;
    tw_source_kind kind;
    bool animated;                /* what it draws, or where a camera is, depends on time */
    int64_t frame_count;          /* of a folder of frames, or of one loop of an animation; else 0 */
    int width, height;            /* a picture's own size; else 0 */
    const char *const *cameras;   /* names, ending with NULL; the first is the default */
    const char *const *files;     /* real paths of all that it was made from, ending with NULL; or NULL */
    const uint64_t *frame_stamps; /* a folder of frames: of each of `files`, when it was listed */
    /* ---- */
    char *name;     /* as the user gave it */
    char *path;     /* real; NULL unless it is a file or a folder */
    uint64_t stamp; /* of its files, when they were read */
    tw_roots *roots;
    tw_engine *engine;
    atomic_int references;
    tw_source *next_unused;
};

/* What every loader is given. */
typedef struct tw_load {
    const tw_roots *roots; /* for the files that this one names */
    tw_task *task;
    const tw_log *log; /* for warnings */
} tw_load;

tw_source *tw_picture_load(const char *path, const tw_load *load, tw_error *error);
tw_source *tw_frames_load(const char *path, const tw_load *load, tw_error *error);
tw_source *tw_gltf_load(const char *path, const tw_load *load, tw_error *error);

typedef struct tw_builtin {
    const char *name, *help;
    tw_source *(*create)(tw_error *error);
} tw_builtin;

extern const tw_builtin tw_builtins[]; /* ends with a NULL name; the first is the demo */

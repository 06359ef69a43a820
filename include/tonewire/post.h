/* The post stack on its own: no server, no threads, no files.
 *
 * Whatever takes a tw_device, tw_post or tw_pass needs the device's OpenGL context to be current, and leaves
 * its state as it was. Colour is linear Rec.709. Pixel (0,0) is top left. Matrices are column-major. */
#ifndef TONEWIRE_POST_H
#define TONEWIRE_POST_H

#include <stddef.h>
#include <stdint.h>

#include "error.h"
#include "lut.h"

/* ---- Parameters: one table row each, from which validation, schemas, controls and docs are made ---- */

/* The stack's order. A parameter names the first stage that it affects. */
typedef enum tw_stage {
    TW_STAGE_SCENE,
    TW_STAGE_RESOLVE,
    TW_STAGE_AO,
    TW_STAGE_TAA,
    TW_STAGE_EXPOSURE, /* the last stage with a memory of earlier frames */
    TW_STAGE_BLOOM,
    TW_STAGE_COMPOSITE,
    TW_STAGE_FXAA,
    TW_STAGE_SCALE,
    TW_STAGE_FINISH,
    TW_STAGE_COUNT,
} tw_stage;

/* Each type, and the C type of the field that it describes. */
typedef enum tw_param_type {
    TW_PARAM_FLOAT,  /* float */
    TW_PARAM_INT,    /* int; `choices`, if given, spells the only values allowed */
    TW_PARAM_BOOL,   /* bool */
    TW_PARAM_CHOICE, /* int or enum: an index into `choices` */
    TW_PARAM_RGB,    /* float[3] */
    TW_PARAM_FILE,   /* a pointer to what the engine loaded from the named file, or NULL */
} tw_param_type;

typedef struct tw_value {
    double number[3]; /* all three for RGB; else the first: the number, 0 or 1, or the choice's index */
    const void *file;
} tw_value;

typedef struct tw_param {
    const char *name; /* "group.name" */
    tw_param_type type;
    double initial[3];
    double min, max;
    const char *const *choices; /* ends with NULL */
    const char *unit;
    const char *help;
    tw_stage stage;
    size_t offset; /* of the field in the table's struct */
} tw_param;

/* Stores a value in the row's field of `fields`, the struct that the row's table describes. */
TW_API void tw_param_store(const tw_param *param, const tw_value *value, void *fields);

typedef enum tw_taa_mode { TW_TAA_OFF, TW_TAA_CLAMP, TW_TAA_VARIANCE, TW_TAA_ADAPTIVE } tw_taa_mode;
typedef enum tw_metering { TW_METERING_HISTOGRAM, TW_METERING_MEAN } tw_metering;
typedef enum tw_bloom_blend { TW_BLOOM_SCATTER, TW_BLOOM_ADD } tw_bloom_blend;
typedef enum tw_tonemap { TW_TONEMAP_ACES, TW_TONEMAP_AGX, TW_TONEMAP_NEUTRAL, TW_TONEMAP_NONE } tw_tonemap;

/* docs/parameters.md describes each field. Start from tw_post_defaults(). */
typedef struct tw_post_params {
    struct {
        float scale;
        int msaa;
        bool alpha_to_coverage;
    } render;
    struct {
        bool enabled;
        float radius, intensity, strength;
    } ao;
    struct {
        bool enabled;
        float strength;
    } gi;
    struct {
        tw_taa_mode mode;
        float blend, blend_moving, clip_sigma, sharpen, jitter_scale;
        int jitter_samples;
        bool upscale;
    } taa;
    struct {
        float ev;
        bool automatic;
        tw_metering metering;
        float key, min, max, brighten_time, darken_time;
    } exposure;
    struct {
        bool enabled;
        float intensity, threshold, knee, scatter;
        int levels;
        tw_bloom_blend blend;
    } bloom;
    struct {
        float temperature, tint, contrast, saturation, lift[3], gain[3];
    } grade;
    struct {
        tw_tonemap curve;
        bool keep_background;
    } tonemap;
    struct {
        const tw_lut *table;
        float strength;
    } lut;
    struct {
        float distortion, scale, chromatic_aberration, vignette;
    } lens;
    struct {
        bool enabled;
    } fxaa;
    struct {
        float sharpen, unsharp, grain;
        bool dither;
    } output;
} tw_post_params;

/* The rows that describe tw_post_params. Any thread. */
TW_API const tw_param *tw_post_param_table(size_t *count);
TW_API tw_post_params tw_post_defaults(void);

/* The size to draw the scene at for a given output size. Any thread. */
TW_API void tw_post_scene_size(const tw_post_params *params, int width, int height, int size[2]);

/* The jitter of sample `phase` (the frame number, while time runs) in pixels, x right and y down: each pixel
 * shows the scene at its centre plus this. Zero while TAA is off. Any thread. */
TW_API void tw_post_jitter(const tw_post_params *params, int64_t phase, float jitter[2]);

/* Applies a jitter to an OpenGL projection matrix, in which clip-space y points up. Any thread. */
TW_API void tw_jitter_projection(const float jitter[2], int width, int height, float projection[16]);

/* ---- The device: one OpenGL context's functions and compiled programs, shared by its stacks ---- */

typedef struct tw_device tw_device;
typedef void (*tw_gl_function)(void);
typedef tw_gl_function (*tw_gl_loader)(const char *name); /* glfwGetProcAddress, eglGetProcAddress, ... */

/* Keeps compiled programs between runs. `load` returns memory from malloc, or NULL. */
typedef struct tw_shader_cache {
    void *(*load)(void *user, uint64_t key, size_t *size);
    void (*store)(void *user, uint64_t key, const void *data, size_t size);
    void *user;
} tw_shader_cache;

typedef struct tw_device_desc {
    tw_gl_loader loader;
    tw_shader_cache cache; /* optional */
    tw_log log;            /* optional */
    bool exclusive;        /* nobody else uses the context, so its state need not be saved and restored */
} tw_device_desc;

typedef struct tw_device_info {
    char renderer[128], version[128];
    bool software;
    int max_size, max_msaa;
} tw_device_info;

TW_API tw_device *tw_device_create(const tw_device_desc *desc, tw_error *error);
TW_API void tw_device_destroy(tw_device *device); /* after its stacks and passes */
TW_API const tw_device_info *tw_device_describe(const tw_device *device);

/* ---- The user's own pass: GLSL that declares its parameters and its place (docs/passes.md) ---- */

typedef struct tw_pass tw_pass;

/* Compile errors name `file_name` and the line. The pass is called after the file, without its extension. */
TW_API tw_pass *tw_pass_create(tw_device *device, const char *file_name, const char *glsl, tw_error *error);
TW_API void tw_pass_destroy(tw_pass *pass);
TW_API const tw_param *tw_pass_param_table(const tw_pass *pass, size_t *count); /* owned by the pass */

typedef struct tw_pass_use {
    const tw_pass *pass;
    const tw_value *values; /* one for each row of its table; NULL for the defaults */
} tw_pass_use;

/* ---- The stack ---- */

typedef struct tw_post tw_post;

typedef struct tw_rect {
    int x, y, width, height;
} tw_rect;

/* What a renderer hands over. All textures have one size; only `color` is required. */
typedef struct tw_frame {
    uint32_t color;    /* GL_TEXTURE_2D or GL_TEXTURE_2D_MULTISAMPLE, as may be the others */
    uint32_t depth;    /* a depth texture, or a float texture with depth in red */
    uint32_t motion;   /* red and green: object motion in pixels to last frame's position, x right, y down */
    uint32_t reactive; /* red: 0..1, how far to distrust the history here */

    bool bottom_up;         /* row 0 is the bottom of the picture, as OpenGL draws by default */
    bool reversed_depth;    /* larger is nearer */
    bool depth_zero_to_one; /* the projection maps depth to 0..1 (glClipControl), not to -1..1 */
    bool motion_has_camera; /* `motion` includes the camera's, so none is derived from depth */

    bool has_camera;
    float view[16], projection[16]; /* without jitter */
    float jitter[2];                /* as drawn */

    bool clean;      /* `color` is RGBA16F within 0..60000, alpha within 0..1, so it needs no safe copy */
    bool still;      /* a single picture: TAA is idle */
    bool cut;        /* unrelated to the frame before: history is dropped and exposure jumps */
    tw_rect picture; /* the part that is not padding; all of it if empty */
} tw_frame;

typedef struct tw_post_run_desc {
    const tw_post_params *params;
    tw_frame frame;
    int width, height; /* of the output; 0 for the frame's own size */
    int64_t number;    /* seeds grain and dither */
    int64_t phase;     /* as given to tw_post_jitter; turns the AO spiral */
    float dt;          /* seconds since the last run, for auto exposure */

    /* The textures hold what they held in the last run. This run replaces that one: it starts at the first
     * stage whose parameters differ, and only exposure moves on, by `dt`. */
    bool again;
    /* Two hints for adaptive TAA, which otherwise takes long to follow a slight change. `changed`: a setting
     * of the scene differs from the last run's. `held`: nothing differs but the jitter, as in a pause. */
    bool changed, held;
    /* Ground truth in place of TAA: this is sample `sample` (from 1) of a plain average. 0 otherwise. */
    int sample;
    /* Nobody will look at this run: stop after the last stage that keeps a history. */
    bool lead_in;
    /* One of a render loop's runs. A GPU then compiles in the background: what other settings would need, so
     * that no change hitches, and faster programs for these settings, which may round a pixel the other way.
     * A `paused` loop forgoes those, so that the picture it rests on is the one that any other run gives. */
    bool realtime, paused;
    /* Without a history, the view matrix that the `motion` target leads back to. NULL for this frame's. */
    const float *view_before_cut;

    const tw_pass_use *passes;
    size_t pass_count;
} tw_post_run_desc;

TW_API tw_post *tw_post_create(tw_device *device, tw_error *error);
TW_API void tw_post_destroy(tw_post *post);

/* Queues the stack's work and returns without waiting for the GPU. */
TW_API bool tw_post_run(tw_post *post, const tw_post_run_desc *run, tw_error *error);

/* The last run's picture: GL_RGBA8, sRGB-encoded, top row first. The stack owns it. */
TW_API uint32_t tw_post_texture(const tw_post *post);

/* Copies that picture, upright, into `area` (OpenGL's window coordinates) of a framebuffer. */
TW_API bool tw_post_present(tw_post *post, uint32_t framebuffer, tw_rect area, tw_error *error);

#endif

/* Inside a stack: what its stages share. Only post/ includes this.
 *
 * A stage is a function `bool tw_NAME_run(tw_post *, tw_error *)`, listed in post.c. It returns at once if it
 * is idle. Otherwise it takes its textures from tw_post_storage, dispatches between tw_post_begin_section and
 * tw_post_end_section, publishes its targets, and leaves its result in `post->color`. */
#pragma once

#include "post/compute.h"
#include "post/inspect.h"
#include "post/status.h"

/* A renderer's textures. Those that it lacks are empty. */
typedef struct tw_frame_textures {
    tw_texture color, depth, motion, reactive;
} tw_frame_textures;

/* Something that can be captured. */
typedef struct tw_target {
    tw_target_info info; /* width and height may be left 0 for the texture's own */
    tw_texture texture;
    /* Where fusion skipped the target, `texture` is empty, and this makes it when somebody asks. */
    bool (*make)(tw_post *post, struct tw_target *target, tw_error *error);
    tw_stage stage;
} tw_target;

/* A texture that the stack owns. */
typedef struct tw_storage {
    char name[TW_NAME_SIZE];
    tw_texture texture;
    tw_stage stage;
    bool used;
} tw_storage;

/* The start of the buffer `tw_post.exposure`. E = 2^exposure.ev * multiplier. */
typedef struct tw_exposure_report {
    float multiplier; /* 1 while auto exposure is off */
    float gap;        /* stops from its target */
} tw_exposure_report;

enum { TW_MAX_STORAGE = 64 };

struct tw_post {
    tw_device *device;

    /* The run in progress, or else the last. `run.params` points to `params`; `run.width`, `run.height` and
     * `run.frame.picture` are filled in. */
    tw_post_run_desc run;
    tw_post_params params;
    tw_frame previous_frame; /* of the run before; an `again` run leaves it as it is */
    uint64_t serial;  /* counts the runs that are not `again`; its low bit picks one of two histories */
    bool has_history; /* the run before is related to this one: no cut, same frame size */
    tw_stage stage;   /* the one that is running */

    tw_frame_textures given; /* as handed over: perhaps multisampled, bottom up and unsafe */
    tw_frame_textures scene; /* the same, until `resolve` replaces what is multisampled */
    tw_texture color;        /* the picture so far; `bottom_up` and `unsafe` until some pass has written it */
    tw_texture color_before[TW_STAGE_COUNT];
    tw_texture final;
    GLuint exposure; /* a shader storage buffer; see shaders/exposure_state.glsl */

    tw_storage storage[TW_MAX_STORAGE];
    tw_target targets[TW_MAX_TARGETS];
    int target_count;
    tw_target offered[TW_MAX_TARGETS]; /* by tw_post_offer_target, for the next run to publish */
    int offered_count;

    struct tw_timers *timers;
};

/* The stack's 2D texture of this name, made or remade as needed. It keeps its contents from run to run, and
 * is released after a run of the same stage that does not ask for it. NULL on failure. */
const tw_texture *tw_post_storage(tw_post *post, const char *name, GLenum format, int width, int height,
                                  tw_error *error);

/* Lists a target until its stage runs again. It replaces one of the same name. */
void tw_post_publish(tw_post *post, tw_target target);

/* A target of the last run with its texture ready to sample. TW_ERROR_INVALID lists the names there are. */
const tw_target *tw_post_find_target(tw_post *post, const char *name, tw_error *error);

/* Makes `post->color` safe and top-down if it is not yet, for a pass that cannot do so as it reads. */
bool tw_post_make_safe(tw_post *post, tw_error *error);

/* Whether this run blends with a history. */
bool tw_taa_active(const tw_post *post);

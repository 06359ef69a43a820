/* Inside a stack: what its stages share. Only post/ includes this.
 *
 * A stage is a function `bool tw_NAME_run(tw_post *, tw_error *)`, listed in post.c. It returns at once if it
 * is idle. Otherwise it takes its textures from tw_post_storage, dispatches between tw_post_begin_section and
 * tw_post_end_section, publishes its targets, and leaves its result in `post->color`. */
#pragma once

#include "post/compute.h"
#include "post/exposure.h"
#include "post/grade.h"
#include "post/inspect.h"
#include "post/status.h"
#include "post/taa.h"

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
    uint64_t serial; /* of the run whose picture it holds, for passes that keep track; 0 when it is new */
} tw_storage;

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
    tw_texture color_before[TW_STAGE_COUNT + 1];
    tw_texture bloom, final;
    GLuint exposure; /* a shader storage buffer; see shaders/exposure_state.glsl */

    tw_storage storage[TW_MAX_STORAGE];
    tw_target targets[TW_MAX_TARGETS];
    int target_count;
    tw_target offered[TW_MAX_TARGETS]; /* by tw_post_offer_target, for the next run to publish */
    int offered_count;

    tw_stage stages_done; /* the last run got this far; 0 after a failure */
    tw_stage finisher;    /* the stage that writes `final`: `finish` is fused into the last one at work */
    bool fxaa_fused;      /* into `scale` */
    uint64_t pass_hashes[2], lut_hash;
    tw_taa_state taa[2]; /* by the low bit of `serial` */

    tw_adaptation adaptation;
    tw_grade grade;
    struct tw_timers *timers;
};

/* The stack's 2D texture of this name, made or remade as needed. It keeps its contents from run to run, and
 * is released after a run of the same stage that does not ask for it. NULL on failure. */
const tw_texture *tw_post_storage(tw_post *post, const char *name, GLenum format, int width, int height,
                                  tw_error *error);

/* The same, for a pass that wants to know what the texture holds. */
tw_storage *tw_post_claim(tw_post *post, const char *name, GLenum format, int width, int height,
                          tw_error *error);

/* Around a run of the stages from `first` up to `end`: forgets their targets, then releases what they left
 * unused. */
void tw_storage_begin_run(tw_post *post, tw_stage first);
void tw_storage_end_run(tw_post *post, tw_stage end);

/* Lists a target until its stage runs again. It replaces one of the same name. */
void tw_post_publish(tw_post *post, tw_target target);

void tw_post_publish_color(tw_post *post, const char *name, const char *help, const tw_texture *texture);

/* A target of the last run with its texture ready to sample. TW_ERROR_INVALID lists the names there are. */
const tw_target *tw_post_find_target(tw_post *post, const char *name, tw_error *error);

/* Makes `post->color` safe and top-down if it is not yet, for a pass that cannot do so as it reads. */
bool tw_post_make_safe(tw_post *post, tw_error *error);

/* A section that is one dispatch. */
bool tw_post_timed(tw_post *post, const char *section, const tw_compute_desc *pass, tw_error *error);

/* The rows that a thread should walk down (see shaders/strip.glsl) in a pass that writes `target`. */
int tw_strip_rows(const tw_post *post, const tw_texture *target);

/* The same, for a pass that a GPU runs faster with another number: fewer where rows share no reads. */
int tw_strip_rows_of(const tw_post *post, const tw_texture *target, int on_gpu);

#define TW_TEXEL(label, texture) TW_UNIFORM(label, 1.0 / (texture)->width, 1.0 / (texture)->height)

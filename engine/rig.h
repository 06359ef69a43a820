/* A stack, the canvas that its source draws on, and what the two last showed. The live loop has one, and so
 * does each studio. Render thread. */
#pragma once

#include "engine/shot.h"

/* How to render one frame of a shot. */
typedef struct tw_take {
    int64_t frame; /* below 0 in a lead-in, where time holds at 0 */
    int64_t phase; /* of the jitter */
    float dt;
    bool cut;
    int sample;                  /* as in tw_post_run_desc */
    bool lead_in, changed, held; /* likewise */
} tw_take;

typedef struct tw_rig {
    tw_post *post;
    void *canvas;
    tw_shot shot; /* its own copy */
    tw_post_params params;
    tw_take take;
    tw_draw draw;
    tw_frame frame;
    uint64_t pass_builds; /* the engine's count, at the last run */
    bool drawn;           /* `frame` is the picture of `take` */
} tw_rig;

/* Makes `shot` the one that the rig renders. */
bool tw_rig_set_shot(tw_engine *engine, tw_rig *rig, const tw_shot *shot, tw_error *error);

/* Draws the source and runs the stack. For a host's own drawing, the two halves stand apart as well. */
bool tw_rig_render(tw_engine *engine, tw_rig *rig, const tw_take *take, tw_error *error);
void tw_rig_plan(tw_engine *engine, tw_rig *rig, const tw_take *take);
bool tw_rig_run(tw_engine *engine, tw_rig *rig, tw_error *error);

/* Runs the stack again on the picture that was drawn last, from the first stage that the shot changes. */
bool tw_rig_rerun(tw_engine *engine, tw_rig *rig, float dt, tw_error *error);

void tw_rig_free(tw_rig *rig);

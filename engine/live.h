/* The live loop's own state, and the steps of a frame. Render thread. */
#pragma once

#include "engine/rig.h"

typedef struct tw_loop {
    tw_rig rig;
    uint64_t cuts;    /* the engine's count, when the shot was taken */
    bool running;     /* time moves by itself */
    int steps;        /* frames that loop.step wanted, when the shot was taken */
    tw_stage stale;   /* the first stage whose output is not the shot's; TW_STAGE_COUNT for none */
    bool cut;         /* the next frame drops the history */
    int replay;       /* a folder of frames: how many before the shot's frame are still to be run */
    int unsettled;    /* frames until TAA has converged */
    int exposure_age; /* runs since the last change that reaches auto exposure */
    bool exposure_settled;
    bool reran;   /* the last run did not draw */
    bool hurried; /* a request waits for convergence */
    bool resting; /* no picture will come until something changes */
    double next_due, last_run, housekeeping_due;
    double retime_due; /* 0 unless a still picture's timings include a compilation */
    tw_error failure;  /* of the last frame; its id is TW_OK if there was none */
} tw_loop;

/* Takes this frame's snapshot of the live state. False while there is nothing to show. */
bool tw_loop_catch_up(tw_engine *engine);

/* Chooses the next frame to draw, and moves the clock to it. */
tw_take tw_loop_next_take(tw_engine *engine);

/* Ends a run, whether it drew or only reran the stack. `failure` is NULL if it worked. */
void tw_loop_finish(tw_engine *engine, bool drew, const tw_error *failure);

/* Between frames: takes a turn at waiting requests, and frees what nobody needs. */
void tw_engine_attend(tw_engine *engine);

/* Whether the picture has every change up to `revision`, and whether it has stopped following them. */
bool tw_loop_shows(const tw_loop *loop, uint64_t revision);
bool tw_loop_converged(const tw_loop *loop);

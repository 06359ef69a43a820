/* A job file, as the pictures that it asks for (docs/batch.md). The engine's render thread.
 *
 * Pictures are worked out on request and only the last few sources, presets and LUTs are kept, so a job's
 * memory does not grow with its length. Errors name the shot and the field. */
#pragma once

#include "engine/capture.h"

enum { TW_JOB_MAX_PICTURES = 1000000, TW_PICTURE_NAME = 208 };

typedef struct tw_job tw_job;

/* The command line's say: above the job's own values, and below its shots'. Any may be NULL. */
typedef struct tw_job_overrides {
    const char *size, *preset;
    const tw_settings *set;
} tw_job_overrides;

/* `overrides` must outlive the job. tw_job_create takes over `json`, and reads paths as if it lay at `path`.
 */
tw_job *tw_job_open(tw_engine *engine, const char *path, const tw_job_overrides *overrides, tw_task *task,
                    tw_error *error);
tw_job *tw_job_create(tw_engine *engine, cJSON *json, const char *path, const tw_job_overrides *overrides,
                      tw_task *task, tw_error *error);
void tw_job_close(tw_job *job);

/* One picture of a job, each number from 0. */
typedef struct tw_place {
    int shot;
    int variant; /* of `permute` */
    int step;    /* of `frames` or `turntable` */
    int target;
} tw_place;

int tw_job_shot_count(const tw_job *job);
const char *tw_job_shot_name(const tw_job *job, int shot);

/* How many variants, steps and targets a shot has. */
bool tw_job_extent(tw_job *job, int shot, tw_place *extent, tw_error *error);

typedef struct tw_order {
    tw_shot shot; /* checked against the limits; the caller's to free */
    tw_capture_options capture;
    uint64_t source_hash; /* changes when the source's files do */
    char file[TW_PICTURE_NAME];
} tw_order;

bool tw_job_order(tw_job *job, tw_place place, tw_order *order, tw_error *error);

/* Fails with `cause`, said of a shot's field. `field` may be NULL. */
bool tw_job_blame(const tw_job *job, int shot, const char *field, const tw_error *cause, tw_error *error);

/* Every picture of a job, checked, in the order of rendering, and dealt out to shards. */
#pragma once

#include "engine/batch/job.h"

typedef struct tw_shard {
    int index, count; /* from 1; 1 of 1 is the whole job */
} tw_shard;

typedef struct tw_scheduled {
    tw_place place;
    uint64_t name_key;
    uint64_t scene; /* equal where one render of the scene serves both */
    int position;   /* in the job */
    int leader;     /* the position of the first picture of its scene */
    float work;     /* a guess at its cost, in pictures encoded */
} tw_scheduled;

typedef struct tw_schedule {
    tw_scheduled *pictures; /* this shard's */
    int count;
    double work;         /* theirs */
    uint64_t *name_keys; /* the whole job's, sorted */
    int total;
} tw_schedule;

/* Is shown each picture of the whole job, and may refuse it. */
typedef bool (*tw_order_check)(void *user, tw_place place, const tw_order *order, tw_error *error);

/* Depends on the job alone, so shards agree without talking. Free it even after a failure. */
bool tw_schedule_make(tw_schedule *schedule, tw_job *job, tw_shard shard, tw_order_check check, void *user,
                      tw_error *error);
void tw_schedule_free(tw_schedule *schedule);

/* Whether any shard makes a file of this name. */
bool tw_schedule_has(const tw_schedule *schedule, const char *file);

/* For qsort and bsearch, of uint64_t. */
int tw_compare_keys(const void *a, const void *b);

/* Renders a job into a folder, and judges it against approved pictures (docs/batch.md). The engine's render
 * thread. */
#pragma once

#include "engine/batch/schedule.h"
#include "image/compare.h"

typedef struct tw_batch_desc {
    const char *job, *output;
    const char *against; /* may be NULL */
    bool update;         /* afterwards, makes `against` agree with the output */
    tw_tolerance tolerance;
    tw_shard shard;
    tw_job_overrides overrides;
    uint64_t build; /* stands for the code that renders; what other code made is made again */
    tw_log log;     /* hears of each picture that fails */
} tw_batch_desc;

typedef struct tw_batch_result {
    int rendered, reused;
    int failed;  /* differ, lack an approved picture, or are approved and not in the job */
    int updated; /* of the approved folder's files */
    char report[PATH_MAX];
} tw_batch_result;

/* Pictures that fail are no error. After an error, what was finished stays for the next run. */
bool tw_batch_run(tw_engine *engine, const tw_batch_desc *desc, tw_batch_result *result, tw_task *task,
                  tw_error *error);

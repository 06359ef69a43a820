/* A piece of long work, as the code that does it sees it: somewhere to report progress, and a reason to stop.
 */
#pragma once

#include <stdatomic.h>

#include "tonewire/engine.h"

struct tw_task {
    atomic_bool cancelled; /* set from any thread */
    tw_progress progress;
    void *user;
};

/* Fails if the task was cancelled. A NULL task never is. */
static inline bool tw_task_check(tw_task *task, tw_error *error) {
    return !task || !atomic_load(&task->cancelled) || tw_fail(error, TW_ERROR_CANCELLED, "cancelled");
}

/* Reports progress, then checks. */
static inline bool tw_task_report(tw_task *task, double done, double total, const char *doing,
                                  tw_error *error) {
    if (task && task->progress) task->progress(task->user, done, total, doing);
    return tw_task_check(task, error);
}

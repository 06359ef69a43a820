#include "engine/task.h"

#include <stdlib.h>

tw_task *tw_task_create(tw_progress progress, void *user) {
    tw_task *task = malloc(sizeof *task);
    if (task) *task = (tw_task){.progress = progress, .user = user};
    return task;
}

void tw_task_cancel(tw_task *task) {
    task->cancelled = true;
}

void tw_task_destroy(tw_task *task) {
    free(task);
}

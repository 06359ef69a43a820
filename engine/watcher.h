/* A thread that reloads the live source, its LUT and the user's passes when their files change, and keeps
 * unsaved tuning on disk. It compares stamps a few times a second, which also works across renames and
 * network disks. */
#pragma once

#include "engine/task.h"
#include "tonewire/engine.h"

typedef struct tw_watcher tw_watcher;

tw_watcher *tw_watcher_start(tw_engine *engine, bool recover, tw_error *error);
void tw_watcher_stop(tw_watcher *watcher,
                     bool clean); /* after an unclean end, unsaved tuning stays on disk */

/* Any thread. Reads a pass's file again, and swaps it in if it compiles. */
bool tw_engine_reload_pass(tw_engine *engine, int index, tw_task *task, tw_error *error);

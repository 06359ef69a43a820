/* Tuning that was never saved. It is kept in a hidden preset, which a clean exit removes; one that a crash
 * left behind becomes an ordinary preset at the next start. */
#pragma once

#include "engine/settings.h"

typedef struct tw_recovery {
    char path[PATH_MAX];
    tw_settings *kept; /* what the file holds; NULL while there is none */
    bool failing;
} tw_recovery;

void tw_recovery_start(tw_engine *engine, tw_recovery *recovery);
void tw_recovery_update(tw_engine *engine, tw_recovery *recovery);
void tw_recovery_stop(tw_recovery *recovery, bool clean);

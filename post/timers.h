/* Times sections of work without waiting for the GPU. post/status.h has the calls that passes make. */
#pragma once

#include "post/device.h"

typedef struct tw_timers tw_timers;

tw_timers *tw_timers_create(tw_device *device); /* NULL without the memory */
void tw_timers_destroy(tw_timers *timers);

/* Between these, each section starts on the timestamp that ended the last, which halves their number. */
void tw_timers_begin_run(tw_timers *timers);
void tw_timers_end_run(tw_timers *timers, int64_t number);

/* Lists of values, tried in every combination. Any thread; the check never blocks. */
#pragma once

#include "engine/shot.h"

enum { TW_SWEEP_MAX_CELLS = 100, TW_SWEEP_MAX_SHEET = 8192 };

typedef struct tw_sweep_desc {
    const tw_shot *shot;
    const cJSON *lists; /* as for engine/permute.h */
    const tw_origin *origin;
    const char *target; /* NULL for `final` */
    tw_rect region;
    int sheet_size; /* the cells shrink until the sheet's long edge is about this; 0 for 1600 */
    int columns;    /* 0: the length of the last list if there are several, else nearly square */
} tw_sweep_desc;

typedef struct tw_sweep {
    tw_image sheet; /* TW_U8 RGB */
    int count, columns;
    int scene_renders;
    struct tw_sweep_cell {
        cJSON *values;
        tw_stats *stats;         /* at full size */
    } cells[TW_SWEEP_MAX_CELLS]; /* in reading order */
} tw_sweep;

bool tw_sweep_check(const tw_sweep_desc *desc, tw_error *error);
bool tw_sweep_run(const tw_sweep_desc *desc, tw_sweep *sweep, tw_task *task, tw_error *error);
void tw_sweep_free(tw_sweep *sweep);

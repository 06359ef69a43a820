/* White balance, contrast, tone map and colour table: what shaders/grade.glsl needs from the CPU. */
#pragma once

#include "post/compute.h"

typedef struct tw_grade {
    float white_balance[9];
    tw_texture curves, cube;
    tw_lut lut; /* what those two hold. Its numbers were the caller's, and are not kept */
} tw_grade;

/* Follows the run's parameters. Uploads the colour table if it is a new one. */
bool tw_grade_update(tw_post *post, tw_error *error);
void tw_grade_release(tw_post *post);

/* Adds the last run's grade to a pass that includes grade.glsl. It takes inputs 6 and 7. */
void tw_grade_prepare(const tw_post *post, tw_compute_desc *pass);

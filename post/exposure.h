/* Auto exposure. Its value lives on the GPU, in the buffer `tw_post.exposure`, and is reported back
 * unawaited. */
#pragma once

#include "post/device.h"

/* The start of that buffer. E = 2^exposure.ev * multiplier. */
typedef struct tw_exposure_report {
    float multiplier; /* 1 while auto exposure is off */
    float gap;        /* stops from its target */
} tw_exposure_report;

typedef struct tw_adaptation {
    GLuint report_buffer;
    const volatile tw_exposure_report *report; /* that buffer, mapped */
    GLsync fence;                              /* after the last write to it, until seen to have passed */
    bool running;                              /* the last run metered, and */
    bool jumped;                               /* went straight to its target */
} tw_adaptation;

bool tw_exposure_create(tw_post *post, tw_error *error);
void tw_exposure_destroy(tw_post *post);
bool tw_exposure_run(tw_post *post, tw_error *error);

/* Anti-aliasing quality over a run of frames, against supersampled ground truth. docs/tuning.md defines each
 * figure. Any thread; the check never blocks. */
#pragma once

#include "engine/shot.h"

enum { TW_QUALITY_MAX_FRAMES = 120, TW_QUALITY_MAX_SAMPLES = 1024, TW_QUALITY_MAX_PIXELS = 1 << 28 };

typedef struct tw_quality_desc {
    const tw_shot *shot; /* its frame is the first that is measured; its `samples` is ignored */
    int frames;          /* at least 2; 0 for 8 */
    int samples;         /* of the truth; 0 for 64 */
    tw_rect region;
} tw_quality_desc;

typedef struct tw_quality {
    int frames, samples;
    double error, flicker, ghosting; /* in 8-bit steps of `final`; lower is better */
    double sharpness; /* 1 is the truth's; below is blurred, above is aliased or oversharpened */
    double steady_share, trail_share; /* of the pixels, that flicker and ghosting were measured on */
    double frame_ms, taa_ms;          /* medians */
} tw_quality;

bool tw_quality_check(const tw_quality_desc *desc, tw_error *error);
bool tw_quality_measure(const tw_quality_desc *desc, tw_quality *quality, tw_task *task, tw_error *error);

/* The same in two parts, to judge many settings by one truth. Progress counts renders. */
typedef struct tw_truth tw_truth;

typedef struct tw_effort {
    tw_task *task;
    double done, total;
} tw_effort;

double tw_truth_effort(const tw_quality_desc *desc);
double tw_judging_effort(const tw_quality_desc *desc);
tw_truth *tw_truth_render(tw_studio *studio, const tw_quality_desc *desc, tw_effort *effort, tw_error *error);
bool tw_truth_judge(const tw_truth *truth, tw_studio *studio, const tw_settings *settings,
                    tw_quality *quality, tw_effort *effort, tw_error *error);
void tw_truth_destroy(tw_truth *truth);

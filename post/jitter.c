/* The sub-pixel offsets that TAA and ground truth sample the scene at. */
#include <math.h>

#include "post/status.h"

static double radical_inverse(int64_t index, int base) {
    double result = 0, weight = 1;
    for (; index > 0; index /= base) {
        weight /= base;
        result += weight * (double)(index % base);
    }
    return result;
}

void tw_halton_jitter(int64_t index, float jitter[2]) {
    jitter[0] = (float)(radical_inverse(index, 2) - 0.5);
    jitter[1] = (float)(radical_inverse(index, 3) - 0.5);
}

void tw_post_jitter(const tw_post_params *params, int64_t phase, float jitter[2]) {
    int period = params->taa.jitter_samples;
    jitter[0] = jitter[1] = 0;
    if (params->taa.mode == TW_TAA_OFF || period < 1) return;
    tw_halton_jitter((phase % period + period) % period + 1, jitter); /* lead-in frames may be negative */
    jitter[0] *= params->taa.jitter_scale;
    jitter[1] *= params->taa.jitter_scale;
}

void tw_jitter_projection(const float jitter[2], int width, int height, float projection[16]) {
    /* To show what lies right of and below each centre, the picture moves left and up. */
    float x = -2 * jitter[0] / (float)width, y = 2 * jitter[1] / (float)height;
    for (float *column = projection; column < projection + 16; column += 4) {
        column[0] += x * column[3];
        column[1] += y * column[3];
    }
}

int tw_taa_settle_frames(const tw_post_params *params) {
    if (params->taa.mode == TW_TAA_OFF) return 0;
    int period = params->taa.jitter_samples;
    double frames = params->taa.blend < 1 ? log(0.01) / log(1.0 - params->taa.blend) : 1;
    /* Enough for a held picture to finish: the changed run, one to fade from, and a period. */
    if (params->taa.mode == TW_TAA_ADAPTIVE) frames = fmax(frames, period + 2);
    return (int)ceil(frames / period) * period;
}

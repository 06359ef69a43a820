/* Keyframe sampling, after appendix C of the glTF 2.0 specification. */
#include <string.h>

#include "engine/sources/gltf/gltf.h"
#include "engine/sources/gltf/transform.h"

/* The last key at or before `time`; the first if there is none. */
static int find_key(const float *times, int count, float time) {
    int low = 0, high = count - 1;
    while (low < high) {
        int middle = high - (high - low) / 2;
        if (times[middle] <= time)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

/* The shares of two unit quaternions in the point `t` of the way along the shorter arc between them. */
static void slerp_shares(const float *a, const float *b, float t, float shares[2]) {
    float cosine = a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
    if (fabsf(cosine) < 0.9999f) {
        float angle = acosf(fabsf(cosine));
        shares[0] = sinf((1 - t) * angle) / sinf(angle);
        shares[1] = sinf(t * angle) / sinf(angle);
    }
    shares[1] = copysignf(shares[1], cosine);
}

static void sample(const tw_gltf *gltf, const tw_gltf_curve *curve, bool rotation, float time, float *value) {
    const float *times = gltf->keys + curve->first_time;
    bool cubic = curve->interpolation == TW_GLTF_CUBIC;
    int key = find_key(times, curve->key_count, time), width = curve->width;
    const float *a = gltf->keys + curve->first_value + (size_t)width * (cubic ? 3 * key + 1 : key);
    if (curve->interpolation == TW_GLTF_STEP || key == curve->key_count - 1 || time <= times[key]) {
        memcpy(value, a, width * sizeof *value);
        return;
    }
    float span = times[key + 1] - times[key], t = (time - times[key]) / span;
    if (cubic) {
        const float *leaving = a + width, *arriving = leaving + width, *b = arriving + width;
        for (int i = 0; i < width; i++)
            value[i] = a[i] + t * t * (3 - 2 * t) * (b[i] - a[i]) +
                       span * t * (1 - t) * ((1 - t) * leaving[i] - t * arriving[i]);
        return;
    }
    const float *b = a + width;
    float shares[2] = {1 - t, t};
    if (rotation) slerp_shares(a, b, t, shares);
    for (int i = 0; i < width; i++)
        value[i] = shares[0] * a[i] + shares[1] * b[i];
}

double tw_gltf_duration(const tw_gltf *gltf) {
    double duration = 0;
    for (int i = 0; i < gltf->track_count; i++)
        for (int property = 0; property < TW_GLTF_PROPERTY_COUNT; property++) {
            const tw_gltf_curve *curve = &gltf->tracks[i].curves[property];
            if (curve->key_count > 1)
                duration = fmax(duration, gltf->keys[curve->first_time + curve->key_count - 1]);
        }
    return duration;
}

void tw_gltf_animate(const tw_model *model, double time, tw_pose *pose) {
    const tw_gltf *gltf = model->user;
    float looped = gltf->duration > 0 ? (float)fmod(fmax(time, 0), gltf->duration) : 0;
    for (const tw_gltf_track *track = gltf->tracks; track < gltf->tracks + gltf->track_count; track++) {
        float parts[TW_GLTF_MORPH][4];
        memcpy(parts, track->rest, sizeof parts);
        bool moved = false;
        for (int property = 0; property < TW_GLTF_MORPH; property++) {
            if (!track->curves[property].key_count) continue;
            sample(gltf, &track->curves[property], property == TW_GLTF_ROTATION, looped, parts[property]);
            moved = true;
        }
        if (moved) tw_gltf_compose(parts, pose->local[track->node]);
        if (track->curves[TW_GLTF_MORPH].key_count)
            sample(gltf, &track->curves[TW_GLTF_MORPH], false, looped,
                   pose->weights + model->nodes[track->node].first_weight);
    }
}

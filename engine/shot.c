/* A shot as a value: making, comparing and checking one. */
#include "engine/shot.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "engine/state.h"

void tw_shot_copy(const tw_shot *shot, tw_shot *copy) {
    *copy = *shot;
    tw_source_retain(copy->source);
    if (copy->settings) copy->settings = tw_settings_copy(copy->settings);
}

void tw_shot_free(tw_shot *shot) {
    tw_source_release(shot->source);
    tw_settings_destroy(shot->settings);
    *shot = (tw_shot){0};
}

void tw_shot_from_live(tw_engine *engine, tw_shot *shot) {
    tw_lock(engine);
    tw_shot_copy(&engine->live, shot);
    tw_unlock(engine);
}

void tw_shot_from_source(tw_source *source, tw_shot *shot) {
    *shot = (tw_shot){.source = tw_source_retain(source),
                      .settings = tw_settings_create(source->engine),
                      .width = source->width ? source->width : 1920,
                      .height = source->width ? source->height : 1080,
                      .warmup = TW_DEFAULT_WARMUP};
}

static tw_outcome fill_in(tw_engine *engine, void *user, tw_error *error) {
    tw_shot *shot = user;
    (void)error;
    tw_lock(engine);
    if (!shot->source) shot->source = tw_source_retain(engine->live.source);
    if (!shot->width) shot->width = engine->live.width, shot->height = engine->live.height;
    tw_unlock(engine);
    return shot->source && shot->width ? TW_DONE : TW_AFTER_FRAME;
}

bool tw_shot_complete(tw_engine *engine, tw_shot *shot, tw_task *task, tw_error *error) {
    if (shot->source && shot->width) return true;
    return tw_engine_send(engine, &(tw_errand){.run = fill_in, .user = shot, .task = task}, error);
}

int tw_shot_warmup(const tw_shot *shot) {
    tw_post_params params = tw_settings_post(shot->settings);
    tw_source_kind kind = shot->source->kind;
    bool taa = params.taa.mode != TW_TAA_OFF && kind != TW_SOURCE_PICTURE;
    bool adapts = params.exposure.automatic && shot->source->animated;
    if (shot->samples || (!taa && !adapts)) return 0;
    int frames = shot->warmup < 0 ? params.taa.jitter_samples : shot->warmup;
    return kind == TW_SOURCE_FRAMES && frames > shot->frame ? (int)shot->frame : frames;
}

static bool same_viewpoint(const tw_viewpoint *a, const tw_viewpoint *b) {
    if (a->fixed != b->fixed) return false;
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): finite floats, and no padding
    return a->fixed ? !memcmp(&a->camera, &b->camera, sizeof a->camera) : a->index == b->index;
}

tw_stage tw_shots_compare(const tw_shot *a, const tw_shot *b) {
    bool same = a->source == b->source && a->width == b->width && a->height == b->height &&
                a->frame == b->frame && a->warmup == b->warmup && a->samples == b->samples &&
                same_viewpoint(&a->viewpoint, &b->viewpoint);
    return same ? tw_settings_compare(a->settings, b->settings) : TW_STAGE_SCENE;
}

bool tw_shots_share_scene(const tw_shot *a, const tw_shot *b) {
    return tw_shots_compare(a, b) > TW_STAGE_EXPOSURE;
}

/* ---- Limits ---- */

bool tw_size_check(int width, int height, tw_error *error) {
    if (width < 1 || height < 1)
        return tw_fail(error, TW_ERROR_INVALID, "size %dx%d: each side must be in 1..%d", width, height,
                       TW_IMAGE_MAX_SIDE);
    return (width <= TW_IMAGE_MAX_SIDE && height <= TW_IMAGE_MAX_SIDE) ||
           tw_fail(error, TW_ERROR_LIMIT, "size %dx%d is past the limit of %d pixels a side", width, height,
                   TW_IMAGE_MAX_SIDE);
}

static int read_side(const char **text) {
    if (!isdigit((unsigned char)**text)) return -1;
    return (int)fmin((double)strtol(*text, (char **)text, 10), INT_MAX);
}

bool tw_size_parse(const char *text, int *width, int *height, tw_error *error) {
    const char *at = text;
    *width = read_side(&at);
    *height = *at == 'x' || *at == 'X' ? (at++, read_side(&at)) : -1;
    if (*width < 0 || *height < 0 || *at)
        return tw_fail(error, TW_ERROR_INVALID, "size must be WIDTHxHEIGHT, such as 1920x1080, not \"%.40s\"",
                       text);
    return tw_size_check(*width, *height, error);
}

bool tw_frame_number_check(const tw_source *source, int64_t frame, tw_error *error) {
    int64_t count = source && source->kind == TW_SOURCE_FRAMES ? source->frame_count : TW_MAX_FRAME;
    return (frame >= 0 && frame < count) ||
           tw_fail(error, TW_ERROR_INVALID, "frame must be in 0..%" PRId64 ", not %" PRId64, count - 1,
                   frame);
}

bool tw_engine_can_hold(const tw_engine *engine, const tw_shot *shot, tw_error *error) {
    const tw_device_info *device = &engine->device_info;
    tw_post_params params = tw_settings_post(shot->settings);
    if (engine->attached && params.render.msaa > device->max_msaa)
        return tw_fail(error, TW_ERROR_INVALID, "render.msaa must be at most %d on this device, not %d",
                       device->max_msaa, params.render.msaa);
    if (!shot->width) return true;

    int scene[2],
        limit = engine->attached ? (int)fmin(device->max_size, TW_IMAGE_MAX_SIDE) : TW_IMAGE_MAX_SIDE;
    tw_post_scene_size(&params, shot->width, shot->height, scene);
    if (shot->width > limit || shot->height > limit || scene[0] > limit || scene[1] > limit)
        return tw_fail(error, TW_ERROR_LIMIT,
                       "size %dx%d, drawn at %dx%d, is past the limit of %d pixels a side", shot->width,
                       shot->height, scene[0], scene[1], limit);
    size_t bytes = tw_post_memory_estimate(&params, shot->width, shot->height);
    return bytes <= engine->memory_budget ||
           tw_fail(error, TW_ERROR_LIMIT,
                   "size %dx%d needs %zu MiB, past the memory budget's limit of %zu MiB", shot->width,
                   shot->height, bytes >> 20, engine->memory_budget >> 20);
}

bool tw_shot_check(const tw_shot *shot, tw_error *error) {
    if (shot->warmup < TW_DEFAULT_WARMUP || shot->warmup > TW_MAX_WARMUP)
        return tw_fail(error, TW_ERROR_INVALID, "warmup must be in 0..%d, not %d", TW_MAX_WARMUP,
                       shot->warmup);
    if (shot->samples < 0 || shot->samples > TW_MAX_SAMPLES)
        return tw_fail(error, TW_ERROR_INVALID, "samples must be in 1..%d, not %d", TW_MAX_SAMPLES,
                       shot->samples);
    if (shot->samples && shot->source && shot->source->kind == TW_SOURCE_FRAMES)
        return tw_fail(
            error, TW_ERROR_UNSUPPORTED,
            "ground truth needs a scene that can be drawn again; a folder has one sample of each frame");
    if (!tw_frame_number_check(shot->source, shot->frame, error)) return false;
    if ((shot->width || shot->height) && !tw_size_check(shot->width, shot->height, error)) return false;

    tw_engine *engine = tw_settings_engine(shot->settings);
    tw_lock(engine);
    bool fits = tw_engine_can_hold(engine, shot, error);
    tw_unlock(engine);
    return fits;
}

/* A stack's life, and its runs: which stages a run needs, in what order. */
#include <stdlib.h>
#include <string.h>

#include "post/ao.h"
#include "post/bloom.h"
#include "post/display.h"
#include "post/frame.h"
#include "post/params.h"
#include "post/pass.h"
#include "post/resolve.h"
#include "post/taa.h"
#include "post/timers.h"

/* Few, because NVIDIA's keep waking after their work is done: sixteen cost an idle process 1% of a core. */
enum { COMPILER_THREADS = 3 };

tw_post *tw_post_create(tw_device *device, tw_error *error) {
    if (!tw_device_check(device, error)) return NULL;
    tw_post *post = calloc(1, sizeof *post);
    if (!post) {
        tw_fail(error, TW_ERROR_MEMORY, "out of memory for a stack");
        return NULL;
    }
    post->device = device;
    post->timers = tw_timers_create(device);
    if (!post->timers) tw_fail(error, TW_ERROR_MEMORY, "out of memory for a stack's timers");
    if (post->timers && tw_exposure_create(post, error)) return post;
    tw_post_destroy(post);
    return NULL;
}

void tw_post_destroy(tw_post *post) {
    if (!post) return;
    for (int i = 0; i < TW_MAX_STORAGE; i++)
        tw_texture_release(post->device, &post->storage[i].texture);
    tw_texture_release(post->device, &post->final);
    tw_grade_release(post);
    tw_exposure_destroy(post);
    tw_timers_destroy(post->timers);
    free(post);
}

uint32_t tw_post_texture(const tw_post *post) {
    return post->final.id;
}

size_t tw_post_memory_estimate(const tw_post_params *params, int width, int height) {
    int size[2];
    tw_post_scene_size(params, width, height, size);
    size_t scene = (size_t)size[0] * size[1], output = (size_t)width * height;
    size_t resolved = params->taa.upscale && output > scene ? output : scene;
    size_t half_pictures = 2 + (params->taa.mode != TW_TAA_OFF ? 2 : 0) + params->fxaa.enabled;
    if (params->taa.mode == TW_TAA_ADAPTIVE) half_pictures += 3; /* its memory, and a held picture's fade */
    size_t scene_bytes =
        (params->render.msaa > 1 ? 20 : 0) + (params->ao.enabled || params->gi.enabled ? 24 : 0);
    return scene * scene_bytes + resolved * (8 * half_pictures + (params->bloom.enabled ? 3 : 0)) +
           output * (params->output.unsharp > 0 ? 12 : 4);
}

int tw_strip_rows_of(const tw_post *post, const tw_texture *target, int on_gpu) {
    if (post->device->info.software) return 16;
    /* A small picture needs every thread that it can get to keep a GPU busy. */
    return target->width * target->height >= 100000 ? on_gpu : 1;
}

int tw_strip_rows(const tw_post *post, const tw_texture *target) {
    return tw_strip_rows_of(post, target, 4);
}

bool tw_post_timed(tw_post *post, const char *section, const tw_compute_desc *pass, tw_error *error) {
    tw_post_begin_section(post, section);
    bool ok = tw_compute(post->device, pass, error);
    tw_post_end_section(post);
    return ok;
}

static bool run_stage(tw_post *post, tw_error *error) {
    switch (post->stage) {
    case TW_STAGE_RESOLVE:
        post->scene = post->given;
        if (!tw_resolve_run(post, error)) return false;
        post->color = post->scene.color;
        tw_frame_publish(post);
        return true;
    case TW_STAGE_AO: return tw_ao_run(post, error);
    case TW_STAGE_TAA: return tw_taa_run(post, error);
    case TW_STAGE_EXPOSURE: return tw_exposure_run(post, error);
    case TW_STAGE_BLOOM: return tw_passes_run(post, false, error) && tw_bloom_run(post, error);
    case TW_STAGE_FXAA: return tw_passes_run(post, true, error) && tw_display_run(post, error);
    default: return tw_display_run(post, error);
    }
}

static bool run_stages(tw_post *post, tw_stage first, tw_error *error) {
    tw_stage end = post->run.lead_in ? TW_STAGE_EXPOSURE + 1 : TW_STAGE_COUNT;
    bool ok = true;
    tw_timers_begin_run(post->timers);
    tw_storage_begin_run(post, first);
    post->color = post->color_before[first];
    for (post->stage = first; ok && post->stage < end; post->stage++) {
        ok = run_stage(post, error);
        post->color_before[post->stage + 1] = post->color;
    }
    post->stages_done = ok ? post->stage : TW_STAGE_SCENE;
    if (ok)
        tw_storage_end_run(post, end);
    else
        post->target_count = 0;
    tw_timers_end_run(post->timers, post->run.number);
    if (post->run.lead_in) post->device->gl.MemoryBarrier(TW_ANY_ACCESS);
    return ok;
}

static bool same_size(const tw_texture *a, const tw_texture *b) {
    return a->width == b->width && a->height == b->height;
}

/* Whether the last run left what an `again` run builds on. If not, it counts as a new frame. */
static bool can_replace(const tw_post *post, const tw_post_run_desc *run, const tw_frame_textures *textures) {
    const tw_frame *a = &post->run.frame, *b = &run->frame;
    return post->stages_done && run->sample == post->run.sample &&
           same_size(&textures->color, &post->given.color) && a->color == b->color && a->depth == b->depth &&
           a->motion == b->motion && a->reactive == b->reactive;
}

static tw_stage earlier_if(bool condition, tw_stage stage, tw_stage first) {
    return condition && stage < first ? stage : first;
}

static uint64_t lut_hash(const tw_post_params *params) {
    return params->lut.table ? params->lut.table->hash | 1 : 0;
}

static tw_stage first_stale_stage(tw_post *post, const tw_post_run_desc *run) {
    tw_stage first = earlier_if(true, post->stages_done, tw_params_first_change(&post->params, run->params));
    if (first < TW_STAGE_AO) return TW_STAGE_AO; /* `resolve` has no parameters */
    tw_post_status status = tw_post_poll(post, false);
    bool resized = run->width != post->run.width || run->height != post->run.height;
    first = earlier_if(run->phase != post->run.phase, TW_STAGE_AO, first);
    first = earlier_if(resized, run->params->taa.upscale ? TW_STAGE_TAA : TW_STAGE_SCALE, first);
    first = earlier_if(run->dt > 0 && (status.exposure_pending || status.exposure_gap > 0), TW_STAGE_EXPOSURE,
                       first);
    first = earlier_if(tw_passes_hash(run, false) != post->pass_hashes[0], TW_STAGE_BLOOM, first);
    first = earlier_if(lut_hash(run->params) != post->lut_hash, TW_STAGE_COMPOSITE, first);
    first = earlier_if(tw_passes_hash(run, true) != post->pass_hashes[1], TW_STAGE_FXAA, first);
    return earlier_if(run->number != post->run.number, TW_STAGE_FINISH, first);
}

/* Makes `run` the run in progress, and returns the stage to start at. */
static tw_stage adopt(tw_post *post, tw_post_run_desc run, const tw_frame_textures *textures) {
    run.again = run.again && can_replace(post, &run, textures);
    tw_stage first = run.again ? first_stale_stage(post, &run) : TW_STAGE_RESOLVE;
    if (run.again) {
        run.frame = post->run.frame;
    } else {
        post->has_history =
            post->stages_done && !run.frame.cut && same_size(&textures->color, &post->given.color);
        post->previous_frame = post->has_history ? post->run.frame : run.frame;
        if (!post->has_history && run.view_before_cut)
            memcpy(post->previous_frame.view, run.view_before_cut, sizeof run.frame.view);
        post->given = *textures;
        post->serial++;
    }
    post->params = *run.params;
    post->run = run;
    post->run.params = &post->params;
    post->lut_hash = lut_hash(run.params);
    for (int i = 0; i < 2; i++)
        post->pass_hashes[i] = tw_passes_hash(&run, i);

    bool fxaa_fused = tw_display_fuses_fxaa(post);
    first = earlier_if(fxaa_fused != post->fxaa_fused, TW_STAGE_FXAA, first);
    post->fxaa_fused = fxaa_fused;

    /* A stage that wrote the final picture kept no result for a later one to start from. */
    tw_stage finisher = tw_display_finisher(post, tw_passes_any(&run, true));
    if (first < TW_STAGE_COUNT)
        first = earlier_if(true, finisher, earlier_if(first > TW_STAGE_COMPOSITE, post->finisher, first));
    post->finisher = finisher;
    return first;
}

/* Checks everything before the stack changes, and fills in the defaults. */
static bool complete(tw_post *post, tw_post_run_desc *run, tw_frame_textures *textures, tw_error *error) {
    if (!run->params)
        return tw_fail(error, TW_ERROR_INVALID, "a run needs parameters; start from tw_post_defaults()");
    if (!tw_params_check(run->params, error) || !tw_frame_check(post->device, &run->frame, textures, error))
        return false;
    if (!(run->dt >= 0) || run->sample < 0)
        return tw_fail(error, TW_ERROR_INVALID, "a run's dt and sample must not be negative");
    tw_rect whole = {0, 0, textures->color.width, textures->color.height};
    if (run->frame.picture.width <= 0 || run->frame.picture.height <= 0) run->frame.picture = whole;
    if (!run->width) run->width = whole.width;
    if (!run->height) run->height = whole.height;
    int limit = post->device->info.max_size;
    if (run->width < 1 || run->height < 1 || run->width > limit || run->height > limit)
        return tw_fail(error, TW_ERROR_LIMIT,
                       "the output size is %dx%d, but this device takes 1 to %d pixels a side", run->width,
                       run->height, limit);
    return true;
}

static bool run_at_pace(tw_post *post, const tw_post_run_desc *run, const tw_frame_textures *textures,
                        tw_pace pace, tw_error *error) {
    post->device->pace = pace;
    bool ok = run_stages(post, adopt(post, *run, textures), error);
    post->device->pace = TW_PACE_EXACT;
    return ok;
}

/* Goes through the motions of runs with other settings, which between them use every program that this kind
 * of frame can need. */
static void rehearse(tw_device *device, tw_post_run_desc run, const tw_frame_textures *textures) {
    tw_post_params params = tw_post_defaults();
    params.exposure.automatic = params.fxaa.enabled = true;
    params.output.unsharp = 1;
    run = (tw_post_run_desc){.params = &params, .frame = run.frame, .height = textures->color.height};
    tw_post *understudy = tw_post_create(device, NULL);
    for (int round = 0; understudy; round++) {
        params.taa.mode = round / 2;
        if (!tw_params_check(&params, NULL)) break;
        bool odd = round % 2;
        params.bloom.levels = 1 + round % 6;
        params.taa.upscale = params.gi.enabled = odd;
        params.exposure.metering = odd ? TW_METERING_MEAN : TW_METERING_HISTOGRAM;
        params.output.sharpen = params.taa.mode == TW_TAA_OFF; /* which takes FXAA in, unless it resizes */
        run.width = textures->color.width + odd;
        run_at_pace(understudy, &run, textures, TW_PACE_REHEARSAL, NULL);
    }
    tw_post_destroy(understudy);
}

bool tw_post_run(tw_post *post, const tw_post_run_desc *run, tw_error *error) {
    tw_device *device = post->device;
    tw_post_run_desc completed = *run;
    tw_frame_textures textures = {0};
    if (!tw_device_check(device, error) || !complete(post, &completed, &textures, error)) return false;
    bool ahead = run->realtime && !device->info.software && device->gl.KHR_parallel_shader_compile;
    bool new_kind =
        !same_size(&textures.color, &post->given.color) || !textures.depth.id != !post->given.depth.id;
    tw_device_enter(device);
    if (ahead && new_kind) device->gl.MaxShaderCompilerThreadsKHR(COMPILER_THREADS);
    tw_pace pace = ahead && !run->paused ? TW_PACE_REALTIME : TW_PACE_EXACT;
    bool ok = run_at_pace(post, &completed, &textures, pace, error);
    if (ok && ahead && new_kind) rehearse(device, completed, &textures);
    tw_device_leave(device);
    return ok;
}

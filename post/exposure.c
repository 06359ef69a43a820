#include "post/exposure.h"

#include <math.h>

#include "post/stack.h"
#include "post/taa.h"

/* As in shaders/exposure_state.glsl. */
typedef struct exposure_state {
    tw_exposure_report report;
    float partial_sums[256];
    uint32_t bins[4096];
} exposure_state;

enum { METER_THREADS = 256 }; /* along each side */

/* A histogram of this many pixels is within a hundredth of a stop of that of all. */
static const double histogram_samples = 65536;

static const tw_exposure_report manual = {.multiplier = 1};

bool tw_exposure_create(tw_post *post, tw_error *error) {
    const GladGLContext *gl = &post->device->gl;
    tw_adaptation *adaptation = &post->adaptation;
    gl->CreateBuffers(1, &post->exposure);
    gl->NamedBufferStorage(post->exposure, sizeof(exposure_state), &(exposure_state){.report = manual},
                           GL_DYNAMIC_STORAGE_BIT);
    GLbitfield access = GL_MAP_READ_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    gl->CreateBuffers(1, &adaptation->report_buffer);
    gl->NamedBufferStorage(adaptation->report_buffer, sizeof manual, &manual, access);
    adaptation->report = gl->MapNamedBufferRange(adaptation->report_buffer, 0, sizeof manual, access);
    return adaptation->report || tw_fail(error, TW_ERROR_MEMORY, "out of video memory for auto exposure");
}

void tw_exposure_destroy(tw_post *post) {
    const GladGLContext *gl = &post->device->gl;
    gl->DeleteSync(post->adaptation.fence);
    gl->DeleteBuffers(1, &post->adaptation.report_buffer);
    gl->DeleteBuffers(1, &post->exposure);
}

/* The frame's picture in the pixels of `post->color`, which TAA may have enlarged. */
static tw_rect metered_area(const tw_post *post) {
    tw_rect picture = post->run.frame.picture;
    int width = post->color.width, height = post->color.height;
    const tw_texture *scene = &post->scene.color;
    int x = tw_divide_up(picture.x * width, scene->width),
        y = tw_divide_up(picture.y * height, scene->height);
    int right = (picture.x + picture.width) * width / scene->width;
    int bottom = (picture.y + picture.height) * height / scene->height;
    return (tw_rect){x, y, right > x ? right - x : 1, bottom > y ? bottom - y : 1};
}

static bool meter(tw_post *post, bool histogram, tw_error *error) {
    tw_rect area = metered_area(post);
    double cell = histogram ? fmax(floor(sqrt((double)area.width * area.height / histogram_samples)), 1) : 1;
    tw_compute_desc pass = {
        .shader = "exposure_meter.glsl",
        .defines = {{"HISTOGRAM", histogram}},
        .inputs = {&post->color},
        .point_inputs = 1,
        .buffers = {post->exposure},
        .uniforms = {TW_GRID("grid", &post->color),
                     TW_UNIFORM("picture", area.x, area.y, area.width, area.height),
                     TW_UNIFORM("cell", cell)},
        .threads = {METER_THREADS, METER_THREADS},
    };
    return tw_compute(post->device, &pass, error);
}

/* The share of the gap that closes in this run. */
static double rate(const tw_post *post, float time) {
    return post->adaptation.jumped || time <= 0 ? 1 : -expm1(-(double)post->run.dt / time);
}

static bool adapt(tw_post *post, bool histogram, tw_error *error) {
    const tw_post_params *params = &post->params;
    tw_compute_desc pass = {
        .shader = "exposure_adapt.glsl",
        .defines = {{"HISTOGRAM", histogram}},
        .buffers = {post->exposure, post->adaptation.report_buffer},
        .uniforms = {TW_UNIFORM("key", params->exposure.key),
                     TW_UNIFORM("bounds", params->exposure.min, params->exposure.max),
                     TW_UNIFORM("rates", rate(post, params->exposure.brighten_time),
                                rate(post, params->exposure.darken_time))},
        .threads = {1, 1},
    };
    return tw_compute(post->device, &pass, error);
}

bool tw_exposure_run(tw_post *post, tw_error *error) {
    const GladGLContext *gl = &post->device->gl;
    const tw_post_run_desc *run = &post->run;
    tw_adaptation *adaptation = &post->adaptation;
    bool was_running = adaptation->running;
    adaptation->running = post->params.exposure.automatic;
    if (!adaptation->running) {
        if (!was_running) return true;
        gl->MemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
        gl->NamedBufferSubData(post->exposure, 0, sizeof manual, &manual);
        return true;
    }
    /* A run that only refines the last one's picture jumps if that one did. */
    bool refines = (run->again || run->sample > 1) && run->dt == 0;
    adaptation->jumped = !was_running || (run->frame.cut && !run->again) || (refines && adaptation->jumped);

    bool histogram = post->params.exposure.metering == TW_METERING_HISTOGRAM;
    tw_post_begin_section(post, "exposure");
    bool ok = meter(post, histogram, error) && adapt(post, histogram, error);
    tw_post_end_section(post);
    gl->DeleteSync(adaptation->fence);
    adaptation->fence = gl->FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    return ok;
}

tw_post_status tw_post_poll(tw_post *post, bool wait) {
    const GladGLContext *gl = &post->device->gl;
    tw_adaptation *adaptation = &post->adaptation;
    if (wait) gl->Finish();
    if (adaptation->fence &&
        gl->ClientWaitSync(adaptation->fence, GL_SYNC_FLUSH_COMMANDS_BIT, 0) != GL_TIMEOUT_EXPIRED) {
        gl->DeleteSync(adaptation->fence);
        adaptation->fence = NULL;
    }
    tw_exposure_report report = adaptation->running ? *adaptation->report : manual;
    return (tw_post_status){
        .taa_active = tw_taa_active(post),
        .taa_finished = tw_taa_finished(post),
        .exposure_pending = adaptation->running && adaptation->fence,
        .auto_exposure = report.multiplier,
        .exposure_gap = report.gap,
    };
}

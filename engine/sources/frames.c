/* A folder of numbered pictures as a source. Each canvas decodes the next frame while this one renders. */
#include <stdlib.h>

#include "engine/assets.h"
#include "engine/sources/numbered.h"
#include "engine/sources/slide.h"
#include "engine/thread.h"

typedef struct frames {
    tw_source source;
    char **paths;
    uint64_t *stamps;
} frames;

typedef struct reader {
    const frames *run;
    int64_t index;
    uint64_t stamp; /* of the file, before it was read */
    bool threaded, decoded;
    pthread_t thread;
    tw_slide slide;
    tw_error error;
} reader;

typedef struct player {
    reader ahead;
    uint64_t stamp; /* of the frame that is uploaded, or 0 */
    tw_slide slide;
    tw_layers uploaded, fitted;
} player;

/* Tells frames apart, and a frame from what it was before somebody rendered it again. */
static uint64_t stamp_of(const frames *run, int64_t index) {
    return tw_file_stamp(run->paths[index], (uint64_t)index);
}

static void *read_frame(void *argument) {
    reader *r = argument;
    char real[PATH_MAX]; /* it may have become a link since it was listed */
    r->stamp = stamp_of(r->run, r->index);
    r->decoded = tw_roots_resolve(r->run->source.roots, NULL, r->run->paths[r->index], real, &r->error) &&
                 tw_slide_decode(real, &r->slide, &r->error);
    return NULL;
}

static void finish_reading(reader *r) {
    if (r->threaded) pthread_join(r->thread, NULL);
    r->threaded = false;
}

static bool fetch(const frames *run, player *p, int64_t index, tw_device *device, tw_error *error) {
    uint64_t stamp = stamp_of(run, index);
    if (p->stamp == stamp) return true;
    reader *r = &p->ahead;
    finish_reading(r);
    if (!r->decoded || r->stamp != stamp) {
        tw_slide_free(&r->slide);
        *r = (reader){.run = run, .index = index};
        read_frame(r);
        if (!r->decoded) return tw_fail(error, r->error.id, "%s", r->error.message);
    }
    p->slide = r->slide;
    *r = (reader){.run = run, .index = (index + 1) % run->source.frame_count};
    r->threaded = !tw_thread_start(&r->thread, read_frame, r);

    bool uploaded = tw_slide_upload(&p->slide, device, &p->uploaded, error);
    tw_slide_free(&p->slide);
    p->stamp = uploaded ? stamp : 0;
    return uploaded;
}

static bool draw_frame(tw_source *source, void **canvas, const tw_draw *draw, tw_frame *frame,
                       tw_error *error) {
    if (!*canvas && !(*canvas = calloc(1, sizeof(player))))
        return tw_fail(error, TW_ERROR_MEMORY, "out of memory");
    player *p = *canvas;
    const tw_plan *plan = &draw->plan;
    if (!fetch((frames *)source, p, plan->frame, draw->device, error)) return false;
    if (!p->slide.has_jitter) tw_post_jitter(plan->params, plan->frame, p->slide.frame.jitter);
    return tw_slide_show(&p->slide, &p->uploaded, &p->fitted, false, plan, frame, error);
}

static void close_canvas(tw_source *source, void *canvas) {
    player *p = canvas;
    (void)source;
    finish_reading(&p->ahead);
    tw_slide_free(&p->ahead.slide);
    tw_layers_release(&p->uploaded);
    tw_layers_release(&p->fitted);
    free(p);
}

static void destroy(tw_source *source) {
    tw_numbered_free(((frames *)source)->paths);
    free(((frames *)source)->stamps);
    free(source);
}

static bool stamp_files(frames *run, int count, tw_error *error) {
    if (!(run->stamps = calloc((size_t)count, sizeof *run->stamps)))
        return tw_fail(error, TW_ERROR_MEMORY, "out of memory");
    for (int i = 0; i < count; i++)
        run->stamps[i] = tw_file_stamp(run->paths[i], 0);
    return true;
}

tw_source *tw_frames_load(const char *path, const tw_load *load, tw_error *error) {
    static const tw_source_ops ops = {.draw = draw_frame, .close_canvas = close_canvas, .destroy = destroy};
    frames *run = calloc(1, sizeof *run);
    if (!run) return tw_fail(error, TW_ERROR_MEMORY, "out of memory"), NULL;
    int count;
    tw_slide first;
    if (!(run->paths = tw_numbered_list(path, load, &count, error)) || !stamp_files(run, count, error) ||
        !tw_slide_decode(run->paths[0], &first, error))
        return destroy(&run->source), NULL;
    run->source = (tw_source){.ops = &ops,
                              .kind = TW_SOURCE_FRAMES,
                              .animated = count > 1,
                              .frame_count = count,
                              .width = first.layers[TW_LAYER_COLOR].width,
                              .height = first.layers[TW_LAYER_COLOR].height,
                              .files = (const char *const *)run->paths,
                              .frame_stamps = run->stamps};
    tw_slide_free(&first);
    return &run->source;
}

/* A host program's renderer as a source. It draws the live frames when it likes, and others when asked. */
#include <assert.h>
#include <stdlib.h>

#include "engine/clock.h"
#include "engine/state.h"
#include "post/stack.h"

/* ---- Frames on request ---- */

/* The host's next live frame overwrites its textures, and a studio needs them for longer. */
typedef struct copies {
    tw_device *device;
    tw_texture textures[4 + TW_MAX_TARGETS]; /* the frame's, then the offered targets' */
} copies;

/* Immutable storage cannot have such a format, and a copy needs the same on both sides. */
static bool is_unsized(GLenum format) {
    static const GLenum unsized[] = {GL_RED,  GL_RG,         GL_RGB,           GL_RGBA,
                                     GL_SRGB, GL_SRGB_ALPHA, GL_DEPTH_STENCIL, GL_DEPTH_COMPONENT};
    for (size_t i = 0; i < TW_COUNT(unsized); i++)
        if (format == unsized[i]) return true;
    return false;
}

static void copy_texture(const GladGLContext *gl, const tw_texture *from, const tw_texture *to) {
    GLenum target = from->samples ? GL_TEXTURE_2D_MULTISAMPLE : GL_TEXTURE_2D;
    GLint immutable, filter;
    gl->GetTextureParameteriv(from->id, GL_TEXTURE_IMMUTABLE_FORMAT, &immutable);
    /* OpenGL copies only complete textures, and the default filter asks for mipmaps. */
    bool may_lack_mipmaps = !immutable && !from->samples;
    if (may_lack_mipmaps) {
        gl->GetTextureParameteriv(from->id, GL_TEXTURE_MIN_FILTER, &filter);
        gl->TextureParameteri(from->id, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    }
    gl->CopyImageSubData(from->id, target, 0, 0, 0, 0, to->id, target, 0, 0, 0, 0, to->width, to->height, 1);
    if (may_lack_mipmaps) gl->TextureParameteri(from->id, GL_TEXTURE_MIN_FILTER, filter);
}

/* Makes `*id`, unless it is 0, name a copy of its texture. */
static bool keep_copy(tw_device *device, uint32_t *id, const char *role, tw_texture *copy, tw_error *error) {
    tw_texture original;
    if (!*id) return true;
    if (!tw_texture_describe(device, *id, role, &original, error)) return false;
    if (is_unsized(original.format))
        return tw_fail(error, TW_ERROR_UNSUPPORTED,
                       "the %s texture has the unsized format 0x%04X; a frame on request needs a sized one, "
                       "such as GL_RGBA16F or GL_DEPTH_COMPONENT24",
                       role, original.format);
    if (!tw_texture_ensure(device, copy, role, original, error)) return false;
    copy_texture(&device->gl, &original, copy);
    *id = copy->id;
    return true;
}

static bool keep_frame(copies *kept, const tw_draw *draw, tw_frame *frame, tw_error *error) {
    tw_device *device = kept->device = draw->device;
    const tw_texture *color = &kept->textures[0];
    if (!keep_copy(device, &frame->color, "colour", &kept->textures[0], error) ||
        !keep_copy(device, &frame->depth, "depth", &kept->textures[1], error) ||
        !keep_copy(device, &frame->motion, "motion", &kept->textures[2], error) ||
        !keep_copy(device, &frame->reactive, "reactive", &kept->textures[3], error))
        return false;
    for (int i = 0; i < draw->post->offered_count; i++) {
        tw_target *target = &draw->post->offered[i];
        if (!keep_copy(device, &target->texture.id, target->info.name, &kept->textures[4 + i], error))
            return false;
    }
    /* Measurements count on the size that they asked for. */
    return !frame->color || (color->width == draw->plan.width && color->height == draw->plan.height) ||
           tw_fail(error, TW_ERROR_UNSUPPORTED, "the host program drew %dx%d when asked for %dx%d",
                   color->width, color->height, draw->plan.width, draw->plan.height);
}

static bool draw_on_request(tw_source *source, void **canvas, const tw_draw *draw, tw_frame *frame,
                            tw_error *error) {
    tw_engine *engine = source->engine;
    if (!engine->host_draw)
        return tw_fail(
            error, TW_ERROR_UNSUPPORTED,
            "the host program cannot draw a given time on request (see tw_engine_draw_on_request), so only "
            "its live picture can be captured and measured");
    if (!*canvas && !(*canvas = calloc(1, sizeof(copies))))
        return tw_fail(error, TW_ERROR_MEMORY, "out of memory");

    tw_error why = {TW_ERROR_UNSUPPORTED, "the host program could not draw the frame"};
    draw->post->offered_count = 0; /* a frame that failed may have left some */
    tw_device_leave(draw->device);
    bool drawn = engine->host_draw(engine->host_user, &draw->plan, frame, &why);
    tw_device_enter(draw->device);
    if (!drawn) return tw_fail(error, why.id, "%s", why.message);

    frame->jitter[0] = draw->plan.jitter[0];
    frame->jitter[1] = draw->plan.jitter[1];
    return keep_frame(*canvas, draw, frame, error);
}

static void close_canvas(tw_source *source, void *canvas) {
    copies *kept = canvas;
    (void)source;
    for (size_t i = 0; kept->device && i < TW_COUNT(kept->textures); i++)
        tw_texture_release(kept->device, &kept->textures[i]);
    free(kept);
}

static void destroy(tw_source *source) {
    free(source);
}

void tw_engine_draw_on_request(tw_engine *engine, tw_host_draw draw, void *user) {
    engine->host_draw = draw;
    engine->host_user = user;
}

/* ---- Live frames ---- */

static void become_hosted(tw_engine *engine) {
    static const tw_source_ops ops = {
        .draw = draw_on_request, .close_canvas = close_canvas, .destroy = destroy};
    tw_source *source = malloc(sizeof *source);
    assert(source);
    *source = (tw_source){.ops = &ops, .kind = TW_SOURCE_HOST, .animated = true};
    tw_engine_show(engine, tw_source_adopt(engine, source, "host"), NULL, NULL);
    tw_source_release(source);
}

static void follow_size(tw_engine *engine, int width, int height) {
    tw_lock(engine);
    engine->live.width = width;
    engine->live.height = height;
    engine->size_chosen = true;
    engine->cuts++;
    tw_edit_commit(engine, NULL, (tw_event){.kind = TW_EVENT_LOOP});
    tw_unlock(engine);
}

const tw_plan *tw_engine_begin_frame(tw_engine *engine, int width, int height) {
    assert(engine->device && "tw_engine_begin_frame: attach the engine first");
    tw_rig *rig = &engine->loop.rig;
    width = width > 0 ? width : 1; /* a minimised window has no size */
    height = height > 0 ? height : 1;
    bool first = !rig->shot.source || rig->shot.source->kind != TW_SOURCE_HOST;
    if (first) become_hosted(engine);
    if (first || width != rig->shot.width || height != rig->shot.height) follow_size(engine, width, height);

    tw_loop_catch_up(engine);
    tw_take take = tw_loop_next_take(engine);
    engine->loop.last_run = tw_now();
    tw_rig_plan(engine, rig, &take);
    return &rig->draw.plan;
}

bool tw_engine_end_frame(tw_engine *engine, const tw_frame *frame, tw_error *error) {
    tw_rig *rig = &engine->loop.rig;
    assert(engine->drawing == rig && "tw_engine_end_frame: call tw_engine_begin_frame first");
    rig->frame = *frame;
    rig->frame.jitter[0] = rig->draw.plan.jitter[0];
    rig->frame.jitter[1] = rig->draw.plan.jitter[1];

    tw_error why;
    if (!tw_device_check(engine->device, error)) return false;
    tw_engine_enter(engine);
    bool done = tw_rig_run(engine, rig, &why);
    tw_loop_finish(engine, true, done ? NULL : &why);
    tw_engine_attend(engine);
    tw_engine_leave(engine);
    return done || tw_fail(error, why.id, "%s", why.message);
}

void tw_engine_begin_section(tw_engine *engine, const char *name) {
    if (engine->drawing) tw_post_begin_section(engine->drawing->post, name);
}

void tw_engine_end_section(tw_engine *engine) {
    if (engine->drawing) tw_post_end_section(engine->drawing->post);
}

void tw_engine_offer_target(tw_engine *engine, const char *name, uint32_t texture) {
    if (engine->drawing) tw_post_offer_target(engine->drawing->post, name, texture);
}

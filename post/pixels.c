/* TW_QUERY_PIXELS: a target's pixels, converted and shrunk on the GPU. */
#include <assert.h>
#include <math.h>
#include <string.h>

#include "image/convert.h"
#include "image/parallel.h"
#include "post/readback.h"

/* One thread walks a whole footprint, so the GPU shrinks only this far, and the CPU does the rest. */
enum { MAX_GPU_SHRINK = 16 };

/* OpenGL promises shader storage blocks of this size only. */
enum { MAX_BAND_BYTES = 1 << 24, BAND_BINDING = 3 };

typedef struct job {
    tw_view view;
    tw_plane *plane;
    tw_overlay overlay;
} job;

static int sample_bytes(tw_sample_type type) {
    return type == TW_U8 ? 1 : type == TW_F16 ? 2 : 4;
}

static int shrunk(int side, int long_side, int max_size) {
    if (max_size <= 0 || long_side <= max_size) return side;
    return (int)fmax(round((double)side * max_size / long_side), 1);
}

/* Appends a plane to a buffer of `size` bytes so far. */
static tw_plane plan(const tw_device *device, const tw_view *view, const tw_query *query, size_t *size) {
    tw_rect region = view->region;
    int long_side = region.width > region.height ? region.width : region.height;
    int channels = query->type == TW_U8 ? 3 + query->alpha : view->info.channels;
    tw_plane plane = {
        .offset = *size,
        .stride = 4,
        .width = shrunk(region.width, long_side, query->max_size),
        .height = shrunk(region.height, long_side, query->max_size),
    };
    while (plane.stride < channels * sample_bytes(query->type))
        plane.stride *= 2;

    /* A software device shrinks more slowly than image/ does, and on the render thread. */
    int limit = device->info.software ? 1 : MAX_GPU_SHRINK;
    plane.shape = (tw_image){
        .width = (int)fmax(plane.width, tw_divide_up(region.width, limit)),
        .height = (int)fmax(plane.height, tw_divide_up(region.height, limit)),
        .channels = channels,
        .type = query->type,
    };
    *size += (size_t)plane.shape.width * plane.shape.height * plane.stride;
    *size += -*size % TW_BUFFER_ALIGNMENT;
    return plane;
}

/* On a software device, a copy is many times faster than the simplest shader. */
static bool try_plain_copy(tw_readback *readback, const job *todo) {
    const tw_texture *texture = &todo->view.texture;
    const tw_plane *plane = todo->plane;
    tw_sample_type type = plane->shape.type;
    bool as_stored = todo->view.info.kind == TW_TARGET_DISPLAY
                         ? type == TW_U8
                         : type == TW_F16 && texture->format == GL_RGBA16F && plane->stride == 8;
    if (!readback->device->info.software || !as_stored || todo->overlay || texture->bottom_up ||
        texture->unsafe)
        return false;
    const GladGLContext *gl = &readback->device->gl;
    tw_rect region = todo->view.region;
    gl->MemoryBarrier(GL_TEXTURE_UPDATE_BARRIER_BIT);
    gl->BindBuffer(GL_PIXEL_PACK_BUFFER, readback->buffer);
    gl->GetTextureSubImage(texture->id, 0, region.x, region.y, 0, region.width, region.height, 1, GL_RGBA,
                           type == TW_U8 ? GL_UNSIGNED_BYTE : GL_HALF_FLOAT, INT32_MAX,
                           (void *)plane->offset);
    gl->BindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    return true;
}

static bool bind_overlay(tw_post *post, tw_readbacks *pool, tw_overlay overlay, tw_compute_desc *desc,
                         tw_error *error) {
    static const tw_texture none = {0};
    const tw_texture *given = &post->given.color, *evidence = &none;
    if (overlay == TW_OVERLAY_EXPOSURE) evidence = &post->color_before[TW_STAGE_BLOOM];
    if (overlay == TW_OVERLAY_NON_FINITE) {
        tw_texture *marks = &pool->scratch[TW_SCRATCH_MARKS];
        tw_texture shape = {.format = GL_R8, .width = given->width, .height = given->height};
        if (!tw_texture_ensure(post->device, marks, "non-finite marks", shape, error)) return false;
        if (!tw_find_non_finite(post, marks, 0, error)) return false;
        marks->bottom_up = given->bottom_up;
        evidence = marks;
    }
    tw_compute_add(desc, &(tw_compute_desc){
                             .defines = {{"OVERLAY", overlay}},
                             .inputs = {[1] = evidence},
                             .uniforms = {TW_UNIFORM("evidence_bottom_up", evidence->bottom_up),
                                          TW_UNIFORM("manual_exposure", exp2f(post->params.exposure.ev))},
                         });
    desc->buffers[2] = post->exposure;
    return true;
}

static bool pack(tw_post *post, tw_readbacks *pool, tw_readback *readback, const job *todo, tw_error *error) {
    if (try_plain_copy(readback, todo)) return true;
    const tw_plane *plane = todo->plane;
    int width = plane->shape.width, height = plane->shape.height;
    tw_compute_desc desc = {
        .shader = "pack.glsl",
        .defines = {{"WORDS", plane->stride / 4},
                    {"HALF", plane->shape.type == TW_F16},
                    {"SHRINK", width < todo->view.region.width || height < todo->view.region.height}},
        .uniforms = {{.name = "band_rows"}, TW_UNIFORM("size", width, height)},
    };
    if (!bind_overlay(post, pool, todo->overlay, &desc, error)) return false;
    if (!tw_view_bind(pool, &todo->view, plane->shape.type == TW_U8, &desc, error)) return false;

    size_t row_bytes = (size_t)width * plane->stride;
    int aligned_rows = TW_BUFFER_ALIGNMENT / 4;
    int band = (int)(MAX_BAND_BYTES / row_bytes) / aligned_rows * aligned_rows;
    for (int first = 0; first < height; first += band) {
        int rows = height - first < band ? height - first : band;
        post->device->gl.BindBufferRange(GL_SHADER_STORAGE_BUFFER, BAND_BINDING, readback->buffer,
                                         (GLintptr)(plane->offset + first * row_bytes),
                                         (GLsizeiptr)(rows * row_bytes));
        desc.uniforms[0] = (tw_uniform)TW_UNIFORM("band_rows", first, rows);
        desc.threads[0] = width;
        desc.threads[1] = rows;
        if (!tw_compute(post->device, &desc, error)) return false;
    }
    return true;
}

/* Frame data is of the scene's pixels, so it goes only with a picture of the same size. */
static bool open_frame_data(tw_post *post, tw_readbacks *pool, const tw_view *picture, job jobs[3],
                            tw_error *error) {
    const tw_frame_textures *scene = &post->scene;
    if (picture->info.width != scene->color.width || picture->info.height != scene->color.height) return true;
    if (scene->depth.id && !tw_view_open(post, pool, "depth", picture->region, &jobs[0].view, error))
        return false;
    if (!tw_view_object_motion(post, pool, picture->region, &jobs[1].view, error)) return false;
    return !scene->reactive.id || tw_view_open(post, pool, "reactive", picture->region, &jobs[2].view, error);
}

/* The matrices describe the whole frame, so a part of it has none, and jitter is in unshrunk pixels. */
static tw_frame_data describe_frame(const tw_post *post, const tw_view *view, const tw_plane *plane) {
    const tw_frame *frame = &post->run.frame;
    bool whole = view->region.width == view->info.width && view->region.height == view->info.height;
    tw_frame_data data = {
        .has_camera = frame->has_camera && whole,
        .has_jitter = !frame->still && plane->width == view->region.width,
        .jitter = {frame->jitter[0], frame->jitter[1]},
    };
    memcpy(data.view, frame->view, sizeof data.view);
    memcpy(data.projection, frame->projection, sizeof data.projection);
    return data;
}

bool tw_pixels_ask(tw_post *post, tw_readbacks *pool, const tw_query *query, tw_readback **readback,
                   tw_error *error) {
    if (query->overlay && query->type != TW_U8)
        return tw_fail(error, TW_ERROR_INVALID, "an overlay is for the eye: ask for PNG or JPEG with it");
    tw_pixel_notes notes = {0};
    job jobs[] = {{.plane = &notes.picture, .overlay = query->overlay},
                  {.plane = &notes.depth},
                  {.plane = &notes.motion},
                  {.plane = &notes.reactive}};
    const tw_view *picture = &jobs[0].view;
    if (!tw_view_open(post, pool, query->target, query->region, &jobs[0].view, error)) return false;
    bool with_data = query->with_frame_data && picture->info.kind == TW_TARGET_COLOR;
    if (with_data && !open_frame_data(post, pool, picture, jobs + 1, error)) return false;

    size_t size = 0;
    const tw_query data_query = {.type = TW_F32, .max_size = query->max_size};
    for (job *j = jobs; j < jobs + TW_COUNT(jobs); j++)
        if (j->view.texture.id)
            *j->plane = plan(post->device, &j->view, j == jobs ? query : &data_query, &size);
    if (with_data) notes.frame = describe_frame(post, picture, &notes.picture);

    if (!(*readback = tw_readback_take(pool, size, error))) return false;
    (*readback)->notes.pixels = notes;
    for (job *j = jobs; j < jobs + TW_COUNT(jobs); j++)
        if (j->view.texture.id && !pack(post, pool, *readback, j, error)) return false;
    return true;
}

/* Inlined with constant sizes. Each copy runs over into the next pixel's place, so that it is one move. */
static inline void compact(uint8_t *out, const uint8_t *in, size_t pixels, size_t size, size_t stride) {
    for (; pixels > 1; pixels--, out += size, in += stride)
        memcpy(out, in, stride);
    memcpy(out, in, size);
}

typedef struct unpacking {
    const uint8_t *in;
    int stride;
    const tw_image *out;
} unpacking;

static bool unpack_rows(void *user, int first, int end) {
    const unpacking *u = user;
    const uint8_t *in = u->in + (size_t)first * u->out->width * u->stride;
    uint8_t *out = tw_image_row(u->out, first);
    size_t pixels = (size_t)(end - first) * u->out->width;
    int size = (int)tw_image_pixel_size(u->out);
    if (size == u->stride)
        memcpy(out, in, pixels * size);
    else if (size == 3)
        compact(out, in, pixels, 3, 4);
    else
        compact(out, in, pixels, size, u->stride);
    return true;
}

static bool read_plane(const tw_readback *readback, const tw_plane *plane, tw_image *image, tw_error *error) {
    if (!plane->stride) return true;
    tw_image packed = plane->shape;
    unpacking from = {readback->bytes + plane->offset, plane->stride, &packed};
    if (!tw_image_fill(&packed, unpack_rows, &from, error)) return false;
    if (packed.width == plane->width && packed.height == plane->height) {
        *image = packed;
        return true;
    }
    bool ok = tw_image_resize(&packed, plane->width, plane->height, image, error);
    tw_image_free(&packed);
    return ok;
}

bool tw_pixels_finish(const tw_readback *readback, tw_query *query, tw_error *error) {
    const tw_pixel_notes *notes = &readback->notes.pixels;
    tw_frame_data *data = &query->frame_data;
    *data = notes->frame;
    return read_plane(readback, &notes->picture, &query->image, error) &&
           read_plane(readback, &notes->depth, &data->depth, error) &&
           read_plane(readback, &notes->motion, &data->motion, error) &&
           read_plane(readback, &notes->reactive, &data->reactive, error);
}

bool tw_pixels_in_place(const tw_readback *readback, tw_image *image) {
    const tw_plane *plane = &readback->notes.pixels.picture;
    assert(readback->kind == TW_QUERY_PIXELS && plane->shape.type == TW_U8);
    if (plane->shape.width != plane->width || plane->shape.height != plane->height) return false;
    *image = (tw_image){plane->width, plane->height, 4, TW_U8, (void *)(readback->bytes + plane->offset)};
    return true;
}

/* Behind post/inspect.h: the buffers that carry answers to the CPU, and the kinds of query that fill them.
 *
 * Each kind has two halves. `ask` runs on the render thread: it takes a buffer, queues the GPU's work, and
 * notes how to read the result. `finish` runs on any thread, and reads only those notes and the buffer. */
#pragma once

#include <stdatomic.h>

#include "post/stack.h"

/* Where queries derive what the stack does not store. */
typedef enum tw_scratch {
    TW_SCRATCH_DEPTH,
    TW_SCRATCH_MOTION,
    TW_SCRATCH_MARKS,
    TW_SCRATCH_COUNT,
} tw_scratch;

struct tw_readbacks {
    tw_device *device;
    tw_readback *buffers;
    tw_texture scratch[TW_SCRATCH_COUNT];
    GLuint counters; /* in video memory, where atomics are fast */
    GLuint depth_range;
};

/* A picture in a buffer. */
typedef struct tw_plane {
    tw_image shape;    /* without pixels; all zero for a plane that is absent */
    size_t offset;     /* in bytes */
    int stride;        /* bytes from pixel to pixel */
    int width, height; /* of the answer, which may be smaller */
} tw_plane;

typedef struct tw_pixel_notes {
    tw_plane picture, depth, motion, reactive;
    tw_frame_data frame; /* without pictures */
} tw_pixel_notes;

typedef struct tw_stats_notes {
    bool in_stops, with_scopes;
    int groups;
    tw_rect region;
} tw_stats_notes;

typedef struct tw_grade_notes {
    tw_grade_form form;
    int size;
} tw_grade_notes;

struct tw_readback {
    tw_readback *next;
    tw_device *device;
    atomic_bool taken;
    GLuint buffer;
    GLsync fence;
    size_t capacity;
    const uint8_t *bytes;

    tw_query_kind kind;
    float manual_exposure; /* 2^exposure.ev */
    union {
        tw_pixel_notes pixels;
        tw_stats_notes stats;
        tw_grade_notes grade;
        tw_probe probe; /* without values */
    } notes;
};

/* Offsets that are multiples of this can be bound as shader storage on any device. */
enum { TW_BUFFER_ALIGNMENT = 256, TW_COUNTERS_SIZE = 2 << 20 };

tw_readback *tw_readback_take(tw_readbacks *pool, size_t size, tw_error *error);

/* The pool's buffer of counters, with its first `size` bytes zeroed. */
GLuint tw_readbacks_counters(tw_readbacks *pool, size_t size);

/* Copies the start of a buffer that shaders have written. */
void tw_readback_copy(tw_readback *readback, size_t offset, GLuint source, size_t size);

/* A target as a query reads it: one plain texture of the values that post/inspect.h promises. */
typedef struct tw_view {
    tw_target_info info;
    tw_texture texture;
    tw_rect region;
} tw_view;

/* A derived view holds only its region, and lasts until the next of the same kind is opened. */
bool tw_view_open(tw_post *post, tw_readbacks *pool, const char *name, tw_rect region, tw_view *view,
                  tw_error *error);

/* The frame's motion without the camera's share. The texture is empty where the frame has no motion. */
bool tw_view_object_motion(tw_post *post, tw_readbacks *pool, tw_rect region, tw_view *view, tw_error *error);

/* Adds what shaders/target.glsl needs to a dispatch. `to_eye` also prepares its look(). */
bool tw_view_bind(tw_readbacks *pool, const tw_view *view, bool to_eye, tw_compute_desc *desc,
                  tw_error *error);

/* Finds the pixels of the frame, as it was handed over, that hold NaN or an infinity. Sets them in `marks`,
 * or without that, counts them in the first word of `counter`. */
bool tw_find_non_finite(tw_post *post, const tw_texture *marks, GLuint counter, tw_error *error);

/* An `ask` that fails after taking a buffer still returns it in `readback`. */
typedef bool tw_ask(tw_post *post, tw_readbacks *pool, const tw_query *query, tw_readback **readback,
                    tw_error *error);
typedef bool tw_finish(const tw_readback *readback, tw_query *query, tw_error *error);

tw_ask tw_pixels_ask, tw_stats_ask, tw_probe_ask, tw_grade_ask;
tw_finish tw_pixels_finish, tw_stats_finish, tw_probe_finish, tw_grade_finish;

/* Points `image` at the 8-bit pixels in the buffer. False if they have still to be shrunk. */
bool tw_pixels_in_place(const tw_readback *readback, tw_image *image);

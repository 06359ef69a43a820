/* Looking inside a stack: its named targets, their pixels, and their statistics. Nothing here waits for the
 * GPU unless it says so. */
#pragma once

#include "image/image.h"
#include "post/scopes.h"
#include "tonewire/post.h"

enum { TW_MAX_TARGETS = 40, TW_NAME_SIZE = 48, TW_HISTOGRAM_BINS = 256 };

typedef enum tw_target_kind {
    TW_TARGET_DISPLAY, /* sRGB-encoded 0..1: `final` */
    TW_TARGET_COLOR,   /* linear light */
    TW_TARGET_DEPTH,   /* distance along the view axis where there is a camera; else as given */
    TW_TARGET_MOTION,  /* pixels, x right, y down */
    TW_TARGET_MASK,    /* 0..1 */
} tw_target_kind;

typedef struct tw_target_info {
    char name[TW_NAME_SIZE];
    const char *help; /* static */
    tw_target_kind kind;
    int width, height, channels;
} tw_target_info;

typedef enum tw_overlay {
    TW_OVERLAY_NONE,
    TW_OVERLAY_EXPOSURE, /* false colour, in stops around middle grey */
    TW_OVERLAY_CLIPPING,
    TW_OVERLAY_NON_FINITE,
} tw_overlay;

typedef struct tw_spread {
    float min, p1, median, mean, p99, max;
} tw_spread;

/* Of a target's pixels, padding excluded. Values are sRGB-encoded 0..1 for `final`, and raw for the others.
 */
typedef struct tw_stats {
    uint32_t pixels;
    tw_spread luma;
    float mean[3];                   /* red, green, blue */
    float clipped_high, clipped_low; /* shares, 0..1 */
    uint32_t non_finite;             /* pixels of the frame as it was handed over */
    float exposure, auto_exposure;   /* the whole multiplier, and its automatic part */
    bool in_stops;                   /* the histogram's axis is log2 of the value */
    float histogram_min, histogram_max;
    uint32_t histogram[4][TW_HISTOGRAM_BINS]; /* luma, red, green, blue */
} tw_stats;

typedef struct tw_probe {
    int count;
    struct tw_probe_value {
        char name[TW_NAME_SIZE];
        int x, y, channels;
        float value[4];
    } values[TW_MAX_TARGETS];
} tw_probe;

typedef enum tw_query_kind { TW_QUERY_PIXELS, TW_QUERY_STATS, TW_QUERY_PROBE, TW_QUERY_GRADE } tw_query_kind;

/* The grade (exposure, white balance, contrast, saturation, tone map, lift and gain, LUT) as a table whose
 * values are sRGB-encoded. What depends on a pixel's place or neighbours has no part in it. */
typedef enum tw_grade_form {
    TW_GRADE_LINEAR, /* for linear HDR input, such as `hdr`: a logarithmic shaper, then a cube */
    TW_GRADE_SRGB,   /* for sRGB-encoded 0..1 input: a cube alone */
    TW_GRADE_CURVE,  /* curves alone: the response to greys of 2^min to 2^max, evenly spaced in stops */
} tw_grade_form;

enum { TW_DEFAULT_CUBE = 65, TW_MAX_CUBE = 129 };

/* One question about the last run, and room for its answer. */
typedef struct tw_query {
    tw_query_kind kind;
    const char *target; /* NULL for `final` */
    tw_rect region;     /* in the target's pixels; all of it if empty. PROBE: x and y, in output pixels */

    /* PIXELS. TW_U8 gives RGB for the eye: sRGB, or false colour for data (RGBA where `alpha` is set).
     * The float types give raw values in the target's own channels; for `final`, linear light. */
    tw_sample_type type;
    bool alpha;
    bool
        in_place; /* TW_U8: `image` may be the GPU's own buffer, with a fourth channel, until tw_query_free */
    int max_size; /* shrinks, in linear light, until the long edge fits; 0 for no limit */
    tw_overlay overlay;
    bool with_frame_data; /* also fill `frame_data` */

    bool with_scopes; /* STATS: also fill `image` with the scopes (see post/scopes.h) */

    tw_grade_form grade; /* GRADE: fills `lut` */
    int cube_size;       /* 2..TW_MAX_CUBE; 0 for the default */

    /* The answer. tw_query_free releases it. */
    tw_image image;
    tw_frame_data frame_data;
    tw_stats *stats;
    tw_probe *probe;
    tw_lut *lut;
    struct tw_readback *borrowed; /* whose buffer `image` is, if any */
} tw_query;

void tw_query_free(tw_query *query);

/* The targets of the last run, those that fusion skipped included. Returns how many. */
int tw_post_targets(const tw_post *post, tw_target_info targets[TW_MAX_TARGETS]);

/* Lists a renderer's own texture among the targets of the next run that is not `again`. */
void tw_post_offer_target(tw_post *post, const char *name, uint32_t texture);

/* Buffers that the GPU writes and the CPU reads, kept for reuse. They outlive the stacks that fill them. */
typedef struct tw_readbacks tw_readbacks;
typedef struct tw_readback tw_readback;

tw_readbacks *tw_readbacks_create(tw_device *device);
void tw_readbacks_destroy(tw_readbacks *pool);

/* Queues the GPU's part of a query. A bad target or region is TW_ERROR_INVALID. */
tw_readback *tw_post_ask(tw_post *post, tw_readbacks *pool, const tw_query *query, tw_error *error);

/* Whether the GPU's part is done, waiting at most `timeout` seconds for it. */
bool tw_readback_ready(tw_readback *readback, double timeout);

/* Any thread, once ready; makes no GL call. Fills the query's answer and returns the buffer to its pool. */
bool tw_readback_finish(tw_readback *readback, tw_query *query, tw_error *error);

/* Any thread. Returns the buffer to its pool unread. */
void tw_readback_drop(tw_readback *readback);

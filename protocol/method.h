/* A method is one row. Its validation, its place in a connection's order, OpenRPC, its MCP tool and the
 * reference all come from that row; its functions see a call whose parameters are already checked. */
#pragma once

#include "engine/capture.h"
#include "protocol/protocol.h"
#include "protocol/schema.h"

enum { TW_AUTHOR_SIZE = 64 };

/* Work that waits runs on a lane's threads. Lanes are apart so that no kind of work can starve another. */
typedef enum tw_lane {
    TW_LANE_LIVE,   /* looks at the live loop, and small files */
    TW_LANE_ASIDE,  /* exact pictures */
    TW_LANE_CHANGE, /* slow changes: later requests on the connection wait for these */
    TW_LANE_LONG,
    TW_LANE_COUNT,
} tw_lane;

enum {
    TW_CHANGES = 1 << 0,       /* refused on a read-only server */
    TW_NEEDS_SOCKET = 1 << 1,  /* means nothing in a single POST */
    TW_OVERTAKES = 1 << 2,     /* does not wait for earlier requests */
    TW_WATCHED = 1 << 3,       /* others hear of it as `activity` */
    TW_AWAITS_DEVICE = 1 << 4, /* `start` is put off until there is one; has no `work` */
    TW_COMES_LAST = 1 << 5,    /* waits until earlier requests are answered */
    TW_MEASURES = 1 << 6,      /* an agent gets its figures rounded */
};

typedef struct tw_call tw_call;

typedef struct tw_method {
    const char *name, *summary;
    const char *details;              /* may be NULL */
    const char *tool, *advice;        /* its name in MCP, if it has one, and when to use it */
    const tw_schema *params, *result; /* lists of fields; NULL for none */
    unsigned flags;
    tw_lane lane;

    /* Either may be NULL. `start` runs in the connection's order and never waits. `work` then runs on the
     * lane, unless `start` has set `finished`. Both fill in `result`. */
    bool (*start)(tw_call *call, tw_error *error);
    bool (*work)(tw_call *call, tw_error *error);
} tw_method;

struct tw_call {
    /* What a method reads. */
    tw_engine *engine;
    tw_protocol *protocol;
    tw_session *session;
    const tw_method *method;
    const cJSON *params; /* NULL if there are none */
    char author[TW_AUTHOR_SIZE];
    tw_task task;
    bool for_agent; /* through MCP: pictures settle, and are kept small */

    /* What it may set. */
    cJSON *result; /* starts as an empty object */
    bool finished;
    tw_lane lane;
    char field[TW_FIELD_PATH]; /* the one that an error is about */
    tw_bytes picture;          /* travels as base64, a binary message, an MCP image or an HTTP body */
    tw_format format;
    tw_shot shot;       /* the live state at the call's place in the order; freed with the call */
    tw_subject subject; /* points at `shot` for a picture made aside */
    bool prepared;      /* the shot has the call's options */
    int stream;         /* one that may begin once the answer is sent */

    /* The session's own. */
    struct tw_envelope *envelope;
    tw_call *next;
    const cJSON *id; /* NULL in a notification */
    char *id_text;   /* as the client spelled it */
    tw_error error;
    int code; /* where it is not the error's usual one */
    cJSON *error_data;
    const cJSON *progress_token;
    double reported_at, reported_done;
    double stage_done, stage_total, earlier_stages; /* progress, of work that starts counting again */
    bool stateless;                                 /* MCP without `initialize` */
    int status;                                     /* HTTP's, where it is not 200 */
    char *answer;
};

/* Each is a file in methods/, and ends with a NULL name. */
extern const tw_method tw_system_methods[], tw_params_methods[], tw_presets_methods[], tw_scene_methods[],
    tw_loop_methods[], tw_frame_methods[], tw_grade_methods[], tw_compare_methods[], tw_measure_methods[],
    tw_timing_methods[], tw_live_methods[];

const tw_method *tw_method_next(const tw_method *method); /* from NULL, until NULL */
const tw_method *tw_method_find(const char *name, tw_error *error);

cJSON *tw_openrpc_document(tw_engine *engine);

/* ---- Reading checked parameters ---- */

static inline const cJSON *tw_member(const cJSON *object, const char *name) {
    return cJSON_GetObjectItemCaseSensitive(object, name);
}

static inline const char *tw_text_in(const cJSON *object, const char *name) {
    return cJSON_GetStringValue(tw_member(object, name));
}

static inline double tw_number_in(const cJSON *object, const char *name, double fallback) {
    const cJSON *member = tw_member(object, name);
    return member ? member->valuedouble : fallback;
}

static inline bool tw_flag_in(const cJSON *object, const char *name, bool fallback) {
    const cJSON *member = tw_member(object, name);
    return member ? cJSON_IsTrue(member) : fallback;
}

int tw_choice_index(const char *const *choices, const char *name); /* 0 for NULL */

/* ---- For methods ---- */

tw_edit tw_call_edit(const tw_call *call); /* with its author, `gesture` and `if_revision` */
tw_origin tw_call_origin(const tw_call *call);
bool tw_call_may_change(const tw_call *call, const char *what, tw_error *error);

/* Adds a picture's bytes to an object, as base64. */
bool tw_add_base64(cJSON *object, const char *name, const tw_bytes *bytes, tw_error *error);

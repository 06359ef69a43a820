/* The inside of the protocol: its state, its sessions, and the requests on their way through them.
 *
 * Locks are taken in this order: the engine's (in a listener), the protocol's or the streams', a session's,
 * and last its `send_lock`. The engine is never called under one of ours. */
#pragma once

#include <pthread.h>

#include "engine/clock.h"
#include "engine/workers.h"
#include "protocol/events.h"
#include "protocol/folders.h"
#include "protocol/method.h"
#include "protocol/streams.h"

enum {
    TW_MAX_BATCH = 1024,
    TW_MAX_RUNNING = 16,          /* of one session's requests on the lanes; further ones wait their turn */
    TW_MAX_WAITING = 4096,        /* of its requests that wait their turn */
    TW_MAX_UNANSWERED = 16 << 20, /* bytes of its requests that have no answer yet */
    TW_MAX_ANSWER = 512 << 20,
    TW_MAX_LONG_RUNNING = 2, /* of all sessions */
    TW_MAX_LONG_WAITING = 64,
    TW_MCP_SESSION_SIZE = TW_AUTHOR_SIZE,
};

struct tw_protocol {
    tw_engine *engine;
    bool read_only;
    double started_at;
    tw_folders *folders;
    tw_streams *streams;
    tw_workers *lanes[TW_LANE_COUNT];
    tw_workers *ticker; /* paces timing events */

    atomic_int listeners[TW_TOPIC_COUNT];
    atomic_bool timing_due;
    atomic_uint conversations; /* so far; numbers their authors */
    atomic_int clients;
    atomic_uint_fast64_t requests, failures;

    pthread_mutex_t lock;
    pthread_cond_t emptied;
    tw_session *sessions; /* closed ones too, until their work has ended */
};

/* What differs between JSON-RPC, MCP and a plain GET. */
typedef struct tw_dialect {
    /* Gives the call its method. Without one it is answered at once, with its result or its error. */
    void (*route)(tw_call *call, const char *name);
    void (*progress)(tw_call *call, double done, double total, const char *doing); /* may be NULL */
    void (*conclude)(tw_call *call);               /* on the thread that ended it; may be NULL */
    void (*deliver)(struct tw_envelope *envelope); /* once all of a message's calls are concluded */
} tw_dialect;

/* One received message and its calls, which are answered together. */
typedef struct tw_envelope {
    tw_session *session;
    cJSON *json;
    size_t size;
    bool batch;
    atomic_size_t answer_size;
    atomic_int pending;
    int count;
    tw_call calls[];
} tw_envelope;

struct tw_session {
    tw_protocol *protocol;
    tw_session *previous, *next;
    atomic_int references;
    tw_route route;
    const tw_dialect *dialect;
    bool read_only;
    unsigned number;
    atomic_uint topics;       /* a bit for each subscription */
    atomic_size_t unanswered; /* bytes */

    /* Of an HTTP request; constant once it is open. */
    cJSON *query, *headers; /* name: text */
    char *path;
    tw_upload *upload;

    pthread_mutex_t lock;
    char author[TW_AUTHOR_SIZE];
    char mcp_session[TW_MCP_SESSION_SIZE];
    tw_call *waiting, **waiting_end, *running;
    int waiting_count, running_count;
    bool advancing, held;

    pthread_mutex_t send_lock;
    void (*send)(void *user, const tw_message *message); /* NULL once closed or answered */
    void *user;
    bool answering; /* an HTTP answer has begun */
};

static inline bool tw_session_converses(const tw_session *session) {
    return session->route == TW_ROUTE_RPC || session->route == TW_ROUTE_MCP;
}

/* ---- session.c ---- */

void tw_session_release(tw_session *session);

/* Sends messages with nothing between them. An HTTP answer takes its status and headers from the first. */
void tw_session_send(tw_session *session, const tw_message *messages, int count);

/* Calls the session's author `name`, with its number after it in a conversation. */
void tw_session_rename(tw_session *session, const char *name);
void tw_author_name(char author[TW_AUTHOR_SIZE], const char *name, unsigned number);

/* ---- order.c ---- */

/* Takes over `json`. NULL if there is no memory. */
tw_envelope *tw_envelope_create(tw_session *session, cJSON *json, size_t size, int count);

/* Runs the envelope's calls in the session's order, delivers the answers and frees it. */
void tw_envelope_submit(tw_envelope *envelope);

/* Cancels the request with this id, or all of them for NULL. Returns whether there was one. */
bool tw_session_cancel(tw_session *session, const cJSON *id);
void tw_session_cancel_long_work(tw_session *session);

/* ---- rpc.c ---- */

enum { TW_RPC_PARSE = -32700, TW_RPC_REQUEST = -32600, TW_RPC_METHOD = -32601, TW_RPC_PARAMS = -32602 };
extern const tw_dialect tw_rpc_dialect;
extern const char *const tw_error_names[]; /* by tw_error_id, ending with NULL */

int tw_rpc_code(tw_error_id id);
void tw_rpc_receive(tw_session *session, const char *text, size_t size);
void tw_rpc_write_answer(tw_call *call);                      /* from its result or its error */
char *tw_rpc_join_answers(tw_envelope *envelope);             /* NULL if there is none; from malloc */
char *tw_rpc_notification(const char *method, cJSON *params); /* takes over `params`; from malloc */

/* ---- http.c, metrics.c and mcp.c ---- */

extern const tw_dialect tw_capture_dialect, tw_mjpeg_dialect, tw_mcp_dialect;

void tw_http_receive_query(tw_session *session);
void tw_http_receive_upload(tw_session *session, const void *data, size_t size);
void tw_http_send_metrics(tw_session *session);
void tw_http_send_json(tw_session *session, int status, const char *text, const tw_pair *headers);

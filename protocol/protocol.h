/* Everything that Tonewire says to a client, over plain messages. It knows no sockets: a transport checks
 * access, opens a session for each WebSocket or HTTP request, feeds it, and sends on what comes back. */
#pragma once

#include "tonewire/engine.h"

enum {
    TW_MAX_CLIENTS = 256,
    TW_MAX_REQUEST = 1 << 20, /* bytes of one message, or of the body of a POST */
    TW_MAX_UPLOAD = 512 << 20,
};

/* A request on TW_ROUTE_MCP for the end of a pipe's input: it cancels long work, and is answered once every
 * other request has been. */
#define TW_MCP_FAREWELL "tonewire/farewell"

typedef struct tw_protocol tw_protocol;

/* Everything is copied. */
typedef struct tw_protocol_desc {
    tw_engine *engine;
    const char *const *roots; /* the folders that clients may read; may be none */
    size_t root_count;
    const char *capture_dir; /* made on first use; NULL for `captures` in the working folder */
    bool read_only;
} tw_protocol_desc;

tw_protocol *tw_protocol_create(const tw_protocol_desc *desc, tw_error *error);

/* After every session is closed. Waits for their cancelled work to end, so the render thread may call it. */
void tw_protocol_destroy(tw_protocol *protocol);

/* ---- Sessions ---- */

typedef enum tw_route {
    /* Conversations: any number of messages each way, over a WebSocket or a pipe. */
    TW_ROUTE_RPC, /* WebSocket at /rpc */
    TW_ROUTE_MCP, /* WebSocket at /mcp, which is how `tonewire mcp` joins a daemon */

    /* HTTP: one request, and one answer in one or more pieces. */
    TW_ROUTE_RPC_POST, /* POST /rpc */
    TW_ROUTE_MCP_POST, /* POST /mcp; other verbs there get 405 from the transport */
    TW_ROUTE_UPLOAD,   /* POST /upload?name=FILE */
    TW_ROUTE_CAPTURE,  /* GET /capture.png, .jpg and .exr */
    TW_ROUTE_MJPEG,    /* GET /stream.mjpeg */
    TW_ROUTE_METRICS,  /* GET /metrics */
} tw_route;

typedef struct tw_pair {
    const char *name, *value;
} tw_pair;

/* A whole message of a conversation, or a piece of an HTTP answer. Valid during the call only. */
typedef struct tw_message {
    const void *data;
    size_t size;
    bool binary; /* conversations */

    /* HTTP. The first piece has a status. If it is also the last, the length is known; if not, the answer is
     * a stream of unknown length, to be sent as it comes. */
    int status;
    const char *media_type; /* NULL without a body */
    const tw_pair *headers; /* further ones, ending with a NULL name; or NULL */
    bool last;
} tw_message;

typedef struct tw_session_desc {
    tw_route route;

    /* Read during tw_session_open only. The lists end with a NULL name, and may be NULL. */
    const char *path;       /* such as "/capture.png" */
    const tw_pair *query;   /* decoded, in order; `token` is ignored */
    const tw_pair *headers; /* those of tw_protocol_headers that the request has, spelled as there */

    /* Queues a copy, quickly and without calling back. Any thread, the feeding one included, but one call at
     * a time for a session, and the order must be kept. The engine may be locked. */
    void (*send)(void *user, const tw_message *message);
    void *user;
} tw_session_desc;

/* The request headers that sessions read: lower case, ending with NULL. */
extern const char *const tw_protocol_headers[];

typedef struct tw_session tw_session;

/* One thread at a time may call these for a session. None of them waits for a frame or for long work. */
tw_session *tw_session_open(tw_protocol *protocol, const tw_session_desc *desc);

/* A whole text message, or a request's whole body (empty for GET), which starts the answer. The text need not
 * end with a NUL. An upload alone comes in pieces, of which the last is empty; it may be refused sooner. */
void tw_session_receive(tw_session *session, const void *data, size_t size);

/* All that was queued has been written to the socket. An MJPEG viewer gets no new picture until then. */
void tw_session_drained(tw_session *session);

/* Cancels the session's work and frees it. Once this returns, `send` is not called again. It waits for a
 * `send` under way, so hold no lock that `send` takes. */
void tw_session_close(tw_session *session);

/* A JSON-RPC error with a null id, for what a transport refuses by itself. From malloc. */
char *tw_protocol_refusal(const tw_error *error);

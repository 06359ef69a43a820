/* The server: an engine's parameters, pictures and timings, as JSON-RPC, MCP and the browser inspector.
 *
 * It runs on threads of its own, never touches OpenGL, and leaves the process's signal handlers alone. Only
 * `engine` is required: the defaults are a free port on loopback, behind a random token. docs/security.md
 * says who may do what. */
#ifndef TONEWIRE_SERVER_H
#define TONEWIRE_SERVER_H

#include "engine.h"

enum { TW_DEFAULT_PORT = 7878 }; /* of `tonewire serve` */

typedef struct tw_server tw_server;

/* Strings and lists are copied. A list ends with NULL, and may itself be NULL. */
typedef struct tw_server_desc {
    tw_engine *engine;

    const char *listen; /* an IPv4 or IPv6 address, or "localhost" for both loopbacks; default: 127.0.0.1 */
    int port;           /* 0 for any free one */

    /* Listening beyond loopback needs a certificate and its key (PEM files), or a proxy that ends TLS. */
    const char *tls_cert, *tls_key;
    bool behind_proxy;

    const char *token; /* default: $TONEWIRE_TOKEN, or a random one */
    /* Names that clients may reach the server by, beside loopback's, `listen` and the certificate's. */
    const char *const *allowed_hosts;
    /* Web pages of other sites that may call it, such as "https://tools.example.com". */
    const char *const *allowed_origins;

    /* The folders that clients may read. Default: the working folder and the folder of `source`, but never
     * `/` or the home folder itself. */
    const char *const *roots;
    const char *source;      /* what the engine shows at the start, if that is a file or a folder */
    const char *capture_dir; /* where clients may write pictures; default: captures/ in the working folder */
    bool read_only;          /* clients may look and measure, but change and write nothing */

    bool unlisted;  /* write no instance file, so that `tonewire call`, `url` and `mcp` do not find it */
    bool transient; /* it ends with one agent's session, so `tonewire mcp` joins it only by its port */
    tw_log log;     /* never sees the token */
} tw_server_desc;

/* Any thread. Answers as soon as it returns, even before the engine is attached. A port that is taken is
 * TW_ERROR_BUSY. */
TW_API tw_server *tw_server_create(const tw_server_desc *desc, tw_error *error);

/* Render thread, or any while the engine is not attached. Closes every connection and cancels its work. */
TW_API void tw_server_destroy(tw_server *server);

/* Any thread. The server owns the strings. */
TW_API int tw_server_port(const tw_server *server);
TW_API const char *tw_server_url(const tw_server *server);   /* "http://127.0.0.1:7878" */
TW_API const char *tw_server_token(const tw_server *server); /* a secret: keep it out of logs */
TW_API const char *tw_server_link(const tw_server *server);  /* the inspector's address, with the token */

#endif

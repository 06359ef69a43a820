/* The network thread: libwebsockets' loop, which accepts connections and hands their events on. */
#pragma once

#include <libwebsockets.h>
#include <pthread.h>
#include <stdatomic.h>

#include "protocol/protocol.h"
#include "server/access.h"

/* With TW_MAX_CLIENTS, this stays under the usual limit of 1024 descriptors. */
enum { TW_MAX_GUESTS = 512 };

typedef struct tw_network {
    /* Filled in by the caller, and borrowed. */
    const tw_access *access;
    tw_protocol *protocol;

    struct lws_context *context;
    struct lws_vhost *vhost;
    SSL_CTX *tls;                     /* NULL without TLS */
    pthread_t thread, serving_thread; /* the same, as its starter and as it itself know it */
    bool started;
    atomic_bool stopping;

    /* The thread's own. Each list has the oldest first. */
    lws_dll2_owner_t guests, clients;
} tw_network;

/* Takes over the listening sockets, even if it fails. With `tls`, the certificate must then be loaded. */
bool tw_network_open(tw_network *network, const tw_listeners *listeners, bool tls, tw_error *error);
bool tw_network_start(tw_network *network, tw_error *error);

/* After any of those, or none. Every session is closed when it returns. */
void tw_network_close(tw_network *network);

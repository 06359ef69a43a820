/* A libwebsockets context that keeps to itself. Left alone, one prints to stderr, makes the whole process
 * ignore SIGPIPE, sends clients through $http_proxy, and drops peers that are too busy to answer a ping. */
#pragma once

#include <libwebsockets.h>

/* Any thread. Its only vhost is returned in `vhost`. */
struct lws_context *tw_lws_create(struct lws_context_creation_info info, struct lws_vhost **vhost);

/* Closing a TLS connection writes to it, so this too holds SIGPIPE back. */
void tw_lws_destroy(struct lws_context *context);

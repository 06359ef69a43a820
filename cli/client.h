/* The command line as a client of a running daemon, over WebSocket. */
#pragma once

#include <popt.h>

#include "server/instance.h"

/* Which daemon: --port, or --url with the token in $TONEWIRE_TOKEN. */
typedef struct tw_daemon_options {
    int port;
    const char *url;
    struct poptOption table[3];
} tw_daemon_options;

/* Fills in `options->table`, and returns the row that includes it in a command's own. */
struct poptOption tw_daemon_options_row(tw_daemon_options *options);

/* `options` may be NULL. If several daemons could be meant, says on stderr which was taken. If none is
 * running, the error is TW_ERROR_NOT_FOUND. */
bool tw_daemon_find(const tw_daemon_options *options, tw_instance *daemon, tw_error *error);

typedef struct tw_client tw_client;

/* Returns once the connection is open. `path` is "/rpc" or "/mcp", with any query. */
tw_client *tw_client_connect(const tw_instance *daemon, const char *path, tw_error *error);
void tw_client_destroy(tw_client *client); /* may be NULL */

/* Any thread. Queues a text message; messages go out while tw_client_receive waits. */
void tw_client_send(tw_client *client, const char *text, size_t size);

/* Any thread. Closes once what is queued has gone out. */
void tw_client_close(tw_client *client);

typedef struct tw_received {
    const char *data; /* followed by a zero; valid until the next call */
    size_t size;
    bool binary;
} tw_received;

/* One thread. Waits for the next message. Fails when the connection has ended: with TW_ERROR_CANCELLED after
 * tw_client_close, and otherwise with TW_ERROR_IO. */
bool tw_client_receive(tw_client *client, tw_received *message, tw_error *error);

/* The command line as a client of a running daemon, over WebSocket. */
#pragma once

#include <cjson/cJSON.h>

#include "cli/find.h"
#include "engine/task.h"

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
bool tw_client_receive(tw_client *client, tw_received *received, tw_error *error);

/* One JSON-RPC request and its result, which is the caller's to delete. `params` is JSON text, or NULL. The
 * daemon's refusal is TW_ERROR_IO, with its message. Progress goes to `task`, which may be NULL. */
cJSON *tw_client_call(tw_client *client, const char *method, const char *params, tw_task *task,
                      tw_error *error);

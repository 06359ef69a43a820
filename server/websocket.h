/* Conversations over WebSocket. Network thread. A function that returns false ends the connection. */
#pragma once

#include "server/connection.h"

/* Whether the request may become a WebSocket. If so, its session is open. */
bool tw_websocket_accept(tw_connection *connection, const tw_request *request);

bool tw_websocket_receive(tw_connection *connection, const void *piece, size_t size);
bool tw_websocket_write(tw_connection *connection);

/* Ends the session, and closes with this status once what is queued has gone out. */
void tw_websocket_close(tw_connection *connection, enum lws_close_status status);

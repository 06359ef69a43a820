/* The life of an HTTP request: its head, its body, its answer. Network thread. A function that returns false
 * ends the connection. */
#pragma once

#include "server/connection.h"

bool tw_http_begin(tw_connection *connection, const tw_request *request);
bool tw_http_receive(tw_connection *connection, char *piece, size_t size);
bool tw_http_end_body(tw_connection *connection);
bool tw_http_write(tw_connection *connection);

/* HTTP answers, as bytes in a connection's outbox. Sessions make them on their own threads, where
 * libwebsockets' header functions may not be called. */
#pragma once

#include "server/connection.h"

/* Any thread. The `send` of an HTTP session. */
void tw_answer_send(void *user, const tw_message *message);

/* Network thread. Ends the session, and answers with a JSON-RPC error, after which the connection closes. */
void tw_answer_refuse(tw_connection *connection, int status, const tw_pair *headers, const tw_error *reason);

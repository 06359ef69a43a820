/* One socket: its place among the others, its session, and its way out. Network thread, unless marked.
 *
 * A connection is a guest until it shows the token, and then a client. Each kind has places of its own, and a
 * new guest turns out the oldest, so connections without the token keep nobody out. */
#pragma once

#include <stdatomic.h>

#include "server/chunked.h"
#include "server/inbox.h"
#include "server/network.h"
#include "server/outbox.h"
#include "server/request.h"

/* The HTTP request under way. */
typedef struct tw_exchange {
    bool active, reading, chunked, uploading;
    size_t received;
    tw_chunked decoder;

    /* The session's threads use these too. */
    bool head_only;
    atomic_bool keep_alive;
    char origin[280]; /* to be named in the answer, or "" */
} tw_exchange;

typedef struct tw_connection {
    tw_network *network;
    struct lws *wsi;
    lws_dll2_t place; /* among the network's guests or clients */
    tw_address local;

    tw_session *session;
    tw_inbox inbox;
    tw_outbox outbox;
    atomic_bool has_news; /* another thread has added to the outbox */

    tw_exchange exchange;
    int exchanges; /* so far */

    bool websocket, paused;
    lws_usec_t spent;               /* on its requests since it was last written to */
    enum lws_close_status farewell; /* once the outbox is empty; 0 to stay open */
} tw_connection;

#define TW_CONNECTION_AT(link) lws_container_of(link, tw_connection, place)

/* Takes over an accepted socket. */
void tw_connection_adopt(tw_network *network, int socket);
void tw_connection_destroy(tw_connection *connection); /* when libwebsockets has closed it */

/* Makes it a client. False if every place is held by a WebSocket or by a request under way. */
bool tw_connection_admit(tw_connection *connection);

/* Ends the session and frees the place at once. The socket closes on the loop's next turn. */
void tw_connection_drop(tw_connection *connection);

bool tw_connection_open_session(tw_connection *connection, tw_route route, const tw_request *request,
                                void (*send)(void *connection, const tw_message *message));
void tw_connection_end_session(tw_connection *connection);

/* Any thread. Queues a message, as tw_outbox_add does, and has it written soon. */
void tw_connection_send(tw_connection *connection, struct iovec header, struct iovec body, bool last);
void tw_connection_check_news(tw_connection *connection);

/* Writes one slice, and asks for another turn if more waits. False if the connection must end. */
bool tw_connection_write(tw_connection *connection, tw_outbox_state *after);

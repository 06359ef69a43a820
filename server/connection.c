#include "server/connection.h"

#include <netinet/tcp.h>
#include <stdlib.h>
#include <unistd.h>

enum { STALL_SECONDS = 60 };

static void set_option(int socket, int level, int option, int value) {
    setsockopt(socket, level, option, &value, sizeof value);
}

/* The kernel finds peers that have vanished or stopped reading. WebSocket pings would also drop a script that
 * is merely busy. */
static void tune(int socket) {
    set_option(socket, IPPROTO_TCP, TCP_NODELAY, 1);
    set_option(socket, SOL_SOCKET, SO_KEEPALIVE, 1);
    set_option(socket, IPPROTO_TCP, TCP_KEEPIDLE, STALL_SECONDS / 2);
    set_option(socket, IPPROTO_TCP, TCP_KEEPINTVL, STALL_SECONDS / 6);
    set_option(socket, IPPROTO_TCP, TCP_USER_TIMEOUT, 1000 * STALL_SECONDS);
}

void tw_connection_adopt(tw_network *network, int socket) {
    if (network->guests.count >= TW_MAX_GUESTS) tw_connection_drop(TW_CONNECTION_AT(network->guests.head));
    tw_connection *connection = calloc(1, sizeof *connection);
    if (!connection) {
        close(socket);
        return;
    }
    tune(socket);
    connection->network = network;
    connection->local = tw_socket_address(socket);
    tw_outbox_init(&connection->outbox);
    lws_dll2_add_tail(&connection->place, &network->guests);
    if ((connection->wsi = lws_adopt_socket_vhost(network->vhost, socket)))
        lws_set_opaque_user_data(connection->wsi, connection);
    else
        tw_connection_destroy(connection);
}

void tw_connection_destroy(tw_connection *connection) {
    tw_connection_end_session(connection);
    lws_dll2_remove(&connection->place);
    tw_outbox_free(&connection->outbox);
    free(connection);
}

/* libwebsockets then sees a hang-up, in whatever state the connection is, and waits for nothing. */
static void hang_up(tw_connection *connection) {
    shutdown(lws_get_socket_fd(connection->wsi), SHUT_RDWR);
}

void tw_connection_drop(tw_connection *connection) {
    tw_connection_end_session(connection);
    lws_dll2_remove(&connection->place);
    hang_up(connection);
}

static bool is_idle(const tw_connection *connection) {
    return !connection->websocket && !connection->exchange.active && !lws_partial_buffered(connection->wsi);
}

bool tw_connection_admit(tw_connection *connection) {
    lws_dll2_owner_t *clients = &connection->network->clients;
    /* One that has been dropped may still have a request to be read. */
    if (!connection->place.owner || connection->network->stopping) return false;
    if (connection->place.owner != clients && clients->count >= TW_MAX_CLIENTS) {
        lws_dll2_t *oldest = clients->head;
        while (oldest && !is_idle(TW_CONNECTION_AT(oldest)))
            oldest = oldest->next;
        if (!oldest) return false;
        tw_connection_drop(TW_CONNECTION_AT(oldest));
    }
    lws_dll2_remove(&connection->place);
    lws_dll2_add_tail(&connection->place, clients);
    return true;
}

bool tw_connection_open_session(tw_connection *connection, tw_route route, const tw_request *request,
                                void (*send)(void *connection, const tw_message *message)) {
    /* Pictures that sit in the kernel's queue grow old there, so a slow viewer's is kept short. */
    if (route == TW_ROUTE_MJPEG)
        set_option(lws_get_socket_fd(connection->wsi), IPPROTO_TCP, TCP_NOTSENT_LOWAT, 16 << 10);
    tw_session_desc desc = {
        .route = route,
        .path = request->path,
        .query = request->query,
        .headers = request->headers,
        .send = send,
        .user = connection,
    };
    return (connection->session = tw_session_open(connection->network->protocol, &desc));
}

void tw_connection_end_session(tw_connection *connection) {
    if (connection->session) tw_session_close(connection->session);
    connection->session = NULL;
    tw_inbox_clear(&connection->inbox);
}

static void attend(tw_connection *connection) {
    if (tw_outbox_look(&connection->outbox).broken) hang_up(connection);
    lws_callback_on_writable(connection->wsi);
}

void tw_connection_send(tw_connection *connection, struct iovec header, struct iovec body, bool last) {
    tw_outbox_add(&connection->outbox, header, body, last);
    if (pthread_equal(pthread_self(), connection->network->serving_thread))
        attend(connection);
    else if (!atomic_exchange(&connection->has_news, true))
        lws_cancel_service(connection->network->context);
}

void tw_connection_check_news(tw_connection *connection) {
    if (atomic_exchange(&connection->has_news, false)) attend(connection);
}

bool tw_connection_write(tw_connection *connection, tw_outbox_state *after) {
    struct iovec slice = tw_outbox_peek(&connection->outbox);
    if (slice.iov_len && !lws_partial_buffered(connection->wsi)) {
        /* libwebsockets keeps what the socket does not take, and sends that before our next turn. */
        if (lws_write(connection->wsi, slice.iov_base, slice.iov_len, LWS_WRITE_RAW) < 0) return false;
        tw_outbox_advance(&connection->outbox, slice.iov_len);
    }
    *after = tw_outbox_look(&connection->outbox);
    if (after->size) lws_callback_on_writable(connection->wsi);
    return !after->broken;
}

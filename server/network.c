#include "server/network.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "engine/thread.h"
#include "server/context.h"
#include "server/http.h"
#include "server/turns.h"
#include "server/websocket.h"

enum {
    READ_SIZE = 16 << 10,  /* of one connection's turn */
    ACCEPTS_A_TURN = 16,   /* few, so that a guest is heard long before newer ones can turn it out */
    PATIENCE_SECONDS = 10, /* for a TLS handshake, a request's head, or the next piece of its body */
    KEEP_ALIVE_SECONDS = 120,
    ACCEPT_AGAIN_US = 100000,
    FAREWELL_US = 200000,
};

static void accept_connections(tw_network *network, struct lws *listener) {
    for (int i = 0; i < ACCEPTS_A_TURN; i++) {
        int socket = accept4(lws_get_socket_fd(listener), NULL, NULL, SOCK_CLOEXEC);
        if (socket >= 0) {
            tw_connection_adopt(network, socket);
            continue;
        }
        if (errno != EMFILE && errno != ENFILE) return;
        /* Out of descriptors, so the listener stays ready. Make room, or else rest rather than spin. */
        if (network->guests.head) {
            tw_connection_drop(TW_CONNECTION_AT(network->guests.head));
        } else {
            lws_rx_flow_control(listener, false);
            lws_set_timer_usecs(listener, ACCEPT_AGAIN_US);
        }
        return;
    }
}

/* libwebsockets reads the upgrade's name again after asking us, and serves plain HTTP if it knows it no more.
 * That gives a refused WebSocket an ordinary answer, and serves clients that offer h2c, as Java's does. */
static bool consider_upgrade(tw_connection *connection, char *name) {
    tw_request request;
    if (connection->exchange.active || !tw_request_read(connection->wsi, &request)) return false;
    if (!tw_websocket_accept(connection, &request)) name[0] = '-';
    return true;
}

static bool begin_request(tw_connection *connection) {
    tw_request request;
    return tw_request_read(connection->wsi, &request) && tw_http_begin(connection, &request);
}

static bool serve_connection(tw_connection *connection, enum lws_callback_reasons reason, void *in,
                             size_t size) {
    switch (reason) {
    case LWS_CALLBACK_HTTP_CONFIRM_UPGRADE: return consider_upgrade(connection, in);
    case LWS_CALLBACK_HTTP: return begin_request(connection);
    case LWS_CALLBACK_HTTP_BODY: return tw_http_receive(connection, in, size);
    case LWS_CALLBACK_HTTP_BODY_COMPLETION: return tw_http_end_body(connection);
    case LWS_CALLBACK_HTTP_WRITEABLE: return tw_http_write(connection);
    case LWS_CALLBACK_RECEIVE: return tw_websocket_receive(connection, in, size);
    case LWS_CALLBACK_SERVER_WRITEABLE: return tw_websocket_write(connection);
    case LWS_CALLBACK_RAW_ADOPT: return false; /* a CONNECT request */
    default: return true;
    }
}

static int on_event(struct lws *wsi, enum lws_callback_reasons reason, void *user, void *in, size_t size) {
    tw_network *network = lws_context_user(lws_get_context(wsi));
    switch (reason) {
    case LWS_CALLBACK_OPENSSL_LOAD_EXTRA_SERVER_VERIFY_CERTS: network->tls = user; return 0;
    case LWS_CALLBACK_RAW_RX_FILE: accept_connections(network, wsi); return 0;
    case LWS_CALLBACK_TIMER: return lws_rx_flow_control(wsi, true);
    case LWS_CALLBACK_EVENT_WAIT_CANCELLED:
        for (lws_dll2_t *link = network->clients.head; link; link = link->next)
            tw_connection_check_news(TW_CONNECTION_AT(link));
        return 0;
    default: break;
    }

    tw_connection *connection = lws_get_opaque_user_data(wsi);
    if (!connection) return 0;
    if (reason == LWS_CALLBACK_WSI_DESTROY) {
        tw_connection_destroy(connection);
        return 0;
    }
    if (serve_connection(connection, reason, in, size)) return 0;
    tw_connection_end_session(connection); /* closing may take a while, and its work is wanted no more */
    return -1;
}

static const struct lws_protocols protocols[] = {
    {.name = "tonewire", .callback = on_event, .rx_buffer_size = READ_SIZE, .tx_packet_size = TW_SLICE_SIZE},
    {0},
};

/* Without a mount, libwebsockets stops reading during an answer, and spins when the client hangs up. */
static const struct lws_http_mount everything = {
    .mountpoint = "/",
    .mountpoint_len = 1,
    .origin = "tonewire",
    .origin_protocol = LWSMPRO_CALLBACK,
};

bool tw_network_open(tw_network *network, const tw_listeners *listeners, bool tls, tw_error *error) {
    const uint64_t tls_options = LWS_SERVER_OPTION_DO_SSL_GLOBAL_INIT |
                                 LWS_SERVER_OPTION_CREATE_VHOST_SSL_CTX |
                                 LWS_SERVER_OPTION_DISABLE_OS_CA_CERTS;
    struct lws_context_creation_info info = {
        .user = network,
        .port = CONTEXT_PORT_NO_LISTEN_SERVER,
        .protocols = protocols,
        .mounts = &everything,
        .options = LWS_SERVER_OPTION_VALIDATE_UTF8 | (tls ? tls_options : 0),
        .max_http_header_data = TW_MAX_HEAD,
        .pt_serv_buf_size = READ_SIZE,
        .timeout_secs = PATIENCE_SECONDS,
        .timeout_secs_ah_idle = PATIENCE_SECONDS,
        .keepalive_timeout = KEEP_ALIVE_SECONDS,
        /* Its tables would otherwise be as large as the process's limit, which may be a billion. */
        .fd_limit_per_thread = 2 * (TW_MAX_GUESTS + TW_MAX_CLIENTS),
    };
    bool open = (network->context = tw_lws_create(info, &network->vhost));
    for (int i = 0; i < listeners->count; i++) {
        lws_sock_file_fd_type fd = {.filefd = listeners->sockets[i]};
        if (open) /* it is libwebsockets' to close, even if this fails */
            open = lws_adopt_descriptor_vhost(network->vhost, LWS_ADOPT_RAW_FILE_DESC, fd, "tonewire", NULL);
        else
            close(fd.filefd);
    }
    return open || tw_fail(error, TW_ERROR_IO, "cannot start libwebsockets: out of memory or descriptors");
}

/* Cancels all work, and gives WebSockets a moment to hear that the server is going away. */
static void say_farewell(tw_network *network) {
    for (lws_dll2_t *link = network->clients.head, *next; link; link = next) {
        next = link->next;
        tw_connection *client = TW_CONNECTION_AT(link);
        if (client->websocket)
            tw_websocket_close(client, LWS_CLOSE_STATUS_GOINGAWAY);
        else
            tw_connection_drop(client);
    }
    for (lws_usec_t end = lws_now_usecs() + FAREWELL_US; network->clients.count && lws_now_usecs() < end;) {
        lws_cancel_service(network->context); /* so that it does not wait */
        lws_service(network->context, 0);
        usleep(1000);
    }
}

static void *serve(void *user) {
    tw_network *network = user;
    network->serving_thread = pthread_self();
    pthread_setname_np(pthread_self(), "tw-network");
    tw_take_short_turns();
    while (!network->stopping)
        lws_service(network->context, 0);
    say_farewell(network);
    return NULL;
}

bool tw_network_start(tw_network *network, tw_error *error) {
    int failure = tw_thread_start(&network->thread, serve, network);
    network->started = !failure;
    return !failure || tw_fail(error, TW_ERROR_MEMORY, "cannot start a thread: %s", strerror(failure));
}

void tw_network_close(tw_network *network) {
    if (network->started) {
        network->stopping = true;
        lws_cancel_service(network->context);
        pthread_join(network->thread, NULL);
    }
    if (network->context) tw_lws_destroy(network->context);
}

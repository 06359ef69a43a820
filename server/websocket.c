#include "server/websocket.h"

#include <stdlib.h>
#include <string.h>

#include "server/routes.h"

enum {
    PAUSE_AT = 1 << 20, /* bytes of unread answers */
    TURN_US = 500,      /* of work on one client's requests, before the others are heard */
};

/* lws_write makes one frame a turn of the loop, and copies the whole of a large one. With the few bytes of
 * header written here (RFC 6455, section 5.2), answers can share a write and pictures can go in slices. */
static void send_message(void *connection, const tw_message *message) {
    enum { FINAL = 0x80, TEXT = 1, BINARY = 2, LENGTH_16 = 126, LENGTH_64 = 127 };
    uint8_t header[10] = {FINAL | (message->binary ? BINARY : TEXT), (uint8_t)message->size};
    size_t size = 2;
    if (message->size > UINT16_MAX) {
        header[1] = LENGTH_64;
        lws_ser_wu64be(header + size, message->size);
        size += sizeof(uint64_t);
    } else if (message->size >= LENGTH_16) {
        header[1] = LENGTH_16;
        lws_ser_wu16be(header + size, (uint16_t)message->size);
        size += sizeof(uint16_t);
    }
    tw_connection_send(connection, (struct iovec){header, size},
                       (struct iovec){(void *)message->data, message->size}, false);
}

/* A client is not read while it lets answers pile up or has had its turn, so it only ever slows itself. Nor
 * is it in the middle of a frame, where libwebsockets would put the answer to a ping. */
static void regulate(tw_connection *connection, size_t backlog) {
    bool pause =
        backlog > PAUSE_AT || connection->spent > TURN_US || tw_outbox_is_midway(&connection->outbox);
    if (pause != connection->paused) lws_rx_flow_control(connection->wsi, !pause);
    connection->paused = pause;
}

bool tw_websocket_accept(tw_connection *connection, const tw_request *request) {
    if (strcasecmp(request->upgrade, "websocket") != 0) return false;
    tw_verdict verdict;
    tw_routes_judge(connection, request, true, &verdict);
    return connection->websocket =
               verdict.outcome == TW_ROUTED &&
               tw_connection_open_session(connection, verdict.route, request, send_message);
}

void tw_websocket_close(tw_connection *connection, enum lws_close_status status) {
    tw_connection_end_session(connection);
    connection->farewell = status;
    lws_callback_on_writable(connection->wsi);
}

/* The request's id is unknown, so its sender would wait for ever on a connection that stayed open. */
static void refuse(tw_connection *connection, const tw_error *reason) {
    tw_websocket_close(connection, LWS_CLOSE_STATUS_MESSAGE_TOO_LARGE);
    char *text = tw_protocol_refusal(reason);
    if (text) send_message(connection, &(tw_message){.data = text, .size = strlen(text)});
    free(text);
}

bool tw_websocket_receive(tw_connection *connection, const void *piece, size_t size) {
    if (!connection->session) return true;
    tw_inbox *inbox = &connection->inbox;
    bool last = lws_is_final_fragment(connection->wsi);
    lws_usec_t begun = lws_now_usecs();
    tw_error error;
    if (last && !inbox->size) {
        tw_session_receive(connection->session, size ? piece : "", size);
    } else if (!tw_inbox_add(inbox, piece, size, TW_MAX_REQUEST, &error)) {
        refuse(connection, &error);
    } else if (last) {
        tw_session_receive(connection->session, inbox->data, inbox->size);
        tw_inbox_clear(inbox);
    }
    connection->spent += lws_now_usecs() - begun;
    if (connection->spent > TURN_US)
        lws_callback_on_writable(connection->wsi); /* where its next turn begins */
    regulate(connection, tw_outbox_look(&connection->outbox).size);
    return true;
}

bool tw_websocket_write(tw_connection *connection) {
    tw_outbox_state outbox;
    if (!tw_connection_write(connection, &outbox)) return false;
    connection->spent = 0;
    regulate(connection, outbox.size);
    if (outbox.size || lws_partial_buffered(connection->wsi)) return true;
    if (connection->session) tw_session_drained(connection->session);
    if (connection->farewell) lws_close_reason(connection->wsi, connection->farewell, NULL, 0);
    return !connection->farewell;
}

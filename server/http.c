/* libwebsockets 4.1 cannot hold a request back while the one before it is unanswered: it would spin. So when
 * bytes arrive too early, the connection ends, and the client sends them again (RFC 9112, section 9.3.2). */
#include "server/http.h"

#include <stdlib.h>
#include <string.h>

#include "server/answer.h"
#include "server/routes.h"

/* Enough to load the inspector, and too few for a guest that never reads to fill its socket. */
enum { GUEST_EXCHANGES = 8 };

static bool refuse(tw_connection *connection, int status, const char *message) {
    tw_error reason;
    tw_fail(&reason, TW_ERROR_INVALID, "%s", message);
    tw_answer_refuse(connection, status, NULL, &reason);
    return tw_http_write(connection);
}

static size_t body_limit(const tw_exchange *exchange) {
    return exchange->uploading ? TW_MAX_UPLOAD : TW_MAX_REQUEST;
}

static bool check_size(tw_connection *connection, size_t size) {
    size_t limit = body_limit(&connection->exchange);
    if (size <= limit) return true;
    tw_error reason;
    tw_fail_too_large(&reason, limit);
    tw_answer_refuse(connection, HTTP_STATUS_REQ_ENTITY_TOO_LARGE, NULL, &reason);
    return false;
}

/* The request is whole. An answer that is ready goes out at once. */
static bool deliver(tw_connection *connection) {
    connection->exchange.reading = false;
    const tw_inbox *body = &connection->inbox;
    if (connection->session)
        tw_session_receive(connection->session, body->size ? body->data : "", body->size);
    tw_inbox_clear(&connection->inbox);
    lws_callback_on_writable(connection->wsi);
    return tw_http_write(connection);
}

/* Follows libwebsockets' own reading of the head, which decides what it does with the bytes after it. */
static void start_exchange(tw_connection *connection, const tw_request *request, size_t length) {
    bool post = request->verb == TW_VERB_POST, has_length = *request->content_length;
    bool chunked = post && !has_length && !strcasecmp(request->transfer_encoding, "chunked");
    bool wants_more = !strcmp(request->version, "HTTP/1.1")
                          ? strcasecmp(request->connection, "close") != 0
                          : strcasecmp(request->connection, "keep-alive") == 0;
    bool is_client = connection->place.owner == &connection->network->clients;
    connection->exchange = (tw_exchange){
        .active = true,
        .reading = chunked || length > 0 || (post && has_length),
        .chunked = chunked,
        .head_only = request->verb == TW_VERB_HEAD,
        /* It takes a POST without a length to be 100 MiB long. */
        .keep_alive =
            wants_more && (has_length || !post) && (is_client || ++connection->exchanges < GUEST_EXCHANGES),
    };
    tw_outbox_reopen(&connection->outbox);
}

static void open_session(tw_connection *connection, const tw_request *request, tw_route route,
                         size_t length) {
    static const char go_on[] = "HTTP/1.1 100 Continue\r\n\r\n";
    connection->exchange.uploading = route == TW_ROUTE_UPLOAD;
    if (!check_size(connection, length)) return;
    if (!strcasecmp(request->expect, "100-continue")) /* curl would wait a second for it */
        tw_connection_send(connection, (struct iovec){(void *)go_on, strlen(go_on)}, (struct iovec){0},
                           false);
    if (!tw_connection_open_session(connection, route, request, tw_answer_send))
        tw_answer_refuse(connection, HTTP_STATUS_SERVICE_UNAVAILABLE, NULL,
                         &(tw_error){TW_ERROR_MEMORY, "out of memory"});
}

bool tw_http_begin(tw_connection *connection, const tw_request *request) {
    tw_exchange *exchange = &connection->exchange;
    if (exchange->active || lws_partial_buffered(connection->wsi)) return false;

    tw_verdict verdict;
    tw_routes_judge(connection, request, false, &verdict);
    size_t digits = strspn(request->content_length, "0123456789");
    size_t length = strtoull(request->content_length, NULL, 10);
    start_exchange(connection, request, length);
    if (verdict.trusts_origin) snprintf(exchange->origin, sizeof exchange->origin, "%s", request->origin);

    if (verdict.outcome == TW_REFUSED)
        tw_answer_refuse(connection, verdict.answer.status, verdict.answer.headers, &verdict.reason);
    else if (request->content_length[digits] || (*request->transfer_encoding && !exchange->chunked))
        return refuse(connection, HTTP_STATUS_BAD_REQUEST,
                      "a body needs one Content-Length, or to be chunked");
    else if (verdict.outcome == TW_ANSWERED)
        tw_answer_send(connection, &verdict.answer);
    else
        open_session(connection, request, verdict.route, length);
    return exchange->reading ? tw_http_write(connection) : deliver(connection);
}

/* For a POST that came in the same read as the request before it, libwebsockets hands over the head again, as
 * if it were the body. */
static bool repeats_head(const tw_exchange *exchange, const char *piece, size_t size) {
    static const char start[] = "POST /";
    return !exchange->received && size >= strlen(start) && !memcmp(piece, start, strlen(start));
}

/* Once the request has been refused there is no session, and the rest of its body is read and ignored. */
static void take_piece(tw_connection *connection, const char *piece, size_t size) {
    tw_exchange *exchange = &connection->exchange;
    tw_error error;
    exchange->received += size;
    if (!size || !connection->session || !check_size(connection, exchange->received)) return;
    if (exchange->uploading)
        tw_session_receive(connection->session, piece, size);
    else if (!tw_inbox_add(&connection->inbox, piece, size, TW_MAX_REQUEST, &error))
        tw_answer_refuse(connection, HTTP_STATUS_SERVICE_UNAVAILABLE, NULL, &error);
}

bool tw_http_receive(tw_connection *connection, char *piece, size_t size) {
    tw_exchange *exchange = &connection->exchange;
    if (!exchange->reading || repeats_head(exchange, piece, size)) return false;
    if (exchange->chunked) size = tw_chunked_decode(&exchange->decoder, piece, size);
    take_piece(connection, piece, size);
    if (exchange->decoder.state == TW_CHUNKED_DONE) return deliver(connection);
    if (exchange->decoder.state != TW_CHUNKED_MALFORMED) return true;
    exchange->reading = false;
    return refuse(connection, HTTP_STATUS_BAD_REQUEST, "the chunked body is malformed");
}

bool tw_http_end_body(tw_connection *connection) {
    tw_exchange *exchange = &connection->exchange;
    if (!exchange->reading) return false;
    if (!exchange->chunked) return deliver(connection);
    exchange->reading = false;
    return refuse(connection, HTTP_STATUS_LENGTH_REQUIRED, "a body over 100 MiB needs a Content-Length");
}

/* The whole answer has been handed to libwebsockets. */
static bool finish(tw_connection *connection) {
    tw_exchange *exchange = &connection->exchange;
    bool flushed = !lws_partial_buffered(connection->wsi);
    tw_connection_end_session(connection);
    if (exchange->reading) {
        /* Closing on unread bytes resets the connection, and the client might never see the answer. */
        if (flushed && !exchange->keep_alive) shutdown(lws_get_socket_fd(connection->wsi), SHUT_WR);
        return true;
    }
    if (!exchange->keep_alive) return !flushed;
    exchange->active = false;
    return lws_http_transaction_completed(connection->wsi) == 0;
}

bool tw_http_write(tw_connection *connection) {
    if (!connection->exchange.active) return true;
    /* The limit on the time that a body may take would otherwise cut off a late answer. */
    if (!connection->exchange.reading) lws_set_timeout(connection->wsi, NO_PENDING_TIMEOUT, 0);

    bool had_bytes = tw_outbox_look(&connection->outbox).size > 0;
    tw_outbox_state outbox;
    if (!tw_connection_write(connection, &outbox)) return false;
    if (outbox.size) return true;
    if (outbox.ended) return finish(connection);
    /* A stream counts as drained only when the socket is ready for more. */
    if (had_bytes)
        lws_callback_on_writable(connection->wsi);
    else if (connection->session)
        tw_session_drained(connection->session);
    return true;
}

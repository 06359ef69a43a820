#include "server/answer.h"

#include <stdlib.h>
#include <string.h>

static const char *phrase(int status) {
    switch (status) {
    case 200: return "OK";
    case 201: return "Created";
    case 202: return "Accepted";
    case 204: return "No Content";
    case 400: return "Bad Request";
    case 401: return "Unauthorized";
    case 403: return "Forbidden";
    case 404: return "Not Found";
    case 405: return "Method Not Allowed";
    case 409: return "Conflict";
    case 411: return "Length Required";
    case 413: return "Content Too Large";
    case 422: return "Unprocessable Content";
    case 503: return "Service Unavailable";
    default: return status < 500 ? "Client Error" : "Server Error";
    }
}

/* A line end in a value would start a header of the sender's choosing. */
static void put_header(FILE *head, const char *name, const char *value) {
    if (value && *value) fprintf(head, "%s: %.*s\r\n", name, (int)strcspn(value, "\r\n"), value);
}

static void put_head(FILE *head, const tw_exchange *exchange, const tw_message *message) {
    fprintf(head, "HTTP/1.1 %d %s\r\n", message->status, phrase(message->status));
    put_header(head, "Content-Type", message->media_type);
    /* A stream has no length: it ends when the connection does, which every player understands. */
    if (message->last && message->status != HTTP_STATUS_NO_CONTENT)
        fprintf(head, "Content-Length: %zu\r\n", message->size);
    put_header(head, "Connection", message->last && exchange->keep_alive ? "keep-alive" : "close");
    put_header(head, "Cache-Control", "no-store");
    put_header(head, "X-Content-Type-Options", "nosniff");
    put_header(head, "Access-Control-Allow-Origin", exchange->origin);
    put_header(head, "Access-Control-Expose-Headers", *exchange->origin ? "*" : NULL);
    for (const tw_pair *header = message->headers; header && header->name; header++)
        put_header(head, header->name, header->value);
    fputs("\r\n", head);
}

void tw_answer_send(void *user, const tw_message *message) {
    tw_connection *connection = user;
    tw_exchange *exchange = &connection->exchange;
    char *text = NULL;
    size_t size = 0;
    if (message->status) {
        FILE *head = open_memstream(&text, &size);
        if (head) put_head(head, exchange, message);
        if (!head || fclose(head) || !message->last) exchange->keep_alive = false;
    }
    struct iovec body = {(void *)message->data, exchange->head_only ? 0 : message->size};
    tw_connection_send(connection, (struct iovec){text, size}, body, message->last || exchange->head_only);
    free(text);
}

void tw_answer_refuse(tw_connection *connection, int status, const tw_pair *headers, const tw_error *reason) {
    tw_connection_end_session(connection);
    connection->exchange.keep_alive = false;
    char *text = tw_protocol_refusal(reason);
    tw_message message = {
        .data = text,
        .size = text ? strlen(text) : 0,
        .status = status,
        .media_type = "application/json",
        .headers = headers,
        .last = true,
    };
    tw_answer_send(connection, &message);
    free(text);
}

/* A session's life, and its two ends: what it is fed, and what it sends. */
#include "protocol/session.h"

#include <stdlib.h>
#include <string.h>

const char *const tw_protocol_headers[] = {"user-agent", "mcp-protocol-version", "mcp-method",
                                           "mcp-name",   "mcp-session-id",       NULL};

static const tw_dialect *const dialects[TW_ROUTE_METRICS + 1] = {
    [TW_ROUTE_RPC] = &tw_rpc_dialect,         [TW_ROUTE_RPC_POST] = &tw_rpc_dialect,
    [TW_ROUTE_MCP] = &tw_mcp_dialect,         [TW_ROUTE_MCP_POST] = &tw_mcp_dialect,
    [TW_ROUTE_CAPTURE] = &tw_capture_dialect, [TW_ROUTE_MJPEG] = &tw_mjpeg_dialect};

void tw_author_name(char author[TW_AUTHOR_SIZE], const char *name, unsigned number) {
    int length = (int)strnlen(name, TW_AUTHOR_SIZE - 16);
    while (length && (name[length] & 0xC0) == 0x80)
        length--; /* not in the middle of a character */
    if (number)
        snprintf(author, TW_AUTHOR_SIZE, "%.*s %u", length, name, number);
    else
        snprintf(author, TW_AUTHOR_SIZE, "%.*s", length, name);
}

void tw_session_rename(tw_session *session, const char *name) {
    pthread_mutex_lock(&session->lock);
    tw_author_name(session->author, name, session->number);
    pthread_mutex_unlock(&session->lock);
}

/* Until it says better, a client is called after its program: "curl/8.5.0" is "curl". */
static void name_after_program(tw_session *session) {
    const char *agent = tw_text_in(session->headers, "user-agent");
    char program[TW_AUTHOR_SIZE] = "";
    if (agent) snprintf(program, sizeof program, "%.*s", (int)strcspn(agent, "/ "), agent);
    tw_session_rename(session, !*program ? "client" : !strcmp(program, "Mozilla") ? "browser" : program);
}

static cJSON *pairs_json(const tw_pair *pairs) {
    cJSON *json = NULL;
    for (const tw_pair *pair = pairs; pair && pair->name; pair++) {
        if (!strcmp(pair->name, "token")) continue;
        if (!json) json = cJSON_CreateObject();
        cJSON_AddStringToObject(json, pair->name, pair->value ? pair->value : "");
    }
    return json;
}

tw_session *tw_session_open(tw_protocol *protocol, const tw_session_desc *desc) {
    tw_session *session = calloc(1, sizeof *session);
    if (!session) return NULL;
    session->protocol = protocol;
    session->references = 1;
    session->route = desc->route;
    session->dialect = dialects[desc->route];
    session->send = desc->send;
    session->user = desc->user;
    session->waiting_end = &session->waiting;
    session->query = pairs_json(desc->query);
    session->headers = pairs_json(desc->headers);
    session->path = desc->path ? strdup(desc->path) : NULL;
    session->read_only = protocol->read_only || tw_member(session->query, "read_only");
    pthread_mutex_init(&session->lock, NULL);
    pthread_mutex_init(&session->send_lock, NULL);
    if (tw_session_converses(session)) session->number = ++protocol->conversations;
    name_after_program(session);

    protocol->clients++;
    pthread_mutex_lock(&protocol->lock);
    if ((session->next = protocol->sessions)) session->next->previous = session;
    protocol->sessions = session;
    pthread_mutex_unlock(&protocol->lock);
    return session;
}

void tw_session_release(tw_session *session) {
    if (--session->references) return;
    tw_protocol *protocol = session->protocol;
    /* Again, for what work that was already running added after the session closed. */
    tw_events_subscribe(session, ~0u, false);
    tw_streams_leave(protocol->streams, session, TW_ALL_STREAMS);

    pthread_mutex_lock(&protocol->lock);
    *(session->previous ? &session->previous->next : &protocol->sessions) = session->next;
    if (session->next) session->next->previous = session->previous;
    pthread_cond_signal(&protocol->emptied);
    pthread_mutex_unlock(&protocol->lock);

    cJSON_Delete(session->query);
    cJSON_Delete(session->headers);
    free(session->path);
    pthread_mutex_destroy(&session->lock);
    pthread_mutex_destroy(&session->send_lock);
    free(session);
}

void tw_session_close(tw_session *session) {
    if (!session) return;
    pthread_mutex_lock(&session->send_lock);
    session->send = NULL;
    pthread_mutex_unlock(&session->send_lock);

    tw_session_cancel(session, NULL);
    tw_streams_leave(session->protocol->streams, session, TW_ALL_STREAMS);
    tw_upload_drop(session->upload);
    session->protocol->clients--;
    tw_session_release(session);
}

void tw_session_receive(tw_session *session, const void *data, size_t size) {
    switch (session->route) {
    case TW_ROUTE_UPLOAD: tw_http_receive_upload(session, data, size); break;
    case TW_ROUTE_METRICS: tw_http_send_metrics(session); break;
    case TW_ROUTE_CAPTURE:
    case TW_ROUTE_MJPEG: tw_http_receive_query(session); break;
    default: tw_rpc_receive(session, data, size);
    }
}

void tw_session_drained(tw_session *session) {
    if (session->route == TW_ROUTE_MJPEG)
        tw_streams_acknowledge(session->protocol->streams, session, TW_ALL_STREAMS, TW_ALL_SENT);
}

void tw_session_send(tw_session *session, const tw_message *messages, int count) {
    pthread_mutex_lock(&session->send_lock);
    for (int i = 0; i < count && session->send; i++) {
        tw_message message = messages[i];
        if (session->answering) message.status = 0;
        session->send(session->user, &message);
        if (tw_session_converses(session)) continue;
        session->answering = true;
        if (message.last) session->send = NULL;
    }
    pthread_mutex_unlock(&session->send_lock);
}

#include "server/routes.h"

#include <string.h>

#include "server/pages.h"

enum { READING = TW_VERB_GET | TW_VERB_HEAD, WEBSOCKET = 2 * TW_VERB_OTHER };

static const struct route {
    const char *path;
    unsigned verbs;
    tw_route route;
} routes[] = {
    {"/rpc", WEBSOCKET, TW_ROUTE_RPC},           {"/rpc", TW_VERB_POST, TW_ROUTE_RPC_POST},
    {"/mcp", WEBSOCKET, TW_ROUTE_MCP},           {"/mcp", TW_VERB_POST, TW_ROUTE_MCP_POST},
    {"/upload", TW_VERB_POST, TW_ROUTE_UPLOAD},  {"/capture.png", READING, TW_ROUTE_CAPTURE},
    {"/capture.jpg", READING, TW_ROUTE_CAPTURE}, {"/capture.jpeg", READING, TW_ROUTE_CAPTURE},
    {"/capture.exr", READING, TW_ROUTE_CAPTURE}, {"/stream.mjpeg", READING, TW_ROUTE_MJPEG},
    {"/metrics", READING, TW_ROUTE_METRICS},     {0},
};

/* No refusal repeats anything from the request, where a token might be. */
static void refuse(tw_verdict *verdict, int status, tw_pair header, tw_error_id id, const char *reason) {
    verdict->outcome = TW_REFUSED;
    verdict->headers[0] = header;
    verdict->answer = (tw_message){.status = status, .headers = verdict->headers};
    tw_fail(&verdict->reason, id, "%s", reason);
}

static void refuse_verb(tw_verdict *verdict, unsigned verbs) {
    bool reading = verbs == READING;
    refuse(verdict, HTTP_STATUS_METHOD_NOT_ALLOWED, (tw_pair){"Allow", reading ? "GET, HEAD" : "POST"},
           TW_ERROR_INVALID, reading ? "this route takes GET" : "this route takes POST");
}

/* A browser asks this, without the token, before a page of another origin may send it. */
static void answer_preflight(tw_verdict *verdict, const tw_request *request) {
    verdict->outcome = TW_ANSWERED;
    verdict->headers[0] = (tw_pair){"Access-Control-Allow-Headers", request->asked_headers};
    verdict->headers[1] = (tw_pair){"Access-Control-Max-Age", "600"};
    verdict->answer =
        (tw_message){.status = HTTP_STATUS_NO_CONTENT, .headers = verdict->headers, .last = true};
}

static void find_route(tw_verdict *verdict, const char *path, unsigned verb) {
    refuse(verdict, HTTP_STATUS_NOT_FOUND, (tw_pair){0}, TW_ERROR_NOT_FOUND,
           "no such route; there are /rpc, /mcp, /upload, /capture.png, /capture.jpg, /capture.exr, "
           "/stream.mjpeg, /metrics and /healthz");
    for (const struct route *row = routes; row->path && verdict->outcome == TW_REFUSED; row++) {
        if (strcmp(row->path, path) != 0) continue;
        if (row->verbs & verb) {
            verdict->outcome = TW_ROUTED;
            verdict->route = row->route;
        } else {
            refuse_verb(verdict, row->verbs);
        }
    }
}

void tw_routes_judge(tw_connection *connection, const tw_request *request, bool websocket,
                     tw_verdict *verdict) {
    const tw_access *access = connection->network->access;
    unsigned verb = websocket && request->verb == TW_VERB_GET ? WEBSOCKET : request->verb;
    *verdict = (tw_verdict){0};

    /* The parser takes an encoded line end for a real one, and what follows it for headers. */
    if (strncmp(request->version, "HTTP/1.", strlen("HTTP/1.")) != 0) {
        refuse(
            verdict, HTTP_STATUS_BAD_REQUEST, (tw_pair){0}, TW_ERROR_INVALID,
            "the request line is malformed: an address may hold no space, and no line end even if encoded");
    } else if (!tw_access_allows_host(access, request->host, &connection->local)) {
        refuse(verdict, HTTP_STATUS_FORBIDDEN, (tw_pair){0}, TW_ERROR_DENIED,
               "this Host is not on the allow-list; start the daemon with --allow-host NAME to add it");
    } else if (*request->origin &&
               !(verdict->trusts_origin = tw_access_allows_origin(access, request->origin, request->host))) {
        refuse(verdict, HTTP_STATUS_FORBIDDEN, (tw_pair){0}, TW_ERROR_DENIED,
               "pages from this Origin may not call the daemon");
    } else if (verb == TW_VERB_OPTIONS && verdict->trusts_origin) {
        answer_preflight(verdict, request);
    } else if (tw_page_find(request->path, request->accept_encoding, &verdict->answer)) {
        verdict->outcome = TW_ANSWERED;
        if (!(verb & READING)) refuse_verb(verdict, READING);
    } else if (!tw_access_token_matches(access, tw_request_token(request))) {
        refuse(verdict, HTTP_STATUS_UNAUTHORIZED, (tw_pair){"WWW-Authenticate", "Bearer realm=\"tonewire\""},
               TW_ERROR_DENIED,
               "the token is missing or wrong: send it as \"Authorization: Bearer TOKEN\" or ?token=TOKEN; "
               "`tonewire url` shows it");
    } else if (!tw_connection_admit(connection)) {
        char reason[64];
        snprintf(reason, sizeof reason, "the daemon has reached its limit of %d clients", TW_MAX_CLIENTS);
        refuse(verdict, HTTP_STATUS_SERVICE_UNAVAILABLE, (tw_pair){"Retry-After", "1"}, TW_ERROR_BUSY,
               reason);
    } else {
        find_route(verdict, request->path, verb);
    }
}

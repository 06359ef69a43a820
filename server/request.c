#include "server/request.h"

#include <string.h>

/* Copying goes to the free end of `text`. */
static char *next_text(tw_request *request) {
    return request->text + request->used;
}

static int room(const tw_request *request) {
    return (int)(sizeof request->text - request->used);
}

static char *keep(tw_request *request, int length) {
    char *text = next_text(request);
    text[length] = '\0';
    request->used += length + 1;
    return text;
}

/* Repeated headers come joined, so no allow-list matches them. A failure must not pass for an absent header.
 */
static bool copy(struct lws *wsi, enum lws_token_indexes token, tw_request *request, const char **value) {
    int length = lws_hdr_copy(wsi, next_text(request), room(request), token);
    if (length >= 0) *value = keep(request, length);
    return length >= 0;
}

/* libwebsockets keeps the headers that it knows apart from the rest. */
static const char *header_by_name(struct lws *wsi, const char *name, tw_request *request) {
    char label[64];
    int label_length = snprintf(label, sizeof label, "%s:", name);
    int length = lws_hdr_custom_copy(wsi, next_text(request), room(request), label, label_length);
    for (int token = 0; length < 0 && token < WSI_TOKEN_COUNT; token++)
        if (lws_hdr_total_length(wsi, token) && !strcmp((const char *)lws_token_to_string(token), label))
            length = lws_hdr_copy(wsi, next_text(request), room(request), token);
    return length < 0 ? NULL : keep(request, length);
}

static void read_protocol_headers(struct lws *wsi, tw_request *request) {
    tw_pair *pair = request->headers;
    for (const char *const *name = tw_protocol_headers; *name; name++)
        if ((pair->value = header_by_name(wsi, *name, request))) pair++->name = *name;
    *pair = (tw_pair){0};
}

/* The parser has split and decoded the options, and lets no encoded `=` into a name. */
static void read_query(struct lws *wsi, tw_request *request) {
    tw_pair *pair = request->query;
    for (int i = 0; i < TW_MAX_PAIRS; i++) {
        int length =
            lws_hdr_copy_fragment(wsi, next_text(request), room(request), WSI_TOKEN_HTTP_URI_ARGS, i);
        if (length < 0) break;
        char *value = keep(request, length), *name = strsep(&value, "=");
        if (*name || value) *pair++ = (tw_pair){name, value ? value : ""};
        /* A token has no spaces, so these were plus signs that nobody encoded. */
        for (char *space; value && !strcmp(name, "token") && (space = strchr(value, ' '));)
            *space = '+';
    }
    *pair = (tw_pair){0};
}

static tw_verb verb_of(int method) {
    switch (method) {
    case LWSHUMETH_GET: return TW_VERB_GET;
    case LWSHUMETH_HEAD: return TW_VERB_HEAD;
    case LWSHUMETH_POST: return TW_VERB_POST;
    case LWSHUMETH_OPTIONS: return TW_VERB_OPTIONS;
    default: return TW_VERB_OTHER;
    }
}

bool tw_request_read(struct lws *wsi, tw_request *request) {
    char *path;
    int length, method = lws_http_get_uri_and_method(wsi, &path, &length);
    if (method < 0) return false;
    request->used = 0;
    request->verb = verb_of(method);
    memcpy(next_text(request), path, length);
    request->path = keep(request, length);

    read_query(wsi, request);
    read_protocol_headers(wsi, request);
    return copy(wsi, WSI_TOKEN_HTTP, request, &request->version) &&
           copy(wsi, WSI_TOKEN_HOST, request, &request->host) &&
           copy(wsi, WSI_TOKEN_ORIGIN, request, &request->origin) &&
           copy(wsi, WSI_TOKEN_HTTP_AUTHORIZATION, request, &request->authorization) &&
           copy(wsi, WSI_TOKEN_CONNECTION, request, &request->connection) &&
           copy(wsi, WSI_TOKEN_UPGRADE, request, &request->upgrade) &&
           copy(wsi, WSI_TOKEN_HTTP_EXPECT, request, &request->expect) &&
           copy(wsi, WSI_TOKEN_HTTP_ACCEPT_ENCODING, request, &request->accept_encoding) &&
           copy(wsi, WSI_TOKEN_HTTP_CONTENT_LENGTH, request, &request->content_length) &&
           copy(wsi, WSI_TOKEN_HTTP_TRANSFER_ENCODING, request, &request->transfer_encoding) &&
           copy(wsi, WSI_TOKEN_HTTP_AC_REQUEST_HEADERS, request, &request->asked_headers);
}

const char *tw_request_token(const tw_request *request) {
    static const char scheme[] = "Bearer ";
    if (!strncasecmp(request->authorization, scheme, strlen(scheme))) {
        const char *token = request->authorization + strlen(scheme);
        return token + strspn(token, " ");
    }
    for (const tw_pair *pair = request->query; pair->name; pair++)
        if (!strcmp(pair->name, "token")) return pair->value;
    return "";
}

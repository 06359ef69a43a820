/* The head of an HTTP request, read out of libwebsockets into plain strings. */
#pragma once

#include <libwebsockets.h>

#include "protocol/protocol.h"

enum {
    TW_MAX_HEAD = 32 << 10,         /* browsers send every cookie that any program on localhost has set */
    TW_MAX_PAIRS = WSI_TOKEN_COUNT, /* the parser has room for no more headers and query options */
};

typedef enum tw_verb {
    TW_VERB_GET = 1,
    TW_VERB_HEAD = 2,
    TW_VERB_POST = 4,
    TW_VERB_OPTIONS = 8,
    TW_VERB_OTHER = 16,
} tw_verb;

/* A header that is absent is "". The strings lie in `text`, which has room for any head that was parsed. */
typedef struct tw_request {
    tw_verb verb;
    const char *path;
    const char *version; /* "HTTP/1.1" */
    const char *host, *origin, *authorization, *connection, *upgrade, *expect, *accept_encoding;
    const char *content_length, *transfer_encoding, *asked_headers;
    tw_pair query[TW_MAX_PAIRS + 1];   /* decoded */
    tw_pair headers[TW_MAX_PAIRS + 1]; /* those of tw_protocol_headers */

    size_t used;
    char text[2 * TW_MAX_HEAD];
} tw_request;

/* False if there is no request, or a part of it could not be read. */
bool tw_request_read(struct lws *wsi, tw_request *request);

/* From the Authorization header if that has one, else from the query; "" if neither has. */
const char *tw_request_token(const tw_request *request);

/* Who may come in: the token, and the allow-lists for Host and Origin. Constant once the server runs. */
#pragma once

#include <openssl/x509.h>

#include "server/listen.h"
#include "tonewire/server.h"

enum { TW_MAX_TOKEN = 512 };

typedef struct tw_access {
    char token[TW_MAX_TOKEN + 1];
    char **hosts, **origins; /* each ends with NULL */
    X509 *certificate;       /* borrowed, or NULL; its names count as allowed hosts */
    bool behind_proxy;
    int port;
} tw_access;

/* Leaves `certificate` and `port` for the caller. Free it even if this fails. */
bool tw_access_init(tw_access *access, const tw_server_desc *desc, tw_error *error);
void tw_access_free(tw_access *access);

/* Takes the same time however much of the token is right. */
bool tw_access_token_matches(const tw_access *access, const char *token);

/* Stops DNS rebinding. `local` is the address that the client connected to. The port is free, for tunnels. */
bool tw_access_allows_host(const tw_access *access, const char *host, const tw_address *local);

/* Stops other sites' pages. `host` is the same request's, already allowed. */
bool tw_access_allows_origin(const tw_access *access, const char *origin, const char *host);

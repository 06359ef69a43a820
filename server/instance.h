/* Instance files, through which the user's own commands find a running server and its token.
 *
 * A server holds a lock on its file. One that is not locked is stale, whatever now has its process id or its
 * port, so the token is never sent to a stranger. */
#pragma once

#include <limits.h>

#include "server/access.h"
#include "server/tls.h"

typedef struct tw_instance {
    char url[300];
    char token[TW_MAX_TOKEN + 1];
    char fingerprint[TW_FINGERPRINT_SIZE]; /* empty without TLS */
    int port;
    bool transient; /* as in tw_server_desc */
} tw_instance;

enum { TW_LINK_SIZE = sizeof((tw_instance *)0)->url + sizeof "/#token=" + 3 * TW_MAX_TOKEN };

/* The inspector's address. The token is in the fragment, which browsers send to no server. */
void tw_instance_link(const tw_instance *instance, char link[TW_LINK_SIZE]);

typedef struct tw_instance_file tw_instance_file;

tw_instance_file *tw_instance_publish(const tw_instance *instance, tw_error *error);
void tw_instance_withdraw(tw_instance_file *file); /* may be NULL */

/* Finds the server on `port`. For port 0: the newest that was started in the working folder, else the newest
 * of all; a transient one only if there is no other. Returns how many could have been meant; none is
 * TW_ERROR_NOT_FOUND. Removes stale files. */
int tw_instance_find(int port, tw_instance *instance, tw_error *error);

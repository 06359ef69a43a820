/* Finding the daemon that a command is to talk to. */
#pragma once

#include <popt.h>

#include "server/instance.h"

/* Which daemon: --port, or --url with the token in $TONEWIRE_TOKEN. */
typedef struct tw_daemon_options {
    int port;
    const char *url;
    struct poptOption table[3];
} tw_daemon_options;

/* Fills in `options->table`, and returns the row that includes it in a command's own. */
struct poptOption tw_daemon_options_row(tw_daemon_options *options);

/* `options` may be NULL. If several daemons could be meant, says on stderr which was taken. If none is
 * running, the error is TW_ERROR_NOT_FOUND. */
bool tw_daemon_find(const tw_daemon_options *options, tw_instance *daemon, tw_error *error);

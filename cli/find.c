#include "cli/find.h"

#include <stdlib.h>
#include <string.h>

struct poptOption tw_daemon_options_row(tw_daemon_options *options) {
    const struct poptOption table[] = {
        {"port", 0, POPT_ARG_INT, &options->port, 0, "the daemon on this port, where several are running",
         "N"},
        {"url", 0, POPT_ARG_STRING, &options->url, 0, "a daemon elsewhere; its token is $TONEWIRE_TOKEN",
         "URL"},
        POPT_TABLEEND,
    };
    memcpy(options->table, table, sizeof table);
    return (struct poptOption){NULL, 0, POPT_ARG_INCLUDE_TABLE, options->table, 0, "Which daemon:", NULL};
}

static bool describe_remote(const char *url, tw_instance *daemon, tw_error *error) {
    const char *token = getenv("TONEWIRE_TOKEN");
    if (strncmp(url, "http://", 7) != 0 && strncmp(url, "https://", 8) != 0)
        return tw_fail(error, TW_ERROR_INVALID, "--url must start with http:// or https://");
    if (!token || !*token) return tw_fail(error, TW_ERROR_INVALID, "--url needs the token in TONEWIRE_TOKEN");
    int length = (int)strcspn(url, "?#");
    *daemon = (tw_instance){0};
    snprintf(daemon->url, sizeof daemon->url, "%.*s", length - (url[length - 1] == '/'), url);
    snprintf(daemon->token, sizeof daemon->token, "%s", token);
    return true;
}

bool tw_daemon_find(const tw_daemon_options *options, tw_instance *daemon, tw_error *error) {
    if (options && options->url) return describe_remote(options->url, daemon, error);
    int count = tw_instance_find(options ? options->port : 0, daemon, error);
    if (count > 1)
        fprintf(stderr, "tonewire: %d daemons are running; using %s (choose with --port)\n", count,
                daemon->url);
    return count > 0;
}

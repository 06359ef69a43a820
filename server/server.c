#include "tonewire/server.h"

#include <assert.h>
#include <libgen.h>
#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "server/instance.h"
#include "server/network.h"

struct tw_server {
    tw_access access;
    tw_network network;
    tw_instance instance;
    tw_instance_file *instance_file;
    char link[TW_LINK_SIZE];
};

static bool is_same_file(const struct stat *file, const char *path) {
    struct stat other;
    return path && !stat(path, &other) && file->st_dev == other.st_dev && file->st_ino == other.st_ino;
}

static bool is_home(const struct stat *folder) {
    if (getenv("HOME")) return is_same_file(folder, getenv("HOME"));
    struct passwd entry, *user = NULL;
    char strings[4096];
    getpwuid_r(geteuid(), &entry, strings, sizeof strings, &user);
    return user && is_same_file(folder, user->pw_dir);
}

/* The folder that `path` is or lies in, unless that opens too much to be a root without being named. */
static const char *default_root(const char *path, char real[PATH_MAX]) {
    struct stat status;
    if (!path || !realpath(path, real) || stat(real, &status)) return NULL;
    const char *folder = S_ISDIR(status.st_mode) ? real : dirname(real);
    return stat(folder, &status) || is_same_file(&status, "/") || is_home(&status) ? NULL : folder;
}

static tw_protocol *create_protocol(const tw_server_desc *desc, tw_error *error) {
    char working[PATH_MAX], source[PATH_MAX];
    const char *defaults[3] = {default_root(".", working)}, *beside = default_root(desc->source, source);
    if (!defaults[0])
        defaults[0] = beside;
    else if (beside && strcmp(beside, defaults[0]) != 0)
        defaults[1] = beside;

    tw_protocol_desc protocol = {
        .engine = desc->engine,
        .roots = desc->roots && desc->roots[0] ? desc->roots : defaults,
        .capture_dir = desc->capture_dir,
        .read_only = desc->read_only,
    };
    while (protocol.roots[protocol.root_count])
        protocol.root_count++;
    return tw_protocol_create(&protocol, error);
}

static bool load_certificate(tw_server *server, const tw_server_desc *desc, tw_error *error) {
    if (!tw_tls_configure(server->network.tls, desc->tls_cert, desc->tls_key, error)) return false;
    server->access.certificate = SSL_CTX_get0_certificate(server->network.tls);
    tw_tls_fingerprint(server->access.certificate, server->instance.fingerprint);
    return true;
}

static bool start(tw_server *server, const tw_server_desc *desc, tw_error *error) {
    bool tls = desc->tls_cert;
    if (!desc->tls_cert != !desc->tls_key)
        return tw_fail(error, TW_ERROR_INVALID, "TLS needs both --tls-cert and --tls-key");
    tw_listeners listeners;
    if (!tw_access_init(&server->access, desc, error) ||
        !tw_listen(desc->listen, desc->port, tls || desc->behind_proxy, &listeners, error) ||
        !tw_network_open(&server->network, &listeners, tls, error) ||
        (tls && !load_certificate(server, desc, error)) ||
        !(server->network.protocol = create_protocol(desc, error)))
        return false;

    tw_instance *instance = &server->instance;
    instance->port = server->access.port = listeners.port;
    snprintf(instance->url, sizeof instance->url, "%s://%s:%d", tls ? "https" : "http", listeners.host,
             listeners.port);
    memcpy(instance->token, server->access.token, sizeof instance->token);
    instance->transient = desc->transient;
    tw_instance_link(instance, server->link);
    server->network.access = &server->access;
    return tw_network_start(&server->network, error);
}

tw_server *tw_server_create(const tw_server_desc *desc, tw_error *error) {
    assert(desc->engine);
    tw_server *server = calloc(1, sizeof *server);
    if (!server) return tw_fail(error, TW_ERROR_MEMORY, "out of memory"), NULL;
    if (!start(server, desc, error)) {
        tw_server_destroy(server);
        return NULL;
    }
    tw_error trouble;
    if (!desc->unlisted && !(server->instance_file = tw_instance_publish(&server->instance, &trouble)))
        tw_log_print(&desc->log, TW_LOG_WARNING,
                     "`tonewire call`, `url` and `mcp` will not find this server: %s", trouble.message);
    return server;
}

void tw_server_destroy(tw_server *server) {
    if (!server) return;
    tw_instance_withdraw(server->instance_file);
    tw_network_close(&server->network);
    if (server->network.protocol) tw_protocol_destroy(server->network.protocol);
    tw_access_free(&server->access);
    free(server);
}

int tw_server_port(const tw_server *server) {
    return server->instance.port;
}

const char *tw_server_url(const tw_server *server) {
    return server->instance.url;
}

const char *tw_server_token(const tw_server *server) {
    return server->instance.token;
}

const char *tw_server_link(const tw_server *server) {
    return server->link;
}

#include "server/listen.h"

#include <arpa/inet.h>
#include <errno.h>
#include <netinet/tcp.h>
#include <stdint.h>
#include <string.h>
#include <unistd.h>

enum {
    V4_OFFSET = 12, /* of an IPv4 address within its mapped form */
    SILENT_SECONDS = 3,
};

typedef union endpoint {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
} endpoint;

static tw_address mapped(struct in_addr v4) {
    tw_address address = {.s6_addr = {[10] = 0xff, 0xff}};
    memcpy(address.s6_addr + V4_OFFSET, &v4, sizeof v4);
    return address;
}

bool tw_address_parse(const char *text, tw_address *address) {
    struct in_addr v4;
    if (inet_pton(AF_INET, text, &v4) == 1) {
        *address = mapped(v4);
        return true;
    }
    char bare[INET6_ADDRSTRLEN];
    int end = 0;
    if (sscanf(text, "[%45[^]]]%n", bare, &end) == 1 && end && !text[end]) text = bare;
    return inet_pton(AF_INET6, text, address) == 1;
}

bool tw_address_is_loopback(const tw_address *address) {
    return IN6_IS_ADDR_V4MAPPED(address) ? address->s6_addr[V4_OFFSET] == IN_LOOPBACKNET
                                         : IN6_IS_ADDR_LOOPBACK(address);
}

static endpoint local_end(int socket) {
    endpoint local = {.v6 = {0}};
    getsockname(socket, &local.any, &(socklen_t){sizeof local});
    return local;
}

tw_address tw_socket_address(int socket) {
    endpoint local = local_end(socket);
    return local.any.sa_family == AF_INET ? mapped(local.v4.sin_addr) : local.v6.sin6_addr;
}

/* Adds a socket on the listeners' port, or picks that port. Returns 0 or an errno. */
static int add_socket(tw_listeners *listeners, const tw_address *address) {
    in_port_t port = htons(listeners->port);
    endpoint where = {.v6 = {.sin6_family = AF_INET6, .sin6_port = port, .sin6_addr = *address}};
    if (IN6_IS_ADDR_V4MAPPED(address)) {
        where.v4 = (struct sockaddr_in){.sin_family = AF_INET, .sin_port = port};
        memcpy(&where.v4.sin_addr, address->s6_addr + V4_OFFSET, sizeof where.v4.sin_addr);
    }
    int fd = socket(where.any.sa_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (fd < 0) return errno;
    /* Lets a restart have the port while the last run's connections wind down. */
    setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    /* The kernel holds a connection until it speaks, so it is heard before newer ones can turn it out. */
    setsockopt(fd, IPPROTO_TCP, TCP_DEFER_ACCEPT, &(int){SILENT_SECONDS}, sizeof(int));
    if (bind(fd, &where.any, sizeof where) || listen(fd, SOMAXCONN)) {
        int failure = errno;
        close(fd);
        return failure;
    }
    listeners->sockets[listeners->count++] = fd;
    listeners->port = ntohs(local_end(fd).v4.sin_port); /* both families keep it in the same place */
    return 0;
}

static void name_host(tw_address address, char *host, size_t size) {
    tw_address any_v4 = mapped((struct in_addr){htonl(INADDR_ANY)});
    if (IN6_ARE_ADDR_EQUAL(&address, &any_v4)) address = mapped((struct in_addr){htonl(INADDR_LOOPBACK)});
    if (IN6_IS_ADDR_UNSPECIFIED(&address)) address = in6addr_loopback;
    char text[INET6_ADDRSTRLEN];
    if (IN6_IS_ADDR_V4MAPPED(&address))
        inet_ntop(AF_INET, address.s6_addr + V4_OFFSET, host, size);
    else
        snprintf(host, size, "[%s]", inet_ntop(AF_INET6, &address, text, sizeof text));
}

static bool explain(int failure, const char *name, int port, tw_error *error) {
    if (failure == EADDRINUSE)
        return tw_fail(
            error, TW_ERROR_BUSY,
            "port %d on %s is already in use. If a Tonewire daemon has it, `tonewire url` prints its "
            "link; otherwise choose another with --port, or --port 0 for any free one",
            port, name);
    if (failure == EADDRNOTAVAIL)
        return tw_fail(error, TW_ERROR_NOT_FOUND, "cannot listen on %s: this machine has no such address",
                       name);
    return tw_fail(error, TW_ERROR_IO, "cannot listen on %s, port %d: %s", name, port, strerror(failure));
}

bool tw_listen(const char *name, int port, bool protected, tw_listeners *listeners, tw_error *error) {
    bool both = name && !strcmp(name, "localhost");
    if (!name || both) name = "127.0.0.1";
    tw_address address;
    if (!tw_address_parse(name, &address))
        return tw_fail(error, TW_ERROR_INVALID,
                       "cannot listen on \"%.100s\": give an IP address, or localhost", name);
    if (port < 0 || port > UINT16_MAX)
        return tw_fail(error, TW_ERROR_INVALID, "the port must be 1 to 65535, or 0 for any free one, not %d",
                       port);
    if (!protected && !tw_address_is_loopback(&address))
        return tw_fail(
            error, TW_ERROR_INVALID,
            "listening on %s would send the token over the network unencrypted: add --tls-cert and "
            "--tls-key, or --behind-proxy if a proxy does TLS, or stay on loopback and use an SSH "
            "tunnel",
            name);

    *listeners = (tw_listeners){.port = port};
    name_host(address, listeners->host, sizeof listeners->host);
    int failure = add_socket(listeners, &address);
    if (failure) return explain(failure, name, port, error);
    /* A machine without IPv6 has only the one loopback; but a stranger on the other would get our clients. */
    if (both && add_socket(listeners, &in6addr_loopback) == EADDRINUSE) {
        close(listeners->sockets[--listeners->count]);
        return explain(EADDRINUSE, "::1", listeners->port, error);
    }
    return true;
}

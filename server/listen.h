/* Listening sockets. They are made here, not by libwebsockets, which listens on every interface when given an
 * address of the family it did not expect, and does not say why a bind failed. */
#pragma once

#include <netinet/in.h>

#include "tonewire/error.h"

/* An IPv6 address, or an IPv4 one mapped into that space. */
typedef struct in6_addr tw_address;

bool tw_address_parse(const char *text, tw_address *address); /* IPv6 with or without brackets */
bool tw_address_is_loopback(const tw_address *address);
tw_address tw_socket_address(int socket); /* of this end */

typedef struct tw_listeners {
    int sockets[2]; /* not blocking; the caller's to close */
    int count;
    int port;
    char host[INET6_ADDRSTRLEN + 2]; /* how a client on this machine names the first, in a URL */
} tw_listeners;

/* `name` and `port` are as in tw_server_desc. Any address but loopback is refused unless `protected`. */
bool tw_listen(const char *name, int port, bool protected, tw_listeners *listeners, tw_error *error);

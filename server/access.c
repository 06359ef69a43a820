#include "server/access.h"

#include <errno.h>
#include <openssl/x509v3.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

enum { RANDOM_TOKEN_BYTES = 16, NO_PORT = -1 };

/* "name", "name:port", "[v6]" or "[v6]:port" */
typedef struct authority {
    char name[256];
    int port;
} authority;

static bool parse_authority(const char *text, authority *parsed) {
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._";
    size_t length = text[0] == '[' ? 2 + strspn(text + 1, "abcdefABCDEF0123456789:.") : strspn(text, letters);
    if (!length || length >= sizeof parsed->name || text[0] == '.') return false;
    if (text[0] == '[' && text[length - 1] != ']') return false;
    snprintf(parsed->name, sizeof parsed->name, "%.*s", (int)length, text);
    parsed->port = NO_PORT;
    if (!text[length]) return true;

    const char *port = text + length + 1;
    size_t digits = strspn(port, "0123456789");
    if (text[length] != ':' || digits < 1 || digits > 5 || port[digits]) return false;
    parsed->port = (int)strtol(port, NULL, 10);
    return true;
}

/* "http://authority" or "https://authority" */
static bool parse_origin(const char *text, authority *parsed) {
    int start = 0;
    return (!strncmp(text, "http://", start = 7) || !strncmp(text, "https://", start = 8)) &&
           parse_authority(text + start, parsed);
}

static bool is_loopback(const char *name) {
    tw_address address;
    return !strcasecmp(name, "localhost") ||
           (tw_address_parse(name, &address) && tw_address_is_loopback(&address));
}

static bool lists_host(const tw_access *access, const char *name) {
    for (char **host = access->hosts; *host; host++) {
        authority listed;
        if (parse_authority(*host, &listed) && !strcasecmp(listed.name, name)) return true;
    }
    return false;
}

static bool certifies(X509 *certificate, const char *name) {
    return certificate && (X509_check_host(certificate, name, 0, 0, NULL) == 1 ||
                           X509_check_ip_asc(certificate, name, 0) == 1);
}

bool tw_access_allows_host(const tw_access *access, const char *host, const tw_address *local) {
    authority asked;
    tw_address address;
    if (!parse_authority(host, &asked)) return false;
    return is_loopback(asked.name) || lists_host(access, asked.name) ||
           (tw_address_parse(asked.name, &address) && IN6_ARE_ADDR_EQUAL(&address, local)) ||
           certifies(access->certificate, asked.name);
}

bool tw_access_allows_origin(const tw_access *access, const char *origin, const char *host) {
    for (char **listed = access->origins; *listed; listed++)
        if (!strcasecmp(*listed, origin)) return true;

    authority page, asked;
    if (!parse_origin(origin, &page) || !parse_authority(host, &asked)) return false;
    bool same_origin = page.port == asked.port && !strcasecmp(page.name, asked.name);
    bool our_page = page.port == access->port && is_loopback(page.name) && is_loopback(asked.name);
    /* Many proxies put their upstream's address in Host, so the public name is only in Origin. */
    return same_origin || our_page || (access->behind_proxy && lists_host(access, page.name));
}

bool tw_access_token_matches(const tw_access *access, const char *token) {
    char padded[sizeof access->token] = {0};
    memcpy(padded, token, strnlen(token, sizeof padded));
    return CRYPTO_memcmp(padded, access->token, sizeof padded) == 0;
}

static bool choose_token(const char *given, char token[TW_MAX_TOKEN + 1], tw_error *error) {
    if (!given || !*given) given = getenv("TONEWIRE_TOKEN");
    if (!given || !*given) {
        unsigned char random[RANDOM_TOKEN_BYTES];
        if (getentropy(random, sizeof random))
            return tw_fail(error, TW_ERROR_IO, "cannot make a random token: %s", strerror(errno));
        for (size_t i = 0; i < sizeof random; i++)
            sprintf(token + 2 * i, "%02x", random[i]);
        return true;
    }
    for (size_t i = 0; given[i]; i++) {
        if (i == TW_MAX_TOKEN || given[i] < '!' || given[i] > '~')
            return tw_fail(
                error, TW_ERROR_INVALID,
                "the token (TONEWIRE_TOKEN) must be at most %d printable ASCII characters, without "
                "spaces or line ends, to fit in a header",
                TW_MAX_TOKEN);
        token[i] = given[i];
    }
    return true;
}

static bool copy_list(const char *const *items, bool (*parse)(const char *, authority *), const char *what,
                      char ***copy, tw_error *error) {
    size_t count = 0;
    for (; items && items[count]; count++)
        if (!parse(items[count], &(authority){0}))
            return tw_fail(error, TW_ERROR_INVALID, "\"%.200s\" is not %s", items[count], what);
    bool copied = (*copy = calloc(count + 1, sizeof **copy));
    for (size_t i = 0; copied && i < count; i++)
        copied = ((*copy)[i] = strdup(items[i]));
    return copied || tw_fail(error, TW_ERROR_MEMORY, "out of memory");
}

static void free_list(char **items) {
    for (char **item = items; item && *item; item++)
        free(*item);
    free(items);
}

bool tw_access_init(tw_access *access, const tw_server_desc *desc, tw_error *error) {
    *access = (tw_access){.behind_proxy = desc->behind_proxy};
    return choose_token(desc->token, access->token, error) &&
           copy_list(desc->allowed_hosts, parse_authority, "a host name, such as render.example.com",
                     &access->hosts, error) &&
           copy_list(desc->allowed_origins, parse_origin, "an origin, such as https://tools.example.com",
                     &access->origins, error);
}

void tw_access_free(tw_access *access) {
    free_list(access->hosts);
    free_list(access->origins);
}

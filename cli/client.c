#include "cli/client.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>
#include <unistd.h>

#include "engine/json.h"
#include "server/context.h"
#include "server/inbox.h"

enum { READ_SIZE = 64 << 10 };

typedef struct message {
    STAILQ_ENTRY(message) link;
    tw_inbox bytes;
    bool binary;
} message;

typedef STAILQ_HEAD(queue, message) queue;

struct tw_client {
    tw_instance daemon;
    struct lws_context *context;
    struct lws *wsi; /* NULL once it has ended */
    bool open;
    tw_error failure;
    tw_inbox partial;
    queue received;
    message *delivered;

    pthread_mutex_t lock; /* of `unsent` */
    queue unsent;         /* each after LWS_PRE bytes of room */
    atomic_bool closing;
};

static message *take_first(queue *messages) {
    message *first = STAILQ_FIRST(messages);
    if (first) STAILQ_REMOVE_HEAD(messages, link);
    return first;
}

static void free_message(message *done) {
    if (done) tw_inbox_clear(&done->bytes);
    free(done);
}

static bool gather(tw_client *client, const void *piece, size_t size) {
    if (!tw_inbox_add(&client->partial, piece, size, SIZE_MAX, &client->failure)) return false;
    if (!lws_is_final_fragment(client->wsi)) return true;
    message *whole = malloc(sizeof *whole);
    if (!whole) return tw_fail(&client->failure, TW_ERROR_MEMORY, "out of memory");
    *whole = (message){.bytes = client->partial, .binary = lws_frame_is_binary(client->wsi)};
    client->partial = (tw_inbox){0};
    STAILQ_INSERT_TAIL(&client->received, whole, link);
    return true;
}

static bool write_next(tw_client *client) {
    bool closing = client->closing; /* read first, so that nothing queued before it is left behind */
    pthread_mutex_lock(&client->lock);
    message *next = take_first(&client->unsent);
    bool more = !STAILQ_EMPTY(&client->unsent);
    pthread_mutex_unlock(&client->lock);
    if (!next) {
        if (closing) lws_close_reason(client->wsi, LWS_CLOSE_STATUS_NORMAL, NULL, 0);
        return !closing;
    }
    int written = lws_write(client->wsi, (unsigned char *)next->bytes.data + LWS_PRE,
                            next->bytes.size - LWS_PRE, LWS_WRITE_TEXT);
    free_message(next);
    if (more || closing) lws_callback_on_writable(client->wsi);
    return written >= 0;
}

static bool add_token(const tw_client *client, struct lws *wsi, unsigned char **at, size_t room) {
    char value[sizeof "Bearer " + TW_MAX_TOKEN];
    int length = snprintf(value, sizeof value, "Bearer %s", client->daemon.token);
    return !lws_add_http_header_by_token(wsi, WSI_TOKEN_HTTP_AUTHORIZATION, (unsigned char *)value, length,
                                         at, *at + room);
}

/* A daemon of the user's own is known by its certificate itself, which may be self-signed, or for other
 * names. */
static int check_fingerprint(X509_STORE_CTX *chain, void *expected) {
    char found[TW_FINGERPRINT_SIZE];
    tw_tls_fingerprint(X509_STORE_CTX_get0_cert(chain), found);
    return !strcmp(found, expected);
}

static void explain_refusal(tw_client *client, struct lws *wsi, const char *detail) {
    switch (lws_http_client_http_response(wsi)) {
    case HTTP_STATUS_UNAUTHORIZED: detail = "the token is wrong"; break;
    case HTTP_STATUS_FORBIDDEN: detail = "it does not answer to this name; see --allow-host"; break;
    case HTTP_STATUS_SERVICE_UNAVAILABLE: detail = "it has reached its limit of clients"; break;
    default: break;
    }
    tw_fail(&client->failure, TW_ERROR_IO, "cannot connect to %s: %s", client->daemon.url,
            detail ? detail : "no answer");
}

static int on_event(struct lws *wsi, enum lws_callback_reasons reason, void *user, void *in, size_t size) {
    tw_client *client = lws_context_user(lws_get_context(wsi));
    switch (reason) {
    case LWS_CALLBACK_OPENSSL_LOAD_EXTRA_CLIENT_VERIFY_CERTS:
        if (*client->daemon.fingerprint)
            SSL_CTX_set_cert_verify_callback(user, check_fingerprint, client->daemon.fingerprint);
        return 0;
    case LWS_CALLBACK_CLIENT_APPEND_HANDSHAKE_HEADER: return add_token(client, wsi, in, size) ? 0 : -1;
    case LWS_CALLBACK_CLIENT_ESTABLISHED: client->open = true; return 0;
    case LWS_CALLBACK_CLIENT_RECEIVE: return gather(client, in, size) ? 0 : -1;
    case LWS_CALLBACK_CLIENT_WRITEABLE: return write_next(client) ? 0 : -1;
    case LWS_CALLBACK_CLIENT_CONNECTION_ERROR: explain_refusal(client, wsi, in); return 0;
    case LWS_CALLBACK_EVENT_WAIT_CANCELLED:
        if (client->open && client->wsi) lws_callback_on_writable(client->wsi);
        return 0;
    case LWS_CALLBACK_WSI_DESTROY:
        if (wsi == client->wsi) client->wsi = NULL;
        return 0;
    default: return 0;
    }
}

static const struct lws_protocols protocols[] = {
    {.name = "tonewire", .callback = on_event, .rx_buffer_size = READ_SIZE},
    {0},
};

static void start_connecting(tw_client *client, const char *path) {
    char url[sizeof client->daemon.url + PATH_MAX], host[sizeof client->daemon.url];
    snprintf(url, sizeof url, "%s%s", client->daemon.url, path);
    const char *authority = strstr(client->daemon.url, "//") + 2, *scheme, *rest;
    snprintf(host, sizeof host, "%.*s", (int)strcspn(authority, "/"), authority);
    struct lws_client_connect_info target = {.host = host, .pwsi = &client->wsi};
    if (lws_parse_uri(url, &scheme, &target.address, &target.port, &rest)) return;
    char whole_path[PATH_MAX];
    snprintf(whole_path, sizeof whole_path, "/%s", rest);
    target.path = whole_path;

    struct lws_context_creation_info info = {
        .user = client,
        .port = CONTEXT_PORT_NO_LISTEN,
        .protocols = protocols,
        .pt_serv_buf_size = READ_SIZE,
        .timeout_secs = 20, /* to connect */
        .fd_limit_per_thread = 8,
    };
    if (!strcmp(scheme, "https")) {
        info.options = LWS_SERVER_OPTION_DO_SSL_GLOBAL_INIT;
        target.ssl_connection = LCCSCF_USE_SSL;
        if (*client->daemon.fingerprint) info.options |= LWS_SERVER_OPTION_DISABLE_OS_CA_CERTS;
    }
    if ((target.context = client->context = tw_lws_create(info, &target.vhost)))
        lws_client_connect_via_info(&target);
}

tw_client *tw_client_connect(const tw_instance *daemon, const char *path, tw_error *error) {
    tw_client *client = malloc(sizeof *client);
    if (!client) return tw_fail(error, TW_ERROR_MEMORY, "out of memory"), NULL;
    *client = (tw_client){
        .daemon = *daemon,
        .received = STAILQ_HEAD_INITIALIZER(client->received),
        .unsent = STAILQ_HEAD_INITIALIZER(client->unsent),
        .lock = PTHREAD_MUTEX_INITIALIZER,
    };
    tw_fail(&client->failure, TW_ERROR_IO, "the connection to %s has ended", daemon->url);
    signal(SIGPIPE, SIG_IGN); /* which a TLS write raises if the daemon has gone */
    start_connecting(client, path);
    while (client->wsi && !client->open)
        lws_service(client->context, 0);
    if (client->open) return client;
    if (error) *error = client->failure;
    tw_client_destroy(client);
    return NULL;
}

void tw_client_destroy(tw_client *client) {
    if (!client) return;
    if (client->context) tw_lws_destroy(client->context);
    STAILQ_CONCAT(&client->received, &client->unsent);
    for (message *next; (next = take_first(&client->received));)
        free_message(next);
    free_message(client->delivered);
    tw_inbox_clear(&client->partial);
    free(client);
}

void tw_client_send(tw_client *client, const char *text, size_t size) {
    static const char room[LWS_PRE];
    message *next = calloc(1, sizeof *next);
    if (!next || !tw_inbox_add(&next->bytes, room, sizeof room, SIZE_MAX, NULL) ||
        !tw_inbox_add(&next->bytes, text, size, SIZE_MAX, NULL)) {
        free_message(next);
        tw_client_close(client); /* its answer would be awaited for ever */
        return;
    }
    pthread_mutex_lock(&client->lock);
    STAILQ_INSERT_TAIL(&client->unsent, next, link);
    pthread_mutex_unlock(&client->lock);
    lws_cancel_service(client->context);
}

void tw_client_close(tw_client *client) {
    client->closing = true;
    lws_cancel_service(client->context);
}

bool tw_client_receive(tw_client *client, tw_received *received, tw_error *error) {
    free_message(client->delivered);
    while (!(client->delivered = take_first(&client->received)) && client->wsi)
        lws_service(client->context, 0);
    const message *next = client->delivered;
    if (!next)
        return tw_fail(error, client->closing ? TW_ERROR_CANCELLED : TW_ERROR_IO, "%s",
                       client->failure.message);
    *received = (tw_received){next->bytes.data, next->bytes.size, next->binary};
    return true;
}

static const cJSON *member(const cJSON *object, const char *key) {
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

/* Progress is broadcast, so the id must tell this process's request from other clients'. */
static bool is_ours(const cJSON *id) {
    return cJSON_IsNumber(id) && id->valueint == getpid();
}

static void send_request(tw_client *client, const char *method, const char *params) {
    cJSON *request = cJSON_CreateObject();
    cJSON_AddStringToObject(request, "jsonrpc", "2.0");
    cJSON_AddNumberToObject(request, "id", getpid());
    cJSON_AddStringToObject(request, "method", method);
    if (params) cJSON_AddRawToObject(request, "params", params);
    char *text = tw_json_print(request, false);
    tw_client_send(client, text ? text : "", text ? strlen(text) : 0);
    free(text);
    cJSON_Delete(request);
}

static void report_progress(const cJSON *notification, tw_task *task) {
    const cJSON *params = member(notification, "params");
    const char *doing = cJSON_GetStringValue(member(params, "doing"));
    if (doing && is_ours(member(params, "id")))
        tw_task_report(task, cJSON_GetNumberValue(member(params, "done")),
                       cJSON_GetNumberValue(member(params, "total")), doing, NULL);
}

cJSON *tw_client_call(tw_client *client, const char *method, const char *params, tw_task *task,
                      tw_error *error) {
    static const char subscribe[] =
        "{\"jsonrpc\":\"2.0\",\"method\":\"events.subscribe\",\"params\":{\"topics\":[\"progress\"]}}";
    if (task) tw_client_send(client, subscribe, strlen(subscribe));
    send_request(client, method, params);

    for (tw_received next = {0}; tw_client_receive(client, &next, error);) {
        if (next.binary) continue;
        cJSON *json = tw_json_parse(next.data, next.size, error);
        if (!json) break;
        bool answers = !member(json, "method");
        const char *refusal = cJSON_GetStringValue(member(member(json, "error"), "message"));
        cJSON *result = cJSON_DetachItemFromObjectCaseSensitive(json, "result");
        if (!answers)
            report_progress(json, task);
        else if (!result)
            tw_fail(error, TW_ERROR_IO, "%s", refusal ? refusal : "the answer is not JSON-RPC");
        cJSON_Delete(json);
        if (answers) return result;
    }
    return NULL;
}

/* The Model Context Protocol, over a conversation or Streamable HTTP.
 *
 * From revision 2026-07-28 each request names its version in `_meta`. Earlier revisions begin with
 * `initialize`; all that they need remembered is the client's name, which over HTTP rides in the session id.
 */
#include <openssl/evp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

#include "protocol/session.h"
#include "protocol/tools.h"

#define META(key) "io.modelcontextprotocol/" key

enum { HEADER_MISMATCH = -32020, UNSUPPORTED_VERSION = -32022, CACHE_MS = 60000 };

/* The newest, which alone is stateless, comes first. */
static const char *const versions[] = {"2026-07-28", "2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"};
enum { VERSION_COUNT = sizeof versions / sizeof *versions };

static int version_index(const char *version) {
    for (int i = 0; version && i < VERSION_COUNT; i++)
        if (!strcmp(versions[i], version)) return i;
    return -1;
}

static const char *header(const tw_call *call, const char *name) {
    return tw_text_in(call->session->headers, name);
}

static bool over_http(const tw_call *call) {
    return call->session->route == TW_ROUTE_MCP_POST;
}

static bool reject(tw_call *call, int code, const char *message) {
    call->code = code;
    call->status = 400;
    return tw_fail(&call->error, TW_ERROR_INVALID, "%s", message);
}

/* ---- Which revision a request speaks ---- */

static bool check_version(tw_call *call, const char *version) {
    if (version_index(version) >= 0) return true;
    call->error_data = cJSON_CreateObject();
    cJSON_AddItemToObject(call->error_data, "supported", cJSON_CreateStringArray(versions, VERSION_COUNT));
    cJSON_AddStringToObject(call->error_data, "requested", version);
    return reject(call, UNSUPPORTED_VERSION, "Unsupported protocol version");
}

/* A header may spell its value as =?base64?...?= */
static bool spells(const char *given, const char *value) {
    if (!strcmp(given, value)) return true;
    unsigned char encoded[256];
    char wrapped[sizeof encoded + 16];
    if (strlen(value) > sizeof encoded / 2) return false;
    EVP_EncodeBlock(encoded, (const unsigned char *)value, (int)strlen(value));
    snprintf(wrapped, sizeof wrapped, "=?base64?%s?=", encoded);
    return !strcmp(given, wrapped);
}

static bool check_header(tw_call *call, const char *name, const char *value) {
    const char *given = header(call, name);
    if (!over_http(call) || !value || (given && spells(given, value))) return true;
    char message[256];
    snprintf(message, sizeof message, "Header mismatch: %s must be \"%.100s\", as in the body", name, value);
    return reject(call, HEADER_MISMATCH, message);
}

static bool check_era(tw_call *call, const char *method) {
    const cJSON *meta = tw_member(call->params, "_meta");
    const char *version = tw_text_in(meta, META("protocolVersion"));
    const char *declared = header(call, "mcp-protocol-version");
    if (!version && !strcmp(method, "initialize")) return true;
    if (version && !(check_header(call, "mcp-protocol-version", version) && check_version(call, version)))
        return false;
    if (declared && !check_version(call, declared)) return false;
    call->stateless = version_index(version ? version : declared) == 0 || !strcmp(method, "server/discover");
    if (!call->stateless) return true;
    if (!version || !cJSON_IsObject(tw_member(meta, META("clientCapabilities"))))
        return reject(call, TW_RPC_PARAMS,
                      "_meta needs " META("protocolVersion") " and " META("clientCapabilities"));
    const char *tool = strcmp(method, "tools/call") ? NULL : tw_text_in(call->params, "name");
    return check_header(call, "mcp-method", method) && check_header(call, "mcp-name", tool);
}

/* ---- Who is speaking ---- */

/* "RANDOM.NAME". It only tells whose request a cancellation means; access is the token's business. */
static void make_session_id(tw_session *session, const char *name) {
    unsigned long long random = 0;
    if (getrandom(&random, sizeof random, 0) < 0) return;
    pthread_mutex_lock(&session->lock);
    snprintf(session->mcp_session, sizeof session->mcp_session, "%016llx.%s", random, name);
    for (char *c = session->mcp_session; *c; c++)
        if (*c <= ' ' || *c > '~') *c = '-';
    pthread_mutex_unlock(&session->lock);
}

static void name_author(tw_call *call) {
    const cJSON *client = tw_member(tw_member(call->params, "_meta"), META("clientInfo"));
    const char *name = tw_text_in(client, "name"), *id = header(call, "mcp-session-id");
    if (!name && id && strchr(id, '.')) name = strchr(id, '.') + 1;
    if (name && *name) tw_author_name(call->author, name, call->session->number);
}

/* ---- Requests ---- */

static cJSON *server_info(void) {
    cJSON *info = cJSON_CreateObject();
    cJSON_AddStringToObject(info, "name", "tonewire");
    cJSON_AddStringToObject(info, "title", "Tonewire");
    cJSON_AddStringToObject(info, "version", TW_VERSION);
    return info;
}

static void add_offer(cJSON *result) {
    cJSON_AddObjectToObject(cJSON_AddObjectToObject(result, "capabilities"), "tools");
    cJSON_AddStringToObject(result, "instructions", tw_tools_instructions);
}

static void add_cache_hints(tw_call *call) {
    if (!call->stateless) return;
    cJSON_AddNumberToObject(call->result, "ttlMs", CACHE_MS);
    cJSON_AddStringToObject(call->result, "cacheScope", "private");
}

static void initialize(tw_call *call) {
    const char *asked = tw_text_in(call->params, "protocolVersion");
    const char *name = tw_text_in(tw_member(call->params, "clientInfo"), "name");
    if (!asked) {
        tw_fail(&call->error, TW_ERROR_INVALID, "protocolVersion is missing");
        return;
    }
    tw_session_rename(call->session, name && *name ? name : "agent");
    if (over_http(call)) make_session_id(call->session, name ? name : "");
    cJSON_AddStringToObject(call->result, "protocolVersion", version_index(asked) > 0 ? asked : versions[1]);
    cJSON_AddItemToObject(call->result, "serverInfo", server_info());
    add_offer(call->result);
}

static void discover(tw_call *call) {
    cJSON_AddItemToObject(call->result, "supportedVersions",
                          cJSON_CreateStringArray(versions, VERSION_COUNT));
    add_offer(call->result);
    add_cache_hints(call);
}

static void list_tools(tw_call *call) {
    const char *cursor = tw_text_in(call->params, "cursor");
    if (cursor && *cursor) {
        tw_fail(&call->error, TW_ERROR_INVALID, "unknown cursor: the list has one page");
        return;
    }
    cJSON_AddItemToObject(call->result, "tools", tw_tools_list(call->engine, call->session->read_only));
    add_cache_hints(call);
}

static void call_tool(tw_call *call) {
    const char *name = tw_text_in(call->params, "name");
    const cJSON *arguments = tw_member(call->params, "arguments");
    const cJSON *token = tw_member(tw_member(call->params, "_meta"), "progressToken");
    if (!name || (arguments && !cJSON_IsObject(arguments) && !cJSON_IsNull(arguments))) {
        tw_fail(&call->error, TW_ERROR_INVALID, "tools/call takes a name, and an object of arguments");
        return;
    }
    name_author(call);
    call->method = tw_tools_find(name, &call->error);
    call->params = arguments;
    call->for_agent = true;
    if (cJSON_IsString(token) || cJSON_IsNumber(token)) call->progress_token = token;
}

/* Over HTTP the request is on another connection, with the same session id. */
static void cancel(tw_call *call) {
    const cJSON *id = tw_member(call->params, "requestId");
    const char *own = header(call, "mcp-session-id");
    if (!id) return;
    tw_session_cancel(call->session, id);
    pthread_mutex_lock(&call->protocol->lock);
    for (tw_session *session = call->protocol->sessions; own && session; session = session->next) {
        const char *theirs = tw_text_in(session->headers, "mcp-session-id");
        if (theirs && !strcmp(theirs, own)) tw_session_cancel(session, id);
    }
    pthread_mutex_unlock(&call->protocol->lock);
}

static void farewell(tw_call *call) {
    static const tw_method nothing = {TW_MCP_FAREWELL, .flags = TW_COMES_LAST};
    tw_session_cancel_long_work(call->session);
    call->method = &nothing;
}

static void route(tw_call *call, const char *method) {
    static const struct {
        const char *name;
        void (*answer)(tw_call *call);
        bool stateless, stateful;
    } rows[] = {{"tools/call", call_tool, true, true},
                {"tools/list", list_tools, true, true},
                {"server/discover", discover, true, false},
                {"initialize", initialize, false, true},
                {"ping", NULL, false, true},
                {TW_MCP_FAREWELL, farewell, false, true}};
    if (!call->id && !strcmp(method, "notifications/cancelled")) cancel(call);
    if (cJSON_IsNull(call->id)) reject(call, TW_RPC_REQUEST, "id must be a string or a number");
    if (!call->id || call->error.id || !check_era(call, method)) return;
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        if (strcmp(rows[i].name, method) != 0 || !(call->stateless ? rows[i].stateless : rows[i].stateful))
            continue;
        if (rows[i].answer) rows[i].answer(call);
        return;
    }
    call->code = TW_RPC_METHOD;
    if (call->stateless) call->status = 404;
    tw_fail(&call->error, TW_ERROR_NOT_FOUND, "Method not found: %.80s", method);
}

/* ---- Answers ---- */

/* Over HTTP, the first message that is not the answer turns the response into Server-Sent Events. */
static void send_event(tw_session *session, const char *text, bool last) {
    static const tw_pair headers[] = {{"X-Accel-Buffering", "no"}, {0}};
    static const char head[] = "event: message\ndata: ";
    tw_message messages[] = {
        {head, sizeof head - 1, .status = 200, .media_type = "text/event-stream", .headers = headers},
        {.data = text, .size = text ? strlen(text) : 0},
        {"\n\n", 2, .last = last}};
    if (text)
        tw_session_send(session, messages, 3);
    else
        tw_session_send(
            session,
            &(tw_message){":\n\n", 3, .status = 200, .media_type = "text/event-stream", .last = true}, 1);
}

static void send_text(tw_session *session, const char *text) {
    if (text) tw_session_send(session, &(tw_message){.data = text, .size = strlen(text)}, 1);
}

static void progress(tw_call *call, double done, double total, const char *doing) {
    /* MCP wants progress to grow with every notification. */
    if (!call->progress_token || done <= call->reported_done || call->task.cancelled) return;
    call->reported_done = done;
    cJSON *params = cJSON_CreateObject();
    cJSON_AddItemToObject(params, "progressToken", cJSON_Duplicate(call->progress_token, false));
    cJSON_AddNumberToObject(params, "progress", done);
    if (total > 0) cJSON_AddNumberToObject(params, "total", total);
    if (doing) cJSON_AddStringToObject(params, "message", doing);
    char *text = tw_rpc_notification("notifications/progress", params);
    if (text && over_http(call))
        send_event(call->session, text, false);
    else
        send_text(call->session, text);
    free(text);
}

static void conclude(tw_call *call) {
    if (call->task.cancelled) return; /* a cancelled request gets no answer */
    if (call->method) tw_tools_present(call);
    if (call->stateless && !call->error.id) {
        cJSON_AddStringToObject(call->result, "resultType", "complete");
        cJSON_AddItemToObject(cJSON_AddObjectToObject(call->result, "_meta"), META("serverInfo"),
                              server_info());
    }
    if (call->code == TW_RPC_PARSE || call->code == TW_RPC_REQUEST) call->status = 400;
    tw_rpc_write_answer(call);
}

static void deliver(tw_envelope *envelope) {
    tw_session *session = envelope->session;
    const tw_call *first = envelope->calls;
    char *text = tw_rpc_join_answers(envelope);
    int status = first->status && !envelope->batch ? first->status : 200;
    const tw_pair headers[] = {{*session->mcp_session ? "Mcp-Session-Id" : NULL, session->mcp_session}, {0}};
    if (tw_session_converses(session))
        send_text(session, text);
    else if (session->answering || (!text && first->id))
        send_event(session, text, true);
    else
        tw_http_send_json(session, text ? status : 202, text, headers);
    free(text);
}

const tw_dialect tw_mcp_dialect = {route, progress, conclude, deliver};

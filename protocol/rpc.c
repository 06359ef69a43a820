/* JSON-RPC 2.0's envelope: requests, notifications, batches and errors. MCP travels in it too. */
#include <stdlib.h>
#include <string.h>

#include "engine/json.h"
#include "protocol/session.h"

enum { FIRST_OWN_CODE = 1000 };

const char *const tw_error_names[] = {"ok",      "invalid",  "not_found", "bad_file", "unsupported",
                                      "denied",  "conflict", "limit",     "busy",     "cancelled",
                                      "timeout", "io",       "memory",    "device",   NULL};

int tw_rpc_code(tw_error_id id) {
    return id == TW_ERROR_INVALID ? TW_RPC_PARAMS : FIRST_OWN_CODE + (int)id;
}

/* ---- An id goes back as it was spelled, which a double cannot promise. The text is known to be JSON. ----
 */

typedef struct cursor {
    const char *at, *end;
} cursor;

/* Moves to the next comma, colon or closing bracket that is not inside a value. */
static void skip_value(cursor *text) {
    for (int depth = 0; text->at < text->end; text->at++) {
        char c = *text->at;
        if (!depth && (c == ',' || c == ':' || c == ']' || c == '}')) return;
        depth += (c == '{' || c == '[') - (c == '}' || c == ']');
        if (c != '"') continue;
        for (text->at++; *text->at != '"'; text->at++)
            if (*text->at == '\\') text->at++;
    }
}

static void skip_past(cursor *text, char c) {
    while (text->at < text->end && *text->at++ != c) {
    }
}

/* The text of `member`, which is one of the members of `object`, the next value in the text. */
static char *spelling(cursor text, const cJSON *object, const cJSON *member) {
    skip_past(&text, '{');
    for (const cJSON *each = object->child;; each = each->next) {
        skip_value(&text);
        const char *first = ++text.at;
        skip_value(&text);
        const char *end = text.at++;
        if (each != member) continue;
        while ((unsigned char)*first <= ' ')
            first++;
        while ((unsigned char)end[-1] <= ' ')
            end--;
        return strndup(first, (size_t)(end - first));
    }
}

/* ---- In ---- */

static void refuse(tw_call *call, int code, const tw_error *error) {
    call->code = code;
    call->error = *error;
    if (!call->id_text) call->id_text = strdup("null");
}

static bool check_request(const cJSON *request, tw_error *error) {
    const cJSON *params = tw_member(request, "params");
    const char *version = tw_text_in(request, "jsonrpc");
    if (!tw_json_check_keys(request, "a request", TW_NAMES("jsonrpc", "id", "method", "params"), error))
        return false;
    if (!version || strcmp(version, "2.0") != 0)
        return tw_fail(error, TW_ERROR_INVALID, "a request needs \"jsonrpc\": \"2.0\"");
    if (!tw_text_in(request, "method")) return tw_fail(error, TW_ERROR_INVALID, "method must be a string");
    return !params || cJSON_IsObject(params) || cJSON_IsArray(params) ||
           tw_fail(error, TW_ERROR_INVALID, "params must be an object");
}

static void read_request(tw_call *call, const cJSON *request, cursor text) {
    tw_error error = {TW_ERROR_INVALID, "id must be a string, a number or null"};
    const cJSON *id = cJSON_IsObject(request) ? tw_member(request, "id") : NULL;
    if (cJSON_IsString(id) || cJSON_IsNumber(id) || cJSON_IsNull(id)) {
        call->id = id;
        call->id_text = spelling(text, request, id);
    }
    if (id != call->id || !check_request(request, &error)) {
        refuse(call, TW_RPC_REQUEST, &error);
        return;
    }
    const cJSON *params = tw_member(request, "params");
    call->params = cJSON_IsObject(params) ? params : NULL;
    call->session->dialect->route(call, tw_text_in(request, "method"));
    if (!call->error.id && cJSON_IsArray(params) && params->child)
        tw_fail(&call->error, TW_ERROR_INVALID, "params go by name, in an object, not by position");
}

static void refuse_message(tw_session *session, int code, const tw_error *error) {
    tw_envelope *envelope = tw_envelope_create(session, NULL, 0, 1);
    if (!envelope) return;
    refuse(envelope->calls, code, error);
    tw_envelope_submit(envelope);
}

static bool check_batch(int count, tw_error *error) {
    if (count == 0) return tw_fail(error, TW_ERROR_INVALID, "a batch must not be empty");
    return count <= TW_MAX_BATCH ||
           tw_fail(error, TW_ERROR_LIMIT, "a batch of %d is over the limit of %d requests", count,
                   TW_MAX_BATCH);
}

void tw_rpc_receive(tw_session *session, const char *text, size_t size) {
    tw_error error;
    if (size > TW_MAX_REQUEST) {
        tw_fail(&error, TW_ERROR_LIMIT, "a request is limited to %d MiB", TW_MAX_REQUEST >> 20);
        refuse_message(session, TW_RPC_REQUEST, &error);
        return;
    }
    cJSON *json = tw_json_parse(size ? text : "", size, &error);
    bool batch = cJSON_IsArray(json);
    int count = batch ? cJSON_GetArraySize(json) : 1;
    if (!json || !check_batch(count, &error)) {
        refuse_message(session, json ? TW_RPC_REQUEST : TW_RPC_PARSE, &error);
        cJSON_Delete(json);
        return;
    }
    tw_envelope *envelope = tw_envelope_create(session, json, size, count);
    if (!envelope) return;
    envelope->batch = batch;
    cursor rest = {text, text + size};
    if (batch) skip_past(&rest, '[');
    const cJSON *request = batch ? json->child : json;
    for (int i = 0; i < count; i++, request = request->next) {
        read_request(&envelope->calls[i], request, rest);
        if (!request->next) break;
        skip_value(&rest);
        rest.at++;
    }
    tw_envelope_submit(envelope);
}

/* ---- Out ---- */

static cJSON *error_json(int code, const tw_error *error, const char *field, cJSON *data) {
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "code", code ? code : tw_rpc_code(error->id));
    cJSON_AddStringToObject(json, "message", error->message);
    if (!data) {
        data = cJSON_CreateObject();
        cJSON_AddStringToObject(data, "id", tw_error_names[error->id]);
        if (*field) cJSON_AddStringToObject(data, "field", field);
    }
    cJSON_AddItemToObject(json, "data", data);
    return json;
}

/* Takes over `body`. */
static char *print_message(const char *key, cJSON *value, const char *body_key, cJSON *body) {
    cJSON *message = cJSON_CreateObject();
    cJSON_AddItemToObjectCS(message, "jsonrpc", cJSON_CreateStringReference("2.0"));
    cJSON_AddItemToObjectCS(message, key, value);
    cJSON_AddItemToObjectCS(message, body_key, body);
    char *text = tw_json_print(message, false);
    cJSON_Delete(message);
    return text;
}

char *tw_rpc_notification(const char *method, cJSON *params) {
    return print_message("method", cJSON_CreateStringReference(method), "params", params);
}

char *tw_protocol_refusal(const tw_error *error) {
    return print_message("id", cJSON_CreateNull(), "error", error_json(0, error, "", NULL));
}

void tw_rpc_write_answer(tw_call *call) {
    if (!call->id_text) return;
    if (!call->error.id) {
        call->answer = print_message("id", cJSON_CreateRaw(call->id_text), "result", call->result);
        call->result = NULL;
        if (call->answer) return;
        tw_fail(&call->error, TW_ERROR_MEMORY, "out of memory for the answer");
    }
    cJSON *error = error_json(call->code, &call->error, call->field, call->error_data);
    call->error_data = NULL;
    call->answer = print_message("id", cJSON_CreateRaw(call->id_text), "error", error);
}

char *tw_rpc_join_answers(tw_envelope *envelope) {
    char *text = NULL;
    if (!envelope->batch) {
        text = envelope->calls->answer;
        envelope->calls->answer = NULL;
        return text;
    }
    size_t size = 0;
    for (int i = 0; i < envelope->count; i++)
        if (envelope->calls[i].answer) size += strlen(envelope->calls[i].answer) + 1;
    if (!size || !(text = malloc(size + 2))) return NULL;
    char *end = text;
    for (int i = 0; i < envelope->count; i++)
        if (envelope->calls[i].answer) end = stpcpy(stpcpy(end, ","), envelope->calls[i].answer);
    text[0] = '[';
    memcpy(end, "]", 2);
    return text;
}

/* ---- The plain dialect ---- */

static void route(tw_call *call, const char *name) {
    if (!(call->method = tw_method_find(name, &call->error))) call->code = TW_RPC_METHOD;
}

/* Leaves the call its picture only if that is to follow as a binary message. */
static bool place_picture(tw_call *call, tw_error *error) {
    if (atomic_fetch_add(&call->envelope->answer_size, call->picture.size) + call->picture.size >
        TW_MAX_ANSWER)
        return tw_fail(error, TW_ERROR_LIMIT, "the pictures of one answer are limited to %d MiB; give a path",
                       TW_MAX_ANSWER >> 20);
    return tw_flag_in(call->params, "binary", false) ||
           tw_add_base64(call->result, "data", &call->picture, error);
}

static void conclude(tw_call *call) {
    if (call->picture.data) {
        bool placed = call->id && !call->error.id && place_picture(call, &call->error);
        if (!placed || tw_member(call->result, "data")) {
            free(call->picture.data);
            call->picture = (tw_bytes){0};
        }
    }
    tw_rpc_write_answer(call);
}

static void send_with_pictures(const tw_envelope *envelope, const char *text) {
    tw_message messages[1 + envelope->count];
    messages[0] = (tw_message){.data = text, .size = strlen(text)};
    int count = 1;
    for (const tw_call *call = envelope->calls; call < envelope->calls + envelope->count; call++)
        if (call->picture.data && !call->error.id)
            messages[count++] = (tw_message){call->picture.data, call->picture.size, .binary = true};
    tw_session_send(envelope->session, messages, count);
}

static void deliver(tw_envelope *envelope) {
    char *text = tw_rpc_join_answers(envelope);
    if (!tw_session_converses(envelope->session))
        tw_http_send_json(envelope->session, text ? 200 : 204, text, NULL);
    else if (text)
        send_with_pictures(envelope, text);
    free(text);
}

const tw_dialect tw_rpc_dialect = {.route = route, .conclude = conclude, .deliver = deliver};

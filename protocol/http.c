/* The plain HTTP routes: captures and the MJPEG view, which are methods in disguise, and uploads. */
#include <stdlib.h>
#include <string.h>

#include "engine/json.h"
#include "image/file.h"
#include "protocol/query.h"
#include "protocol/session.h"

static int status_of(tw_error_id id) {
    switch (id) {
    case TW_ERROR_INVALID:
    case TW_ERROR_LIMIT: return 400;
    case TW_ERROR_DENIED: return 403;
    case TW_ERROR_NOT_FOUND: return 404;
    case TW_ERROR_CONFLICT: return 409;
    case TW_ERROR_BAD_FILE:
    case TW_ERROR_UNSUPPORTED: return 422;
    case TW_ERROR_BUSY:
    case TW_ERROR_CANCELLED:
    case TW_ERROR_TIMEOUT: return 503;
    default: return 500;
    }
}

void tw_http_send_json(tw_session *session, int status, const char *text, const tw_pair *headers) {
    tw_message message = {.data = text,
                          .size = text ? strlen(text) : 0,
                          .status = status,
                          .media_type = text ? "application/json" : NULL,
                          .headers = headers,
                          .last = true};
    tw_session_send(session, &message, 1);
}

static void refuse(tw_session *session, const tw_error *error) {
    char *text = tw_protocol_refusal(error);
    bool too_large = session->route == TW_ROUTE_UPLOAD && error->id == TW_ERROR_LIMIT;
    tw_http_send_json(session, too_large ? 413 : status_of(error->id), text, NULL);
    free(text);
}

/* ---- Captures and the live view ---- */

static void deliver_capture(tw_envelope *envelope) {
    const tw_call *call = envelope->calls;
    if (call->error.id) {
        refuse(envelope->session, &call->error);
        return;
    }
    char frame[24], revision[24];
    snprintf(frame, sizeof frame, "%.0f", tw_number_in(call->result, "frame", 0));
    snprintf(revision, sizeof revision, "%.0f", tw_number_in(call->result, "revision", 0));
    tw_pair headers[] = {
        {"Tonewire-Frame", frame},
        {"Tonewire-Revision", revision},
        {"Tonewire-Converged", tw_flag_in(call->result, "converged", false) ? "true" : "false"},
        {0}};
    tw_message message = {call->picture.data, call->picture.size,
                          .status = 200,      .media_type = tw_format_media_type(call->format),
                          .headers = headers, .last = true};
    tw_session_send(envelope->session, &message, 1);
}

static void deliver_mjpeg(tw_envelope *envelope) {
    static const char boundary[] = "--" TW_MJPEG_BOUNDARY "\r\n";
    static const tw_pair headers[] = {{"X-Accel-Buffering", "no"}, {0}};
    tw_message message = {boundary, sizeof boundary - 1, .status = 200, .headers = headers,
                          .media_type = "multipart/x-mixed-replace; boundary=" TW_MJPEG_BOUNDARY};
    if (envelope->calls->error.id)
        refuse(envelope->session, &envelope->calls->error);
    else
        tw_session_send(envelope->session, &message, 1);
}

const tw_dialect tw_capture_dialect = {.deliver = deliver_capture},
                 tw_mjpeg_dialect = {.deliver = deliver_mjpeg};

/* The route says the format, and a GET writes nothing. */
static bool fit_to_route(cJSON *params, const char *route, tw_error *error) {
    tw_format format, asked;
    if (!tw_format_parse(route ? route : "", &format, error)) return false;
    for (const char *const *name = TW_NAMES("path", "overwrite", "binary", "stats"); *name; name++)
        if (tw_member(params, *name))
            return tw_fail(error, TW_ERROR_INVALID, "%s is for frame.capture, not for a GET", *name);
    const char *named = tw_text_in(params, "format");
    if (named && (!tw_format_parse(named, &asked, NULL) || asked != format))
        return tw_fail(error, TW_ERROR_INVALID, "format must be %s on this route", tw_format_name(format));
    cJSON_DeleteItemFromObjectCaseSensitive(params, "format");
    cJSON_AddStringToObject(params, "format", tw_format_name(format));
    return true;
}

void tw_http_receive_query(tw_session *session) {
    bool captures = session->route == TW_ROUTE_CAPTURE;
    const tw_method *method = tw_method_find(captures ? "frame.capture" : "stream.start", NULL);
    tw_error error = {TW_ERROR_MEMORY, "out of memory"};
    cJSON *params = tw_query_string_params(method->params, session->query, &error);
    tw_envelope *envelope = params ? tw_envelope_create(session, params, 0, 1) : NULL;
    if (!envelope) {
        refuse(session, &error);
        return;
    }
    tw_call *call = envelope->calls;
    call->method = method;
    call->params = params;
    if (captures) fit_to_route(params, session->path, &call->error);
    tw_envelope_submit(envelope);
}

/* ---- Uploads ---- */

static bool finish_upload(tw_session *session, tw_error *error) {
    char path[PATH_MAX];
    size_t size;
    if (!tw_upload_finish(session->upload, path, &size, error)) return false;
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "path", path);
    cJSON_AddStringToObject(json, "name", tw_path_name(path));
    cJSON_AddNumberToObject(json, "bytes", (double)size);
    char *text = tw_json_print(json, false);
    tw_http_send_json(session, 200, text, NULL);
    free(text);
    cJSON_Delete(json);
    return true;
}

static bool take_piece(tw_session *session, const void *data, size_t size, tw_error *error) {
    if (session->read_only)
        return tw_fail(error, TW_ERROR_DENIED, "uploads are not allowed: the server is read-only");
    if (!session->upload)
        session->upload =
            tw_upload_begin(session->protocol->folders, tw_text_in(session->query, "name"), error);
    return session->upload &&
           (size ? tw_upload_append(session->upload, data, size, error) : finish_upload(session, error));
}

void tw_http_receive_upload(tw_session *session, const void *data, size_t size) {
    tw_error error;
    if (session->answering || take_piece(session, data, size, &error)) return;
    tw_upload_drop(session->upload); /* so that nothing is left by the time that the client hears */
    session->upload = NULL;
    refuse(session, &error);
}

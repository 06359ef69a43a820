/* The daemon, and the connection itself. */
#include "engine/json.h"
#include "engine/measure/quality.h"
#include "engine/measure/sweep.h"
#include "engine/measure/tune.h"
#include "protocol/methods/shared.h"
#include "protocol/session.h"

static bool discover(tw_call *call, tw_error *error) {
    (void)error;
    cJSON_Delete(call->result);
    call->result = tw_openrpc_document(call->engine);
    return true;
}

static void add_limits(cJSON *limits, const tw_call *call, const tw_device_info *device) {
    bool device_is_smaller = device && device->max_size < TW_IMAGE_MAX_SIDE;
    const struct {
        const char *name;
        double value;
    } rows[] = {{"side", device_is_smaller ? device->max_size : TW_IMAGE_MAX_SIDE},
                {"memory_bytes", (double)tw_engine_memory_budget(call->engine)},
                {"request_bytes", TW_MAX_REQUEST},
                {"answer_bytes", TW_MAX_ANSWER},
                {"upload_bytes", TW_MAX_UPLOAD},
                {"uploads_total_bytes", (double)TW_MAX_UPLOADS_TOTAL},
                {"nesting", TW_JSON_MAX_DEPTH},
                {"batch", TW_MAX_BATCH},
                {"waiting_requests", TW_MAX_WAITING},
                {"waiting_bytes", TW_MAX_UNANSWERED},
                {"clients", TW_MAX_CLIENTS},
                {"streams", TW_MAX_FEEDS},
                {"streams_per_client", TW_MAX_SESSION_STREAMS},
                {"warmup", TW_MAX_WARMUP},
                {"samples", TW_MAX_SAMPLES},
                {"long_running", TW_MAX_LONG_RUNNING},
                {"long_waiting", TW_MAX_LONG_WAITING},
                {"sweep_cells", TW_SWEEP_MAX_CELLS},
                {"sweep_side", TW_SWEEP_MAX_SHEET},
                {"quality_frames", TW_QUALITY_MAX_FRAMES},
                {"quality_samples", TW_QUALITY_MAX_SAMPLES},
                {"quality_pixels", TW_QUALITY_MAX_PIXELS},
                {"tune_trials", TW_TUNE_MAX_BUDGET},
                {"tune_dimensions", TW_TUNE_MAX_DIMENSIONS},
                {"undo_steps", TW_UNDO_STEPS}};
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++)
        cJSON_AddNumberToObject(limits, rows[i].name, rows[i].value);
}

static void add_device(cJSON *json, const tw_device_info *device) {
    cJSON_AddStringToObject(json, "renderer", device->renderer);
    cJSON_AddStringToObject(json, "version", device->version);
    cJSON_AddBoolToObject(json, "software", device->software);
    cJSON_AddNumberToObject(json, "max_size", device->max_size);
    cJSON_AddNumberToObject(json, "max_msaa", device->max_msaa);
}

static bool describe(tw_call *call, tw_error *error) {
    (void)error;
    tw_device_info found;
    const tw_device_info *device = tw_engine_device(call->engine, &found) ? &found : NULL;
    cJSON *info = call->result;
    cJSON_AddStringToObject(info, "version", TW_VERSION);
    if (device) add_device(cJSON_AddObjectToObject(info, "device"), device);
    cJSON_AddBoolToObject(info, "read_only", call->session->read_only);
    tw_add_float(info, "uptime", (float)(tw_now() - call->protocol->started_at));
    cJSON_AddNumberToObject(info, "clients", call->protocol->clients);
    cJSON *roots = cJSON_AddArrayToObject(info, "roots");
    for (const char *const *root = tw_roots_list(tw_call_origin(call).roots); *root; root++)
        cJSON_AddItemToArray(roots, cJSON_CreateString(*root));
    cJSON_AddStringToObject(info, "capture_dir", tw_folders_captures(call->protocol->folders));
    add_limits(cJSON_AddObjectToObject(info, "limits"), call, device);
    cJSON_AddItemToObject(info, "warnings", tw_engine_warnings(call->engine));
    cJSON_AddItemToObject(info, "passes", tw_engine_pass_files(call->engine));
    cJSON_AddItemToObject(info, "pass_errors", tw_engine_pass_errors(call->engine));
    return true;
}

static bool identify(tw_call *call, tw_error *error) {
    (void)error;
    const char *name = tw_text_in(call->params, "name");
    tw_session_rename(call->session, name);
    tw_author_name(call->author, name, call->session->number);
    cJSON_AddStringToObject(call->result, "author", call->author);
    return true;
}

static bool cancel(tw_call *call, tw_error *error) {
    (void)error;
    cJSON_AddBoolToObject(call->result, "found",
                          tw_session_cancel(call->session, tw_member(call->params, "id")));
    return true;
}

const tw_method tw_system_methods[] = {
    {"rpc.discover", "The OpenRPC document: every method, notification and parameter.", .work = discover},
    {"system.info", "The version, the device, the limits and recent warnings.",
     .result = TW_FIELDS(
         TW_NEED("version", NULL, TW_STRING),
         TW_MAY("device", "Absent until there is an OpenGL context.",
                TW_OBJECT(TW_NEED("renderer", NULL, TW_STRING), TW_NEED("version", NULL, TW_STRING),
                          TW_NEED("software", NULL, TW_BOOLEAN), TW_NEED("max_size", NULL, TW_INTEGER),
                          TW_NEED("max_msaa", NULL, TW_INTEGER))),
         TW_NEED("read_only", NULL, TW_BOOLEAN), TW_NEED("uptime", "Seconds.", TW_NUMBER),
         TW_NEED("clients", NULL, TW_INTEGER),
         TW_NEED("roots", "The folders that clients may read.", TW_ARRAY(TW_STRING)),
         TW_NEED("capture_dir", "The folder that they may write in.", TW_STRING),
         TW_NEED("limits", NULL, TW_MAP(TW_INTEGER)), TW_NEED("warnings", NULL, TW_ARRAY(TW_STRING)),
         TW_NEED("passes", "The files of the user's passes.", TW_ARRAY(TW_STRING)),
         TW_NEED("pass_errors", "Why the user's passes do not compile now.", TW_ARRAY(TW_STRING))),
     .flags = TW_AWAITS_DEVICE, .start = describe},
    {"session.identify", "Names this connection, so that events can say who changed what.",
     "Over POST it holds for the rest of the batch.",
     .params = TW_FIELDS(TW_NEED("name", NULL, TW_STRING_UP_TO(TW_AUTHOR_SIZE - 16))),
     .result =
         TW_FIELDS(TW_NEED("author", "The name as events give it: a WebSocket's gets a number.", TW_STRING)),
     .start = identify},
    {"request.cancel", "Cancels one of this connection's requests, which is then answered as `cancelled`.",
     "It overtakes whatever is waiting. Work that is nearly done may still succeed.",
     .params = TW_FIELDS(TW_NEED("id", "The request's.", TW_EITHER({TW_STRING}, {TW_NUMBER}))),
     .result = TW_FIELDS(TW_NEED("found", "False if it has been answered already.", TW_BOOLEAN)),
     .flags = TW_NEEDS_SOCKET | TW_OVERTAKES, .start = cancel},
    {0}};

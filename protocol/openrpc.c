/* The method table as an OpenRPC document. */
#include "protocol/session.h"

static cJSON *descriptor(const char *name, const char *help, bool required, cJSON *schema) {
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "name", name);
    if (help) cJSON_AddStringToObject(json, "description", help);
    if (required) cJSON_AddTrueToObject(json, "required");
    cJSON_AddItemToObject(json, "schema", schema);
    return json;
}

static cJSON *notification_json(tw_schema_writer *writer, const tw_method *method) {
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "name", method->name);
    cJSON_AddStringToObject(json, "summary", method->summary);
    if (method->details) cJSON_AddStringToObject(json, "description", method->details);
    cJSON_AddStringToObject(json, "paramStructure", "by-name");
    cJSON *params = cJSON_AddArrayToObject(json, "params");
    const tw_schema *fields[TW_MAX_FIELDS];
    int count = tw_schema_fields(method->params, fields);
    /* OpenRPC wants the required ones first. */
    for (int required = 1; required >= 0; required--)
        for (int i = 0; i < count; i++)
            if (tw_schema_requires(method->params, fields[i]) == required)
                cJSON_AddItemToArray(params, descriptor(fields[i]->name, fields[i]->help, required,
                                                        tw_schema_json(writer, fields[i])));
    return json;
}

static cJSON *method_json(tw_schema_writer *writer, const tw_method *method) {
    cJSON *json = notification_json(writer, method);
    cJSON *result = method->result ? tw_schema_object_json(writer, method->result)
                                   : tw_schema_json(writer, &(tw_schema){TW_ANY_OBJECT});
    cJSON_AddItemToObject(json, "result", descriptor("result", NULL, false, result));
    if (method->flags & TW_CHANGES) cJSON_AddTrueToObject(json, "x-changes-state");
    if (method->flags & TW_NEEDS_SOCKET) cJSON_AddTrueToObject(json, "x-needs-websocket");
    if (method->tool) cJSON_AddStringToObject(json, "x-mcp-tool", method->tool);
    return json;
}

static cJSON *errors_json(void) {
    cJSON *json = cJSON_CreateObject();
    for (tw_error_id id = TW_ERROR_INVALID; tw_error_names[id]; id++) {
        cJSON *error = cJSON_AddObjectToObject(json, tw_error_names[id]);
        cJSON_AddNumberToObject(error, "code", tw_rpc_code(id));
        cJSON_AddStringToObject(error, "message", tw_error_names[id]);
    }
    return json;
}

cJSON *tw_openrpc_document(tw_engine *engine) {
    cJSON *document = cJSON_CreateObject();
    cJSON_AddStringToObject(document, "openrpc", "1.3.2");
    cJSON *info = cJSON_AddObjectToObject(document, "info");
    cJSON_AddStringToObject(info, "title", "Tonewire");
    cJSON_AddStringToObject(info, "description",
                            "See and steer an HDR post stack, by WebSocket or POST at /rpc.");
    cJSON_AddStringToObject(info, "version", TW_VERSION);

    cJSON *methods = cJSON_AddArrayToObject(document, "methods");
    cJSON *notifications = cJSON_AddArrayToObject(document, "x-notifications");
    cJSON *components = cJSON_AddObjectToObject(document, "components");
    tw_schema_writer writer = {.engine = engine,
                               .components = cJSON_AddObjectToObject(components, "schemas")};
    for (const tw_method *method = NULL; (method = tw_method_next(method));)
        cJSON_AddItemToArray(methods, method_json(&writer, method));
    for (const tw_method *notification = tw_notifications; notification->name; notification++)
        cJSON_AddItemToArray(notifications, notification_json(&writer, notification));
    cJSON_AddItemToObject(components, "errors", errors_json());
    return document;
}

#include "protocol/tools.h"

#include <stdlib.h>
#include <string.h>

#include "engine/json.h"
#include "engine/names.h"

/* The list is in the model's context all the time. With its envelope it stays under 16 kB. */
enum { LIST_BYTES = 15750 };

const char tw_tools_instructions[] =
    "Tonewire runs an HDR post stack (TAA, exposure, bloom, grading, tone maps) on a scene or a picture. "
    "A person may be watching, and can undo what you do. Steer by numbers, and confirm by eye: stats for "
    "exposure and clipping, measure_quality for TAA, sweep to try lists of values in one call, tune to "
    "search for them, capture to look. `set` tries values without keeping them; set_params keeps them. "
    "Plain capture, stats and probe show the live frame, once TAA and auto exposure have settled. All "
    "else is rendered aside, at frame 0 unless you give `frame`.";

static bool offers(const tw_method *method, bool read_only) {
    return method->tool && !(read_only && (method->flags & TW_CHANGES));
}

/* A read-only server offers no field that writes. */
static void drop_writing_fields(cJSON *schema) {
    cJSON *properties = cJSON_GetObjectItemCaseSensitive(schema, "properties");
    for (const char *const *name = TW_NAMES("path", "overwrite", "apply"); *name; name++)
        cJSON_DeleteItemFromObjectCaseSensitive(properties, *name);
}

static cJSON *tool_json(tw_schema_writer *writer, const tw_method *method, bool read_only) {
    cJSON *tool = cJSON_CreateObject();
    cJSON_AddStringToObject(tool, "name", method->tool);
    char description[1024];
    snprintf(description, sizeof description, "%s %s", method->summary, method->advice);
    cJSON_AddStringToObject(tool, "description", description);
    cJSON *schema = tw_schema_object_json(writer, method->params);
    if (read_only) drop_writing_fields(schema);
    cJSON_AddItemToObject(tool, "inputSchema", schema);

    cJSON *hints = cJSON_AddObjectToObject(tool, "annotations");
    bool changes = (method->flags & TW_CHANGES) || (!read_only && tw_schema_field(method->params, "apply"));
    cJSON_AddBoolToObject(hints, "readOnlyHint", !changes);
    if (changes)
        cJSON_AddBoolToObject(hints, "destructiveHint", tw_schema_field(method->params, "overwrite") != NULL);
    cJSON_AddFalseToObject(hints, "openWorldHint");
    return tool;
}

static cJSON *list_tools(tw_engine *engine, bool read_only, size_t param_room) {
    cJSON *tools = cJSON_CreateArray();
    tw_schema_writer writer = {.engine = engine, .brief = true, .param_room = param_room};
    for (const tw_method *method = NULL; (method = tw_method_next(method));)
        if (offers(method, read_only)) cJSON_AddItemToArray(tools, tool_json(&writer, method, read_only));
    return tools;
}

/* Hosts and passes add parameters, so those get only the room that all else leaves. */
cJSON *tw_tools_list(tw_engine *engine, bool read_only) {
    cJSON *bare = list_tools(engine, read_only, 0);
    size_t used = tw_member_size("tools", bare);
    cJSON_Delete(bare);
    return list_tools(engine, read_only, used < LIST_BYTES ? LIST_BYTES - used : 0);
}

const tw_method *tw_tools_find(const char *name, tw_error *error) {
    tw_nearest nearest = {.typed = name};
    for (const tw_method *method = NULL; (method = tw_method_next(method));) {
        if (!method->tool) continue;
        if (!strcmp(method->tool, name)) return method;
        tw_nearest_offer(&nearest, method->tool);
    }
    tw_fail(error, TW_ERROR_INVALID, "unknown tool \"%.80s\"%s", name, tw_nearest_hint(&nearest));
    return NULL;
}

static cJSON *add_block(cJSON *content, const char *type) {
    cJSON *block = cJSON_CreateObject();
    cJSON_AddStringToObject(block, "type", type);
    cJSON_AddItemToArray(content, block);
    return block;
}

/* There is no structuredContent, because some clients then drop the image. */
static bool add_findings(tw_call *call, cJSON *content, tw_error *error) {
    if (call->picture.data) {
        cJSON *image = add_block(content, "image");
        cJSON_AddStringToObject(image, "mimeType", tw_format_media_type(call->format));
        if (!tw_add_base64(image, "data", &call->picture, error)) return false;
    }
    for (cJSON *member = call->result->child; member; member = member->next) {
        const tw_schema *field = tw_schema_field(call->method->result, member->string);
        if ((call->method->flags & TW_MEASURES) && field && field->type != TW_TYPE_VALUES)
            tw_json_round(member);
    }
    char *text = tw_json_print(call->result, false);
    if (!text) return tw_fail(error, TW_ERROR_MEMORY, "out of memory");
    cJSON_AddStringToObject(add_block(content, "text"), "text", text);
    free(text);
    return true;
}

void tw_tools_present(tw_call *call) {
    cJSON *result = cJSON_CreateObject(), *content = cJSON_CreateArray();
    if (call->error.id || !add_findings(call, content, &call->error)) {
        cJSON_Delete(content);
        content = cJSON_CreateArray();
        cJSON_AddStringToObject(add_block(content, "text"), "text", call->error.message);
        cJSON_AddTrueToObject(result, "isError");
    }
    cJSON_AddItemToObject(result, "content", content);
    cJSON_Delete(call->result);
    call->result = result;
    call->error.id = TW_OK;
}

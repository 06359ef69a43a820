/* Looks by name, on disk and inline. */
#include "engine/presets.h"
#include "protocol/events.h"
#include "protocol/methods/shared.h"

static bool list(tw_call *call, tw_error *error) {
    (void)error;
    cJSON_AddItemToObject(call->result, "presets", tw_preset_list(call->engine));
    return true;
}

static bool load(tw_call *call, tw_error *error) {
    const char *name = tw_text_in(call->params, "name");
    const cJSON *preset = tw_member(call->params, "preset");
    if (!name == !preset) return tw_fail(error, TW_ERROR_INVALID, "give either name or preset");
    tw_origin origin = tw_call_origin(call);
    tw_settings *look = name ? tw_preset_open(call->engine, name, &origin, error)
                             : tw_preset_parse(call->engine, preset, &origin, error);
    if (!look) return false;
    bool done = tw_call_commit(call, look, error);
    tw_settings_destroy(look);
    return done;
}

static bool announce(tw_call *call, const char *action) {
    const char *name = tw_text_in(call->params, "name");
    cJSON_AddStringToObject(call->result, "name", name);
    tw_events_presets(call, action, name);
    return true;
}

static bool save(tw_call *call, tw_error *error) {
    uint64_t revision;
    tw_settings *look = tw_engine_settings(call->engine, &revision);
    bool saved = tw_preset_save(call->engine, tw_text_in(call->params, "name"), look,
                                tw_flag_in(call->params, "overwrite", false), error);
    tw_settings_destroy(look);
    tw_add_revision(call->result, revision);
    return saved && announce(call, "save");
}

static bool forget(tw_call *call, tw_error *error) {
    return tw_preset_delete(call->engine, tw_text_in(call->params, "name"), error) &&
           announce(call, "delete");
}

static const tw_schema name_fields[] = {TW_NEED("name", NULL, TW_STRING), {0}};

const tw_method tw_presets_methods[] = {
    {"presets.list", "The built-in and saved presets.",
     .result = TW_FIELDS(
         TW_NEED("presets", NULL,
                 TW_ARRAY(TW_OBJECT(TW_INCLUDE(name_fields), TW_NEED("builtin", NULL, TW_BOOLEAN))))),
     .work = list},
    {"presets.load", "Sets every parameter from a preset, as one undo step.", .tool = "load_preset",
     .advice = "Use \"default\" to start afresh.",
     .params = TW_FIELDS(
         TW_MAY("name",
                "default, neutral, filmic, a saved name, a preset file, or a capture that records its look.",
                TW_PATH),
         TW_MAY("preset", "Or a preset file's JSON.", TW_ANY_OBJECT, .plumbing = true),
         TW_INCLUDE(tw_edit_fields)),
     .result = tw_revision_fields, .flags = TW_CHANGES, .lane = TW_LANE_CHANGE, .work = load},
    {"presets.save", "Saves the live look under a name, with every value listed.", .tool = "save_preset",
     .advice = "Use it when a look is finished.",
     .params =
         TW_FIELDS(TW_INCLUDE(name_fields), TW_MAY("overwrite", "Replace one of that name.", TW_BOOLEAN)),
     .result = TW_FIELDS(TW_INCLUDE(tw_revision_fields), TW_INCLUDE(name_fields)), .flags = TW_CHANGES,
     .lane = TW_LANE_CHANGE, .work = save},
    {"presets.delete", "Deletes a saved preset.", .params = name_fields, .result = name_fields,
     .flags = TW_CHANGES, .lane = TW_LANE_CHANGE, .work = forget},
    {0}};

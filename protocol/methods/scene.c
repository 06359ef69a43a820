/* What the loop draws, and from where. */
#include "protocol/methods/shared.h"

static const tw_schema source_fields[] = {
    TW_NEED("name", NULL, TW_STRING),
    TW_NEED("kind", NULL, TW_CHOICE(TW_NAMES("scene", "model", "picture", "frames", "host"))),
    TW_NEED("animated", NULL, TW_BOOLEAN),
    TW_NEED("frames", "In a folder of frames, or in one loop of an animation; else 0.", TW_INTEGER),
    TW_NEED("has_camera", "Whether camera.set can move it.", TW_BOOLEAN),
    TW_NEED("cameras", "Its own; the first is the default.", TW_ARRAY(TW_STRING)),
    {0}};

static void add_source(cJSON *object, const char *key, const tw_source *source) {
    cJSON *json = cJSON_AddObjectToObject(object, key);
    cJSON_AddStringToObject(json, "name", source->name);
    cJSON_AddStringToObject(json, "kind", tw_source_kind_name(source->kind));
    cJSON_AddBoolToObject(json, "animated", source->animated);
    cJSON_AddNumberToObject(json, "frames", (double)source->frame_count);
    cJSON_AddBoolToObject(json, "has_camera", source->ops->camera != NULL);
    cJSON *cameras = cJSON_AddArrayToObject(json, "cameras");
    for (const char *const *name = source->cameras; name && *name; name++)
        cJSON_AddItemToArray(cameras, cJSON_CreateString(*name));
}

static bool list(tw_call *call, tw_error *error) {
    (void)error;
    cJSON *scenes = cJSON_AddArrayToObject(call->result, "scenes");
    for (const tw_builtin *builtin = tw_builtins; builtin->name; builtin++) {
        cJSON *scene = cJSON_CreateObject();
        cJSON_AddStringToObject(scene, "name", builtin->name);
        cJSON_AddStringToObject(scene, "description", builtin->help);
        cJSON_AddItemToArray(scenes, scene);
    }
    tw_shot_from_live(call->engine, &call->shot);
    if (call->shot.source) add_source(call->result, "current", call->shot.source);
    return true;
}

static bool load(tw_call *call, tw_error *error) {
    tw_origin origin = tw_call_origin(call);
    tw_source *source =
        tw_source_open(call->engine, tw_text_in(call->params, "source"), &origin, &call->task, error);
    if (!source) return false;
    tw_edit edit = tw_call_edit(call);
    bool shown = tw_task_check(&call->task, error) && tw_engine_show(call->engine, source, &edit, error);
    tw_add_revision(call->result, edit.revision);
    add_source(call->result, "current", source);
    tw_source_release(source);
    return shown;
}

static const tw_schema camera_fields[] = {
    TW_INCLUDE(tw_revision_fields),
    TW_MAY("name", "The source's camera, which may move with time; absent once it has been changed.",
           TW_STRING),
    TW_NEED("position", NULL, TW_TUPLE(3, TW_NUMBER)),
    TW_NEED("target", NULL, TW_TUPLE(3, TW_NUMBER)),
    TW_NEED("up", NULL, TW_TUPLE(3, TW_NUMBER)),
    TW_NEED("fov", NULL, TW_NUMBER),
    TW_NEED("ortho_height", NULL, TW_NUMBER),
    {0}};

static bool get_camera(tw_call *call, tw_error *error) {
    const tw_shot *shot = &call->shot;
    tw_shot_from_live(call->engine, &call->shot);
    tw_camera camera;
    if (!shot->source || !shot->width || !tw_shot_camera(shot, &camera))
        return tw_fail(error, TW_ERROR_UNSUPPORTED, "this source has no camera");
    cJSON_Delete(call->result);
    call->result = tw_camera_json(&camera);
    tw_add_revision(call->result, shot->revision);
    if (!shot->viewpoint.fixed && shot->source->cameras)
        cJSON_AddStringToObject(call->result, "name", shot->source->cameras[shot->viewpoint.index]);
    return true;
}

static bool set_camera(tw_call *call, tw_error *error) {
    tw_edit edit = tw_call_edit(call);
    bool moves = call->params && call->params->child;
    return (!moves || tw_engine_aim(call->engine, call->params, &edit, error)) && get_camera(call, error);
}

const tw_method tw_scene_methods[] = {
    {"scene.list", "The built-in scenes, and the source that is shown.", .tool = "list_scenes",
     .advice = "Use it to learn what you are looking at.",
     .result =
         TW_FIELDS(TW_NEED("scenes", NULL,
                           TW_ARRAY(TW_OBJECT(TW_NEED("name", NULL, TW_STRING),
                                              TW_NEED("description", NULL, TW_STRING)))),
                   TW_MAY("current", "Absent until one has loaded.", TW_NAMED("Source", source_fields))),
     .start = list},
    {"scene.load", "Shows another source, from frame 0.", "A failed load leaves the old one running.",
     .tool = "load_scene", .advice = "The look stays as it is.",
     .params = TW_FIELDS(
         TW_NEED("source", "A built-in scene, a .gltf or .glb, a picture, or a folder of frames.", TW_PATH)),
     .result = TW_FIELDS(TW_INCLUDE(tw_revision_fields),
                         TW_NEED("current", NULL, TW_NAMED("Source", source_fields))),
     .flags = TW_CHANGES, .lane = TW_LANE_CHANGE, .work = load},
    {"camera.get", "Where the live camera is now.", .result = camera_fields, .flags = TW_AWAITS_DEVICE,
     .start = get_camera},
    {"camera.set", "Moves the live camera.",
     "The fields apply in the order listed. `name` alone goes back to one of the source's own cameras.",
     .tool = "set_camera", .advice = "Use it to frame what matters; with no arguments it only reports.",
     .params = tw_aim_fields, .result = camera_fields, .flags = TW_CHANGES | TW_AWAITS_DEVICE,
     .start = set_camera},
    {0}};

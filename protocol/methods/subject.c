/* What a picture or a measurement shows: the live loop, or a shot made aside. */
#include <string.h>

#include "engine/presets.h"
#include "protocol/methods/shared.h"

/* A picture that takes more renders than this is long work. */
enum { QUICK_RENDERS = 128 };

const char *const tw_overlay_names[] = {"none", "exposure", "clipping", "non_finite", NULL};

const tw_schema tw_size_shapes[] = {
    {TW_STRING},
    {TW_TUPLE(2, TW_SIDE), .plumbing = true},
    {TW_OBJECT(TW_NEED("width", NULL, TW_SIDE), TW_NEED("height", NULL, TW_SIDE)), .plumbing = true},
    {0}};

const tw_schema tw_aim_fields[] = {
    TW_MAY("name", "One of the source's own cameras; the first is its default.", TW_STRING),
    TW_MAY("position", "Metres; y is up.", TW_TUPLE(3, TW_NUMBER)),
    TW_MAY("target", "The point looked at.", TW_TUPLE(3, TW_NUMBER)),
    TW_MAY("up", NULL, TW_TUPLE(3, TW_NUMBER), .plumbing = true),
    TW_MAY("fov", "Vertical, in degrees.", TW_NUMBER),
    TW_MAY("ortho_height", "Above 0, the view is orthographic and this tall.", TW_NUMBER, .plumbing = true),
    TW_MAY("orbit", "[yaw, pitch] around the target, in degrees.", TW_TUPLE(2, TW_NUMBER)),
    TW_MAY("pan", "[right, up], in view heights.", TW_TUPLE(2, TW_NUMBER)),
    TW_MAY("dolly", "Multiplies the distance to the target.", TW_NUMBER),
    TW_MAY("fly", "[right, up, forward], in metres.", TW_TUPLE(3, TW_NUMBER), .plumbing = true),
    {0}};

const tw_schema tw_shot_fields[] = {
    TW_MAY("frame", "At 60 a second; default 0.", TW_FRAME_NUMBER),
    TW_MAY("set", "Parameter values for this call only.", TW_VALUES, .cryptic = true),
    TW_MAY("preset", "A look's name or file, in place of the live look and under `set`.", TW_PATH),
    TW_MAY("source", "Another scene or file, in place of the live one.", TW_PATH, .plumbing = true),
    TW_MAY("size", "Such as \"640x360\"; default the live size.", TW_SIZE, .cryptic = true),
    TW_MAY("camera", "Changes to the live camera, with the fields that set it, such as {\"orbit\": [30, 0]}.",
           TW_NAMED("Aim", tw_aim_fields)),
    TW_MAY("warmup", "Lead-in frames; default one jitter period, or none if nothing is temporal.",
           TW_INTEGER_IN(0, TW_MAX_WARMUP), .plumbing = true),
    TW_MAY("samples", "Ground truth: this many renders averaged, in place of TAA.",
           TW_INTEGER_IN(1, TW_MAX_SAMPLES)),
    {0}};

const tw_schema tw_subject_fields[] = {
    TW_MAY("settle", "Wait until the live picture has converged; the default while paused.", TW_BOOLEAN,
           .plumbing = true),
    TW_INCLUDE(tw_shot_fields),
    {0}};

const tw_schema tw_area_fields[] = {
    TW_MAY("target", "final (the default), hdr, depth, motion, ao, gi, taa, bloom, ...",
           TW_STRING_UP_TO(TW_NAME_SIZE - 1)),
    TW_MAY("region", "[x, y, width, height] from the top left, before any shrinking.", TW_REGION,
           .cryptic = true),
    {0}};

bool tw_read_size(const cJSON *size, int *width, int *height, tw_error *error) {
    if (cJSON_IsString(size)) {
        if (tw_size_parse(size->valuestring, width, height, error)) return true;
        return tw_fail(error, TW_ERROR_INVALID, "size: %s", error->message);
    }
    *width = (cJSON_IsArray(size) ? size->child : tw_member(size, "width"))->valueint;
    *height = (cJSON_IsArray(size) ? size->child->next : tw_member(size, "height"))->valueint;
    return true;
}

bool tw_read_region(const cJSON *object, tw_rect *region, tw_error *error) {
    const cJSON *numbers = tw_member(object, "region");
    *region = (tw_rect){0};
    if (!numbers) return true;
    const cJSON *x = numbers->child, *y = x->next, *width = y->next, *height = width->next;
    *region = (tw_rect){x->valueint, y->valueint, width->valueint, height->valueint};
    return (region->width && region->height) ||
           tw_fail(error, TW_ERROR_INVALID,
                   "region is [x, y, width, height], at least one pixel wide and high");
}

static bool assign_one(tw_call *call, const cJSON *value, tw_settings *settings, tw_error *error) {
    tw_origin origin = tw_call_origin(call);
    if (tw_settings_set(settings, value->string, value, &origin, error)) return true;
    snprintf(call->field, sizeof call->field, "%s", value->string);
    return false;
}

bool tw_call_assign(tw_call *call, const cJSON *values, tw_settings *settings, tw_error *error) {
    for (const cJSON *value = values ? values->child : NULL; value; value = value->next)
        if (!assign_one(call, value, settings, error)) return false;
    return true;
}

static bool change_source(tw_call *call, const char *name, tw_shot *shot, tw_error *error) {
    tw_origin origin = tw_call_origin(call);
    tw_source *source = tw_source_open(call->engine, name, &origin, &call->task, error);
    if (!source) return false;
    tw_source_release(shot->source);
    shot->source = source;
    shot->viewpoint = (tw_viewpoint){0};
    if (source->width) shot->width = source->width, shot->height = source->height;
    return true;
}

static bool change_look(tw_call *call, const char *name, tw_shot *shot, tw_error *error) {
    tw_origin origin = tw_call_origin(call);
    tw_settings *look = tw_preset_open(call->engine, name, &origin, error);
    if (!look) return false;
    tw_settings_destroy(shot->settings);
    shot->settings = look;
    return true;
}

bool tw_call_adjust_shot(tw_call *call, const cJSON *object, tw_shot *shot, tw_error *error) {
    const char *source = tw_text_in(object, "source"), *preset = tw_text_in(object, "preset");
    const cJSON *size = tw_member(object, "size"), *camera = tw_member(object, "camera");
    if (source && !change_source(call, source, shot, error)) return false;
    if (preset && !change_look(call, preset, shot, error)) return false;
    if (!tw_call_assign(call, tw_member(object, "set"), shot->settings, error)) return false;
    for (const cJSON *member = object ? object->child : NULL; member; member = member->next)
        if (strchr(member->string, '.') && !assign_one(call, member, shot->settings, error)) return false;
    if (size && !tw_read_size(size, &shot->width, &shot->height, error)) return false;
    shot->frame = (int64_t)tw_number_in(object, "frame", (double)shot->frame);
    shot->warmup = (int)tw_number_in(object, "warmup", shot->warmup);
    shot->samples = (int)tw_number_in(object, "samples", shot->samples);
    return (!camera || tw_shot_aim(shot, camera, error)) && tw_shot_check(shot, error);
}

static bool is_exact(const tw_call *call) {
    for (const tw_schema *field = tw_shot_fields; field->type; field++)
        if (tw_member(call->params, field->name)) return true;
    return call->lane != TW_LANE_LIVE;
}

/* Whether preparing the shot may have to wait: for the engine's start, or for a file. */
static bool is_slow_to_prepare(const tw_call *call) {
    const cJSON *values = tw_member(call->params, "set");
    return !call->shot.source || !call->shot.width || tw_member(call->params, "source") ||
           tw_member(call->params, "preset") || (values && tw_values_name_files(call->engine, values));
}

/* With those of a comparison's sides. */
static double count_renders(const cJSON *options) {
    double renders = tw_number_in(options, "warmup", 0) + tw_number_in(options, "samples", 0);
    for (const cJSON *member = options ? options->child : NULL; member; member = member->next)
        if (cJSON_IsObject(member)) renders += count_renders(member);
    return renders;
}

bool tw_call_take_subject(tw_call *call, tw_error *error) {
    if (!is_exact(call)) {
        call->subject.settle =
            call->for_agent || tw_flag_in(call->params, "settle", tw_engine_status(call->engine).paused);
        return true;
    }
    tw_shot_from_live(call->engine, &call->shot);
    call->subject.shot = &call->shot;
    if (call->lane != TW_LANE_LONG)
        call->lane = count_renders(call->params) > QUICK_RENDERS ? TW_LANE_LONG : TW_LANE_ASIDE;
    return is_slow_to_prepare(call) || tw_call_prepare_subject(call, error);
}

bool tw_call_prepare_subject(tw_call *call, tw_error *error) {
    if (!call->subject.shot || call->prepared) return true;
    call->prepared = true;
    if (!tw_shot_complete(call->engine, &call->shot, &call->task, error)) return false;
    call->shot.frame = 0; /* an exact picture never depends on when it was asked for */
    return tw_call_adjust_shot(call, call->params, &call->shot, error);
}

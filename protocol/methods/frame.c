/* Pictures of a frame, and numbers about it. */
#include <stdlib.h>
#include <string.h>

#include "engine/json.h"
#include "engine/names.h"
#include "image/encode.h"
#include "protocol/methods/shared.h"

enum { AGENT_BINS = 16 };

static const char *const kind_names[] = {"display", "color", "depth", "motion", "mask", NULL};

static bool targets(tw_call *call, tw_error *error) {
    tw_target_info infos[TW_MAX_TARGETS];
    int count;
    if (!tw_engine_targets(call->engine, infos, &count, &call->task, error)) return false;
    cJSON *list = cJSON_AddArrayToObject(call->result, "targets");
    for (const tw_target_info *info = infos; info < infos + count; info++) {
        cJSON *target = cJSON_CreateObject();
        cJSON_AddStringToObject(target, "name", info->name);
        cJSON_AddStringToObject(target, "description", info->help ? info->help : "");
        cJSON_AddStringToObject(target, "kind", kind_names[info->kind]);
        cJSON_AddNumberToObject(target, "width", info->width);
        cJSON_AddNumberToObject(target, "height", info->height);
        cJSON_AddNumberToObject(target, "channels", info->channels);
        cJSON_AddItemToArray(list, target);
    }
    return true;
}

static const tw_schema target_fields[] = {TW_NEED("name", NULL, TW_STRING),
                                          TW_NEED("description", NULL, TW_STRING),
                                          TW_NEED("kind", NULL, TW_CHOICE(kind_names)),
                                          TW_NEED("width", NULL, TW_INTEGER),
                                          TW_NEED("height", NULL, TW_INTEGER),
                                          TW_NEED("channels", NULL, TW_INTEGER),
                                          {0}};

/* Depth is infinite in the sky, and JSON has only null for that. */
const tw_schema tw_summary_fields[] = {
    TW_NEED("luma", "sRGB-encoded 0..1 for `final`; raw values for other targets.",
            TW_OBJECT(TW_NEED("min", NULL, TW_NUMBER_OR_NULL), TW_NEED("p1", NULL, TW_NUMBER_OR_NULL),
                      TW_NEED("median", NULL, TW_NUMBER_OR_NULL), TW_NEED("mean", NULL, TW_NUMBER_OR_NULL),
                      TW_NEED("p99", NULL, TW_NUMBER_OR_NULL), TW_NEED("max", NULL, TW_NUMBER_OR_NULL)),
            .title = "Spread"),
    TW_NEED("mean_rgb", NULL, TW_TUPLE(3, TW_NUMBER_OR_NULL)),
    TW_NEED("clipped_high", "A share of the pixels, 0..1.", TW_NUMBER),
    TW_NEED("clipped_low", NULL, TW_NUMBER),
    TW_NEED("non_finite", "How many pixels came in as NaN or infinite.", TW_INTEGER),
    TW_NEED("exposure", "The whole multiplier.", TW_NUMBER),
    TW_NEED("auto_exposure", "Its automatic part.", TW_NUMBER),
    {0}};

void tw_add_summary(cJSON *object, const tw_stats *stats) {
    cJSON *luma = cJSON_AddObjectToObject(object, "luma");
    tw_add_float(luma, "min", stats->luma.min);
    tw_add_float(luma, "p1", stats->luma.p1);
    tw_add_float(luma, "median", stats->luma.median);
    tw_add_float(luma, "mean", stats->luma.mean);
    tw_add_float(luma, "p99", stats->luma.p99);
    tw_add_float(luma, "max", stats->luma.max);
    cJSON_AddItemToObject(object, "mean_rgb", tw_json_floats(stats->mean, 3));
    tw_add_float(object, "clipped_high", stats->clipped_high);
    tw_add_float(object, "clipped_low", stats->clipped_low);
    cJSON_AddNumberToObject(object, "non_finite", stats->non_finite);
    tw_add_float(object, "exposure", stats->exposure);
    tw_add_float(object, "auto_exposure", stats->auto_exposure);
}

bool tw_call_start_picture(tw_call *call, tw_error *error) {
    return tw_call_plan_output(call, error) && tw_call_take_subject(call, error);
}

static bool capture(tw_call *call, tw_error *error) {
    tw_capture_options options = {
        .target = tw_text_in(call->params, "target"),
        .format = call->format,
        .quality = (int)tw_number_in(call->params, "quality", 0),
        .max_size = tw_call_max_size(call),
        .overlay = (tw_overlay)tw_choice_index(tw_overlay_names, tw_text_in(call->params, "overlay"))};
    if (!tw_read_region(call->params, &options.region, error) || !tw_call_check_path(call, error) ||
        !tw_call_prepare_subject(call, error))
        return false;
    bool measured = tw_flag_in(call->params, "stats", call->for_agent);
    tw_capture taken = {0};
    tw_query stats = {0};
    tw_shot shown;
    tw_subject subject = call->subject;
    subject.shown = &shown;
    if (!tw_capture_take(call->engine, &subject, &options, &taken, measured ? &stats : NULL, &call->task,
                         error))
        return false;
    tw_add_stamp(call->result, &taken.stamp);
    cJSON_AddNumberToObject(call->result, "source_width", shown.width);
    cJSON_AddNumberToObject(call->result, "source_height", shown.height);
    tw_shot_free(&shown);
    bool done = tw_call_output(call, &taken, error);
    if (measured) tw_add_summary(cJSON_AddObjectToObject(call->result, "stats"), stats.stats);
    tw_query_free(&stats);
    tw_capture_free(&taken);
    return done;
}

bool tw_call_ask(tw_call *call, tw_query *query, tw_error *error) {
    tw_stamp stamp;
    if (!tw_call_prepare_subject(call, error) ||
        !tw_engine_ask(call->engine, &call->subject, query, 1, &stamp, &call->task, error))
        return false;
    tw_add_stamp(call->result, &stamp);
    return true;
}

static bool no_such_target(const tw_probe *probe, const char *name, tw_error *error) {
    const char *names[TW_MAX_TARGETS + 1] = {0};
    tw_nearest nearest = {.typed = name};
    for (int i = 0; i < probe->count; i++)
        tw_nearest_offer(&nearest, names[i] = probe->values[i].name);
    char list[300];
    return tw_fail(error, TW_ERROR_INVALID, "target must be one of %s, not \"%s\"%s",
                   tw_names_join(names, list, sizeof list), name, tw_nearest_hint(&nearest));
}

static bool probe(tw_call *call, tw_error *error) {
    const char *only = tw_text_in(call->params, "target");
    tw_query query = {
        .kind = TW_QUERY_PROBE,
        .region = {(int)tw_number_in(call->params, "x", 0), (int)tw_number_in(call->params, "y", 0), 1, 1}};
    if (!tw_call_ask(call, &query, error)) return false;
    cJSON_AddNumberToObject(call->result, "x", query.region.x);
    cJSON_AddNumberToObject(call->result, "y", query.region.y);
    cJSON *values = cJSON_AddObjectToObject(call->result, "values");
    for (int i = 0; i < query.probe->count; i++) {
        const struct tw_probe_value *read = &query.probe->values[i];
        if (!only || !strcmp(only, read->name))
            cJSON_AddItemToObject(values, read->name, tw_json_floats(read->value, read->channels));
    }
    bool found = !only || tw_member(values, only) || no_such_target(query.probe, only, error);
    tw_query_free(&query);
    return found;
}

static cJSON *histogram_json(const uint32_t counts[TW_HISTOGRAM_BINS], int bins) {
    double folded[TW_HISTOGRAM_BINS] = {0};
    for (int i = 0; i < TW_HISTOGRAM_BINS; i++)
        folded[i * bins / TW_HISTOGRAM_BINS] += counts[i];
    return cJSON_CreateDoubleArray(folded, bins);
}

static void add_histograms(tw_call *call, const tw_stats *stats) {
    int bins = call->for_agent ? AGENT_BINS : TW_HISTOGRAM_BINS;
    cJSON_AddItemToObject(call->result, "histogram", histogram_json(stats->histogram[0], bins));
    cJSON *axis = cJSON_AddObjectToObject(call->result, "histogram_axis");
    tw_add_float(axis, "min", stats->histogram_min);
    tw_add_float(axis, "max", stats->histogram_max);
    cJSON_AddBoolToObject(axis, "in_stops", stats->in_stops);
    if (!tw_flag_in(call->params, "channels", false)) return;
    cJSON *channels = cJSON_AddArrayToObject(call->result, "histogram_rgb");
    for (int channel = 1; channel <= 3; channel++)
        cJSON_AddItemToArray(channels, histogram_json(stats->histogram[channel], bins));
}

static bool add_scopes(cJSON *object, const tw_image *image, tw_error *error) {
    tw_bytes png = {0};
    bool added = tw_png_encode(image, NULL, &png, error) && tw_add_base64(object, "scopes", &png, error);
    free(png.data);
    return added;
}

static bool measure(tw_call *call, tw_error *error) {
    tw_query query = {.kind = TW_QUERY_STATS,
                      .target = tw_text_in(call->params, "target"),
                      .with_scopes = tw_flag_in(call->params, "scopes", false)};
    if (!tw_read_region(call->params, &query.region, error) || !tw_call_ask(call, &query, error))
        return false;
    cJSON_AddNumberToObject(call->result, "pixels", query.stats->pixels);
    tw_add_summary(call->result, query.stats);
    add_histograms(call, query.stats);
    bool done = !query.with_scopes || add_scopes(call->result, &query.image, error);
    tw_query_free(&query);
    return done;
}

#define PIXEL TW_INTEGER_IN(0, TW_IMAGE_MAX_SIDE - 1)

const tw_method tw_frame_methods[] = {
    {"frame.targets", "The pictures inside the stack that can be captured, measured or streamed.",
     .result = TW_FIELDS(TW_NEED("targets", NULL, TW_ARRAY(TW_NAMED("Target", target_fields)))),
     .work = targets},
    {"frame.capture", "A picture of the live loop, or an exact one made aside.",
     "Any of `frame`, `set`, `preset`, `source`, `size`, `camera`, `warmup` and `samples` makes it exact.",
     .tool = "capture",
     .advice = "Use it to see the result, with key statistics. It is shrunk to 1024 px: for detail, give "
               "`region` within source_width x source_height. With frame, set, preset, size, camera or "
               "samples it is made aside, the same every time.",
     .params = TW_FIELDS(TW_INCLUDE(tw_area_fields), TW_INCLUDE(tw_output_fields),
                         TW_MAY("overlay",
                                "exposure: green is middle grey, pink to white over, teal to purple under. "
                                "clipping: red is blown, blue is crushed.",
                                TW_CHOICE(tw_overlay_names), .title = "Overlay"),
                         TW_MAY("stats", "Also measure the same pixels.", TW_BOOLEAN, .plumbing = true),
                         TW_INCLUDE(tw_subject_fields)),
     .result = TW_FIELDS(
         TW_INCLUDE(tw_stamp_fields),
         TW_NEED("source_width", "Of the whole output, before `region` and `max_size`.", TW_INTEGER),
         TW_NEED("source_height", NULL, TW_INTEGER), TW_INCLUDE(tw_picture_fields),
         TW_MAY("stats", NULL, TW_NAMED("Summary", tw_summary_fields))),
     .flags = TW_WATCHED | TW_MEASURES, .start = tw_call_start_picture, .work = capture},
    {"frame.probe", "Every target's value at one pixel.", .tool = "probe",
     .advice = "Use it to find the stage where a pixel goes wrong.",
     .params = TW_FIELDS(
         TW_NEED("x", "In the output's pixels, from the left.", PIXEL), TW_NEED("y", "From the top.", PIXEL),
         TW_MAY("target", "Only this one.", TW_STRING_UP_TO(TW_NAME_SIZE - 1), .plumbing = true),
         TW_INCLUDE(tw_subject_fields)),
     .result = TW_FIELDS(TW_INCLUDE(tw_stamp_fields), TW_NEED("x", NULL, TW_INTEGER),
                         TW_NEED("y", NULL, TW_INTEGER),
                         TW_NEED("values", "Each target's channels; null where one is not finite.",
                                 TW_MAP(TW_ARRAY(TW_NUMBER_OR_NULL)))),
     .start = tw_call_take_subject, .work = probe},
    {"frame.stats", "Brightness, clipping and a histogram of a target or a region of it.", .tool = "stats",
     .advice = "Use it to steer exposure: it is cheaper than a picture. For final, luma is sRGB 0..1, where "
               "middle grey is 0.46.",
     .params = TW_FIELDS(
         TW_INCLUDE(tw_area_fields), TW_MAY("channels", "Add `histogram_rgb`.", TW_BOOLEAN, .plumbing = true),
         TW_MAY("scopes", "Add `scopes`.", TW_BOOLEAN, .plumbing = true), TW_INCLUDE(tw_subject_fields)),
     .result = TW_FIELDS(
         TW_INCLUDE(tw_stamp_fields),
         TW_NEED("pixels", "How many were measured; padding is not.", TW_INTEGER),
         TW_INCLUDE(tw_summary_fields),
         TW_NEED("histogram", "Pixels in each of 256 bins of luma.", TW_ARRAY(TW_INTEGER)),
         TW_NEED("histogram_axis", NULL,
                 TW_OBJECT(TW_NEED("min", NULL, TW_NUMBER), TW_NEED("max", NULL, TW_NUMBER),
                           TW_NEED("in_stops", "The axis is log2 of the value.", TW_BOOLEAN))),
         TW_MAY("histogram_rgb", NULL, TW_TUPLE(3, TW_ARRAY(TW_INTEGER))),
         TW_MAY("scopes",
                "A PNG as base64, 896 by 256: the waveform (256 wide), the RGB parade (3 by 128) and the "
                "vectorscope (256).",
                TW_STRING)),
     .flags = TW_MEASURES, .start = tw_call_take_subject, .work = measure},
    {0}};

/* Long work: sweeps, quality against ground truth, and tuning. What is too large is refused before it queues.
 */
#include "engine/json.h"
#include "engine/measure/quality.h"
#include "engine/measure/sweep.h"
#include "engine/measure/tune.h"
#include "protocol/methods/shared.h"

static void add_origin(tw_call *call) {
    cJSON_AddNumberToObject(call->result, "frame", (double)call->shot.frame);
    if (!tw_member(call->result, "revision")) tw_add_revision(call->result, call->shot.revision);
}

static const tw_schema origin_fields[] = {
    TW_NEED("frame", "The first that was rendered.", TW_INTEGER), TW_INCLUDE(tw_revision_fields), {0}};

/* ---- frame.sweep ---- */

static bool describe_sweep(tw_call *call, const tw_origin *origin, tw_sweep_desc *desc, tw_error *error) {
    *desc = (tw_sweep_desc){.shot = &call->shot,
                            .lists = tw_member(call->params, "values"),
                            .origin = origin,
                            .target = tw_text_in(call->params, "target"),
                            .sheet_size = tw_call_max_size(call),
                            .columns = (int)tw_number_in(call->params, "columns", 0)};
    return tw_read_region(call->params, &desc->region, error);
}

static bool start_sweep(tw_call *call, tw_error *error) {
    tw_origin origin = tw_call_origin(call);
    tw_sweep_desc desc;
    return tw_call_start_picture(call, error) && describe_sweep(call, &origin, &desc, error) &&
           (!call->prepared || tw_sweep_check(&desc, error));
}

static void add_cells(cJSON *result, const tw_sweep *found) {
    cJSON *cells = cJSON_AddArrayToObject(result, "cells");
    for (int i = 0; i < found->count; i++) {
        cJSON *cell = cJSON_CreateObject();
        cJSON_AddItemToObject(cell, "values", cJSON_Duplicate(found->cells[i].values, true));
        tw_add_summary(cJSON_AddObjectToObject(cell, "stats"), found->cells[i].stats);
        cJSON_AddItemToArray(cells, cell);
    }
}

/* For an agent: a heading and a row for each cell, in a quarter of the tokens. */
static void add_table(cJSON *result, const tw_sweep *found) {
    cJSON *table = cJSON_AddArrayToObject(result, "table"), *heading = cJSON_CreateArray();
    cJSON_AddItemToArray(table, heading);
    for (int i = 0; i < found->count; i++) {
        cJSON *row = cJSON_CreateArray();
        cJSON_AddItemToArray(table, row);
        for (const cJSON *value = found->cells[i].values->child; value; value = value->next) {
            if (!i) cJSON_AddItemToArray(heading, cJSON_CreateString(value->string));
            cJSON_AddItemToArray(row, cJSON_Duplicate(value, true));
        }
        const tw_stats *s = found->cells[i].stats;
        const struct {
            const char *name;
            float value;
        } figures[] = {{"luma.p1", s->luma.p1},         {"luma.median", s->luma.median},
                       {"luma.p99", s->luma.p99},       {"mean.r", s->mean[0]},
                       {"mean.g", s->mean[1]},          {"mean.b", s->mean[2]},
                       {"clipped_low", s->clipped_low}, {"clipped_high", s->clipped_high}};
        for (size_t column = 0; column < sizeof figures / sizeof *figures; column++) {
            if (!i) cJSON_AddItemToArray(heading, cJSON_CreateString(figures[column].name));
            cJSON *figure = tw_json_float(figures[column].value);
            if (cJSON_AddItemToArray(row, figure)) tw_json_round(figure);
        }
    }
}

static bool sweep(tw_call *call, tw_error *error) {
    tw_origin origin = tw_call_origin(call);
    tw_sweep_desc desc;
    tw_sweep found;
    if (!tw_call_check_path(call, error) || !tw_call_prepare_subject(call, error) ||
        !describe_sweep(call, &origin, &desc, error) || !tw_sweep_run(&desc, &found, &call->task, error))
        return false;
    add_origin(call);
    cJSON_AddNumberToObject(call->result, "columns", found.columns);
    cJSON_AddNumberToObject(call->result, "scene_renders", found.scene_renders);
    (call->for_agent ? add_table : add_cells)(call->result, &found);
    bool done = tw_call_output_image(call, &found.sheet, error);
    tw_sweep_free(&found);
    return done;
}

/* ---- quality.measure ---- */

static bool describe_quality(tw_call *call, tw_quality_desc *desc, tw_error *error) {
    *desc = (tw_quality_desc){.shot = &call->shot,
                              .frames = (int)tw_number_in(call->params, "frames", 0),
                              .samples = (int)tw_number_in(call->params, "samples", 0)};
    return tw_read_region(call->params, &desc->region, error);
}

static bool start_quality(tw_call *call, tw_error *error) {
    tw_quality_desc desc;
    return tw_call_take_subject(call, error) && describe_quality(call, &desc, error) &&
           (!call->prepared || tw_quality_check(&desc, error));
}

static bool quality(tw_call *call, tw_error *error) {
    tw_quality_desc desc;
    tw_quality found;
    if (!tw_call_prepare_subject(call, error) || !describe_quality(call, &desc, error) ||
        !tw_quality_measure(&desc, &found, &call->task, error))
        return false;
    add_origin(call);
    cJSON_AddNumberToObject(call->result, "frames", found.frames);
    cJSON_AddNumberToObject(call->result, "samples", found.samples);
    tw_add_float(call->result, "error", (float)found.error);
    tw_add_float(call->result, "flicker", (float)found.flicker);
    tw_add_float(call->result, "ghosting", (float)found.ghosting);
    tw_add_float(call->result, "sharpness", (float)found.sharpness);
    tw_add_float(call->result, "steady_share", (float)found.steady_share);
    tw_add_float(call->result, "trail_share", (float)found.trail_share);
    tw_add_float(call->result, "frame_ms", (float)found.frame_ms);
    tw_add_float(call->result, "taa_ms", (float)found.taa_ms);
    return true;
}

/* ---- tune.run ---- */

static bool describe_tuning(tw_call *call, const tw_origin *origin, tw_tune_desc *desc, tw_error *error) {
    *desc = (tw_tune_desc){.shot = &call->shot,
                           .parameters = tw_member(call->params, "parameters"),
                           .objective = tw_member(call->params, "objective"),
                           .origin = origin,
                           .budget = (int)tw_number_in(call->params, "budget", 0),
                           .seed = (uint64_t)tw_number_in(call->params, "seed", 0)};
    return tw_read_region(call->params, &desc->region, error);
}

static bool start_tuning(tw_call *call, tw_error *error) {
    tw_origin origin = tw_call_origin(call);
    tw_tune_desc desc;
    if (tw_flag_in(call->params, "apply", false) && !tw_call_may_change(call, "apply", error)) return false;
    return tw_call_take_subject(call, error) && describe_tuning(call, &origin, &desc, error) &&
           (!call->prepared || tw_tune_check(&desc, error));
}

static bool tune(tw_call *call, tw_error *error) {
    tw_origin origin = tw_call_origin(call);
    tw_tune_desc desc;
    tw_tuning found;
    if (!tw_call_prepare_subject(call, error) || !describe_tuning(call, &origin, &desc, error) ||
        !tw_tune_run(&desc, &found, &call->task, error))
        return false;
    cJSON_Delete(call->result);
    call->result = found.report;
    found.report = NULL;
    cJSON_AddNumberToObject(call->result, "trial_count",
                            cJSON_GetArraySize(tw_member(call->result, "trials")));
    if (call->for_agent)
        cJSON_DeleteItemFromObjectCaseSensitive(call->result, "trials"); /* pages of numbers */
    bool apply = tw_flag_in(call->params, "apply", false),
         done = !apply || tw_call_commit(call, found.best, error);
    cJSON_AddBoolToObject(call->result, "applied", apply);
    add_origin(call);
    tw_tuning_free(&found);
    return done;
}

static const tw_schema objective_fields[] = {
    TW_NEED("type", NULL, TW_CHOICE(TW_NAMES("stats", "match", "quality"))),
    TW_MAY("goals",
           "stats: for any of luma.{min,p1,median,mean,p99,max}, mean.{r,g,b} and clipped_{low,high}, a "
           "number or {min, max, weight}.",
           TW_ANY_OBJECT),
    TW_MAY("target", "stats: default final.", TW_STRING_UP_TO(TW_NAME_SIZE - 1), .plumbing = true),
    TW_MAY("reference", "match: a picture's path.", TW_PATH),
    TW_MAY("weights", "quality: of error, flicker, ghosting and sharpness.", TW_MAP(TW_NUMBER)),
    TW_MAY("max_ms", "quality: the most that a frame may cost on the GPU.", TW_NUMBER),
    TW_MAY("frames", "quality: default 8.", TW_INTEGER_IN(2, TW_QUALITY_MAX_FRAMES)),
    TW_MAY("samples", "quality: of the truth; default 64.", TW_INTEGER_IN(1, TW_QUALITY_MAX_SAMPLES)),
    {0}};

#define REGION TW_MAY("region", "[x, y, width, height] to judge by.", TW_REGION)

const tw_method tw_measure_methods[] = {
    {"frame.sweep",
     "Tries every combination of some values: a labelled contact sheet, and each cell's statistics.",
     "The scene is rendered once where only post parameters vary. At most 100 cells.", .tool = "sweep",
     .advice = "Use it in place of several captures; at most 100 cells.",
     .params =
         TW_FIELDS(TW_NEED("values", "Lists, such as {\"exposure.ev\": [-1, 0, 1]}; the last varies fastest.",
                           TW_MAP(TW_ARRAY(TW_VALUE, .plumbing = true))),
                   TW_MAY("columns", "Of the sheet.", TW_INTEGER_IN(1, TW_SWEEP_MAX_CELLS), .plumbing = true),
                   TW_INCLUDE(tw_area_fields), TW_INCLUDE(tw_output_fields), TW_INCLUDE(tw_shot_fields)),
     .result = TW_FIELDS(
         TW_INCLUDE(origin_fields), TW_NEED("columns", NULL, TW_INTEGER),
         TW_NEED("scene_renders", NULL, TW_INTEGER),
         TW_NEED("cells", "In reading order.",
                 TW_ARRAY(TW_OBJECT(TW_NEED("values", NULL, TW_VALUES),
                                    TW_NEED("stats", NULL, TW_NAMED("Summary", tw_summary_fields))))),
         TW_INCLUDE(tw_picture_fields)),
     .flags = TW_WATCHED, .lane = TW_LANE_LONG, .start = start_sweep, .work = sweep},
    {"quality.measure", "Anti-aliasing over a run of frames, against supersampled ground truth.",
     "`frame` is the first, and `samples` the truth's (default 64). docs/tuning.md defines each figure.",
     .tool = "measure_quality",
     .advice = "Use it for TAA, whose faults a still hides. Error, flicker and ghosting are in 8-bit steps, "
               "and lower is better; "
               "sharpness 1 is the truth's. Slow: keep `size` small.",
     .params = TW_FIELDS(TW_MAY("frames", "Default 8.", TW_INTEGER_IN(2, TW_QUALITY_MAX_FRAMES)), REGION,
                         TW_INCLUDE(tw_shot_fields)),
     .result = TW_FIELDS(
         TW_INCLUDE(origin_fields), TW_NEED("frames", NULL, TW_INTEGER), TW_NEED("samples", NULL, TW_INTEGER),
         TW_NEED("error", "In 8-bit steps, as are the next two.", TW_NUMBER),
         TW_NEED("flicker", "Where the truth is steady.", TW_NUMBER),
         TW_NEED("ghosting", "In the trail of movers.", TW_NUMBER),
         TW_NEED("sharpness", "1 is the truth's; less is blurred, more is aliased.", TW_NUMBER),
         TW_NEED("steady_share", "Of the pixels, that flicker was measured on.", TW_NUMBER),
         TW_NEED("trail_share", "The same for ghosting.", TW_NUMBER),
         TW_NEED("frame_ms", "The median GPU cost.", TW_NUMBER), TW_NEED("taa_ms", NULL, TW_NUMBER)),
     .flags = TW_WATCHED | TW_MEASURES, .lane = TW_LANE_LONG, .start = start_quality, .work = quality},
    {"tune.run", "Searches for the parameter values that best meet an objective.",
     "The search is seeded and made aside. docs/tuning.md describes the objectives.", .tool = "tune",
     .advice = "Use it to reach statistics (exposure), match a picture (grade) or get the best anti-aliasing "
               "(TAA; slow, so keep `size` and `budget` small). Lower scores are better.",
     .params =
         TW_FIELDS(TW_NEED("parameters",
                           "Such as {\"exposure.ev\": [-3, 3]}. For each name: [min, max], a list of "
                           "choices, or null for its whole range.",
                           TW_EITHER({TW_ANY_OBJECT}, {TW_ARRAY(TW_STRING), .plumbing = true})),
                   TW_NEED("objective", "Such as {\"type\": \"stats\", \"goals\": {\"luma.median\": 0.45}}.",
                           TW_NAMED("Objective", objective_fields)),
                   TW_MAY("budget", "Trials; default 100.", TW_INTEGER_IN(1, TW_TUNE_MAX_BUDGET)),
                   TW_MAY("seed", NULL, TW_COUNTER, .plumbing = true),
                   TW_MAY("apply", "Put the best values in the live look.", TW_BOOLEAN), REGION,
                   TW_INCLUDE(tw_shot_fields)),
     .result = TW_FIELDS(TW_NEED("values", "The best.", TW_VALUES),
                         TW_NEED("score", "Theirs; lower is better.", TW_NUMBER),
                         TW_NEED("start_score", "That of the look that it started from.", TW_NUMBER),
                         TW_NEED("measured", "What the best trial gave.", TW_MAP(TW_NUMBER_OR_NULL)),
                         TW_NEED("trials", NULL,
                                 TW_ARRAY(TW_OBJECT(TW_NEED("values", NULL, TW_VALUES),
                                                    TW_NEED("score", NULL, TW_NUMBER_OR_NULL)))),
                         TW_NEED("trial_count", NULL, TW_INTEGER), TW_NEED("applied", NULL, TW_BOOLEAN),
                         TW_INCLUDE(origin_fields)),
     .flags = TW_WATCHED | TW_MEASURES, .lane = TW_LANE_LONG, .start = start_tuning, .work = tune},
    {0}};

/* What the passes cost. */
#include <math.h>
#include <stdlib.h>

#include "engine/timing.h"
#include "protocol/methods/shared.h"

static const tw_schema times_fields[] = {TW_NEED("last", NULL, TW_NUMBER), TW_NEED("mean", NULL, TW_NUMBER),
                                         TW_NEED("p50", NULL, TW_NUMBER),  TW_NEED("p95", NULL, TW_NUMBER),
                                         TW_NEED("max", NULL, TW_NUMBER),  {0}};

const tw_schema tw_timing_fields[] = {
    TW_NEED("passes", "In the order that they run; fused ones share a name such as \"fxaa+scale\".",
            TW_ARRAY(TW_OBJECT(TW_NEED("name", NULL, TW_STRING),
                               TW_NEED("gpu_ms", NULL, TW_NAMED("Times", times_fields))))),
    TW_NEED("frame_ms", "The sum of a frame's passes.", TW_NAMED("Times", times_fields)),
    TW_NEED("fps", "Over the last second; 0 while the loop sleeps.", TW_NUMBER),
    TW_NEED("frames", "Rendered since the start.", TW_INTEGER),
    TW_INCLUDE(tw_stamp_fields),
    {0}};

/* No timer is finer than a nanosecond. */
static void add_ms(cJSON *object, const char *name, double ms) {
    cJSON_AddNumberToObject(object, name, round(ms * 1e6) / 1e6);
}

static void add_times(cJSON *object, const char *name, const tw_times *times) {
    cJSON *json = cJSON_AddObjectToObject(object, name);
    add_ms(json, "last", times->last);
    add_ms(json, "mean", times->mean);
    add_ms(json, "p50", times->p50);
    add_ms(json, "p95", times->p95);
    add_ms(json, "max", times->max);
}

void tw_add_timing(cJSON *object, tw_engine *engine) {
    tw_timing timing;
    tw_engine_timing(engine, &timing);
    cJSON *passes = cJSON_AddArrayToObject(object, "passes");
    for (int i = 0; i < timing.count; i++) {
        cJSON *pass = cJSON_CreateObject();
        cJSON_AddStringToObject(pass, "name", timing.passes[i].name);
        add_times(pass, "gpu_ms", &timing.passes[i].gpu_ms);
        cJSON_AddItemToArray(passes, pass);
    }
    add_times(object, "frame_ms", &timing.frame_ms);
    tw_add_float(object, "fps", (float)timing.fps);
    cJSON_AddNumberToObject(object, "frames", (double)timing.frames);
    tw_status status = tw_engine_status(engine);
    tw_add_stamp(
        object,
        &(tw_stamp){.frame = status.frame, .revision = status.revision, .converged = status.converged});
}

static bool get(tw_call *call, tw_error *error) {
    (void)error;
    tw_add_timing(call->result, call->engine);
    return true;
}

/* A complete event of the Trace Event Format, whose times are in microseconds. */
static void add_event(cJSON *events, const char *name, int64_t frame, double start_ms, double ms) {
    cJSON *event = cJSON_CreateObject();
    cJSON_AddStringToObject(event, "name", name);
    cJSON_AddStringToObject(event, "ph", "X");
    cJSON_AddNumberToObject(event, "ts", round(start_ms * 1e6) / 1e3);
    cJSON_AddNumberToObject(event, "dur", floor(ms * 1e6) / 1e3);
    cJSON_AddNumberToObject(event, "pid", 1);
    cJSON_AddNumberToObject(event, "tid", 1);
    cJSON_AddNumberToObject(cJSON_AddObjectToObject(event, "args"), "frame", (double)frame);
    cJSON_AddItemToArray(events, event);
}

static bool trace(tw_call *call, tw_error *error) {
    tw_run_timing *runs = malloc(TW_TIMING_HISTORY * sizeof *runs);
    if (!runs) return tw_fail(error, TW_ERROR_MEMORY, "out of memory");
    int count = tw_engine_trace(call->engine, runs);
    cJSON *events = cJSON_AddArrayToObject(call->result, "traceEvents");
    double free_at = 0; /* a run that was queued early starts when the GPU has finished the one before */
    for (const tw_run_timing *run = runs; run < runs + count; run++) {
        double start = fmax((run->queued_at - runs->queued_at) * 1e3, free_at);
        for (const tw_span *span = run->spans; span < run->spans + run->count; span++) {
            double begins = fmax(start + span->start_ms, free_at);
            add_event(events, span->name, run->number, begins, span->ms);
            free_at = begins + span->ms + 1e-6;
        }
    }
    cJSON_AddStringToObject(call->result, "displayTimeUnit", "ms");
    free(runs);
    return true;
}

static const tw_schema event_fields[] = {TW_NEED("name", NULL, TW_STRING),
                                         TW_NEED("ph", NULL, TW_STRING),
                                         TW_NEED("ts", "Microseconds.", TW_NUMBER),
                                         TW_NEED("dur", NULL, TW_NUMBER),
                                         TW_NEED("pid", NULL, TW_INTEGER),
                                         TW_NEED("tid", NULL, TW_INTEGER),
                                         TW_NEED("args", NULL, TW_OBJECT(TW_NEED("frame", NULL, TW_INTEGER))),
                                         {0}};

const tw_method tw_timing_methods[] = {
    {"timing.get", "What each pass of the live loop costs on the GPU, in ms, over its last 240 frames.",
     .tool = "get_timing", .advice = "Use it to see what a setting costs; go by p50.",
     .result = tw_timing_fields, .flags = TW_MEASURES, .start = get},
    {"timing.trace", "The same frames as a trace: saved as a file, the result opens in Perfetto.",
     .result = TW_FIELDS(TW_NEED("traceEvents", NULL, TW_ARRAY(TW_NAMED("TraceEvent", event_fields))),
                         TW_NEED("displayTimeUnit", NULL, TW_STRING)),
     .work = trace},
    {0}};

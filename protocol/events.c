#include "protocol/events.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "protocol/methods/shared.h"
#include "protocol/session.h"

const char *const tw_topic_names[] = {"params", "schema",   "presets",  "scene", "camera", "loop",
                                      "timing", "progress", "activity", "log",   NULL};

static const char *const level_names[] = {"debug", "info", "warning", "error", NULL};

#define AUTHOR TW_NEED("author", "Who did it; \"tonewire\" where no client did.", TW_STRING)

const tw_method tw_notifications[] = {
    {"event.params", "Parameters changed.",
     .params = TW_FIELDS(TW_INCLUDE(tw_revision_fields), AUTHOR,
                         TW_NEED("action", NULL, TW_CHOICE(TW_NAMES("set", "undo", "redo", "reload"))),
                         TW_NEED("values", "Those that changed.", TW_VALUES), TW_INCLUDE(tw_history_fields))},
    {"event.schema", "Parameters were added or removed: call params.list again.",
     .params = tw_revision_fields},
    {"event.presets", "A preset was saved or deleted.",
     .params = TW_FIELDS(AUTHOR, TW_NEED("action", NULL, TW_CHOICE(TW_NAMES("save", "delete"))),
                         TW_NEED("name", NULL, TW_STRING))},
    {"event.scene", "Another source is shown, or the same one was reloaded.",
     .params = TW_FIELDS(TW_INCLUDE(tw_revision_fields), AUTHOR, TW_NEED("name", NULL, TW_STRING))},
    {"event.camera", "The camera was moved.", .params = TW_FIELDS(TW_INCLUDE(tw_revision_fields), AUTHOR)},
    {"event.loop", "The loop was paused, resumed, stepped, moved or resized, or its convergence changed.",
     .params = TW_FIELDS(TW_INCLUDE(tw_status_fields), AUTHOR)},
    {"event.timing", "As timing.get: at most ten times a second, and only after new frames.",
     .params = tw_timing_fields},
    {"event.progress", "Long work has moved on: at most ten times a second for a request.",
     .params = TW_FIELDS(AUTHOR, TW_NEED("method", NULL, TW_STRING),
                         TW_MAY("id", "The request's id, as its author gave it.",
                                TW_EITHER({TW_STRING}, {TW_NUMBER}, {.type = TW_TYPE_NULL})),
                         TW_NEED("done", NULL, TW_NUMBER), TW_NEED("total", NULL, TW_NUMBER),
                         TW_NEED("doing", NULL, TW_STRING))},
    {"event.activity", "A client's capture, comparison, measurement or search has ended.",
     .params = TW_FIELDS(AUTHOR, TW_NEED("method", NULL, TW_STRING), TW_MAY("error", NULL, TW_STRING))},
    {"event.log", "A line of the log.",
     .params =
         TW_FIELDS(TW_NEED("level", NULL, TW_CHOICE(level_names)), TW_NEED("message", NULL, TW_STRING))},
    {"stream.frame", "A live picture. Its file is the next message, which is binary.",
     .params = TW_FIELDS(
         TW_NEED("stream", NULL, TW_INTEGER),
         TW_NEED("sequence", "Counts this stream's pictures, from 1.", TW_INTEGER),
         TW_INCLUDE(tw_stamp_fields), TW_NEED("width", NULL, TW_INTEGER), TW_NEED("height", NULL, TW_INTEGER),
         TW_NEED("source_width", "Of the output, whose pixels frame.probe takes.", TW_INTEGER),
         TW_NEED("source_height", NULL, TW_INTEGER),
         TW_NEED("format", "PNG once the picture rests.", TW_CHOICE(TW_NAMES("jpeg", "png"))),
         TW_NEED("bytes", NULL, TW_INTEGER))},
    {"stream.error", "A stream has no picture, as when its target's effect is off. It goes on when it can.",
     .params = TW_FIELDS(TW_NEED("stream", NULL, TW_INTEGER), TW_NEED("message", NULL, TW_STRING))},
    {0}};

void tw_events_subscribe(tw_session *session, unsigned topics, bool wanted) {
    unsigned before =
        wanted ? atomic_fetch_or(&session->topics, topics) : atomic_fetch_and(&session->topics, ~topics);
    unsigned changed = topics & (wanted ? ~before : before);
    for (int topic = 0; topic < TW_TOPIC_COUNT; topic++)
        if (changed >> topic & 1) session->protocol->listeners[topic] += wanted ? 1 : -1;
}

/* A notification's parameters, or NULL if nobody listens. */
static cJSON *begin(tw_protocol *protocol, tw_topic topic, const char *author) {
    if (!protocol->listeners[topic]) return NULL;
    cJSON *params = cJSON_CreateObject();
    if (tw_schema_field(tw_notifications[topic].params, "author"))
        cJSON_AddStringToObject(params, "author", author ? author : "tonewire");
    return params;
}

static void publish(tw_protocol *protocol, tw_topic topic, cJSON *params) {
    char *text = tw_rpc_notification(tw_notifications[topic].name, params);
    if (!text) return;
    tw_message message = {.data = text, .size = strlen(text)};
    pthread_mutex_lock(&protocol->lock);
    for (tw_session *session = protocol->sessions; session; session = session->next)
        if (session->topics >> topic & 1) tw_session_send(session, &message, 1);
    pthread_mutex_unlock(&protocol->lock);
    free(text);
}

/* Waiting first both limits the rate and lets the GPU's timers for the last frame come in. */
static void publish_timing(void *user) {
    tw_protocol *protocol = user;
    nanosleep(&(struct timespec){.tv_nsec = 100000000}, NULL);
    protocol->timing_due = false;
    cJSON *params = begin(protocol, TW_TOPIC_TIMING, NULL);
    if (!params) return;
    tw_add_timing(params, protocol->engine);
    publish(protocol, TW_TOPIC_TIMING, params);
}

static void add_change(cJSON *params, tw_engine *engine, const tw_event *event) {
    cJSON_AddStringToObject(params, "action", event->text);
    cJSON *values = cJSON_AddObjectToObject(params, "values");
    for (int i = 0, count = tw_param_count(engine); i < count; i++) {
        const tw_param *param = tw_settings_assigned(event->change, i) ? tw_param_at(engine, i) : NULL;
        if (param) cJSON_AddItemToObject(values, param->name, tw_settings_json(event->change, i));
    }
    tw_add_history(params, &event->status);
}

void tw_events_hear(tw_protocol *protocol, const tw_event *event) {
    static const tw_topic topics[] = {
        [TW_EVENT_PARAMS] = TW_TOPIC_PARAMS, [TW_EVENT_SCHEMA] = TW_TOPIC_SCHEMA,
        [TW_EVENT_SCENE] = TW_TOPIC_SCENE,   [TW_EVENT_CAMERA] = TW_TOPIC_CAMERA,
        [TW_EVENT_LOOP] = TW_TOPIC_LOOP,     [TW_EVENT_LOG] = TW_TOPIC_LOG};
    if (event->kind == TW_EVENT_TIMING) {
        if (!protocol->listeners[TW_TOPIC_TIMING] || atomic_exchange(&protocol->timing_due, true)) return;
        if (!tw_workers_submit(protocol->ticker, publish_timing, protocol, NULL))
            protocol->timing_due = false;
        return;
    }
    tw_topic topic = topics[event->kind];
    cJSON *params = begin(protocol, topic, event->author);
    if (!params) return;
    if (topic == TW_TOPIC_LOG) {
        cJSON_AddStringToObject(params, "level", level_names[event->level]);
        cJSON_AddStringToObject(params, "message", event->text);
    } else if (topic == TW_TOPIC_LOOP) {
        tw_add_status(params, &event->status);
    } else {
        tw_add_revision(params, event->status.revision);
    }
    if (topic == TW_TOPIC_PARAMS) add_change(params, protocol->engine, event);
    if (topic == TW_TOPIC_SCENE) cJSON_AddStringToObject(params, "name", event->text);
    publish(protocol, topic, params);
}

void tw_events_progress(tw_call *call, double done, double total, const char *doing) {
    cJSON *params = begin(call->protocol, TW_TOPIC_PROGRESS, call->author);
    if (!params) return;
    cJSON_AddStringToObject(params, "method", call->method->name);
    if (call->id_text) cJSON_AddRawToObject(params, "id", call->id_text);
    cJSON_AddNumberToObject(params, "done", done);
    cJSON_AddNumberToObject(params, "total", total);
    cJSON_AddStringToObject(params, "doing", doing ? doing : "");
    publish(call->protocol, TW_TOPIC_PROGRESS, params);
}

void tw_events_finished(tw_call *call) {
    if (!(call->method->flags & TW_WATCHED)) return;
    cJSON *params = begin(call->protocol, TW_TOPIC_ACTIVITY, call->author);
    if (!params) return;
    cJSON_AddStringToObject(params, "method", call->method->name);
    if (call->error.id) cJSON_AddStringToObject(params, "error", call->error.message);
    publish(call->protocol, TW_TOPIC_ACTIVITY, params);
}

void tw_events_presets(tw_call *call, const char *action, const char *name) {
    cJSON *params = begin(call->protocol, TW_TOPIC_PRESETS, call->author);
    if (!params) return;
    cJSON_AddStringToObject(params, "action", action);
    cJSON_AddStringToObject(params, "name", name);
    publish(call->protocol, TW_TOPIC_PRESETS, params);
}

/* What the server sends unasked: events, and streams of pictures. */
#include <string.h>

#include "protocol/methods/shared.h"
#include "protocol/session.h"

static bool change_topics(tw_call *call, bool wanted) {
    const cJSON *names = tw_member(call->params, "topics");
    unsigned topics = names ? 0 : (1u << TW_TOPIC_COUNT) - 1;
    for (const cJSON *name = names ? names->child : NULL; name; name = name->next)
        topics |= 1u << tw_choice_index(tw_topic_names, name->valuestring);
    tw_events_subscribe(call->session, topics, wanted);
    cJSON *now = cJSON_AddArrayToObject(call->result, "topics");
    for (int topic = 0; topic < TW_TOPIC_COUNT; topic++)
        if (call->session->topics >> topic & 1)
            cJSON_AddItemToArray(now, cJSON_CreateString(tw_topic_names[topic]));
    return true;
}

static bool subscribe(tw_call *call, tw_error *error) {
    (void)error;
    return change_topics(call, true);
}

static bool unsubscribe(tw_call *call, tw_error *error) {
    (void)error;
    return change_topics(call, false);
}

static bool join(tw_call *call, tw_error *error) {
    const char *target = tw_text_in(call->params, "target");
    tw_stream_desc desc = {
        .overlay = (tw_overlay)tw_choice_index(tw_overlay_names, tw_text_in(call->params, "overlay")),
        .max_size = (int)tw_number_in(call->params, "max_size", 0),
        .quality = (int)tw_number_in(call->params, "quality", TW_DEFAULT_QUALITY),
        .window = (int)tw_number_in(call->params, "window", 1),
        .lossless = tw_flag_in(call->params, "lossless", true)};
    snprintf(desc.target, sizeof desc.target, "%s", target ? target : "final");
    if (!(call->stream = tw_streams_join(call->protocol->streams, call->session, &desc, error))) return false;
    cJSON_AddNumberToObject(call->result, "stream", call->stream);
    return true;
}

static bool join_final(tw_call *call, tw_error *error) {
    const char *target = tw_text_in(call->params, "target");
    call->finished = !target || !strcmp(target, "final");
    return !call->finished || join(call, error);
}

/* Only the stack knows which other targets there are, and it says so when asked for a pixel. */
static bool join_other(tw_call *call, tw_error *error) {
    tw_query query = {.target = tw_text_in(call->params, "target"), .region = {0, 0, 1, 1}};
    tw_stamp stamp;
    if (!tw_engine_ask(call->engine, &call->subject, &query, 1, &stamp, &call->task, error)) return false;
    tw_query_free(&query);
    return join(call, error);
}

static bool no_such_stream(int stream, tw_error *error) {
    return tw_fail(error, TW_ERROR_NOT_FOUND, "this connection has no stream %d", stream);
}

static bool acknowledge(tw_call *call, tw_error *error) {
    int stream = (int)tw_number_in(call->params, "stream", TW_ALL_STREAMS);
    int64_t sequence = (int64_t)tw_number_in(call->params, "sequence", TW_ALL_SENT);
    return tw_streams_acknowledge(call->protocol->streams, call->session, stream, sequence) || !stream ||
           no_such_stream(stream, error);
}

static bool stop(tw_call *call, tw_error *error) {
    int stream = (int)tw_number_in(call->params, "stream", TW_ALL_STREAMS);
    return tw_streams_leave(call->protocol->streams, call->session, stream) || !stream ||
           no_such_stream(stream, error);
}

#define TOPICS TW_ARRAY(TW_CHOICE(tw_topic_names), .title = "Topic")

static const tw_schema wish_fields[] = {TW_MAY("topics", "Default all.", TOPICS), {0}};
static const tw_schema topics_fields[] = {TW_NEED("topics", "All that it now gets.", TOPICS), {0}};
static const tw_schema stream_fields[] = {
    TW_MAY("stream", "Default: each of this connection's.", TW_INTEGER_IN(1, INT32_MAX)), {0}};
static const tw_schema no_fields[] = {{0}};

const tw_method tw_live_methods[] = {
    {"events.subscribe", "Starts the `event.*` notifications of some topics.", .params = wish_fields,
     .result = topics_fields, .flags = TW_NEEDS_SOCKET, .start = subscribe},
    {"events.unsubscribe", "Stops them.", .params = wish_fields, .result = topics_fields,
     .flags = TW_NEEDS_SOCKET, .start = unsubscribe},
    {"stream.start", "Starts live pictures, as `stream.frame` notifications; the current one comes at once.",
     "Viewers that ask for the same target, overlay, size and quality share one encode.",
     .params = TW_FIELDS(
         TW_MAY("target", "Default final.", TW_STRING_UP_TO(TW_NAME_SIZE - 1)),
         TW_MAY("overlay", NULL, TW_CHOICE(tw_overlay_names), .title = "Overlay"),
         TW_MAY("max_size", "Of the long edge.", TW_SIDE),
         TW_MAY("quality", "Of the JPEGs; default 85.", TW_INTEGER_IN(1, 100)),
         TW_MAY("lossless", "Send a PNG once the picture has converged and rests; default true.", TW_BOOLEAN),
         TW_MAY("window",
                "How many pictures may be unacknowledged; default 1. More suits a fast, distant link.",
                TW_INTEGER_IN(1, 8))),
     .result = TW_FIELDS(TW_NEED("stream", NULL, TW_INTEGER)), .flags = TW_NEEDS_SOCKET, .start = join_final,
     .work = join_other},
    {"stream.ack",
     "Says that a picture has been shown, which makes room for the newest. Send it as a notification.",
     .params = TW_FIELDS(TW_INCLUDE(stream_fields),
                         TW_MAY("sequence", "The picture's; default the last sent.", TW_COUNTER)),
     .result = no_fields, .flags = TW_NEEDS_SOCKET | TW_OVERTAKES, .start = acknowledge},
    {"stream.stop", "Ends a stream.", .params = stream_fields, .result = no_fields, .flags = TW_NEEDS_SOCKET,
     .start = stop},
    {0}};

/* Notifications to the sessions that have subscribed to them. One that nobody wants is never built. */
#pragma once

#include "engine/events.h"
#include "protocol/method.h"

typedef enum tw_topic {
    TW_TOPIC_PARAMS,
    TW_TOPIC_SCHEMA,
    TW_TOPIC_PRESETS,
    TW_TOPIC_SCENE,
    TW_TOPIC_CAMERA,
    TW_TOPIC_LOOP,
    TW_TOPIC_TIMING,
    TW_TOPIC_PROGRESS,
    TW_TOPIC_ACTIVITY,
    TW_TOPIC_LOG,
    TW_TOPIC_COUNT,
} tw_topic;

extern const char *const tw_topic_names[];

/* What the server sends unasked: a row for each topic, in their order, then the streams'. Only `name`,
 * `summary` and `params` are used. Ends with a NULL name. */
extern const tw_method tw_notifications[];

/* `topics` has a bit for each. */
void tw_events_subscribe(tw_session *session, unsigned topics, bool wanted);

/* As a tw_listener. */
void tw_events_hear(tw_protocol *protocol, const tw_event *event);

void tw_events_progress(tw_call *call, double done, double total, const char *doing);
void tw_events_finished(tw_call *call); /* of work on a lane */
void tw_events_presets(tw_call *call, const char *action, const char *name);

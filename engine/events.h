/* What the engine tells its listeners, and its log. */
#pragma once

#include "engine/control.h"

typedef enum tw_event_kind {
    TW_EVENT_PARAMS, /* values changed */
    TW_EVENT_SCHEMA, /* parameters were added or removed */
    TW_EVENT_SCENE,  /* another source, or the same one reloaded */
    TW_EVENT_CAMERA,
    TW_EVENT_LOOP,   /* pause, resume, step, seek, size, or convergence */
    TW_EVENT_TIMING, /* the live loop has new timings on their way */
    TW_EVENT_LOG,
} tw_event_kind;

typedef struct tw_event {
    tw_event_kind kind;
    tw_status status;          /* not for LOG */
    const char *author;        /* NULL where the engine acted by itself */
    const tw_settings *change; /* PARAMS: the values that changed are the assigned ones */
    const char *text;   /* PARAMS: "set", "undo", "redo" or "reload"; SCENE: its name; LOG: the message */
    tw_log_level level; /* LOG */
} tw_event;

/* Called in order, on the thread that caused the event, with the engine locked: be quick, and call nothing of
 * the engine's but tw_param_*, tw_settings_* and tw_json_*. After tw_engine_unlisten returns, no call is
 * under way. */
typedef void (*tw_listener)(void *user, const tw_event *event);
bool tw_engine_listen(tw_engine *engine, tw_listener listener, void *user, tw_error *error);
void tw_engine_unlisten(tw_engine *engine, tw_listener listener, void *user);

/* Warnings and errors in the engine's log are kept. */
cJSON *tw_engine_warnings(tw_engine *engine); /* the latest, as an array of strings; the caller's to delete */
cJSON *tw_engine_pass_errors(tw_engine *engine); /* likewise: why users' passes do not compile now */
cJSON *tw_engine_pass_files(tw_engine *engine);  /* likewise: their paths */

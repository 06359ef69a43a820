#include "engine/events.h"

#include <string.h>

#include "engine/state.h"

bool tw_engine_listen(tw_engine *engine, tw_listener listener, void *user, tw_error *error) {
    tw_lock(engine);
    int free_place = 0;
    while (free_place < TW_MAX_LISTENERS && engine->listeners[free_place].call)
        free_place++;
    if (free_place < TW_MAX_LISTENERS) {
        engine->listeners[free_place].call = listener;
        engine->listeners[free_place].user = user;
    }
    tw_unlock(engine);
    return free_place < TW_MAX_LISTENERS ||
           tw_fail(error, TW_ERROR_LIMIT, "an engine takes at most %d listeners", TW_MAX_LISTENERS);
}

void tw_engine_unlisten(tw_engine *engine, tw_listener listener, void *user) {
    tw_lock(engine);
    for (int i = 0; i < TW_MAX_LISTENERS; i++)
        if (engine->listeners[i].call == listener && engine->listeners[i].user == user)
            engine->listeners[i].call = NULL;
    tw_unlock(engine);
}

void tw_engine_tell(tw_engine *engine, tw_event event) {
    event.status = tw_engine_status_locked(engine);
    for (int i = 0; i < TW_MAX_LISTENERS; i++)
        if (engine->listeners[i].call) engine->listeners[i].call(engine->listeners[i].user, &event);
}

const tw_log *tw_engine_log(tw_engine *engine) {
    return &engine->log;
}

void tw_engine_write_log(void *user, tw_log_level level, const char *message) {
    tw_engine *engine = user;
    if (engine->host_log.write) engine->host_log.write(engine->host_log.user, level, message);
    tw_lock(engine);
    if (level >= TW_LOG_WARNING)
        snprintf(engine->warnings[engine->warning_count++ % TW_KEPT_WARNINGS], sizeof *engine->warnings, "%s",
                 message);
    tw_engine_tell(engine, (tw_event){.kind = TW_EVENT_LOG, .level = level, .text = message});
    tw_unlock(engine);
}

void tw_engine_retract_warnings(tw_engine *engine, const char *about, const char *file_name) {
    tw_lock(engine);
    for (int i = 0; i < TW_KEPT_WARNINGS; i++)
        if (strstr(engine->warnings[i], about) && strstr(engine->warnings[i], file_name))
            *engine->warnings[i] = '\0';
    tw_unlock(engine);
}

cJSON *tw_engine_warnings(tw_engine *engine) {
    cJSON *list = cJSON_CreateArray();
    tw_lock(engine);
    uint64_t end = engine->warning_count;
    for (uint64_t i = end > TW_KEPT_WARNINGS ? end - TW_KEPT_WARNINGS : 0; i < end; i++)
        if (*engine->warnings[i % TW_KEPT_WARNINGS])
            cJSON_AddItemToArray(list, cJSON_CreateString(engine->warnings[i % TW_KEPT_WARNINGS]));
    tw_unlock(engine);
    return list;
}

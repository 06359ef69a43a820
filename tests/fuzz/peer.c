#include "tests/fuzz/peer.h"

#include <assert.h>
#include <semaphore.h>
#include <string.h>

#include "protocol/session.h"

tw_engine *fuzz_engine(void) {
    static tw_engine *engine;
    if (engine) return engine;
    engine = tw_engine_create(
        &(tw_engine_desc){.width = 64, .height = 36, .preset_dir = "presets", .cache_dir = ""}, NULL);
    assert(engine);
    tw_engine_refuse_requests(engine);
    return engine;
}

static tw_protocol *protocol(void) {
    static tw_protocol *made;
    if (made) return made;
    bool loaded = tw_engine_load(fuzz_engine(), "chart", NULL, NULL);
    made = tw_protocol_create(&(tw_protocol_desc){fuzz_engine(), TW_NAMES("."), .root_count = 1}, NULL);
    assert(loaded && made);
    made->started_at = 0; /* long ago, so that nothing waits for a device */
    return made;
}

typedef struct answer {
    sem_t done;
    bool begun, ended;
} answer;

static void hear(void *user, const tw_message *message) {
    answer *a = user;
    assert(!a->ended && a->begun == !message->status);
    if (message->status && message->media_type && !strcmp(message->media_type, "application/json")) {
        /* An answer may nest deeper than a request may, so the lenient parser reads it. */
        cJSON *json = cJSON_ParseWithLength(message->data, message->size);
        const cJSON *first = cJSON_IsArray(json) ? json->child : json;
        assert(tw_member(first, "id") && !tw_member(first, "result") != !tw_member(first, "error"));
        cJSON_Delete(json);
    }
    a->begun = true;
    if ((a->ended = message->last)) sem_post(&a->done);
}

void fuzz_request(tw_session_desc desc, const void *body, size_t size) {
    answer a = {0};
    sem_init(&a.done, 0, 0);
    desc.send = hear;
    desc.user = &a;
    tw_session *session = tw_session_open(protocol(), &desc);
    tw_session_receive(session, body, size);
    while (sem_wait(&a.done))
        continue;
    tw_session_close(session);
    sem_destroy(&a.done);
}

void fuzz_pairs(char **text, tw_pair *pairs, int limit) {
    int count = 0;
    for (char *line; count + 1 < limit && (line = strsep(text, "\n")) && *line; count++) {
        pairs[count].name = strsep(&line, "=");
        pairs[count].value = line;
    }
    pairs[count] = (tw_pair){0};
}

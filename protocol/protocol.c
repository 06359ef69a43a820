#include "protocol/session.h"

#include <stdlib.h>

#include "engine/events.h"

/* A live thread mostly waits for the next frame, which answers them all at once. The long lane is narrow so
 * that it cannot take every studio. */
static const struct {
    int threads, queued;
} lane_sizes[TW_LANE_COUNT] = {
    [TW_LANE_LIVE] = {16, TW_MAX_CLIENTS *TW_MAX_RUNNING},
    [TW_LANE_ASIDE] = {4, TW_MAX_CLIENTS * 4},
    [TW_LANE_CHANGE] = {4, TW_MAX_CLIENTS * 2},
    [TW_LANE_LONG] = {TW_MAX_LONG_RUNNING, TW_MAX_LONG_WAITING},
};

static void hear(void *user, const tw_event *event) {
    tw_protocol *protocol = user;
    tw_streams_hear(protocol->streams, event);
    tw_events_hear(protocol, event);
}

static bool start(tw_protocol *protocol, const tw_protocol_desc *desc, tw_error *error) {
    if (!(protocol->folders = tw_folders_create(desc, error))) return false;
    protocol->streams = tw_streams_create(desc->engine);
    protocol->ticker = tw_workers_create(1, 1);
    bool made = protocol->streams && protocol->ticker;
    for (int lane = 0; lane < TW_LANE_COUNT; lane++) {
        protocol->lanes[lane] = tw_workers_create(lane_sizes[lane].threads, lane_sizes[lane].queued);
        made = made && protocol->lanes[lane];
    }
    if (!made) return tw_fail(error, TW_ERROR_MEMORY, "out of memory");
    return tw_engine_listen(desc->engine, hear, protocol, error);
}

tw_protocol *tw_protocol_create(const tw_protocol_desc *desc, tw_error *error) {
    tw_protocol *protocol = calloc(1, sizeof *protocol);
    if (!protocol) return tw_fail(error, TW_ERROR_MEMORY, "out of memory"), NULL;
    protocol->engine = desc->engine;
    protocol->read_only = desc->read_only;
    protocol->started_at = tw_now();
    pthread_mutex_init(&protocol->lock, NULL);
    pthread_cond_init(&protocol->emptied, NULL);
    if (start(protocol, desc, error)) return protocol;
    tw_protocol_destroy(protocol);
    return NULL;
}

void tw_protocol_destroy(tw_protocol *protocol) {
    if (!protocol) return;
    tw_engine_unlisten(protocol->engine, hear, protocol);
    pthread_mutex_lock(&protocol->lock);
    while (protocol->sessions)
        pthread_cond_wait(&protocol->emptied, &protocol->lock);
    pthread_mutex_unlock(&protocol->lock);

    for (int lane = 0; lane < TW_LANE_COUNT; lane++)
        tw_workers_destroy(protocol->lanes[lane]);
    tw_workers_destroy(protocol->ticker);
    tw_streams_destroy(protocol->streams);

    tw_folders_destroy(protocol->folders);
    pthread_cond_destroy(&protocol->emptied);
    pthread_mutex_destroy(&protocol->lock);
    free(protocol);
}

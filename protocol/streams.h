/* Live pictures for viewers. Those that want the same pictures share a feed, which reads back and encodes
 * each once. A viewer has a window of pictures that it has not acknowledged; when there is room it gets the
 * newest, so a slow one sees fewer, never older ones, and slows nobody else. Any thread. */
#pragma once

#include "engine/events.h"
#include "post/inspect.h"
#include "protocol/protocol.h"

enum { TW_MAX_FEEDS = 64, TW_MAX_SESSION_STREAMS = 8, TW_ALL_STREAMS = 0, TW_ALL_SENT = -1 };

#define TW_MJPEG_BOUNDARY "tonewire-frame"

typedef struct tw_streams tw_streams;

tw_streams *tw_streams_create(tw_engine *engine);
void tw_streams_destroy(tw_streams *streams); /* after every viewer has left; may be NULL */

void tw_streams_hear(tw_streams *streams, const tw_event *event); /* as a tw_listener */

typedef struct tw_stream_desc {
    char target[TW_NAME_SIZE];
    tw_overlay overlay;
    int max_size, quality;
    int window; /* this and the next are the viewer's own */
    bool lossless;
} tw_stream_desc;

/* Returns the stream's number, or 0. Nothing is sent before tw_streams_begin, so that the number can go
 * first. */
int tw_streams_join(tw_streams *streams, tw_session *session, const tw_stream_desc *desc, tw_error *error);
void tw_streams_begin(tw_streams *streams, tw_session *session, int stream);

/* These return whether the session has such a stream. */
bool tw_streams_acknowledge(tw_streams *streams, tw_session *session, int stream, int64_t sequence);
bool tw_streams_leave(tw_streams *streams, tw_session *session, int stream);

typedef struct tw_stream_counts {
    int viewers;
    uint64_t encoded, sent; /* pictures, since the start */
} tw_stream_counts;

tw_stream_counts tw_streams_count(tw_streams *streams);

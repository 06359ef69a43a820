/* Each feed has a thread that takes pictures and hands them to the encoders, so the next readback overlaps
 * the last encode. It asks for a picture as soon as a change is made, not once the frame is there, because
 * the engine answers waiting requests before it starts on the next frame. */
#include "protocol/streams.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "image/parallel.h"
#include "protocol/methods/shared.h"
#include "protocol/session.h"

enum { MAX_ENCODING = 3 }; /* of one feed's pictures at a time */

static const double REST_SECONDS = 0.2;  /* without a change, before the lossless picture */
static const double FRESH_SECONDS = 0.1; /* how long a picture of a moving scene counts as the newest */

typedef struct picture {
    struct feed *feed;
    uint64_t serial; /* a lossless picture has that of the JPEG that it repeats */
    tw_capture capture;
    tw_bytes file;
    int width, height, source_width, source_height;
    double taken_at;
} picture;

typedef struct viewer {
    struct viewer *next;
    tw_session *session;
    int number, window;
    bool lossless, begun;
    int64_t sent, acknowledged;
    uint64_t serial; /* of the last picture sent */
    bool has_png, has_error;
} viewer;

typedef struct feed {
    struct feed *next;
    tw_streams *streams;
    tw_stream_desc desc;
    viewer *viewers;
    tw_task task; /* cancelled when the last viewer has left */
    pthread_cond_t wake;

    bool dirty;  /* there may be a newer picture than the last one taken */
    bool rested; /* the lossless picture has had its turn */
    bool taking;
    int encoding;
    uint64_t serial;
    tw_stamp stamp; /* of the last picture taken */
    double taken_at, sent_at;
    picture *jpeg, *png;
} feed;

struct tw_streams {
    tw_engine *engine;
    tw_workers *takers, *encoders;
    atomic_int viewers;

    pthread_mutex_t lock;
    feed *feeds;
    int last_number;
    uint64_t revision, encoded, sent;
};

/* ---- To the viewers, under the lock ---- */

static void send_part(const viewer *to, const picture *shown) {
    static const char boundary[] = "\r\n--" TW_MJPEG_BOUNDARY "\r\n"; /* players wait for it, so it follows */
    char head[96];
    int size = snprintf(head, sizeof head, "Content-Type: image/jpeg\r\nContent-Length: %zu\r\n\r\n",
                        shown->file.size);
    tw_message messages[] = {{.data = head, .size = (size_t)size},
                             {.data = shown->file.data, .size = shown->file.size},
                             {.data = boundary, .size = sizeof boundary - 1}};
    tw_session_send(to->session, messages, 3);
}

static void notify(const viewer *to, const char *method, cJSON *params, const tw_bytes *file) {
    cJSON_AddNumberToObject(params, "stream", to->number);
    char *text = tw_rpc_notification(method, params);
    if (!text) return;
    tw_message messages[2] = {{.data = text, .size = strlen(text)}};
    if (file) messages[1] = (tw_message){file->data, file->size, .binary = true};
    tw_session_send(to->session, messages, file ? 2 : 1);
    free(text);
}

static void send_frame(const viewer *to, const picture *shown) {
    cJSON *params = cJSON_CreateObject();
    cJSON_AddNumberToObject(params, "sequence", (double)to->sent);
    tw_add_stamp(params, &shown->capture.stamp);
    cJSON_AddNumberToObject(params, "width", shown->width);
    cJSON_AddNumberToObject(params, "height", shown->height);
    cJSON_AddNumberToObject(params, "source_width", shown->source_width);
    cJSON_AddNumberToObject(params, "source_height", shown->source_height);
    cJSON_AddStringToObject(params, "format", tw_format_name(shown->capture.format));
    cJSON_AddNumberToObject(params, "bytes", (double)shown->file.size);
    notify(to, "stream.frame", params, &shown->file);
}

static bool has_room(const viewer *who) {
    return who->begun && who->sent - who->acknowledged < who->window;
}

static void offer(feed *from, viewer *to) {
    if (!from->jpeg || !has_room(to)) return;
    bool repeat = to->serial == from->jpeg->serial;
    if (repeat && (!to->lossless || to->has_png || !from->png || from->png->serial != to->serial)) return;
    const picture *shown = repeat ? from->png : from->jpeg;
    to->serial = shown->serial;
    to->has_png = repeat;
    to->has_error = false;
    to->sent++;
    from->sent_at = tw_now();
    from->streams->sent++;
    /* Chromium shows a part only once the next has begun, so there the repeat is the JPEG again. */
    if (to->session->route == TW_ROUTE_MJPEG)
        send_part(to, from->jpeg);
    else
        send_frame(to, shown);
}

static void offer_all(feed *from) {
    for (viewer *to = from->viewers; to; to = to->next)
        offer(from, to);
}

/* For a viewer that has just made room. What is out of date is not sent: a newer picture is on its way. */
static void catch_up(feed *from, viewer *to) {
    bool settled = !from->dirty && !from->taking && !from->encoding;
    bool fresh = from->jpeg && from->jpeg->capture.stamp.revision >= from->streams->revision &&
                 tw_now() - from->jpeg->taken_at < FRESH_SECONDS;
    if (settled || fresh) offer(from, to);
    pthread_cond_signal(&from->wake);
}

static void report_failure(feed *from, const tw_error *error) {
    for (viewer *to = from->viewers; to; to = to->next) {
        if (!to->begun || to->has_error || to->session->route == TW_ROUTE_MJPEG) continue;
        to->has_error = true;
        cJSON *params = cJSON_CreateObject();
        cJSON_AddStringToObject(params, "message", error->message);
        notify(to, "stream.error", params, NULL);
    }
}

/* ---- From the engine ---- */

static void picture_free(picture *each) {
    if (!each) return;
    tw_capture_free(&each->capture);
    free(each->file.data);
    free(each);
}

static void encode(void *user) {
    picture *made = user;
    feed *from = made->feed;
    tw_error error;
    bool encoded = tw_capture_encode(&made->capture, &made->file, &error);
    tw_query_free(&made->capture.pixels);

    pthread_mutex_lock(&from->streams->lock);
    picture **slot = made->capture.format == TW_FORMAT_PNG ? &from->png : &from->jpeg, *spare = made;
    if (!encoded) report_failure(from, &error);
    if (encoded && (!*slot || (*slot)->serial < made->serial)) spare = *slot, *slot = made;
    from->streams->encoded++;
    from->encoding--;
    offer_all(from);
    pthread_cond_signal(&from->wake);
    pthread_mutex_unlock(&from->streams->lock);
    picture_free(spare);
}

/* Without the lock. `moving` says whether more pictures are to come. */
static picture *take(feed *from, tw_format format, bool *moving, tw_error *error) {
    tw_engine *engine = from->streams->engine;
    picture *taken = calloc(1, sizeof *taken);
    if (!taken) return tw_fail(error, TW_ERROR_MEMORY, "out of memory"), NULL;
    tw_subject subject = {.after = from->stamp.picture};
    tw_capture_options options = {.target = from->desc.target,
                                  .format = format,
                                  .quality = from->desc.quality,
                                  .max_size = from->desc.max_size,
                                  .overlay = from->desc.overlay};
    if (!tw_capture_take(engine, &subject, &options, &taken->capture, NULL, &from->task, error))
        return free(taken), NULL;
    free(taken->capture.recipe); /* of no use to a viewer, and a tenth of a small picture */
    taken->capture.recipe = NULL;
    tw_status status = tw_engine_status(engine);
    *moving = !taken->capture.stamp.converged || !status.paused;
    taken->feed = from;
    taken->width = taken->capture.pixels.image.width;
    taken->height = taken->capture.pixels.image.height;
    taken->source_width = status.width;
    taken->source_height = status.height;
    taken->taken_at = tw_now();
    return taken;
}

/* Under the lock. Returns whether the picture is to be encoded. */
static bool sort_out(feed *from, picture *taken, bool at_rest, bool moving) {
    const tw_stamp *stamp = &taken->capture.stamp;
    bool is_new =
        !from->serial || stamp->picture != from->stamp.picture || stamp->revision != from->stamp.revision;
    from->stamp = *stamp;
    taken->serial = from->serial += is_new;
    if (is_new) {
        from->dirty |= moving;
        from->rested = false;
        from->taken_at = taken->taken_at;
        taken->capture.format = TW_FORMAT_JPEG;
        return true;
    }
    if (!from->encoding) offer_all(from);
    return at_rest && stamp->converged;
}

static void take_turn(feed *from) {
    tw_streams *streams = from->streams;
    bool at_rest = !from->dirty, moving = false;
    from->rested |= at_rest;
    from->dirty = false;
    from->taking = true;
    pthread_mutex_unlock(&streams->lock);
    tw_error error;
    picture *taken = take(from, at_rest ? TW_FORMAT_PNG : TW_FORMAT_JPEG, &moving, &error);
    pthread_mutex_lock(&streams->lock);
    from->taking = false;
    if (!taken) {
        report_failure(from, &error);
        from->rested = true;
    } else if (sort_out(from, taken, at_rest, moving) &&
               tw_workers_submit(streams->encoders, encode, taken, NULL)) {
        from->encoding++;
    } else {
        picture_free(taken);
    }
}

/* When the next picture is to be taken, on tw_now; infinite while there is no call for one. */
static double next_turn(const feed *from) {
    bool room = false, lossless = false;
    for (const viewer *each = from->viewers; each; each = each->next) {
        room |= has_room(each);
        lossless |= each->lossless;
    }
    /* Viewers that are busy with the last picture will want the next in a moment. */
    bool wanted = room || tw_now() - from->sent_at < FRESH_SECONDS;
    if (!wanted || from->encoding >= MAX_ENCODING) return INFINITY;
    if (from->dirty) return 0;
    bool has_png = from->png && from->png->serial == from->serial;
    return lossless && !has_png && !from->rested ? from->taken_at + REST_SECONDS : INFINITY;
}

static void run_feed(void *user) {
    feed *from = user;
    tw_streams *streams = from->streams;
    pthread_mutex_lock(&streams->lock);
    while (from->viewers || from->encoding) {
        double when = from->viewers ? next_turn(from) : INFINITY;
        if (isinf(when))
            pthread_cond_wait(&from->wake, &streams->lock);
        else if (when > tw_now())
            tw_wait_at_most(&from->wake, &streams->lock, when - tw_now());
        else
            take_turn(from);
    }
    pthread_mutex_unlock(&streams->lock);
    picture_free(from->jpeg);
    picture_free(from->png);
    pthread_cond_destroy(&from->wake);
    free(from);
}

void tw_streams_hear(tw_streams *streams, const tw_event *event) {
    if (!streams->viewers || event->kind == TW_EVENT_LOG) return;
    pthread_mutex_lock(&streams->lock);
    streams->revision = event->status.revision;
    for (feed *each = streams->feeds; each; each = each->next) {
        each->dirty = true;
        each->rested = false;
        pthread_cond_signal(&each->wake);
    }
    pthread_mutex_unlock(&streams->lock);
}

/* ---- Coming and going ---- */

tw_streams *tw_streams_create(tw_engine *engine) {
    tw_streams *streams = calloc(1, sizeof *streams);
    if (!streams) return NULL;
    streams->engine = engine;
    pthread_mutex_init(&streams->lock, NULL);
    streams->takers = tw_workers_create(TW_MAX_FEEDS, TW_MAX_CLIENTS);
    streams->encoders = tw_workers_create(tw_core_count() + 1, TW_MAX_FEEDS * MAX_ENCODING);
    return streams->takers && streams->encoders ? streams : (tw_streams_destroy(streams), NULL);
}

void tw_streams_destroy(tw_streams *streams) {
    if (!streams) return;
    if (streams->takers) tw_workers_destroy(streams->takers);
    if (streams->encoders) tw_workers_destroy(streams->encoders);
    pthread_mutex_destroy(&streams->lock);
    free(streams);
}

static feed *start_feed(tw_streams *streams, const tw_stream_desc *desc, tw_error *error) {
    feed *made = malloc(sizeof *made);
    if (!made) return tw_fail(error, TW_ERROR_MEMORY, "out of memory"), NULL;
    *made = (feed){.next = streams->feeds, .streams = streams, .desc = *desc, .dirty = true};
    pthread_cond_init(&made->wake, NULL);
    if (tw_workers_submit(streams->takers, run_feed, made, error)) return streams->feeds = made;
    pthread_cond_destroy(&made->wake);
    free(made);
    return NULL;
}

static feed *feed_for(tw_streams *streams, const tw_session *session, const tw_stream_desc *desc,
                      tw_error *error) {
    feed *found = NULL;
    int feeds = 0, own = 0;
    for (feed *each = streams->feeds; each; each = each->next, feeds++) {
        if (!strcmp(each->desc.target, desc->target) && each->desc.overlay == desc->overlay &&
            each->desc.max_size == desc->max_size && each->desc.quality == desc->quality)
            found = each;
        for (const viewer *who = each->viewers; who; who = who->next)
            own += who->session == session;
    }
    if (own < TW_MAX_SESSION_STREAMS && (found || feeds < TW_MAX_FEEDS))
        return found ? found : start_feed(streams, desc, error);
    tw_fail(error, TW_ERROR_LIMIT, "streams are limited to %d for a connection, and %d different ones in all",
            TW_MAX_SESSION_STREAMS, TW_MAX_FEEDS);
    return NULL;
}

int tw_streams_join(tw_streams *streams, tw_session *session, const tw_stream_desc *desc, tw_error *error) {
    viewer *who = malloc(sizeof *who);
    if (!who) return tw_fail(error, TW_ERROR_MEMORY, "out of memory");
    pthread_mutex_lock(&streams->lock);
    feed *from = feed_for(streams, session, desc, error);
    int number = from ? streams->last_number = streams->last_number % INT32_MAX + 1 : 0;
    if (from) {
        *who = (viewer){from->viewers, session, number, desc->window, .lossless = desc->lossless};
        from->viewers = who;
        streams->viewers++;
    }
    pthread_mutex_unlock(&streams->lock);
    if (!from) free(who);
    return number;
}

static bool is_meant(const viewer *who, const tw_session *session, int stream) {
    return who->session == session && (stream == TW_ALL_STREAMS || who->number == stream);
}

static bool make_room(tw_streams *streams, tw_session *session, int stream, bool begin, int64_t sequence) {
    bool found = false;
    pthread_mutex_lock(&streams->lock);
    for (feed *from = streams->feeds; from; from = from->next) {
        for (viewer *who = from->viewers; who; who = who->next) {
            if (!is_meant(who, session, stream)) continue;
            found = true;
            who->begun |= begin;
            int64_t seen = sequence == TW_ALL_SENT || sequence > who->sent ? who->sent : sequence;
            if (seen > who->acknowledged) who->acknowledged = seen;
            catch_up(from, who);
        }
    }
    pthread_mutex_unlock(&streams->lock);
    return found;
}

void tw_streams_begin(tw_streams *streams, tw_session *session, int stream) {
    make_room(streams, session, stream, true, 0);
}

bool tw_streams_acknowledge(tw_streams *streams, tw_session *session, int stream, int64_t sequence) {
    return make_room(streams, session, stream, false, sequence);
}

static bool leave_feed(feed *from, const tw_session *session, int stream) {
    bool found = false;
    for (viewer **link = &from->viewers, *who; (who = *link);) {
        if (!is_meant(who, session, stream)) {
            link = &who->next;
            continue;
        }
        *link = who->next;
        free(who);
        from->streams->viewers--;
        found = true;
    }
    return found;
}

bool tw_streams_leave(tw_streams *streams, tw_session *session, int stream) {
    if (!streams->viewers) return false;
    bool found = false;
    pthread_mutex_lock(&streams->lock);
    for (feed **link = &streams->feeds, *from; (from = *link);) {
        found |= leave_feed(from, session, stream);
        if (from->viewers) {
            link = &from->next;
            continue;
        }
        *link = from->next; /* its thread frees it */
        from->task.cancelled = true;
        pthread_cond_signal(&from->wake);
    }
    pthread_mutex_unlock(&streams->lock);
    return found;
}

tw_stream_counts tw_streams_count(tw_streams *streams) {
    pthread_mutex_lock(&streams->lock);
    tw_stream_counts counts = {streams->viewers, streams->encoded, streams->sent};
    pthread_mutex_unlock(&streams->lock);
    return counts;
}

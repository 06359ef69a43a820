/* The order of a session's requests.
 *
 * They start in the order that they came. Most are answered there and then. One that has to wait moves to a
 * lane and lets the next start, unless it is a slow change, which later requests must see the effect of.
 * Whichever thread frees the way goes on with the queue. */
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "protocol/session.h"

static const double PROGRESS_INTERVAL = 0.1, STARTING_SECONDS = 10;

static void report(void *user, double done, double total, const char *doing) {
    tw_call *call = user;
    if (done < call->stage_done) call->earlier_stages += call->stage_total;
    call->stage_done = done;
    call->stage_total = total;
    done += call->earlier_stages;
    total += call->earlier_stages;

    double now = tw_now();
    if (now - call->reported_at < PROGRESS_INTERVAL) return;
    call->reported_at = now;
    tw_events_progress(call, done, total, doing);
    if (call->session->dialect->progress) call->session->dialect->progress(call, done, total, doing);
}

tw_envelope *tw_envelope_create(tw_session *session, cJSON *json, size_t size, int count) {
    tw_envelope *envelope = calloc(1, sizeof *envelope + (size_t)count * sizeof(tw_call));
    if (!envelope) return cJSON_Delete(json), NULL;
    session->references++;
    session->unanswered += size;
    envelope->session = session;
    envelope->json = json;
    envelope->size = size;
    envelope->count = count;
    envelope->pending = count + 1; /* and one for tw_envelope_submit itself */
    for (tw_call *call = envelope->calls; call < envelope->calls + count; call++) {
        call->envelope = envelope;
        call->session = session;
        call->protocol = session->protocol;
        call->engine = session->protocol->engine;
        call->result = cJSON_CreateObject();
        call->task.progress = report;
        call->task.user = call;
    }
    return envelope;
}

static void envelope_release(tw_envelope *envelope) {
    if (--envelope->pending) return;
    tw_session *session = envelope->session;
    session->unanswered -= envelope->size;
    session->dialect->deliver(envelope);
    for (tw_call *call = envelope->calls; call < envelope->calls + envelope->count; call++) {
        if (call->stream) tw_streams_begin(session->protocol->streams, session, call->stream);
        cJSON_Delete(call->result);
        cJSON_Delete(call->error_data);
        free(call->picture.data);
        free(call->id_text);
        free(call->answer);
    }
    cJSON_Delete(envelope->json);
    free(envelope);
    tw_session_release(session);
}

static void conclude(tw_call *call) {
    if (call->shot.settings) tw_shot_free(&call->shot);
    call->protocol->requests++;
    if (call->error.id) call->protocol->failures++;
    if (call->session->dialect->conclude) call->session->dialect->conclude(call);
    envelope_release(call->envelope);
}

/* A function may try one thing and then another, so only its verdict counts. */
static void run(tw_call *call, bool (*function)(tw_call *, tw_error *)) {
    tw_error error = {TW_ERROR_IO, "failed"};
    if (!tw_task_check(&call->task, &error) || (function && !function(call, &error))) call->error = error;
}

static void advance(tw_session *session);

static void leave_running(tw_call *call) {
    tw_session *session = call->session;
    pthread_mutex_lock(&session->lock);
    tw_call **link = &session->running;
    while (*link != call)
        link = &(*link)->next;
    *link = call->next;
    pthread_mutex_unlock(&session->lock);
}

/* The server answers while the context is still being made. A host may never make one, so this does not last.
 */
static bool is_early(const tw_call *call) {
    tw_device_info device;
    return (call->method->flags & TW_AWAITS_DEVICE) && !tw_engine_device(call->engine, &device) &&
           tw_now() - call->protocol->started_at < STARTING_SECONDS;
}

static bool start_late(tw_call *call, tw_error *error) {
    while (is_early(call) && !call->task.cancelled)
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    return tw_task_check(&call->task, error) && call->method->start(call, error);
}

static void work(void *user) {
    tw_call *call = user;
    tw_session *session = call->session;
    bool holds = call->lane == TW_LANE_CHANGE;
    session->references++;
    call->reported_at = tw_now();
    run(call, call->method->work ? call->method->work : start_late);
    tw_events_finished(call);
    leave_running(call);
    conclude(call);

    pthread_mutex_lock(&session->lock);
    session->running_count--;
    if (holds) session->held = false;
    advance(session);
    tw_session_release(session);
}

/* Returns false if the call has gone to a lane, which will conclude it. */
static bool start(tw_call *call) {
    tw_session *session = call->session;
    bool early = is_early(call);
    call->lane = early ? TW_LANE_CHANGE : call->method->lane;
    if (!early) run(call, call->method->start);
    if (!early && (call->error.id || call->finished || !call->method->work)) return true;

    pthread_mutex_lock(&session->lock);
    bool holds = call->lane == TW_LANE_CHANGE;
    tw_error error;
    tw_lane lane = call->task.cancelled ? TW_LANE_LIVE : call->lane;
    bool submitted = tw_workers_submit(session->protocol->lanes[lane], work, call, &error);
    session->running_count += submitted;
    if (submitted && holds) session->held = true;
    pthread_mutex_unlock(&session->lock);
    if (!submitted) call->error = error;
    return !submitted;
}

static bool may_start(const tw_session *session, const tw_call *call) {
    if (call->method->flags & TW_COMES_LAST) return !session->running_count;
    bool needs_room = call->method->work && call->method->lane != TW_LANE_CHANGE;
    return !session->held && (!needs_room || session->running_count < TW_MAX_RUNNING);
}

/* Starts what may start. Expects the session's lock, and releases it. */
static void advance(tw_session *session) {
    bool mine = !session->advancing;
    session->advancing = true;
    for (tw_call *call; mine && (call = session->waiting) && may_start(session, call);) {
        if (!(session->waiting = call->next)) session->waiting_end = &session->waiting;
        session->waiting_count--;
        call->next = session->running;
        session->running = call;
        if (!*call->author) memcpy(call->author, session->author, sizeof call->author);
        pthread_mutex_unlock(&session->lock);
        if (start(call)) {
            leave_running(call);
            conclude(call);
        }
        pthread_mutex_lock(&session->lock);
    }
    if (mine) session->advancing = false;
    pthread_mutex_unlock(&session->lock);
}

static bool admit(tw_call *call, tw_error *error) {
    const tw_method *method = call->method;
    tw_route route = call->session->route;
    if ((method->flags & TW_CHANGES) && !tw_call_may_change(call, method->name, error)) return false;
    if (!tw_schema_check(method->params, call->params, call->field, error)) return false;
    if ((method->flags & TW_NEEDS_SOCKET) && route == TW_ROUTE_RPC_POST)
        return tw_fail(error, TW_ERROR_UNSUPPORTED, "%s needs a WebSocket, not a POST", method->name);
    return true;
}

static bool enqueue(tw_call *call, tw_error *error) {
    tw_session *session = call->session;
    pthread_mutex_lock(&session->lock);
    if (session->waiting_count >= TW_MAX_WAITING || session->unanswered > TW_MAX_UNANSWERED) {
        pthread_mutex_unlock(&session->lock);
        return tw_fail(error, TW_ERROR_BUSY,
                       "this connection is at its limit of %d requests or %d MiB waiting for an answer",
                       TW_MAX_WAITING, TW_MAX_UNANSWERED >> 20);
    }
    *session->waiting_end = call;
    session->waiting_end = &call->next;
    session->waiting_count++;
    advance(session);
    return true;
}

void tw_envelope_submit(tw_envelope *envelope) {
    for (tw_call *call = envelope->calls; call < envelope->calls + envelope->count; call++) {
        if (call->method && !call->error.id && admit(call, &call->error)) {
            if (call->method->flags & TW_OVERTAKES)
                run(call, call->method->start);
            else if (enqueue(call, &call->error))
                continue;
        }
        conclude(call);
    }
    envelope_release(envelope);
}

/* cJSON_Compare alone takes large neighbours for equal. */
static bool same_id(const cJSON *a, const cJSON *b) {
    return cJSON_Compare(a, b, true) && a->valuedouble == b->valuedouble;
}

/* A call that waits behind others' long work is not made to wait for its end too. */
static void cancel(tw_call *call) {
    call->task.cancelled = true;
    tw_workers **lanes = call->protocol->lanes;
    for (int lane = TW_LANE_LIVE + 1; lane < TW_LANE_COUNT; lane++)
        tw_workers_transfer(lanes[lane], lanes[TW_LANE_LIVE], call);
}

static bool cancel_in(tw_call *list, const cJSON *id) {
    bool found = false;
    for (tw_call *call = list; call; call = call->next) {
        if (id && !same_id(id, call->id)) continue;
        cancel(call);
        found = true;
    }
    return found;
}

bool tw_session_cancel(tw_session *session, const cJSON *id) {
    pthread_mutex_lock(&session->lock);
    bool running = cancel_in(session->running, id), waiting = cancel_in(session->waiting, id);
    pthread_mutex_unlock(&session->lock);
    return running || waiting;
}

static void cancel_long_in(tw_call *list) {
    for (tw_call *call = list; call; call = call->next)
        if (call->method->lane == TW_LANE_LONG) cancel(call);
}

void tw_session_cancel_long_work(tw_session *session) {
    pthread_mutex_lock(&session->lock);
    cancel_long_in(session->running);
    cancel_long_in(session->waiting);
    pthread_mutex_unlock(&session->lock);
}

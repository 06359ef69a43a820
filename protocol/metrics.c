/* /metrics, in Prometheus's text format. */
#include <stdlib.h>

#include "engine/timing.h"
#include "image/number.h"
#include "protocol/session.h"

static void declare(FILE *out, const char *name, const char *type, const char *help) {
    fprintf(out, "# HELP tonewire_%s %s\n# TYPE tonewire_%s %s\n", name, help, name, type);
}

static void write_count(FILE *out, const char *name, const char *type, const char *help, uint64_t value) {
    declare(out, name, type, help);
    fprintf(out, "tonewire_%s %llu\n", name, (unsigned long long)value);
}

static void write_gauge(FILE *out, const char *name, const char *help, double value) {
    char text[TW_FLOAT_TEXT];
    declare(out, name, "gauge", help);
    fprintf(out, "tonewire_%s %s\n", name, tw_float_text((float)value, text));
}

/* A pass may be named by the user. */
static void write_label(FILE *out, const char *name, const char *value) {
    fprintf(out, "%s=\"", name);
    for (const char *c = value; *c; c++) {
        if (*c == '\\' || *c == '"' || *c == '\n') fputc('\\', out);
        fputc(*c == '\n' ? 'n' : *c, out);
    }
    fputs("\",", out);
}

static void write_times(FILE *out, const char *name, const char *pass, const tw_times *ms) {
    const struct {
        const char *name;
        double ms;
    } rows[] = {{"last", ms->last}, {"mean", ms->mean}, {"p50", ms->p50}, {"p95", ms->p95}, {"max", ms->max}};
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        char text[TW_FLOAT_TEXT];
        fprintf(out, "tonewire_%s{", name);
        if (pass) write_label(out, "pass", pass);
        fprintf(out, "statistic=\"%s\"} %s\n", rows[i].name, tw_float_text((float)(rows[i].ms / 1e3), text));
    }
}

static void write_engine(FILE *out, tw_engine *engine) {
    tw_status status = tw_engine_status(engine);
    tw_timing timing;
    tw_engine_timing(engine, &timing);
    write_count(out, "revision", "gauge", "Changes made so far.", status.revision);
    write_count(out, "frame", "gauge", "The live loop's frame number.", (uint64_t)status.frame);
    write_count(out, "paused", "gauge", "Whether the loop is paused.", status.paused);
    write_count(out, "converged", "gauge", "Whether TAA and exposure have caught up.", status.converged);
    write_count(out, "frames_total", "counter", "Live frames rendered.", timing.frames);
    write_gauge(out, "frames_per_second", "Over the last second.", timing.fps);
    declare(out, "frame_seconds", "gauge", "GPU time of recent live frames.");
    write_times(out, "frame_seconds", NULL, &timing.frame_ms);
    declare(out, "pass_seconds", "gauge", "GPU time of each pass in recent live frames.");
    for (int i = 0; i < timing.count; i++)
        write_times(out, "pass_seconds", timing.passes[i].name, &timing.passes[i].gpu_ms);
}

static void write_protocol(FILE *out, tw_protocol *protocol) {
    tw_stream_counts streams = tw_streams_count(protocol->streams);
    write_gauge(out, "uptime_seconds", "Since the server started.", tw_now() - protocol->started_at);
    write_count(out, "clients", "gauge", "WebSockets and HTTP requests now open.",
                (uint64_t)protocol->clients);
    write_count(out, "requests_total", "counter", "Requests ended.", protocol->requests);
    write_count(out, "request_errors_total", "counter", "Requests that ended in an error.",
                protocol->failures);
    write_count(out, "stream_viewers", "gauge", "Streams now open.", (uint64_t)streams.viewers);
    write_count(out, "stream_encodes_total", "counter", "Pictures encoded for streams.", streams.encoded);
    write_count(out, "stream_pictures_total", "counter", "Pictures sent to viewers.", streams.sent);
}

void tw_http_send_metrics(tw_session *session) {
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (out) {
        write_engine(out, session->protocol->engine);
        write_protocol(out, session->protocol);
        fclose(out);
    }
    tw_message message = {text, size, .status = text ? 200 : 500,
                          .media_type = "text/plain; version=0.0.4; charset=utf-8", .last = true};
    tw_session_send(session, &message, 1);
    free(text);
}

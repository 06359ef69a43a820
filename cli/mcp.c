/* tonewire mcp: MCP on stdio. The daemon speaks it; this carries lines to its /mcp and messages back. */
#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "cli/cli.h"
#include "cli/client.h"
#include "protocol/protocol.h"
#include "tonewire/server.h"

enum { POLL_MS = 100 }; /* between looks at the task */

typedef struct bridge {
    FILE *out; /* the real stdout, which no library can print to */
    bool read_only;
    tw_client *client;
    tw_task *task;
    int ended; /* an eventfd */
    tw_error failure;

    char line[TW_MAX_REQUEST + 1];
    size_t used;
    bool skipping; /* the rest of a line that is too long */
} bridge;

static bool print_line(bridge *b, const char *text) {
    return fprintf(b->out, "%s\n", text) >= 0 && !fflush(b->out);
}

static void forward(bridge *b, const char *line, size_t size) {
    while (size && strchr(" \t\r", line[size - 1]))
        size--;
    if (size && !b->skipping) tw_client_send(b->client, line, size);
    b->skipping = false;
}

static void skip_long_line(bridge *b) {
    tw_error error;
    tw_fail(&error, TW_ERROR_LIMIT, "a request is limited to %d MiB", TW_MAX_REQUEST >> 20);
    char *refusal = b->skipping ? NULL : tw_protocol_refusal(&error);
    if (refusal) print_line(b, refusal);
    free(refusal);
    b->skipping = true;
    b->used = 0;
}

/* Returns false at the end of the input. */
static bool read_some(bridge *b) {
    ssize_t size = read(STDIN_FILENO, b->line + b->used, sizeof b->line - b->used);
    if (size < 0 && (errno == EINTR || errno == EAGAIN)) return true;
    if (size <= 0) return forward(b, b->line, b->used), false;
    char *start = b->line, *end = b->line + b->used + size;
    for (char *newline; (newline = memchr(start, '\n', (size_t)(end - start))); start = newline + 1)
        forward(b, start, (size_t)(newline - start));
    b->used = (size_t)(end - start);
    memmove(b->line, start, b->used);
    if (b->used == sizeof b->line) skip_long_line(b);
    return true;
}

static void *carry_requests(void *user) {
    static const char farewell[] =
        "{\"jsonrpc\":\"2.0\",\"id\":\"" TW_MCP_FAREWELL "\",\"method\":\"" TW_MCP_FAREWELL "\"}";
    bridge *b = user;
    /* With no events asked for, the output still reports that its reader has gone. */
    struct pollfd ends[] = {
        {.fd = STDIN_FILENO, .events = POLLIN}, {.fd = fileno(b->out)}, {.fd = b->ended, .events = POLLIN}};
    while (tw_task_check(b->task, NULL) && !ends[1].revents && !ends[2].revents) {
        if (poll(ends, 3, POLL_MS) <= 0 || !ends[0].revents || read_some(b)) continue;
        ends[0].fd = -1;
        tw_client_send(b->client, farewell, sizeof farewell - 1);
    }
    tw_client_close(b->client);
    return NULL;
}

static bool carry(bridge *b, const tw_instance *daemon, tw_error *error) {
    static const char last_answer[] = "{\"jsonrpc\":\"2.0\",\"id\":\"" TW_MCP_FAREWELL "\"";
    if (!(b->client = tw_client_connect(daemon, b->read_only ? "/mcp?read_only=1" : "/mcp", error)))
        return false;
    pthread_t reader;
    bool started =
        (b->ended = eventfd(0, EFD_CLOEXEC)) >= 0 && !pthread_create(&reader, NULL, carry_requests, b);
    tw_error end = {started ? TW_ERROR_CANCELLED : TW_ERROR_MEMORY, "cannot start a thread"};
    for (tw_received message; started && tw_client_receive(b->client, &message, &end);)
        if (!strncmp(message.data, last_answer, sizeof last_answer - 1) || !print_line(b, message.data))
            break;
    eventfd_write(b->ended, 1);
    if (started) pthread_join(reader, NULL);
    close(b->ended);
    tw_client_destroy(b->client);
    return end.id == TW_ERROR_CANCELLED || tw_fail(error, end.id, "%s", end.message);
}

static void carry_to_own(tw_server *server, void *user) {
    bridge *b = user;
    tw_instance daemon = {.port = tw_server_port(server)};
    snprintf(daemon.url, sizeof daemon.url, "%s", tw_server_url(server));
    snprintf(daemon.token, sizeof daemon.token, "%s", tw_server_token(server));
    carry(b, &daemon, &b->failure);
}

/* What describes a daemon would be lost on one that is already running. */
static bool describes_daemon(const tw_daemon_desc *own) {
    const tw_render_options *render = own->render;
    return own->source || render->size || render->preset || render->sets || render->passes ||
           render->device || own->server->roots || own->server->capture_dir || own->preset_dir;
}

static int run(const tw_command *command, int argc, const char **argv) {
    static bridge b;
    static tw_render_options render;
    static tw_server_desc server = {.transient = true};
    static tw_daemon_desc own = {.render = &render, .server = &server, .companion = carry_to_own, .user = &b};
    static tw_daemon_options which;
    int read_only = 0, paused = 1;
    const struct poptOption options[] = {
        {"read-only", 0, POPT_ARG_NONE, &read_only, 0, "offer only the tools that look and measure", NULL},
        {"paused", 0, POPT_ARG_VAL, &paused, 1, "its own daemon holds time at frame 0 (the default)", NULL},
        {"play", 0, POPT_ARG_VAL, &paused, 0, "its own daemon lets time run", NULL},
        {"root", 0, POPT_ARG_ARGV, &server.roots, 0, "as for serve", "DIR"},
        {"capture-dir", 0, POPT_ARG_STRING, &server.capture_dir, 0, "as for serve", "DIR"},
        {"preset-dir", 0, POPT_ARG_STRING, &own.preset_dir, 0, "as for serve", "DIR"},
        tw_render_options_row(&render),
        tw_daemon_options_row(&which),
        POPT_TABLEEND,
    };
    tw_cli_parse(command, argc, argv, options, &own.source, 0, 1);
    if (which.url && describes_daemon(&own))
        return tw_cli_usage("--url joins a running daemon, so it takes no source or settings");
    own.paused = paused;
    server.port = which.port;
    server.read_only = b.read_only = read_only;
    b.task = tw_cli_task();
    signal(SIGPIPE, SIG_IGN);
    if (!(b.out = fdopen(dup(STDOUT_FILENO), "w")) || dup2(STDERR_FILENO, STDOUT_FILENO) < 0)
        return tw_cli_usage("mcp needs stdout and stderr to be open");

    tw_instance daemon;
    tw_error error = {TW_ERROR_NOT_FOUND, ""};
    /* Another agent's own daemon would end under this one's feet. */
    if (!describes_daemon(&own) && tw_daemon_find(&which, &daemon, &error) &&
        (which.port || !daemon.transient))
        return carry(&b, &daemon, &error) ? TW_EXIT_DONE : tw_cli_fail(&error);
    if (error.id != TW_ERROR_NOT_FOUND || which.url) return tw_cli_fail(&error);
    int status = tw_daemon_run(&own);
    return status == TW_EXIT_DONE && b.failure.id ? tw_cli_fail(&b.failure) : status;
}

const tw_command tw_mcp_command = {"mcp", "[SOURCE]",
                                   "Serves an agent on stdio, through the running daemon or its own.", run};

/* What the subcommands share. Each is one file that defines one tw_command. */
#pragma once

#include <popt.h>

#include "engine/shot.h"

enum { TW_EXIT_DONE, TW_EXIT_FAILED, TW_EXIT_USAGE };

typedef struct tw_command {
    const char *name, *arguments, *summary;
    int (*run)(const struct tw_command *command, int argc, const char **argv);
} tw_command;

/* Parses options, and from `min` to `max` other arguments into `arguments`. Exits on --help or wrong usage.
 */
void tw_cli_parse(const tw_command *command, int argc, const char **argv, const struct poptOption *options,
                  const char **arguments, int min, int max);

/* These print to stderr and return the exit status. TW_ERROR_INVALID counts as wrong usage. */
int tw_cli_fail(const tw_error *error);
__attribute__((format(printf, 1, 2))) int tw_cli_usage(const char *format, ...);

/* Prints information, warnings and errors to stderr. */
tw_log tw_cli_log(void);

/* A task that SIGINT and SIGTERM cancel, and whose progress shows on stderr: a bar with the time left on a
 * terminal, plain lines elsewhere. Quick work shows nothing. There is one for the process. */
tw_task *tw_cli_task(void);
void tw_cli_end_progress(void);
void tw_cli_wake_on_signal(tw_engine *engine); /* NULL for none */

/* The source when none is named. */
static inline const char *tw_cli_demo(void) {
    return "courtyard";
}

/* The options of whatever renders: --size, --preset, --set, --pass and --device. */
typedef struct tw_render_options {
    const char *size, *preset, *device;
    const char **sets, **passes;
    struct poptOption table[6];
} tw_render_options;

/* Fills in `options->table`, and returns the row that includes it in a command's own. */
struct poptOption tw_render_options_row(tw_render_options *options);

/* Gives an engine the options' passes, preset and values, with nothing to undo. Passes need it attached. */
bool tw_render_options_apply(const tw_render_options *options, tw_engine *engine, tw_error *error);

/* A headless engine whose render thread is the caller, with the options' passes, preset and values. */
typedef struct tw_headless {
    tw_context *context;
    tw_engine *engine;
} tw_headless;

bool tw_headless_start(tw_headless *headless, const tw_render_options *options, tw_error *error);
void tw_headless_stop(tw_headless *headless);

/* Runs a daemon until a signal or `companion` returns; `tonewire serve`, and `tonewire mcp` when it runs its
 * own. `companion` gets a thread of its own once the server listens, and must return soon after tw_cli_task()
 * is cancelled. */
typedef struct tw_server tw_server;
typedef struct tw_server_desc tw_server_desc;
typedef struct tw_daemon_desc {
    const char *source; /* NULL for the demo */
    const tw_render_options *render;
    const tw_server_desc *server; /* `engine` is filled in */
    const char *preset_dir;
    bool paused, window;
    void (*companion)(tw_server *server, void *user);
    void *user;
} tw_daemon_desc;

int tw_daemon_run(const tw_daemon_desc *desc);

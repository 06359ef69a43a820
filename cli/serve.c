/* tonewire serve: the daemon. */
#include "cli/cli.h"
#include "tonewire/server.h"

static int run(const tw_command *command, int argc, const char **argv) {
    static tw_render_options render;
    static tw_server_desc server = {.port = TW_DEFAULT_PORT};
    static tw_daemon_desc daemon = {.render = &render, .server = &server};
    int window = 0, paused = 0, read_only = 0, behind_proxy = 0;
    struct poptOption access[] = {
        {"port", 0, POPT_ARG_INT, &server.port, 0, "0 for any free one (default 7878)", "N"},
        {"listen", 0, POPT_ARG_STRING, &server.listen, 0,
         "beyond loopback needs TLS or --behind-proxy (default 127.0.0.1)", "ADDRESS"},
        {"tls-cert", 0, POPT_ARG_STRING, &server.tls_cert, 0, "a certificate, as PEM", "FILE"},
        {"tls-key", 0, POPT_ARG_STRING, &server.tls_key, 0, "its key", "FILE"},
        {"behind-proxy", 0, POPT_ARG_NONE, &behind_proxy, 0, "a proxy in front ends TLS", NULL},
        {"allow-host", 0, POPT_ARG_ARGV, &server.allowed_hosts, 0,
         "a name that clients reach it by; repeatable", "NAME"},
        {"allow-origin", 0, POPT_ARG_ARGV, &server.allowed_origins, 0,
         "another site whose pages may call it; repeatable", "ORIGIN"},
        {"root", 0, POPT_ARG_ARGV, &server.roots, 0,
         "a folder that clients may read; repeatable (default: the working folder and the source's)", "DIR"},
        {"capture-dir", 0, POPT_ARG_STRING, &server.capture_dir, 0,
         "where clients may write pictures (default captures/)", "DIR"},
        {"preset-dir", 0, POPT_ARG_STRING, &daemon.preset_dir, 0,
         "where presets are saved (default $XDG_DATA_HOME/tonewire/presets/)", "DIR"},
        {"read-only", 0, POPT_ARG_NONE, &read_only, 0, "clients may look and measure, but change nothing",
         NULL},
        POPT_TABLEEND,
    };
    const struct poptOption options[] = {
        {"window", 0, POPT_ARG_NONE, &window, 0, "also show the picture in a window", NULL},
        {"paused", 0, POPT_ARG_NONE, &paused, 0, "start with time held at frame 0", NULL},
        tw_render_options_row(&render),
        {NULL, 0, POPT_ARG_INCLUDE_TABLE, access, 0, "Access:", NULL},
        POPT_TABLEEND,
    };
    tw_cli_parse(command, argc, argv, options, &daemon.source, 0, 1);
    if (window && render.device)
        return tw_cli_usage("--window draws on the display's device, so it takes no --device");
    daemon.window = window;
    daemon.paused = paused;
    server.read_only = read_only;
    server.behind_proxy = behind_proxy;
    return tw_daemon_run(&daemon);
}

const tw_command tw_serve_command = {"serve", "[SOURCE]", "Runs the render loop and its server.", run};

#include "cli/cli.h"
#include "cli/find.h"

static int run(const tw_command *command, int argc, const char **argv) {
    static tw_daemon_options which;
    const struct poptOption options[] = {tw_daemon_options_row(&which), POPT_TABLEEND};
    tw_cli_parse(command, argc, argv, options, NULL, 0, 0);

    tw_instance daemon;
    tw_error error;
    if (!tw_daemon_find(&which, &daemon, &error)) return tw_cli_fail(&error);
    char link[TW_LINK_SIZE];
    tw_instance_link(&daemon, link);
    puts(link);
    return TW_EXIT_DONE;
}

const tw_command tw_url_command = {"url", "", "Print the running daemon's link, with its token", run};

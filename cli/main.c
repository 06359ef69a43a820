#include <signal.h>
#include <string.h>

#include "cli/cli.h"
#include "engine/names.h"

extern const tw_command tw_serve_command, tw_capture_command, tw_call_command, tw_url_command, tw_mcp_command,
    tw_batch_command, tw_compare_command, tw_bench_command;

static const tw_command *const commands[] = {
    &tw_serve_command, &tw_capture_command, &tw_call_command,    &tw_url_command,
    &tw_mcp_command,   &tw_batch_command,   &tw_compare_command, &tw_bench_command,
};

enum { COMMAND_COUNT = sizeof commands / sizeof *commands };

static int print_help(void) {
    puts("Tonewire runs an HDR post stack that a browser, a script or an agent can see and steer.\n\n"
         "Usage: tonewire [COMMAND] [OPTION...]\n");
    for (int i = 0; i < COMMAND_COUNT; i++)
        printf("  %-8s %-16s %s\n", commands[i]->name, commands[i]->arguments, commands[i]->summary);
    puts("\nWith no command it serves the demo. SOURCE is a built-in scene's name, a .gltf or .glb model,\n"
         "an .exr, .hdr, .png or .jpg picture, or a folder of numbered pictures.\n"
         "`tonewire COMMAND --help` lists a command's options, and `tonewire --version` prints the version.");
    return TW_EXIT_DONE;
}

int main(int argc, const char **argv) {
    signal(SIGXFSZ, SIG_IGN); /* a limit on file sizes is then an error like a full disk */
    const char *word = argc > 1 ? argv[1] : "-";
    if (!strcmp(word, "--help") || !strcmp(word, "-h") || !strcmp(word, "help")) return print_help();
    if (!strcmp(word, "--version")) return puts("tonewire " TW_VERSION), TW_EXIT_DONE;
    if (word[0] == '-') return tw_serve_command.run(&tw_serve_command, argc, argv);

    tw_nearest nearest = {.typed = word};
    for (int i = 0; i < COMMAND_COUNT; i++) {
        if (!strcmp(word, commands[i]->name)) return commands[i]->run(commands[i], argc - 1, argv + 1);
        tw_nearest_offer(&nearest, commands[i]->name);
    }
    return tw_cli_usage("unknown command \"%s\" (`tonewire --help` lists them)%s", word,
                        tw_nearest_hint(&nearest));
}

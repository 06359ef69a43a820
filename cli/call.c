#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/cli.h"
#include "cli/client.h"
#include "engine/json.h"
#include "protocol/protocol.h"
#include "server/inbox.h"

static bool read_input(tw_inbox *input, tw_error *error) {
    char piece[4096];
    size_t size;
    do {
        size = fread(piece, 1, sizeof piece, stdin);
        if (!tw_inbox_add(input, piece, size, TW_MAX_REQUEST, error)) return false;
    } while (size);
    return true;
}

/* Checked here, so that a slip in the shell's quoting is wrong usage, with a position in the user's own text.
 */
static bool check_params(const char *text, bool *binary, tw_error *error) {
    cJSON *params = tw_json_parse(text, strlen(text), error);
    if (!params) return tw_fail(error, TW_ERROR_INVALID, "the parameters are not JSON: %s", error->message);
    bool by_name = cJSON_IsObject(params);
    *binary = by_name && cJSON_IsTrue(cJSON_GetObjectItemCaseSensitive(params, "binary"));
    cJSON_Delete(params);
    return by_name || tw_fail(error, TW_ERROR_INVALID, "the parameters must be a JSON object, in braces");
}

/* A picture that was asked for as binary takes the result's place on stdout. */
static bool print_result(tw_client *client, const cJSON *result, bool binary, tw_error *error) {
    FILE *out = binary ? stderr : stdout;
    char *text = tw_json_print(result, isatty(fileno(out)));
    if (!text) return tw_fail(error, TW_ERROR_MEMORY, "out of memory");
    fprintf(out, "%s\n", text);
    free(text);
    for (tw_received next = {0}; binary && !next.binary;) {
        if (!tw_client_receive(client, &next, error)) return false;
        if (next.binary) fwrite(next.data, 1, next.size, stdout);
    }
    return (!fflush(stdout) && !ferror(stdout)) || tw_fail(error, TW_ERROR_IO, "cannot write the result");
}

static bool call(const tw_daemon_options *which, const char *method, const char *params, tw_error *error) {
    bool binary = false;
    tw_instance daemon;
    if ((params && !check_params(params, &binary, error)) || !tw_daemon_find(which, &daemon, error))
        return false;
    tw_client *client = tw_client_connect(&daemon, "/rpc", error);
    if (!client) return false;

    tw_task *progress = tw_cli_task();
    signal(SIGINT, SIG_DFL); /* dying closes the connection, and that cancels the work */
    signal(SIGTERM, SIG_DFL);
    cJSON *result = tw_client_call(client, method, params, progress, error);
    tw_cli_end_progress();
    /* With a path, the picture went to that file instead. */
    bool done = result && print_result(client, result, binary && !cJSON_HasObjectItem(result, "path"), error);
    cJSON_Delete(result);
    tw_client_destroy(client);
    return done;
}

static int run(const tw_command *command, int argc, const char **argv) {
    static tw_daemon_options which;
    const struct poptOption options[] = {tw_daemon_options_row(&which), POPT_TABLEEND};
    const char *arguments[2] = {0};
    tw_cli_parse(command, argc, argv, options, arguments, 1, 2);

    tw_error error;
    tw_inbox input = {0};
    bool piped = arguments[1] && !strcmp(arguments[1], "-");
    bool done = (!piped || read_input(&input, &error)) &&
                call(&which, arguments[0], piped ? input.data : arguments[1], &error);
    tw_inbox_clear(&input);
    return done ? TW_EXIT_DONE : tw_cli_fail(&error);
}

const tw_command tw_call_command = {"call", "METHOD [JSON|-]",
                                    "Send one request to the running daemon, and print the result", run};

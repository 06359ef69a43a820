/* Arguments in, messages out. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"

/* Messages quote files and clients, so nothing in one may steer the terminal. */
static void print_message(const char *kind, const char *message) {
    char plain[2048];
    snprintf(plain, sizeof plain, "%s", message);
    for (char *c = plain; *c; c++)
        if (iscntrl((unsigned char)*c) && *c != '\n') *c = ' ';
    tw_cli_end_progress();
    fprintf(stderr, "tonewire: %s%s\n", kind, plain);
}

int tw_cli_fail(const tw_error *error) {
    print_message("", error->message);
    return error->id == TW_ERROR_INVALID ? TW_EXIT_USAGE : TW_EXIT_FAILED;
}

int tw_cli_usage(const char *format, ...) {
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    print_message("", message);
    return TW_EXIT_USAGE;
}

static void write_log(void *user, tw_log_level level, const char *message) {
    static const char *const kinds[] = {
        [TW_LOG_INFO] = "", [TW_LOG_WARNING] = "warning: ", [TW_LOG_ERROR] = "error: "};
    (void)user;
    if (level > TW_LOG_DEBUG) print_message(kinds[level], message);
}

tw_log tw_cli_log(void) {
    return (tw_log){.write = write_log};
}

static bool takes_integer(const struct poptOption *option, const char *name, size_t length) {
    for (; option->longName || option->arg; option++) {
        unsigned type = option->argInfo & POPT_ARG_MASK;
        bool named =
            option->longName && strncmp(option->longName, name, length) == 0 && !option->longName[length];
        if (named) return type == POPT_ARG_INT || type == POPT_ARG_LONGLONG;
        if (type == POPT_ARG_INCLUDE_TABLE && takes_integer(option->arg, name, length)) return true;
    }
    return false;
}

/* popt reads 0120 as octal, but frame numbers often come padded. */
static void drop_leading_zeros(const char **argv, const struct poptOption *options) {
    for (; *argv; argv++) {
        size_t length = strcspn(*argv, "=");
        if (strncmp(*argv, "--", 2) != 0 || !takes_integer(options, *argv + 2, length - 2)) continue;
        char *number = (char *)((*argv)[length] ? *argv + length + 1 : argv[1]);
        while (number && number[0] == '0' && isdigit((unsigned char)number[1]))
            memmove(number, number + 1, strlen(number));
    }
}

void tw_cli_parse(const tw_command *command, int argc, const char **argv, const struct poptOption *options,
                  const char **arguments, int min, int max) {
    static poptContext context; /* it owns the arguments, which are needed until the process ends */
    static const struct poptOption none[] = {POPT_TABLEEND};
    int help = 0, status;
    const struct poptOption table[] = {
        {NULL, 0, POPT_ARG_INCLUDE_TABLE, (void *)(options ? options : none), 0, NULL, NULL},
        {"help", 'h', POPT_ARG_NONE, &help, 0, "show this help", NULL},
        POPT_TABLEEND,
    };
    static char name[64], usage[256];
    snprintf(name, sizeof name, "tonewire %s", command->name);
    snprintf(usage, sizeof usage, "%s [OPTION...]\n%s\n", command->arguments, command->summary);
    argv[0] = name;
    drop_leading_zeros(argv, table);
    context = poptGetContext(NULL, argc, argv, table, POPT_CONTEXT_NO_EXEC);
    poptSetOtherOptionHelp(context, usage);
    while ((status = poptGetNextOpt(context)) > 0)
        continue;
    if (status < -1)
        exit(tw_cli_usage("%s: %s (see `%s --help`)", poptBadOption(context, 0), poptStrerror(status), name));
    if (help) poptPrintHelp(context, stdout, 0), exit(TW_EXIT_DONE);

    for (int i = 0; i < max; i++)
        arguments[i] = poptGetArg(context);
    if (poptPeekArg(context))
        exit(tw_cli_usage("unexpected \"%s\" (see `%s --help`)", poptPeekArg(context), name));
    if (min && !arguments[min - 1]) exit(tw_cli_usage("usage: %s %s", name, command->arguments));
}

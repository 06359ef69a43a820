/* tonewire bench: runs the parts of cli/bench.h and prints their figures. */
#include "cli/bench.h"

#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"
#include "engine/json.h"

static const struct part {
    const char *name;
    cJSON *(*run)(const tw_bench *bench, tw_error *error);
} parts[] = {
    {"stack", tw_bench_stack},
    {"scene", tw_bench_scene},
    {"requests", tw_bench_requests},
    {"models", tw_bench_models},
};

static void print_figures(const cJSON *json, int indent) {
    for (const cJSON *item = json->child; item; item = item->next) {
        const char *name = item->string ? item->string : "-";
        if (cJSON_IsNumber(item))
            printf("%*s%-*s %10g\n", indent, "", 44 - indent, name, item->valuedouble);
        else if (cJSON_IsString(item))
            printf("%*s%s: %s\n", indent, "", name, item->valuestring);
        else
            printf("%*s%s\n", indent, "", name);
        print_figures(item, indent + 2);
    }
}

static bool is_chosen(const char *name, const char *const *chosen) {
    for (size_t i = 0; i < TW_COUNT(parts) && chosen[i]; i++)
        if (!strcmp(chosen[i], name)) return true;
    return !chosen[0];
}

static bool check_names(const char *const *chosen, tw_error *error) {
    for (size_t i = 0; i < TW_COUNT(parts) && chosen[i]; i++) {
        char names[128] = "";
        bool known = false;
        for (const struct part *part = parts; part < parts + TW_COUNT(parts); part++) {
            known = known || !strcmp(part->name, chosen[i]);
            snprintf(names + strlen(names), sizeof names - strlen(names), "%s%s", *names ? ", " : "",
                     part->name);
        }
        if (!known)
            return tw_fail(error, TW_ERROR_INVALID, "there is no benchmark \"%s\"; choose from %s", chosen[i],
                           names);
    }
    return true;
}

static bool run_parts(const tw_bench *bench, const char *const *chosen, cJSON *report, tw_error *error) {
    cJSON_AddStringToObject(report, "device", bench->device->info.renderer);
    for (size_t i = 0; i < TW_COUNT(parts); i++) {
        if (!is_chosen(parts[i].name, chosen)) continue;
        fprintf(stderr, "timing %s\n", parts[i].name);
        cJSON *figures = parts[i].run(bench, error);
        if (!figures) return false;
        cJSON_AddItemToObject(report, parts[i].name, figures);
    }
    tw_json_round(report);
    return true;
}

static int run(const tw_command *command, int argc, const char **argv) {
    int as_json = 0;
    const char *size = NULL, *chosen[TW_COUNT(parts)] = {0};
    tw_bench bench = {0};
    const struct poptOption options[] = {
        {"json", 0, POPT_ARG_NONE, &as_json, 0, "print the figures as JSON", NULL},
        {"size", 0, POPT_ARG_STRING, &size, 0, "the picture's size, in place of each part's own", "WxH"},
        {"device", 0, POPT_ARG_STRING, &bench.device_choice, 0,
         "auto, gpu, software, a number or part of a name", "NAME"},
        POPT_TABLEEND,
    };
    tw_cli_parse(command, argc, argv, options, chosen, 0, TW_COUNT(parts));
    tw_error error;
    if (!check_names(chosen, &error) || (size && !tw_size_parse(size, &bench.width, &bench.height, &error)))
        return tw_cli_fail(&error);

    tw_context *context = tw_context_create(bench.device_choice, &error);
    tw_device_desc desc = {.loader = tw_context_loader, .log = tw_cli_log(), .exclusive = true};
    bench.device = context ? tw_device_create(&desc, &error) : NULL;
    cJSON *report = cJSON_CreateObject();
    bool ok = bench.device && run_parts(&bench, chosen, report, &error);
    char *text = ok && as_json ? tw_json_print(report, true) : NULL;
    if (text) puts(text);
    if (ok && !as_json) print_figures(report, 0);
    free(text);
    cJSON_Delete(report);
    tw_device_destroy(bench.device);
    tw_context_destroy(context);
    return ok ? TW_EXIT_DONE : tw_cli_fail(&error);
}

const tw_command tw_bench_command = {"bench", "[PART...]", "Measure the speed of this build on this machine",
                                     run};

/* The options of whatever renders, and the engine that they describe. */
#include <string.h>

#include "cli/cli.h"

struct poptOption tw_render_options_row(tw_render_options *options) {
    const struct poptOption rows[] = {
        {"size", 0, POPT_ARG_STRING, &options->size, 0, "of the output", "WxH"},
        {"preset", 0, POPT_ARG_STRING, &options->preset, 0,
         "a look: default, neutral, filmic, a saved name, a preset file or a capture", "NAME|FILE"},
        {"set", 0, POPT_ARG_ARGV, &options->sets, 0, "a parameter's value, after the preset; repeatable",
         "NAME=VALUE"},
        {"pass", 0, POPT_ARG_ARGV, &options->passes, 0, "a GLSL pass of your own; repeatable", "FILE"},
        {"device", 0, POPT_ARG_STRING, &options->device, 0,
         "auto, gpu, software, a number, or part of a name", "DEVICE"},
        POPT_TABLEEND,
    };
    _Static_assert(sizeof rows == sizeof options->table, "the table must fit");
    memcpy(options->table, rows, sizeof rows);
    return (struct poptOption){
        .argInfo = POPT_ARG_INCLUDE_TABLE, .arg = options->table, .descrip = "Rendering:"};
}

bool tw_render_options_apply(const tw_render_options *options, tw_engine *engine, tw_error *error) {
    for (const char **pass = options->passes; pass && *pass; pass++)
        if (!tw_engine_add_pass(engine, *pass, error)) return false;
    return tw_engine_start_look(engine, options->preset, options->sets, error);
}

bool tw_headless_start(tw_headless *headless, const tw_render_options *options, tw_error *error) {
    *headless = (tw_headless){0};
    bool started = (headless->engine = tw_engine_create(&(tw_engine_desc){.log = tw_cli_log()}, error)) &&
                   (headless->context = tw_context_create(options->device, error)) &&
                   tw_engine_attach(headless->engine, tw_context_loader, true, error) &&
                   tw_render_options_apply(options, headless->engine, error);
    if (!started) tw_headless_stop(headless);
    return started;
}

void tw_headless_stop(tw_headless *headless) {
    tw_engine_destroy(headless->engine);
    tw_context_destroy(headless->context);
    *headless = (tw_headless){0};
}

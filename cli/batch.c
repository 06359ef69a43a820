/* tonewire batch: a job's pictures, and their comparison with the approved ones. */
#include <stdlib.h>

#include "cli/tolerance.h"
#include "engine/batch/batch.h"
#include "image/file.h"
#include "image/hash.h"

static bool parse_shard(const char *text, tw_shard *shard, tw_error *error) {
    char *end;
    long index = strtol(text, &end, 10), count = *end == '/' ? strtol(end + 1, &end, 10) : 0;
    *shard = (tw_shard){(int)index, (int)count};
    return (!*end && index >= 1 && index <= count && count <= TW_JOB_MAX_PICTURES) ||
           tw_fail(error, TW_ERROR_INVALID, "--shard takes I/N, with I from 1 to N, such as 1/4; not \"%s\"",
                   text);
}

static bool hash_file(const char *path, uint64_t *hash, tw_error *error) {
    tw_bytes bytes;
    if (!tw_file_read(path, SIZE_MAX, &bytes, error)) return false;
    *hash = tw_hash(bytes.data, bytes.size, *hash);
    free(bytes.data);
    return true;
}

/* The program holds the shaders and scenes, so it and the user's passes are all the code that renders. */
static bool hash_build(const char **passes, uint64_t *hash, tw_error *error) {
    for (; passes && *passes; passes++)
        if (!hash_file(*passes, hash, error)) return false;
    return hash_file("/proc/self/exe", hash, error);
}

static bool run_job(const tw_render_options *render, tw_batch_desc desc, tw_batch_result *result,
                    tw_error *error) {
    tw_headless headless;
    if (!tw_headless_start(&headless, render, error)) return false;
    tw_settings *set = tw_settings_parse(headless.engine, render->sets, error);
    desc.overrides = (tw_job_overrides){render->size, render->preset, set};
    bool done = set && hash_build(render->passes, &desc.build, error) &&
                tw_batch_run(headless.engine, &desc, result, tw_cli_task(), error);
    tw_cli_end_progress();
    tw_settings_destroy(set);
    tw_headless_stop(&headless);
    return done;
}

static void print_summary(const tw_batch_desc *desc, const tw_batch_result *result) {
    printf("%s: %d rendered, %d up to date\n", desc->output, result->rendered, result->reused);
    if (desc->update) printf("%s: %d updated\n", desc->against, result->updated);
    if (result->failed)
        printf("%d failed; see %s\n", result->failed, result->report);
    else if (desc->against && !desc->update)
        printf("all match %s\n", desc->against);
}

static int run(const tw_command *command, int argc, const char **argv) {
    static tw_batch_desc desc;
    static tw_render_options render;
    static const char *shard = "1/1";
    int update = 0, size[2];
    desc = (tw_batch_desc){.tolerance = TW_TOLERANCE_UNSET, .log = tw_cli_log()};
    const struct poptOption options[] = {
        {"output", 'o', POPT_ARG_STRING, &desc.output, 0,
         "the folder for the pictures; what is up to date there stays", "DIR"},
        {"against", 0, POPT_ARG_STRING, &desc.against, 0, "compare with the approved pictures in this folder",
         "DIR"},
        {"update", 0, POPT_ARG_NONE, &update, 0, "approve: make the --against folder agree with this run",
         NULL},
        TW_TOLERANCE_OPTIONS(desc.tolerance),
        {"shard", 0, POPT_ARG_STRING, &shard, 0, "do part I of N, from 1; parts may share one folder", "I/N"},
        tw_render_options_row(&render),
        POPT_TABLEEND,
    };
    tw_cli_parse(command, argc, argv, options, &desc.job, 1, 1);
    desc.update = update;
    if (!desc.output) return tw_cli_usage("batch needs -o DIR");
    if (desc.update && !desc.against)
        return tw_cli_usage("--update needs --against DIR, the folder to update");

    tw_error error;
    tw_batch_result result;
    if (!parse_shard(shard, &desc.shard, &error) || !tw_tolerance_complete(&desc.tolerance, &error) ||
        (render.size && !tw_size_parse(render.size, &size[0], &size[1], &error)) ||
        !run_job(&render, desc, &result, &error))
        return tw_cli_fail(&error);
    print_summary(&desc, &result);
    return result.failed ? TW_EXIT_FAILED : TW_EXIT_DONE;
}

const tw_command tw_batch_command = {"batch", "JOB.json -o DIR",
                                     "Renders a job's pictures, and checks them against approved ones.", run};

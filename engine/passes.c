/* The user's own passes: from a file, to the stack and the parameter table. */
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "engine/assets.h"
#include "engine/state.h"
#include "engine/watcher.h"
#include "image/file.h"

enum { MAX_PASS_SIZE = 1 << 20 };

typedef struct build {
    tw_user_pass *slot;
    const char *text;
} build;

static tw_outcome compile(tw_engine *engine, void *user, tw_error *error) {
    const build *job = user;
    tw_pass *pass = tw_pass_create(engine->device, tw_path_name(job->slot->path), job->text, error);
    if (!pass) return TW_FAILED;
    size_t count;
    const tw_param *rows = tw_pass_param_table(pass, &count);
    if (!tw_engine_declare(engine, job->slot, rows, count, error)) return tw_pass_destroy(pass), TW_FAILED;

    /* A stack may still show the old pass's output, and be asked about it, until it runs again. */
    if (job->slot->replaced) tw_pass_destroy(job->slot->replaced);
    job->slot->replaced = job->slot->pass;
    job->slot->pass = pass;
    engine->pass_builds++;
    return TW_DONE;
}

bool tw_engine_reload_pass(tw_engine *engine, int index, tw_task *task, tw_error *error) {
    tw_user_pass *slot = &engine->passes[index];
    uint64_t stamp = tw_file_stamp(slot->path, 0);
    tw_bytes file = {0};
    tw_error why;
    bool read = tw_file_read(slot->path, MAX_PASS_SIZE, &file, &why);
    tw_errand errand = {
        .run = compile, .user = &(build){slot, (char *)file.data}, .draws = true, .task = task};
    bool built = read && tw_engine_send(engine, &errand, &why);
    free(file.data);
    if (built) slot->stamp = stamp;
    tw_lock(engine);
    snprintf(slot->error, sizeof slot->error, "%s", built ? "" : why.message);
    tw_unlock(engine);
    return built || tw_fail(error, why.id, "%s", why.message);
}

cJSON *tw_engine_pass_errors(tw_engine *engine) {
    cJSON *list = cJSON_CreateArray();
    tw_lock(engine);
    for (int i = 0; i < engine->pass_count; i++)
        if (*engine->passes[i].error) cJSON_AddItemToArray(list, cJSON_CreateString(engine->passes[i].error));
    tw_unlock(engine);
    return list;
}

cJSON *tw_engine_pass_files(tw_engine *engine) {
    cJSON *list = cJSON_CreateArray();
    tw_lock(engine);
    for (int i = 0; i < engine->pass_count; i++)
        cJSON_AddItemToArray(list, cJSON_CreateString(engine->passes[i].path));
    tw_unlock(engine);
    return list;
}

bool tw_engine_add_pass(tw_engine *engine, const char *path, tw_error *error) {
    assert(engine->device && "tw_engine_add_pass: attach the engine first");
    if (engine->pass_count == TW_MAX_PASSES)
        return tw_fail(error, TW_ERROR_LIMIT, "%s is past the limit of %d passes", path, TW_MAX_PASSES);
    char real[PATH_MAX];
    if (!tw_roots_resolve(NULL, NULL, path, real, error)) return false;
    for (int i = 0; i < engine->pass_count; i++)
        if (!strcmp(tw_path_name(engine->passes[i].path), tw_path_name(real)))
            return tw_fail(error, TW_ERROR_CONFLICT, "there is a pass called %s already", tw_path_name(real));

    tw_user_pass *slot = &engine->passes[engine->pass_count];
    *slot = (tw_user_pass){.path = strdup(real)};
    if (!tw_engine_reload_pass(engine, engine->pass_count, NULL, error)) return free(slot->path), false;
    tw_lock(engine);
    engine->pass_count++;
    tw_unlock(engine);
    return true;
}

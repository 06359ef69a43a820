/* Job files: whatever is accepted schedules pictures with safe names. Nothing renders. */
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "engine/batch/schedule.h"
#include "engine/json.h"

static bool check_order(void *user, tw_place place, const tw_order *order, tw_error *error) {
    (void)place;
    assert(!strpbrk(order->file, "/\\%:*?\"<>|$' \n") && !strchr(".-", order->file[0]));
    return ++*(int *)user < 200 || tw_fail(error, TW_ERROR_CANCELLED, "that is enough of this one");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static tw_engine *engine;
    if (!engine)
        engine = tw_engine_create(&(tw_engine_desc){.preset_dir = "/nonexistent", .cache_dir = ""}, NULL);
    /* Without a slash or a parent, no path leads out of the job's folder, which does not exist. */
    if (memchr(data, '/', size) || memchr(data, '\\', size) || memmem(data, size, "..", 2)) return 0;
    cJSON *json = tw_json_parse((const char *)data, size, NULL);
    if (!json) return 0;
    /* The default scene takes too long to build for each input. */
    if (cJSON_IsObject(json) && !cJSON_GetObjectItemCaseSensitive(json, "source"))
        cJSON_AddStringToObject(json, "source", "chart");

    const tw_job_overrides none = {0};
    tw_error error = {0};
    tw_schedule schedule = {0};
    int seen = 0;
    tw_job *job = tw_job_create(engine, json, "/nonexistent/job.json", &none, NULL, &error);
    bool made = job && tw_schedule_make(&schedule, job, (tw_shard){1, 2}, check_order, &seen, &error);
    assert(made ? schedule.total == seen && schedule.count >= 1 : error.id != TW_OK);
    tw_schedule_free(&schedule);
    tw_job_close(job);
    return 0;
}

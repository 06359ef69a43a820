#include "engine/batch/schedule.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "engine/assets.h"
#include "engine/batch/file_name.h"
#include "image/hash.h"

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

int tw_compare_keys(const void *a, const void *b) {
    return ORDER(*(const uint64_t *)a, *(const uint64_t *)b);
}

#define DEFINE_SORT(function, member)                                                                        \
    static int function(const void *left, const void *right) {                                               \
        const tw_scheduled *a = left, *b = right;                                                            \
        return a->member != b->member ? ORDER(a->member, b->member) : ORDER(a->position, b->position);       \
    }
DEFINE_SORT(by_name, name_key)
DEFINE_SORT(by_scene, scene)
DEFINE_SORT(by_leader, leader)

/* A hash of what tw_shots_share_scene compares, so that the shots themselves need not be kept. */
static uint64_t scene_key(const tw_shot *shot) {
    const tw_viewpoint *view = &shot->viewpoint;
    int64_t facts[] = {shot->width,  shot->height,  shot->frame,
                       shot->warmup, shot->samples, view->fixed ? -1 : view->index};
    uint64_t key = tw_hash(facts, sizeof facts, tw_hash(shot->source->name, strlen(shot->source->name), 0));
    if (view->fixed) key = tw_hash(&view->camera, sizeof view->camera, key);
    const tw_engine *engine = shot->source->engine;
    for (int i = 0; i < tw_param_count(engine); i++) {
        const tw_param *row = tw_param_at(engine, i);
        if (!row || row->stage > TW_STAGE_EXPOSURE) continue;
        const tw_asset *asset = tw_settings_asset(shot->settings, i);
        tw_value value = tw_settings_value(shot->settings, i);
        key = asset ? tw_hash(&asset->hash, sizeof asset->hash, key)
                    : tw_hash(value.number, sizeof value.number, key);
    }
    return key;
}

static float work_of(const tw_shot *shot) {
    enum { PICTURES_A_RENDER = 4 };
    return (float)(1 + PICTURES_A_RENDER * MAX(shot->samples, tw_shot_warmup(shot) + 1));
}

static bool list_shot(tw_schedule *s, tw_job *job, int shot, tw_order_check check, void *user,
                      tw_error *error) {
    tw_place extent;
    tw_error cause;
    if (!tw_job_extent(job, shot, &extent, error)) return false;
    int64_t count = (int64_t)extent.variant * extent.step * extent.target;
    if (count > TW_JOB_MAX_PICTURES - s->total) {
        tw_fail(&cause, TW_ERROR_LIMIT, "this takes the job past the limit of %d pictures",
                TW_JOB_MAX_PICTURES);
        return tw_job_blame(job, shot, NULL, &cause, error);
    }
    tw_scheduled *grown = realloc(s->pictures, sizeof *grown * (s->total + count));
    if (!grown) return tw_fail(error, TW_ERROR_MEMORY, "no memory for the job");
    s->pictures = grown;

    for (int i = 0; i < count; i++, s->total++) {
        int look = i / extent.target;
        tw_place place = {shot, look % extent.variant, look / extent.variant, i % extent.target};
        tw_order order;
        if (!tw_job_order(job, place, &order, error)) return false;
        s->pictures[s->total] = (tw_scheduled){place, tw_file_name_key(order.file), scene_key(&order.shot),
                                               .position = s->total, .work = work_of(&order.shot)};
        bool accepted = !check || check(user, place, &order, error);
        tw_shot_free(&order.shot);
        if (!accepted) return false;
    }
    return true;
}

static bool fail_twice(tw_job *job, tw_place first, tw_place second, tw_error *error) {
    tw_order order;
    tw_error cause;
    if (!tw_job_order(job, second, &order, error)) return false;
    tw_shot_free(&order.shot);
    if (first.shot != second.shot) {
        tw_fail(
            &cause, TW_ERROR_INVALID,
            "%s is also the file of shot %d, \"%.60s\"; names must differ by more than case or punctuation",
            order.file, first.shot + 1, tw_job_shot_name(job, first.shot));
        return tw_job_blame(job, second.shot, "name", &cause, error);
    }
    tw_fail(&cause, TW_ERROR_INVALID, "a value is listed twice, so %s would be made twice", order.file);
    return tw_job_blame(job, second.shot, first.variant != second.variant ? "permute" : "targets", &cause,
                        error);
}

static bool check_names(tw_schedule *s, tw_job *job, tw_error *error) {
    if (!(s->name_keys = malloc(sizeof *s->name_keys * s->total)))
        return tw_fail(error, TW_ERROR_MEMORY, "no memory for the job");
    qsort(s->pictures, s->total, sizeof *s->pictures, by_name);
    for (int i = 0; i < s->total; i++) {
        s->name_keys[i] = s->pictures[i].name_key;
        if (i > 0 && s->name_keys[i] == s->name_keys[i - 1])
            return fail_twice(job, s->pictures[i - 1].place, s->pictures[i].place, error);
    }
    return true;
}

/* Moves each picture up to the first of its scene, then deals the scenes out like cards. */
static void deal(tw_schedule *s, tw_shard shard) {
    tw_scheduled *all = s->pictures;
    qsort(all, s->total, sizeof *all, by_scene);
    for (int i = 0; i < s->total; i++)
        all[i].leader = i > 0 && all[i].scene == all[i - 1].scene ? all[i - 1].leader : all[i].position;
    qsort(all, s->total, sizeof *all, by_leader);
    for (int i = 0, scene = -1; i < s->total; i++) {
        scene += all[i].leader == all[i].position;
        if (scene % shard.count != shard.index - 1) continue;
        if (all[i].leader != all[i].position) all[i].work = 1;
        s->work += all[i].work;
        all[s->count++] = all[i];
    }
}

bool tw_schedule_make(tw_schedule *schedule, tw_job *job, tw_shard shard, tw_order_check check, void *user,
                      tw_error *error) {
    *schedule = (tw_schedule){0};
    for (int shot = 0; shot < tw_job_shot_count(job); shot++)
        if (!list_shot(schedule, job, shot, check, user, error)) return false;
    if (!check_names(schedule, job, error)) return false;
    deal(schedule, shard);
    return true;
}

void tw_schedule_free(tw_schedule *schedule) {
    free(schedule->pictures);
    free(schedule->name_keys);
    *schedule = (tw_schedule){0};
}

bool tw_schedule_has(const tw_schedule *schedule, const char *file) {
    uint64_t key = tw_file_name_key(file);
    return bsearch(&key, schedule->name_keys, schedule->total, sizeof key, tw_compare_keys);
}

/* The parameter store: revisions, atomic changes, and one undo history for all clients. */
#include <inttypes.h>
#include <string.h>

#include "engine/assets.h"
#include "engine/presets.h"
#include "engine/state.h"
#include "image/hash.h"

bool tw_edit_begin(const tw_engine *engine, const tw_edit *edit, tw_error *error) {
    if (!edit || !edit->conditional || edit->if_revision == engine->live.revision) return true;
    return tw_fail(error, TW_ERROR_CONFLICT, "if_revision is %" PRIu64 ", but the revision is now %" PRIu64,
                   edit->if_revision, engine->live.revision);
}

void tw_edit_commit(tw_engine *engine, tw_edit *edit, tw_event event) {
    engine->live.revision++;
    if (edit) edit->revision = engine->live.revision;
    if (event.kind != TW_EVENT_PARAMS) engine->converged = false;
    event.author = edit ? edit->author : NULL;
    tw_engine_tell(engine, event);
    tw_engine_rouse(engine);
}

/* Makes the history's current step the live look, in place of `before`. */
static void publish(tw_engine *engine, const tw_settings *before, const char *how, tw_edit *edit) {
    engine->live.settings = engine->history.steps[engine->history.at];
    if (tw_settings_compare(before, engine->live.settings) <= TW_STAGE_EXPOSURE) engine->converged = false;
    tw_settings *changes = tw_settings_changes(before, engine->live.settings);
    tw_edit_commit(engine, edit, (tw_event){.kind = TW_EVENT_PARAMS, .change = changes, .text = how});
    tw_settings_destroy(changes);
}

static bool fits(const tw_engine *engine, tw_settings *settings, tw_error *error) {
    tw_shot shot = engine->live;
    shot.settings = settings;
    return tw_engine_can_hold(engine, &shot, error);
}

/* Equal for the changes of one drag, and 0 for a change that stands alone. */
static uint64_t gesture_of(const tw_settings *change, const tw_edit *edit) {
    if (!edit || !edit->gesture) return 0;
    uint64_t hash = edit->author ? tw_hash(edit->author, strlen(edit->author), edit->gesture) : edit->gesture;
    for (int i = 0; i < TW_MAX_PARAMS; i++)
        if (tw_settings_assigned(change, i)) hash = tw_hash(&i, sizeof i, hash);
    return hash;
}

/* Adds a step after the current one. Returns the step that fell out of the history, if any. */
static tw_settings *record(tw_history *history, tw_settings *settings, uint64_t gesture) {
    while (history->count > history->at + 1)
        tw_settings_destroy(history->steps[--history->count]);
    tw_settings *dropped = NULL;
    if (gesture && gesture == history->gesture) {
        dropped = history->steps[--history->count];
    } else if (history->count > TW_UNDO_STEPS) {
        dropped = history->steps[0];
        memmove(history->steps, history->steps + 1, (size_t)--history->count * sizeof *history->steps);
    }
    history->at = history->count++;
    history->steps[history->at] = settings;
    history->gesture = gesture;
    return dropped;
}

bool tw_engine_change(tw_engine *engine, const tw_settings *change, tw_edit *edit, tw_error *error) {
    tw_lock(engine);
    const tw_settings *before = engine->live.settings;
    tw_settings *after = tw_settings_copy(before), *unused = after;
    tw_settings_overlay(after, change);
    tw_stage first = tw_settings_compare(before, after);
    bool valid = tw_edit_begin(engine, edit, error) && (first > TW_STAGE_TAA || fits(engine, after, error));
    if (valid && first < TW_STAGE_COUNT) unused = record(&engine->history, after, gesture_of(change, edit));
    if (valid) publish(engine, before, "set", edit);
    tw_unlock(engine);
    tw_settings_destroy(unused);
    return valid;
}

static bool travel(tw_engine *engine, int by, const char *how, tw_edit *edit, tw_error *error) {
    tw_lock(engine);
    tw_history *history = &engine->history;
    int to = history->at + by;
    bool valid =
        tw_edit_begin(engine, edit, error) &&
        ((to >= 0 && to < history->count) || tw_fail(error, TW_ERROR_NOT_FOUND, "nothing to %s", how)) &&
        fits(engine, history->steps[to], error);
    if (valid) {
        history->at = to;
        history->gesture = 0;
        publish(engine, engine->live.settings, how, edit);
    }
    tw_unlock(engine);
    return valid;
}

bool tw_engine_undo(tw_engine *engine, tw_edit *edit, tw_error *error) {
    return travel(engine, -1, "undo", edit, error);
}

bool tw_engine_redo(tw_engine *engine, tw_edit *edit, tw_error *error) {
    return travel(engine, +1, "redo", edit, error);
}

void tw_engine_replace_asset(tw_engine *engine, int index, const tw_asset *old, tw_asset *fresh) {
    tw_lock(engine);
    tw_settings *before = tw_settings_copy(engine->live.settings);
    for (int step = 0; step < engine->history.count; step++)
        if (tw_settings_asset(engine->history.steps[step], index) == old)
            tw_settings_set_asset(engine->history.steps[step], index, tw_asset_retain(fresh));
    publish(engine, before, "reload", NULL);
    tw_unlock(engine);
    tw_settings_destroy(before);
}

static void forget_history(tw_engine *engine) {
    tw_lock(engine);
    tw_history *history = &engine->history;
    for (int step = 0; step < history->count; step++)
        if (step != history->at) tw_settings_destroy(history->steps[step]);
    *history = (tw_history){.steps = {engine->live.settings}, .count = 1};
    tw_unlock(engine);
}

tw_settings *tw_engine_settings(tw_engine *engine, uint64_t *revision) {
    tw_lock(engine);
    tw_settings *copy = tw_settings_copy(engine->live.settings);
    if (revision) *revision = engine->live.revision;
    tw_unlock(engine);
    return copy;
}

bool tw_engine_set(tw_engine *engine, const char *name, const char *text, tw_error *error) {
    tw_settings *change = tw_settings_create(engine);
    bool set = tw_settings_set_text(change, name, text, NULL, error) &&
               tw_engine_change(engine, change, &(tw_edit){.author = "host"}, error);
    tw_settings_destroy(change);
    return set;
}

bool tw_engine_use_preset(tw_engine *engine, const char *name_or_path, tw_error *error) {
    tw_settings *preset = tw_preset_open(engine, name_or_path, NULL, error);
    bool used = preset && tw_engine_change(engine, preset, &(tw_edit){.author = "host"}, error);
    tw_settings_destroy(preset);
    return used;
}

bool tw_engine_start_look(tw_engine *engine, const char *preset, const char *const *assignments,
                          tw_error *error) {
    tw_settings *sets = tw_settings_parse(engine, assignments, error), *look = NULL;
    if (sets && preset)
        look = tw_preset_open(engine, preset, &(tw_origin){.overrides = sets}, error);
    else if (sets)
        look = tw_settings_create(engine);
    if (look) tw_settings_overlay(look, sets);
    bool applied = look && tw_engine_change(engine, look, NULL, error);
    forget_history(engine);
    tw_settings_destroy(look);
    tw_settings_destroy(sets);
    return applied;
}

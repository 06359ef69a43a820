#include "engine/registry.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "engine/names.h"
#include "engine/state.h"
#include "engine/values.h"
#if TW_WITH_SCENES
#include "engine/sources/scene/params.h"
#endif

enum { MAX_CHOICES = 32, MAX_NAME = 63 };

typedef struct tw_row_copy {
    struct tw_row_copy *next;
    tw_param row;
    char *choices[MAX_CHOICES + 1];
} tw_row_copy;

static int add_table(tw_registry *registry, const tw_param *(*table)(size_t *count)) {
    size_t count;
    const tw_param *rows = table(&count);
    for (size_t i = 0; i < count; i++)
        registry->rows[registry->count++] = &rows[i];
    return registry->count;
}

void tw_registry_init(tw_registry *registry) {
    registry->post_count = registry->builtin_count = add_table(registry, tw_post_param_table);
#if TW_WITH_SCENES
    registry->builtin_count = add_table(registry, tw_scene_param_table);
#endif
}

void tw_registry_free(tw_registry *registry) {
    for (tw_row_copy *copy = registry->copies, *next; copy; copy = next) {
        next = copy->next;
        free((char *)copy->row.name);
        free((char *)copy->row.unit);
        free((char *)copy->row.help);
        for (char **choice = copy->choices; *choice; choice++)
            free(*choice);
        free(copy);
    }
}

int tw_param_count(const tw_engine *engine) {
    return engine->registry.count;
}

const tw_param *tw_param_at(const tw_engine *engine, int index) {
    assert(index >= 0 && index < TW_MAX_PARAMS);
    return engine->registry.rows[index];
}

int tw_param_find(const tw_engine *engine, const char *name, tw_error *error) {
    int count = tw_param_count(engine);
    for (int i = 0; i < count; i++) {
        const tw_param *row = tw_param_at(engine, i);
        if (row && !strcmp(row->name, name)) return i;
    }
    tw_nearest nearest = {.typed = name};
    for (int i = 0; error && i < count; i++) {
        const tw_param *row = tw_param_at(engine, i);
        if (row) tw_nearest_offer(&nearest, row->name);
    }
    tw_fail(error, TW_ERROR_INVALID, "unknown parameter \"%.100s\"%s", name, tw_nearest_hint(&nearest));
    return -1;
}

static bool check_row(const tw_param *row, tw_error *error) {
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.";
    const char *name = row->name ? row->name : "";
    if (!*name || name[strspn(name, letters)] || strlen(name) > MAX_NAME)
        return tw_fail(error, TW_ERROR_INVALID,
                       "\"%.100s\": a parameter's name is up to %d letters, digits and _-.", name, MAX_NAME);
    if ((unsigned)row->type >= TW_PARAM_FILE || (unsigned)row->stage >= TW_STAGE_COUNT)
        return tw_fail(error, TW_ERROR_UNSUPPORTED, "%s: its type or stage cannot be declared", name);
    int choices = 0;
    while (row->choices && row->choices[choices])
        choices++;
    if (choices > MAX_CHOICES || (row->type == TW_PARAM_CHOICE && !choices))
        return tw_fail(error, TW_ERROR_INVALID, "%s needs 1 to %d choices", name, MAX_CHOICES);
    if (!isfinite(row->min) || !isfinite(row->max))
        return tw_fail(error, TW_ERROR_INVALID, "%s needs a finite range", name);
    tw_error why;
    return tw_value_check(row, tw_value_default(row), &why) ||
           tw_fail(error, why.id, "the default of %s", why.message);
}

static const tw_param *keep_copy(tw_registry *registry, const tw_param *row) {
    tw_row_copy *copy = calloc(1, sizeof *copy);
    assert(copy);
    copy->row = *row;
    copy->row.name = strdup(row->name);
    copy->row.unit = strdup(row->unit ? row->unit : "");
    copy->row.help = strdup(row->help ? row->help : "");
    for (int i = 0; row->choices && row->choices[i]; i++)
        copy->choices[i] = strdup(row->choices[i]);
    if (row->choices) copy->row.choices = (const char *const *)copy->choices;
    copy->next = registry->copies;
    registry->copies = copy;
    return &copy->row;
}

/* A row keeps its index, and with that its value, when its owner declares it again. */
static bool declare(tw_engine *engine, const void *owner, const tw_param *rows, size_t count,
                    tw_error *error) {
    tw_registry *registry = &engine->registry;
    const tw_param *declared[TW_MAX_PARAMS] = {0};
    int end = registry->count;
    for (size_t i = 0; i < count; i++) {
        if (!check_row(&rows[i], error)) return false;
        int index = tw_param_find(engine, rows[i].name, NULL);
        if (index >= 0 && (!owner || registry->owners[index] != owner))
            return tw_fail(error, TW_ERROR_CONFLICT, "the parameter %s exists already", rows[i].name);
        if (index < 0 && end == TW_MAX_PARAMS)
            return tw_fail(error, TW_ERROR_LIMIT, "%s is past the limit of %d parameters", rows[i].name, end);
        declared[index < 0 ? end++ : index] = &rows[i];
    }
    for (int i = registry->builtin_count; i < end; i++) {
        if (declared[i]) registry->owners[i] = owner;
        if (declared[i])
            registry->rows[i] = keep_copy(registry, declared[i]);
        else if (owner && registry->owners[i] == owner)
            registry->rows[i] = NULL;
    }
    registry->count = end;
    return true;
}

bool tw_engine_declare(tw_engine *engine, const void *owner, const tw_param *rows, size_t count,
                       tw_error *error) {
    tw_lock(engine);
    bool declared = declare(engine, owner, rows, count, error);
    if (declared) tw_edit_commit(engine, NULL, (tw_event){.kind = TW_EVENT_SCHEMA});
    tw_unlock(engine);
    return declared;
}

bool tw_engine_add_param(tw_engine *engine, const tw_param *param, tw_error *error) {
    return tw_engine_declare(engine, NULL, param, 1, error);
}

/* Every parameter of an engine, by index. Readers take no lock: a row is never changed or freed, only
 * replaced. */
#pragma once

#include <stdatomic.h>

#include "engine/settings.h"

typedef struct tw_registry {
    _Atomic(const tw_param *) rows[TW_MAX_PARAMS];
    atomic_int count;
    int post_count, builtin_count;     /* the stack's rows come first, then the scenes', then the rest */
    const void *owners[TW_MAX_PARAMS]; /* under the engine's lock, as are the copies */
    struct tw_row_copy *copies;
} tw_registry;

void tw_registry_init(tw_registry *registry);
void tw_registry_free(tw_registry *registry);

/* Makes `rows` the parameters of `owner`, in place of those that it had; all or nothing. An owner of NULL
 * only adds. */
bool tw_engine_declare(tw_engine *engine, const void *owner, const tw_param *rows, size_t count,
                       tw_error *error);

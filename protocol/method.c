#include "protocol/method.h"

#include <limits.h>
#include <openssl/evp.h>
#include <stdlib.h>
#include <string.h>

#include "engine/names.h"
#include "protocol/session.h"

static const tw_method *const groups[] = {tw_system_methods, tw_params_methods,  tw_presets_methods,
                                          tw_scene_methods,  tw_loop_methods,    tw_frame_methods,
                                          tw_grade_methods,  tw_compare_methods, tw_measure_methods,
                                          tw_timing_methods, tw_live_methods,    NULL};

const tw_method *tw_method_next(const tw_method *method) {
    if (!method) return groups[0];
    if (method[1].name) return method + 1;
    for (const tw_method *const *group = groups;; group++)
        for (const tw_method *each = *group; each->name; each++)
            if (each == method) return group[1];
}

const tw_method *tw_method_find(const char *name, tw_error *error) {
    for (const tw_method *const *group = groups; *group; group++)
        for (const tw_method *method = *group; method->name; method++)
            if (!strcmp(method->name, name)) return method;
    tw_nearest nearest = {.typed = name};
    for (const tw_method *method = NULL; (method = tw_method_next(method));)
        tw_nearest_offer(&nearest, method->name);
    tw_fail(error, TW_ERROR_NOT_FOUND, "unknown method \"%.80s\" (rpc.discover lists them)%s", name,
            tw_nearest_hint(&nearest));
    return NULL;
}

int tw_choice_index(const char *const *choices, const char *name) {
    for (int i = 0; name && choices[i]; i++)
        if (!strcmp(choices[i], name)) return i;
    return 0;
}

tw_edit tw_call_edit(const tw_call *call) {
    return (tw_edit){.author = call->author,
                     .gesture = (uint64_t)tw_number_in(call->params, "gesture", 0),
                     .conditional = tw_member(call->params, "if_revision"),
                     .if_revision = (uint64_t)tw_number_in(call->params, "if_revision", 0)};
}

tw_origin tw_call_origin(const tw_call *call) {
    return (tw_origin){.roots = tw_folders_roots(call->protocol->folders)};
}

bool tw_call_may_change(const tw_call *call, const char *what, tw_error *error) {
    return !call->session->read_only ||
           tw_fail(error, TW_ERROR_DENIED, "%s is not allowed: the server is read-only", what);
}

bool tw_add_base64(cJSON *object, const char *name, const tw_bytes *bytes, tw_error *error) {
    if (bytes->size > TW_MAX_ANSWER / 4 * 3)
        return tw_fail(error, TW_ERROR_LIMIT, "the picture is over an answer's limit of %d MiB; give a path",
                       TW_MAX_ANSWER >> 20);
    /* Raw JSON, quotes included, because megabytes of it need no search for what to escape. */
    char *text = malloc((bytes->size + 2) / 3 * 4 + 3);
    cJSON *item = text ? cJSON_AddNullToObject(object, name) : NULL;
    if (!item) return free(text), tw_fail(error, TW_ERROR_MEMORY, "out of memory");
    int length = EVP_EncodeBlock((unsigned char *)text + 1, bytes->data, (int)bytes->size);
    text[0] = text[length + 1] = '"';
    text[length + 2] = '\0';
    item->type = cJSON_Raw;
    item->valuestring = text;
    return true;
}

/* How answers and events say what state they show. */
#include "engine/json.h"
#include "protocol/methods/shared.h"

const tw_schema tw_edit_fields[] = {TW_MAY("if_revision",
                                           "Fail with a conflict unless this is still the revision.",
                                           TW_COUNTER, .plumbing = true),
                                    {0}};

const tw_schema tw_revision_fields[] = {TW_NEED("revision", "Counts changes, by any client.", TW_INTEGER),
                                        {0}};

void tw_add_revision(cJSON *object, uint64_t revision) {
    cJSON_AddNumberToObject(object, "revision", (double)revision);
}

const tw_schema tw_history_fields[] = {
    TW_NEED("undo_steps", NULL, TW_INTEGER), TW_NEED("redo_steps", NULL, TW_INTEGER), {0}};

void tw_add_history(cJSON *object, const tw_status *status) {
    cJSON_AddNumberToObject(object, "undo_steps", status->undo_steps);
    cJSON_AddNumberToObject(object, "redo_steps", status->redo_steps);
}

const tw_schema tw_stamp_fields[] = {
    TW_NEED("frame", "Sixtieths of a second.", TW_INTEGER),
    TW_INCLUDE(tw_revision_fields),
    TW_NEED("converged", "Whether TAA and auto exposure have caught up with the last change.", TW_BOOLEAN),
    {0}};

void tw_add_stamp(cJSON *object, const tw_stamp *stamp) {
    cJSON_AddNumberToObject(object, "frame", (double)stamp->frame);
    tw_add_revision(object, stamp->revision);
    cJSON_AddBoolToObject(object, "converged", stamp->converged);
}

const tw_schema tw_status_fields[] = {
    TW_INCLUDE(tw_stamp_fields),
    TW_NEED("paused", NULL, TW_BOOLEAN),
    TW_NEED("width", "Of the output; 0 until there is both a source and a device.", TW_INTEGER),
    TW_NEED("height", NULL, TW_INTEGER),
    TW_INCLUDE(tw_history_fields),
    {0}};

void tw_add_status(cJSON *object, const tw_status *status) {
    tw_add_stamp(
        object,
        &(tw_stamp){.frame = status->frame, .revision = status->revision, .converged = status->converged});
    cJSON_AddBoolToObject(object, "paused", status->paused);
    cJSON_AddNumberToObject(object, "width", status->width);
    cJSON_AddNumberToObject(object, "height", status->height);
    tw_add_history(object, status);
}

void tw_add_float(cJSON *object, const char *name, float value) {
    cJSON_AddItemToObject(object, name, tw_json_float(value));
}

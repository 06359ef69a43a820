/* Presets: whatever is accepted comes back the same once it is written out and read again. */
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "engine/json.h"
#include "engine/presets.h"
#include "tests/fuzz/peer.h"

static tw_settings *read_preset(const char *text, size_t size, tw_error *error) {
    static tw_roots *roots;
    if (!roots) roots = tw_roots_create((const char *[]){"."}, 1, NULL);
    cJSON *json = tw_json_parse(text, size, error);
    tw_settings *look =
        json ? tw_preset_parse(fuzz_engine(), json, &(tw_origin){.roots = roots}, error) : NULL;
    cJSON_Delete(json);
    return look;
}

static char *write_preset(const tw_settings *look) {
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "tonewire_preset", 1);
    cJSON_AddItemToObject(json, "params", tw_settings_json_all(look));
    char *text = tw_json_print(json, false);
    cJSON_Delete(json);
    return text;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    tw_error error = {0};
    tw_settings *look = read_preset((const char *)data, size, &error);
    assert(look || (error.id != TW_OK && *error.message));
    if (!look) return 0;
    char *text = write_preset(look);
    tw_settings *again = read_preset(text, strlen(text), &error);
    assert(again && tw_settings_compare(look, again) == TW_STAGE_COUNT);
    tw_settings_destroy(again);
    tw_settings_destroy(look);
    free(text);
    return 0;
}

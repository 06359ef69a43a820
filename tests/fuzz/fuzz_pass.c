/* A pass's declarations: whatever is accepted makes a valid table, and keeps every line in its place. */
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "post/pass_parse.h"

static size_t count_lines(const char *text) {
    size_t count = 0;
    for (; *text; text++)
        count += *text == '\n';
    return count;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = strndup((const char *)data, size);
    tw_error error = {0};
    tw_pass_source *source = tw_pass_parse("fuzz.glsl", text, &error);
    assert(source ? count_lines(source->glsl) == count_lines(text) + 1 : error.id != TW_OK);
    for (size_t i = 0; source && i < source->count; i++) {
        const tw_param *row = &source->params[i];
        assert(row->min <= row->initial[0] && row->initial[0] <= row->max && *tw_pass_uniform(source, i));
    }
    tw_pass_source_free(source);
    free(text);
    return 0;
}

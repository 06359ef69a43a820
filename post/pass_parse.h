/* The declarations in a user's pass (docs/passes.md). No OpenGL; any thread. */
#pragma once

#include "post/inspect.h"

enum { TW_PASS_MAX_PARAMS = 32, TW_PASS_MAX_CHOICES = 16, TW_PASS_MAX_BYTES = 1 << 20 };

typedef enum tw_pass_place {
    TW_PASS_HDR,     /* after TAA and metering, before bloom: linear light, not yet exposed */
    TW_PASS_DISPLAY, /* after the composite and before FXAA: linear 0..1 */
} tw_pass_place;

/* What a row points to. */
typedef struct tw_pass_strings {
    char name[2 * TW_NAME_SIZE], unit[TW_NAME_SIZE], help[256];
    char choice_text[TW_PASS_MAX_CHOICES][TW_NAME_SIZE];
    const char *choices[TW_PASS_MAX_CHOICES + 1];
} tw_pass_strings;

typedef struct tw_pass_source {
    char name[TW_NAME_SIZE];
    tw_pass_place place;
    size_t count; /* the declared parameters, and last of all `enabled` */
    tw_param params[TW_PASS_MAX_PARAMS + 1];
    tw_pass_strings strings[TW_PASS_MAX_PARAMS + 1];
    char *glsl; /* line for line the user's, with a uniform in place of each declaration */
} tw_pass_source;

/* Errors start with "file_name:line: ". */
tw_pass_source *tw_pass_parse(const char *file_name, const char *text, tw_error *error);
void tw_pass_source_free(tw_pass_source *source);

/* A row's name without the pass's: the name of its uniform. */
const char *tw_pass_uniform(const tw_pass_source *source, size_t row);

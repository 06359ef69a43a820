/* The shape of a JSON value, as constant data. A method's input is checked against it, and OpenRPC, MCP's
 * schemas, query strings and the reference are read from it. Any thread. */
#pragma once

#include <cjson/cJSON.h>

#include "tonewire/engine.h"

enum { TW_MAX_FIELDS = 40, TW_FIELD_PATH = 128 };

typedef enum tw_type {
    TW_TYPE_END, /* ends a list */
    TW_TYPE_BOOLEAN,
    TW_TYPE_INTEGER,
    TW_TYPE_NUMBER,
    TW_TYPE_STRING,
    TW_TYPE_NULL,
    TW_TYPE_ARRAY,   /* `of` is an item; this and all below may hold other values */
    TW_TYPE_OBJECT,  /* `of` lists the fields */
    TW_TYPE_MAP,     /* an object with any keys; `of` is a value, or NULL for anything */
    TW_TYPE_VALUES,  /* parameter names and values, which the engine checks */
    TW_TYPE_EITHER,  /* `of` lists shapes of different JSON types */
    TW_TYPE_INCLUDE, /* stands for the fields that `of` lists */
} tw_type;

typedef struct tw_schema {
    const char *name, *help; /* of a field */
    bool required;
    bool plumbing; /* of no use to an agent, so MCP leaves it out */
    bool cryptic;  /* its name says too little, so MCP repeats its help in every tool */

    tw_type type;
    double min, max; /* a number's range, a string's bytes or an array's items; unbounded while equal to 0 */
    const char *const *choices;
    const struct tw_schema *of;
    bool with_values;  /* an object that takes parameters beside its fields; their names have a dot */
    const char *title; /* makes it a named type in OpenRPC */
} tw_schema;

/* A field is TW_NEED or TW_MAY around a type: TW_MAY("quality", "For JPEG.", TW_INTEGER_IN(1, 100)). */
/* clang-format off */
#define TW_FIELDS(...) (const tw_schema[]){__VA_ARGS__, {.type = TW_TYPE_END}}
#define TW_NEED(name_, help_, ...) {.name = (name_), .help = (help_), .required = true, __VA_ARGS__}
#define TW_MAY(name_, help_, ...) {.name = (name_), .help = (help_), __VA_ARGS__}
#define TW_INCLUDE(fields) {.type = TW_TYPE_INCLUDE, .of = (fields), .required = true}
#define TW_INCLUDE_MAYBE(fields) {.type = TW_TYPE_INCLUDE, .of = (fields)} /* none of them is required */
#define TW_NAMES(...) (const char *const[]){__VA_ARGS__, NULL}

#define TW_BOOLEAN .type = TW_TYPE_BOOLEAN
#define TW_INTEGER .type = TW_TYPE_INTEGER
#define TW_INTEGER_IN(low, high) .type = TW_TYPE_INTEGER, .min = (low), .max = (high)
#define TW_COUNTER TW_INTEGER_IN(0, 9007199254740991.0)
#define TW_NUMBER .type = TW_TYPE_NUMBER
#define TW_NUMBER_IN(low, high) .type = TW_TYPE_NUMBER, .min = (low), .max = (high)
#define TW_STRING .type = TW_TYPE_STRING
#define TW_STRING_UP_TO(bytes) .type = TW_TYPE_STRING, .min = 1, .max = (bytes)
#define TW_CHOICE(names) .type = TW_TYPE_STRING, .choices = (names)
#define TW_ARRAY(...) .type = TW_TYPE_ARRAY, .of = &(const tw_schema){__VA_ARGS__}
#define TW_TUPLE(length, ...) TW_ARRAY(__VA_ARGS__), .min = (length), .max = (length)
#define TW_OBJECT(...) .type = TW_TYPE_OBJECT, .of = TW_FIELDS(__VA_ARGS__)
#define TW_NAMED(title_, fields) .type = TW_TYPE_OBJECT, .of = (fields), .title = (title_)
#define TW_MAP(...) .type = TW_TYPE_MAP, .of = &(const tw_schema){__VA_ARGS__}
#define TW_ANY_OBJECT .type = TW_TYPE_MAP
#define TW_VALUES .type = TW_TYPE_VALUES, .title = "Values"
#define TW_EITHER(...) .type = TW_TYPE_EITHER, .of = TW_FIELDS(__VA_ARGS__)
#define TW_NUMBER_OR_NULL TW_EITHER({TW_NUMBER}, {.type = TW_TYPE_NULL})
#define TW_VALUE .type = TW_TYPE_EITHER, .of = tw_value_shapes, .title = "Value"
/* clang-format on */

extern const tw_schema tw_value_shapes[];

/* Lists fields, with includes opened, and returns how many. `fields` may be NULL. */
int tw_schema_fields(const tw_schema *fields, const tw_schema *list[TW_MAX_FIELDS]);
const tw_schema *tw_schema_field(const tw_schema *fields, const char *name); /* or NULL */
bool tw_schema_requires(const tw_schema *fields, const tw_schema *field);

/* Checks an object against a list of fields. On failure, `path` names the field, as in "camera.up[1]". */
bool tw_schema_check(const tw_schema *fields, const cJSON *object, char path[TW_FIELD_PATH], tw_error *error);

/* Writes JSON Schema. Start with the engine, whose parameters TW_VALUES lists, and one of the two styles. */
typedef struct tw_schema_writer {
    tw_engine *engine;
    cJSON *components; /* OpenRPC: named types are put here, and referred to */
    bool brief;        /* MCP: without plumbing, and each field is spelled out only where it first appears */
    size_t param_room; /* MCP: bytes for listing parameters; those past it are left to `params.list` */
    int seen_count;
    const tw_schema *seen[256];
} tw_schema_writer;

cJSON *tw_schema_json(tw_schema_writer *writer, const tw_schema *schema);
cJSON *tw_schema_object_json(tw_schema_writer *writer, const tw_schema *fields);

size_t tw_member_size(const char *name, const cJSON *value); /* as printed in an object */

/* A parameter's choices as an array of strings, or of numbers for an integer. NULL if it has none. */
cJSON *tw_param_choices_json(const tw_param *param);

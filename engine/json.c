#include "engine/json.h"

#include <ctype.h>
#include <locale.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "engine/names.h"
#include "image/file.h"
#include "image/number.h"

enum { MAX_FILE_SIZE = 16 << 20 };

/* The length of the UTF-8 character at `at`, or 0 if it is malformed (RFC 3629, section 4). */
static int character_length(const uint8_t *at, const uint8_t *end) {
    if (at[0] < 0x80) return 1;
    int length = at[0] < 0xc2 ? 0 : at[0] < 0xe0 ? 2 : at[0] < 0xf0 ? 3 : at[0] < 0xf5 ? 4 : 0;
    if (!length || end - at < length) return 0;
    int low = at[0] == 0xe0 ? 0xa0 : at[0] == 0xf0 ? 0x90 : 0x80;
    int high = at[0] == 0xed ? 0x9f : at[0] == 0xf4 ? 0x8f : 0xbf;
    for (int i = 1; i < length; i++, low = 0x80, high = 0xbf)
        if (at[i] < low || at[i] > high) return 0;
    return length;
}

/* Eight bytes at a time, for the megabytes of base64 in an answer. */
static bool is_ascii_word(const uint8_t *at, const uint8_t *end) {
    uint64_t word;
    if (end - at < (int)sizeof word) return false;
    memcpy(&word, at, sizeof word);
    return !(word & 0x8080808080808080);
}

char *tw_utf8_mend(char *text) {
    for (uint8_t *at = (uint8_t *)text, *end = at + strlen(text); at < end;) {
        int length = is_ascii_word(at, end) ? (int)sizeof(uint64_t) : character_length(at, end);
        if (length)
            at += length;
        else
            *at = '?';
    }
    return text;
}

/* ---- What cJSON lets through. Each check returns a fault, with the cursor on it, or NULL. ---- */

typedef struct cursor {
    const uint8_t *at, *end;
} cursor;

static const char too_deep[] = "nested deeper than the limit of 64";

static bool skip(cursor *c, const char *any_of) {
    bool found = c->at < c->end && *c->at && strchr(any_of, *c->at);
    c->at += found;
    return found;
}

static bool skip_digits(cursor *c) {
    const uint8_t *start = c->at;
    while (c->at < c->end && isdigit(*c->at))
        c->at++;
    return c->at > start;
}

static const char *check_number(cursor *c) {
    const uint8_t *start = c->at;
    skip(c, "-");
    if (skip(c, "0") ? skip_digits(c) : !skip_digits(c)) return "a malformed number";
    if (skip(c, ".") && !skip_digits(c)) return "a malformed number";
    if (skip(c, "eE") && (skip(c, "+-"), !skip_digits(c))) return "a malformed number";
    return c->at - start < 64 ? NULL : "a number longer than the limit of 63 characters";
}

static const char *check_escape(cursor *c) {
    if (skip(c, "\"\\/bfnrt")) return NULL;
    if (!skip(c, "u")) return "an unknown escape (in a path, write \\\\ or /)";
    for (int i = 0; i < 4; i++)
        if (!skip(c, "0123456789abcdefABCDEF")) return "a malformed \\u escape (in a path, write \\\\ or /)";
    return memcmp(c->at - 4, "0000", 4) ? NULL : "\\u0000 in a string";
}

static const char *check_string(cursor *c) {
    for (c->at++; c->at < c->end;) {
        int length = character_length(c->at, c->end);
        if (!length) return "text that is not UTF-8";
        if (*c->at < ' ') return "a line break or control character in a string";
        uint8_t first = *c->at;
        c->at += length;
        if (first == '"') return NULL;
        const char *fault = first == '\\' ? check_escape(c) : NULL;
        if (fault) return fault;
    }
    return "a string with no end";
}

/* What people type, or their editors put, where JSON has no place for it. */
static const char *name_stray(const cursor *c) {
    if (*c->at == '/' || *c->at == '#') return "a comment, which JSON does not allow";
    if (*c->at >= 0xfe || !*c->at) return "text that is not UTF-8 (UTF-16?)";
    if (*c->at == '\'' || *c->at == 0xe2) return "a quote or dash that is not JSON's \" or -";
    if (*c->at == 0xc2) return "a no-break space or other sign that JSON does not allow";
    if (*c->at == '`') return "a Markdown fence; keep only the JSON inside it";
    if (*c->at == '.' || *c->at == '+') return "a malformed number; start it with a digit";
    return isalpha(*c->at) ? "a bare word; JSON has true, false, null, finite numbers and \"text\""
                           : "an unexpected character";
}

static const char *check_comma(cursor *c, bool in_object) {
    if (in_object && c->end - c->at > 1 && isdigit(c->at[-1]) && isdigit(c->at[1]))
        return "a comma in a number; write decimals with a point, and thousands with nothing";
    for (c->at++; skip(c, " \t\r\n");)
        continue;
    return skip(c, "]}") ? c->at--, "a comma before the closing bracket" : NULL;
}

static const char *check_tokens(cursor *c) {
    const char *fault = NULL;
    uint64_t objects = 0; /* a bit for each open bracket, the innermost lowest */
    for (int depth = 0; c->at < c->end && !fault;) {
        if (*c->at == '"') {
            fault = check_string(c);
        } else if (*c->at == '-' || isdigit(*c->at)) {
            fault = check_number(c);
        } else if (*c->at == ',') {
            fault = check_comma(c, objects & 1);
        } else if (skip(c, "[{")) {
            objects = objects << 1 | (c->at[-1] == '{');
            fault = ++depth > TW_JSON_MAX_DEPTH ? too_deep : NULL;
        } else if (skip(c, "]}")) {
            objects >>= 1;
            depth--;
        } else if (!skip(c, " \t\r\n:truefalsn")) {
            fault = name_stray(c);
        }
    }
    return fault;
}

/* ---- Lines. cJSON keeps no positions, but it leaves the upper bits of an item's type alone. ---- */

enum { LINE_SHIFT = 10, MAX_LINE = INT_MAX >> LINE_SHIFT };

int tw_json_line(const cJSON *item) {
    return item ? item->type >> LINE_SHIFT : 0;
}

bool tw_json_blame(const cJSON *item, tw_error *error) {
    return error && tw_json_line(item) &&
           tw_fail(error, error->id, "line %d: %s", tw_json_line(item), error->message);
}

/* Walks the text beside its tree. Items come in the same order in both, each after a bracket or a comma. */
static void note_lines(cJSON *item, cursor *c, int *line) {
    while (strchr(" \t\r\n]},", *c->at))
        *line += *c->at++ == '\n';
    if (*line <= MAX_LINE) item->type |= *line << LINE_SHIFT;
    while (c->at < c->end && !skip(c, "[{,")) {
        if (*c->at == '"')
            check_string(c);
        else
            *line += *c->at++ == '\n';
    }
    for (cJSON *child = item->child; child; child = child->next)
        note_lines(child, c, line);
}

/* ---- Parsing ---- */

static int by_key(const void *left, const void *right) {
    const cJSON *a = *(const cJSON *const *)left, *b = *(const cJSON *const *)right;
    int order = strcmp(a->string, b->string);
    return order ? order : tw_json_line(a) - tw_json_line(b);
}

static bool check_unique_keys(const cJSON *object, tw_error *error) {
    size_t count = (size_t)cJSON_GetArraySize(object), i = 0;
    if (count < 2) return true;
    const cJSON **members = malloc(count * sizeof(cJSON *));
    if (!members) return tw_fail(error, TW_ERROR_MEMORY, "out of memory");
    for (const cJSON *member = object->child; member; member = member->next)
        members[i++] = member;
    qsort(members, count, sizeof(cJSON *), by_key);
    for (i = 1; i < count && strcmp(members[i - 1]->string, members[i]->string) != 0;)
        i++;
    if (i < count) {
        tw_fail(error, TW_ERROR_INVALID, "the key \"%.100s\" appears twice", members[i]->string);
        tw_json_blame(members[i], error);
    }
    free(members);
    return i == count;
}

static bool check_values(const cJSON *json, tw_error *error) {
    if (cJSON_IsNumber(json) && !isfinite(json->valuedouble))
        return tw_fail(error, TW_ERROR_INVALID, "%.100s: the number is too large",
                       json->string ? json->string : "JSON") ||
               tw_json_blame(json, error);
    for (const cJSON *child = json->child; child; child = child->next)
        if (!check_values(child, error)) return false;
    return !cJSON_IsObject(json) || check_unique_keys(json, error);
}

static void fail_at(const char *text, const cursor *c, const char *fault, tw_error *error) {
    int line = 1, column = 1;
    for (const uint8_t *at = (const uint8_t *)text; at < c->at; at++) {
        column = *at == '\n' ? 1 : column + ((*at & 0xc0) != 0x80);
        line += *at == '\n';
    }
    tw_fail(error, fault == too_deep ? TW_ERROR_LIMIT : TW_ERROR_INVALID, "line %d, column %d: %s", line,
            column, fault);
}

/* cJSON writes a global of its own in every parse, and reads the locale's decimal mark from another. */
static cJSON *parse_alone(const char *text, size_t size, cursor *c) {
    static pthread_mutex_t alone = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&alone);
    cJSON *json = cJSON_ParseWithLengthOpts(text, size, (const char **)&c->at, false);
    pthread_mutex_unlock(&alone);
    return json;
}

static cJSON *parse(const char *text, size_t size, bool with_lines, tw_error *error) {
    cursor c = {(const uint8_t *)text, (const uint8_t *)text + size};
    const char *fault = size ? check_tokens(&c) : "there is no JSON";
    cJSON *json = fault ? NULL : parse_alone(text, size, &c);
    if (!fault && !json) fault = "malformed JSON (a missing comma, quote or bracket?)";
    while (json && skip(&c, " \t\r\n"))
        continue;
    if (json && c.at < c.end) fault = "more text after the JSON value";
    if (!fault && with_lines) note_lines(json, &(cursor){(const uint8_t *)text, c.end}, &(int){1});

    if (fault)
        fail_at(text, &c, fault, error);
    else if (check_values(json, error))
        return json;
    cJSON_Delete(json);
    return NULL;
}

cJSON *tw_json_parse(const char *text, size_t size, tw_error *error) {
    return parse(text, size, false, error);
}

cJSON *tw_json_load(const char *path, tw_error *error) {
    tw_bytes file;
    if (!tw_file_read(path, MAX_FILE_SIZE, &file, error)) return NULL;
    size_t mark = strncmp((char *)file.data, "\xef\xbb\xbf", 3) ? 0 : 3;
    tw_error why;
    cJSON *json = parse((char *)file.data + mark, file.size - mark, true, &why);
    if (!json) tw_fail(error, TW_ERROR_BAD_FILE, "%s: %s", tw_path_name(path), why.message);
    free(file.data);
    return json;
}

/* ---- Printing ---- */

static cJSON *exact_number(double value) {
    if (!isfinite(value)) return cJSON_CreateNull();
    char text[32];
    if (fabs(value) < 1e18 && value == floor(value)) {
        snprintf(text, sizeof text, "%lld", (long long)value);
        return cJSON_CreateRaw(text);
    }
    locale_t c = newlocale(LC_ALL_MASK, "C", (locale_t)0), before = uselocale(c);
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        if (strtod(text, NULL) == value) break;
    }
    uselocale(before);
    freelocale(c);
    return cJSON_CreateRaw(text);
}

/* The same tree with its numbers already printed. It borrows the original's strings. */
static cJSON *with_exact_numbers(const cJSON *json) {
    if (cJSON_IsNumber(json)) return exact_number(json->valuedouble);
    bool object = cJSON_IsObject(json);
    if (!object && !cJSON_IsArray(json)) {
        cJSON *leaf = cJSON_CreateStringReference(json->valuestring);
        if (leaf) leaf->type = (json->type & 0xff) | cJSON_IsReference;
        return leaf;
    }
    cJSON *copy = object ? cJSON_CreateObject() : cJSON_CreateArray();
    for (const cJSON *child = json->child; child; child = child->next) {
        if (object)
            cJSON_AddItemToObjectCS(copy, child->string, with_exact_numbers(child));
        else
            cJSON_AddItemToArray(copy, with_exact_numbers(child));
    }
    return copy;
}

char *tw_json_print(const cJSON *json, bool indented) {
    cJSON *copy = json ? with_exact_numbers(json) : NULL;
    char *text = cJSON_PrintBuffered(copy, 256, indented);
    cJSON_Delete(copy);
    /* A file's name, or a message cut to length, need not be UTF-8, and a client would hang up on that. */
    return text ? tw_utf8_mend(text) : NULL;
}

cJSON *tw_json_float(float value) {
    char text[TW_FLOAT_TEXT];
    return cJSON_CreateNumber(tw_strtod(tw_float_text(value, text), NULL));
}

cJSON *tw_json_floats(const float *values, int count) {
    cJSON *array = cJSON_CreateArray();
    for (int i = 0; i < count; i++)
        cJSON_AddItemToArray(array, tw_json_float(values[i]));
    return array;
}

void tw_json_round(cJSON *json) {
    for (cJSON *item = json->child; item; item = item->next)
        tw_json_round(item);
    if (!cJSON_IsNumber(json) || !isnormal(json->valuedouble)) return;
    double scale = pow(10, fmax(3 - floor(log10(fabs(json->valuedouble))), 0));
    cJSON_SetNumberValue(json, round(json->valuedouble * scale) / scale);
}

bool tw_json_numbers(const cJSON *json, double *numbers, int count) {
    if (!cJSON_IsArray(json) || cJSON_GetArraySize(json) != count) return false;
    for (const cJSON *item = json->child; item; item = item->next) {
        if (!cJSON_IsNumber(item)) return false;
        *numbers++ = item->valuedouble;
    }
    return true;
}

bool tw_json_check_keys(const cJSON *object, const char *what, const char *const *keys, tw_error *error) {
    if (!cJSON_IsObject(object)) return tw_fail(error, TW_ERROR_INVALID, "%s must be an object", what);
    for (const cJSON *member = object->child; member; member = member->next) {
        const char *const *key = keys;
        while (*key && strcmp(*key, member->string) != 0)
            key++;
        if (*key) continue;
        tw_nearest nearest = {.typed = member->string};
        for (key = keys; *key; key++)
            tw_nearest_offer(&nearest, *key);
        char list[280];
        return tw_fail(error, TW_ERROR_INVALID, "%s has no field \"%.60s\" (it takes %s)%s", what,
                       member->string, *keys ? tw_names_join(keys, list, sizeof list) : "none",
                       tw_nearest_hint(&nearest)) ||
               tw_json_blame(member, error);
    }
    return true;
}

/* Reads lines such as
 *
 *     #pragma tonewire place before_tonemap
 *     #pragma tonewire float radius = 2 [0, 8] px // How far the glow reaches.
 */
#include "post/pass_parse.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "image/number.h"

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define DIGITS "0123456789"
#define BLANKS " \t\r"

enum { MAX_INTEGER = 1 << 24 };

typedef struct parser {
    tw_pass_source *source;
    FILE *glsl;
    const char *at;      /* in the current line, which has no comments left */
    const char *comment; /* that ended the line, or "" */
    bool in_block_comment, placed;
    tw_error *error;
} parser;

static const struct {
    const char *name, *glsl;
} types[] = {
    [TW_PARAM_FLOAT] = {"float", "float"}, [TW_PARAM_INT] = {"int", "int"},
    [TW_PARAM_BOOL] = {"bool", "bool"},    [TW_PARAM_CHOICE] = {"choice", "int"},
    [TW_PARAM_RGB] = {"rgb", "vec3"},
};

/* ---- Tokens ---- */

static const char *peek(parser *p) {
    return p->at += strspn(p->at, BLANKS);
}

static bool expected(parser *p, const char *what) {
    if (!*peek(p))
        return tw_fail(p->error, TW_ERROR_BAD_FILE, "expected %s before the end of the line", what);
    return tw_fail(p->error, TW_ERROR_BAD_FILE, "expected %s at \"%.24s\"", what, p->at);
}

static bool take_sign(parser *p, char sign) {
    return *peek(p) == sign && ++p->at;
}

static bool take_keyword(parser *p, const char *keyword) {
    size_t length = strspn(peek(p), LETTERS DIGITS "_");
    return length == strlen(keyword) && !strncmp(p->at, keyword, length) && (p->at += length);
}

static bool read_name(parser *p, char name[TW_NAME_SIZE]) {
    size_t length = strspn(peek(p), LETTERS DIGITS "_");
    if (!strspn(p->at, LETTERS) || length >= TW_NAME_SIZE)
        return expected(p, "a name of up to 47 letters, digits and underscores");
    memcpy(name, p->at, length);
    name[length] = '\0';
    p->at += length;
    return true;
}

static bool read_number(parser *p, tw_param_type type, double *number) {
    char *end;
    *number = tw_strtod(peek(p), &end);
    if (end == p->at || !(fabs(*number) <= FLT_MAX)) return expected(p, "a number");
    if (type == TW_PARAM_INT && (*number != floor(*number) || fabs(*number) > MAX_INTEGER))
        return expected(p, "a whole number within 16777216 of zero");
    p->at = end + (*end == 'f');
    return true;
}

/* ---- Declarations ---- */

static bool read_numeric(parser *p, tw_param *param, tw_pass_strings *strings) {
    int count = param->type == TW_PARAM_RGB ? 3 : 1;
    for (int i = 0; i < count; i++) {
        if (i && !take_sign(p, ',')) return expected(p, "three numbers with commas between them");
        if (!read_number(p, param->type, &param->initial[i])) return false;
    }
    if (!take_sign(p, '[')) return expected(p, "a range such as [0, 1]");
    if (!read_number(p, param->type, &param->min)) return false;
    if (!take_sign(p, ',')) return expected(p, "a comma");
    if (!read_number(p, param->type, &param->max)) return false;
    if (!take_sign(p, ']')) return expected(p, "]");
    for (int i = 0; i < count; i++)
        if (param->initial[i] < param->min || param->initial[i] > param->max)
            return tw_fail(p->error, TW_ERROR_BAD_FILE, "the default of %s is outside its range",
                           param->name);
    return !*peek(p) || read_name(p, strings->unit);
}

static bool read_choice(parser *p, tw_param *param, tw_pass_strings *strings) {
    char initial[TW_NAME_SIZE];
    if (!read_name(p, initial)) return false;
    if (!take_sign(p, '[')) return expected(p, "the choices, such as [round, square]");
    int count = 0;
    param->initial[0] = -1;
    do {
        if (count == TW_PASS_MAX_CHOICES)
            return tw_fail(p->error, TW_ERROR_LIMIT, "more than %d choices", TW_PASS_MAX_CHOICES);
        if (!read_name(p, strings->choice_text[count])) return false;
        strings->choices[count] = strings->choice_text[count];
        if (!strcmp(strings->choices[count], initial)) param->initial[0] = count;
        param->max = count++;
    } while (take_sign(p, ','));
    param->choices = strings->choices;
    if (!take_sign(p, ']')) return expected(p, "]");
    return param->initial[0] >= 0 ||
           tw_fail(p->error, TW_ERROR_BAD_FILE, "the default of %s is not among its choices", param->name);
}

static bool read_switch(parser *p, tw_param *param) {
    param->max = 1;
    param->initial[0] = take_keyword(p, "true");
    return param->initial[0] || take_keyword(p, "false") || expected(p, "true or false");
}

static tw_param *add_row(tw_pass_source *source, const char *name, tw_param_type type, const char *help) {
    tw_pass_strings *strings = &source->strings[source->count];
    char full[sizeof strings->name];
    snprintf(full, sizeof full, "%s.%s", source->name, name);
    memcpy(strings->name, full, sizeof full);

    size_t length = strnlen(help, sizeof strings->help - 1);
    while (length && ((help[length] & 0xc0) == 0x80 || strchr(BLANKS, help[length - 1])))
        length--; /* never cut inside a UTF-8 character */
    memcpy(strings->help, help, length);

    tw_param *param = &source->params[source->count++];
    *param = (tw_param){.name = strings->name, .type = type, .unit = strings->unit, .help = strings->help};
    return param;
}

static bool check_new_name(parser *p, const char *name) {
    if (p->source->count == TW_PASS_MAX_PARAMS)
        return tw_fail(p->error, TW_ERROR_LIMIT, "more than %d parameters", TW_PASS_MAX_PARAMS);
    if (!strcmp(name, "enabled"))
        return tw_fail(p->error, TW_ERROR_BAD_FILE, "every pass has \"enabled\" already");
    for (size_t i = 0; i < p->source->count; i++)
        if (!strcmp(tw_pass_uniform(p->source, i), name))
            return tw_fail(p->error, TW_ERROR_BAD_FILE, "\"%s\" is declared twice", name);
    return true;
}

static bool read_param(parser *p, tw_param_type type) {
    char name[TW_NAME_SIZE];
    if (!read_name(p, name) || !check_new_name(p, name)) return false;
    if (!take_sign(p, '=')) return expected(p, "= and the default");
    tw_pass_strings *strings = &p->source->strings[p->source->count];
    tw_param *param = add_row(p->source, name, type, p->comment + strspn(p->comment, BLANKS));
    bool read = type == TW_PARAM_BOOL     ? read_switch(p, param)
                : type == TW_PARAM_CHOICE ? read_choice(p, param, strings)
                                          : read_numeric(p, param, strings);
    if (!read) return false;
    fprintf(p->glsl, "uniform %s %s;", types[type].glsl, name);
    for (int i = 0; strings->choices[i]; i++)
        fprintf(p->glsl, " const int %s_%s = %d;", name, strings->choices[i], i);
    return true;
}

static bool read_place(parser *p) {
    if (p->placed) return tw_fail(p->error, TW_ERROR_BAD_FILE, "the place is declared twice");
    p->placed = true;
    p->source->place = take_keyword(p, "before_tonemap") ? TW_PASS_HDR : TW_PASS_DISPLAY;
    return p->source->place == TW_PASS_HDR || take_keyword(p, "after_tonemap") ||
           expected(p, "before_tonemap or after_tonemap");
}

static bool read_declaration(parser *p) {
    if (take_keyword(p, "place")) return read_place(p);
    for (size_t type = 0; type < sizeof types / sizeof *types; type++)
        if (take_keyword(p, types[type].name)) return read_param(p, (tw_param_type)type);
    return expected(p, "place, float, int, bool, choice or rgb");
}

/* ---- Lines ---- */

/* The compiler never sees comments, so they may hold any bytes, and a declaration inside one is none. */
static void remove_comments(parser *p, char *line) {
    p->comment = "";
    for (char *c = line; *c; c++) {
        if (!p->in_block_comment && c[0] == '/' && c[1] == '/') {
            p->comment = c + 2;
            *c = '\0';
            return;
        }
        if (!strncmp(c, p->in_block_comment ? "*/" : "/*", 2)) {
            p->in_block_comment = !p->in_block_comment;
            *c++ = ' ';
            *c = ' ';
        } else if (p->in_block_comment) {
            *c = ' ';
        }
    }
}

static bool read_line(parser *p, char *line) {
    remove_comments(p, line);
    p->at = line;
    bool directive = take_sign(p, '#');
    if (directive && take_keyword(p, "version")) return true; /* editors like one; the stack has its own */
    if (directive && take_keyword(p, "include"))
        return tw_fail(p->error, TW_ERROR_BAD_FILE, "a pass is one file, and cannot #include another");
    if (directive && take_keyword(p, "pragma") && take_keyword(p, "tonewire"))
        return read_declaration(p) && (!*peek(p) || expected(p, "the end of the line or a // comment"));
    fputs(line, p->glsl);
    return true;
}

static bool read_lines(parser *p, const char *file_name, char *text) {
    if (!strncmp(text, "\xef\xbb\xbf", 3)) text += 3;
    int number = 1;
    for (char *line; (line = strsep(&text, "\n")); number++) {
        if (!read_line(p, line))
            return tw_fail(p->error, p->error->id, "%s:%d: %s", file_name, number, p->error->message);
        fputc('\n', p->glsl);
    }
    return p->placed ||
           tw_fail(p->error, TW_ERROR_BAD_FILE,
                   "%s:1: say where the pass goes, with \"#pragma tonewire place before_tonemap\" "
                   "or \"#pragma tonewire place after_tonemap\"",
                   file_name);
}

/* "looks/Film grain.glsl" is called "Film_grain". The stack's own groups, stages and targets are taken. */
static bool name_after_file(const char *file_name, char name[TW_NAME_SIZE], tw_error *error) {
    const char *slash = strrchr(file_name, '/'), *base = slash ? slash + 1 : file_name;
    const char *dot = strrchr(base, '.');
    size_t length = dot ? (size_t)(dot - base) : strlen(base);
    if (length >= TW_NAME_SIZE || strcspn(base, LETTERS DIGITS) >= length)
        return tw_fail(error, TW_ERROR_INVALID,
                       "%s: a pass is called after its file, whose name needs 1 to 47 letters or digits",
                       file_name);
    for (size_t i = 0; i < length; i++)
        name[i] = strchr(LETTERS DIGITS "-", base[i]) ? base[i] : '_';

    char word[TW_NAME_SIZE + 2];
    snprintf(word, sizeof word, " %s ", name);
    static const char taken[] = " ao bloom composite depth exposure final finish fxaa gi grade hdr lens lut "
                                "motion output reactive render resolve scale scene taa tonemap ";
    return !strstr(taken, word) ||
           tw_fail(error, TW_ERROR_INVALID, "%s: the stack uses the name \"%s\" itself; rename the file",
                   file_name, name);
}

static void finish_table(tw_pass_source *source) {
    tw_param *enabled = add_row(source, "enabled", TW_PARAM_BOOL, "Runs this pass.");
    enabled->initial[0] = enabled->max = 1;
    for (size_t i = 0; i < source->count; i++)
        source->params[i].stage = source->place == TW_PASS_HDR ? TW_STAGE_BLOOM : TW_STAGE_FXAA;
}

tw_pass_source *tw_pass_parse(const char *file_name, const char *text, tw_error *error) {
    if (strnlen(text, TW_PASS_MAX_BYTES + 1) > TW_PASS_MAX_BYTES) {
        tw_fail(error, TW_ERROR_LIMIT, "%s: a pass is at most %d bytes", file_name, TW_PASS_MAX_BYTES);
        return NULL;
    }
    tw_error failure = {TW_ERROR_MEMORY, "no memory for the pass"};
    size_t size;
    char *lines = strdup(text);
    parser p = {.source = calloc(1, sizeof *p.source), .error = &failure};
    p.glsl = lines && p.source ? open_memstream(&p.source->glsl, &size) : NULL;
    bool ok =
        p.glsl && name_after_file(file_name, p.source->name, &failure) && read_lines(&p, file_name, lines);
    if (p.glsl && fclose(p.glsl)) ok = false;
    free(lines);
    if (!ok) {
        tw_pass_source_free(p.source);
        if (error) *error = failure;
        return NULL;
    }
    finish_table(p.source);
    return p.source;
}

void tw_pass_source_free(tw_pass_source *source) {
    if (source) free(source->glsl);
    free(source);
}

const char *tw_pass_uniform(const tw_pass_source *source, size_t row) {
    return source->params[row].name + strlen(source->name) + 1;
}

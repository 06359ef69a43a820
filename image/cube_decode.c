/* .cube files: Adobe's "Cube LUT Specification 1.0", and DaVinci Resolve's dialect of it, which spells the
 * input range another way and can put curves in front of a cube. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "image/file.h"
#include "image/lut.h"
#include "image/lut_formats.h"
#include "image/number.h"

#define BLANKS " \t"
#define LINE_ENDS "\r\n"
#define WORD_ENDS BLANKS LINE_ENDS "#"

enum { SIZE_1D, SIZE_3D, RANGE_1D, RANGE_3D, DOMAIN_MIN, DOMAIN_MAX, KEYWORD_COUNT };

static const struct {
    const char *name;
    int count;
} KEYWORDS[KEYWORD_COUNT] = {
    {"LUT_1D_SIZE", 1},        {"LUT_3D_SIZE", 1}, {"LUT_1D_INPUT_RANGE", 2},
    {"LUT_3D_INPUT_RANGE", 2}, {"DOMAIN_MIN", 3},  {"DOMAIN_MAX", 3},
};

typedef struct parser {
    const char *name, *at;
    int line;
    struct {
        int line; /* 0 if the file lacks it */
        float values[3];
    } given[KEYWORD_COUNT];
    float *rows;
    size_t row_count;
    tw_error *error;
} parser;

__attribute__((format(printf, 3, 4))) static bool fail_at(const parser *p, int line, const char *format,
                                                          ...) {
    char reason[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    return tw_fail(p->error, TW_ERROR_BAD_FILE, "%s, line %d: %s", p->name, line, reason);
}

/* Moves to the line's next word and returns its length, which is 0 at a comment or the end. */
static size_t next_word(parser *p) {
    p->at += strspn(p->at, BLANKS);
    return strcspn(p->at, WORD_ENDS);
}

static bool fail_at_word(const parser *p, size_t length, const char *complaint) {
    char word[33] = "";
    for (size_t i = 0; i < length && i + 1 < sizeof word; i++)
        word[i] = p->at[i] >= ' ' && p->at[i] <= '~' ? p->at[i] : '?';
    return fail_at(p, p->line, "\"%s\" %s%s", word, complaint,
                   strpbrk(word, ",;") ? "; write decimals with a point, and put spaces between numbers"
                                       : "");
}

static bool read_numbers(parser *p, const char *what, int count, float *values) {
    int found = 0;
    for (size_t length; (length = next_word(p)) > 0; p->at += length, found++) {
        char *end;
        float value = (float)tw_strtod(p->at, &end);
        if (end != p->at + length || !isfinite(value))
            return fail_at_word(p, length, "is not a finite number");
        if (found < count) values[found] = value + 0; /* -0 would hash unlike 0 */
    }
    return found == count ||
           fail_at(p, p->line, "%s takes %d number%s, but has %d", what, count, count > 1 ? "s" : "", found);
}

static bool word_is(const parser *p, size_t length, const char *word) {
    return length == strlen(word) && strncasecmp(p->at, word, length) == 0;
}

static bool read_line(parser *p) {
    size_t length = next_word(p);
    if (length == 0 || strncasecmp(p->at, "TITLE", 5) == 0 || word_is(p, length, "BMD_TITLE")) return true;
    if (strchr("0123456789+-.", *p->at)) return read_numbers(p, "a row", 3, p->rows + 3 * p->row_count++);
    for (int k = 0; k < KEYWORD_COUNT; k++) {
        if (!word_is(p, length, KEYWORDS[k].name)) continue;
        if (p->given[k].line)
            return fail_at(p, p->line, "%s was given already, on line %d", KEYWORDS[k].name,
                           p->given[k].line);
        if (k == SIZE_1D && p->row_count)
            return fail_at(p, p->line, "LUT_1D_SIZE must come before the first row");
        p->given[k].line = p->line;
        p->at += length;
        return read_numbers(p, KEYWORDS[k].name, KEYWORDS[k].count, p->given[k].values);
    }
    if (word_is(p, length, "LUT_IN_VIDEO_RANGE") || word_is(p, length, "LUT_OUT_VIDEO_RANGE"))
        return fail_at_word(p, length, "asks for video levels; export the LUT for full range");
    return fail_at_word(p, length, "is neither a number nor a keyword of .cube files");
}

static bool read_lines(parser *p) {
    for (p->line = 1;; p->line++) {
        if (!read_line(p)) return false;
        p->at += strcspn(p->at, LINE_ENDS);
        if (!*p->at) return true;
        p->at += p->at[0] == '\r' && p->at[1] == '\n' ? 2 : 1;
    }
}

static bool read_size(const parser *p, int keyword, int limit, tw_lut_table *table) {
    float size = p->given[keyword].values[0];
    if (p->given[keyword].line && (size < 2 || size > (float)limit || size != floorf(size))) {
        fail_at(p, p->given[keyword].line, "%s must be a whole number from 2 to %d", KEYWORDS[keyword].name,
                limit);
        if (p->error && size > (float)limit) p->error->id = TW_ERROR_LIMIT;
        return false;
    }
    table->size = (int)size;
    return true;
}

/* Adobe's domain describes what enters the file's first table. A range for a table that is not there means
 * nothing, and Resolve writes such lines. */
static bool read_range(const parser *p, int range, bool is_first, tw_lut_table *table) {
    for (int side = 0; side < 2 && table->size; side++) {
        float *bounds = side ? table->max : table->min;
        bool has_range = p->given[range].line, has_domain = is_first && p->given[DOMAIN_MIN + side].line;
        for (int c = 0; c < 3; c++) {
            float by_range = p->given[range].values[side], by_domain = p->given[DOMAIN_MIN + side].values[c];
            if (has_range && has_domain && by_range != by_domain)
                return fail_at(p, p->given[range].line, "%s contradicts %s", KEYWORDS[range].name,
                               KEYWORDS[DOMAIN_MIN + side].name);
            bounds[c] = has_range ? by_range : has_domain ? by_domain : (float)side;
        }
    }
    for (int c = 0; c < 3 && table->size; c++) {
        if (isnormal(table->max[c] - table->min[c]) && table->min[c] < table->max[c]) continue;
        int keyword = p->given[range].line ? range : p->given[DOMAIN_MAX].line ? DOMAIN_MAX : DOMAIN_MIN;
        return fail_at(p, p->given[keyword].line, "the input's minimum must be below its maximum");
    }
    return true;
}

static bool make_tables(const parser *p, tw_lut *lut) {
    if (!read_size(p, SIZE_1D, TW_LUT_MAX_CURVE, &lut->curves) ||
        !read_size(p, SIZE_3D, TW_LUT_MAX_CUBE, &lut->cube))
        return false;
    size_t curve = lut->curves.size, side = lut->cube.size, expected = curve + side * side * side;
    if (expected == 0)
        return tw_fail(p->error, TW_ERROR_BAD_FILE, "%s has no LUT_3D_SIZE or LUT_1D_SIZE line", p->name);
    if (p->row_count != expected)
        return fail_at(p, p->given[side ? SIZE_3D : SIZE_1D].line,
                       "this size needs %zu rows, but the file has %zu%s", expected, p->row_count,
                       p->row_count < expected ? "; is it cut off?" : "");
    if (curve) lut->curves.rgb = p->rows;
    if (side) lut->cube.rgb = p->rows + 3 * curve;
    return read_range(p, RANGE_1D, true, &lut->curves) && read_range(p, RANGE_3D, !curve, &lut->cube);
}

bool tw_cube_parse(const char *text, size_t size, const char *name, tw_lut *lut, float **numbers,
                   tw_error *error) {
    parser p = {.name = name, .at = text, .error = error};
    if (memchr(text, 0, size))
        return tw_fail(error, TW_ERROR_BAD_FILE, "%s is binary or UTF-16; save it as UTF-8 text", name);
    if (strncmp(text, "\xef\xbb\xbf", 3) == 0) p.at += 3;
    size_t most_rows = size / strlen("0 0 0\n") + 2;
    if (!(*numbers = p.rows = malloc(most_rows * 3 * sizeof *p.rows)))
        return tw_fail_errno(error, "read", name);
    return read_lines(&p) && make_tables(&p, lut);
}

#include "engine/names.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST = 64 };

static int least(int a, int b) {
    return a < b ? a : b;
}

/* Levenshtein distance, ignoring case. */
static int edits(const char *a, const char *b) {
    int length = (int)strnlen(b, LONGEST), row[LONGEST + 1];
    for (int j = 0; j <= length; j++)
        row[j] = j;
    for (int i = 0; a[i] && i < LONGEST; i++) {
        int diagonal = row[0]++;
        for (int j = 0; j < length; j++) {
            int replace = diagonal + (tolower((unsigned char)a[i]) != tolower((unsigned char)b[j]));
            diagonal = row[j + 1];
            row[j + 1] = least(replace, least(row[j], diagonal) + 1);
        }
    }
    return row[length];
}

void tw_nearest_offer(tw_nearest *nearest, const char *name) {
    int length = (int)strnlen(nearest->typed, LONGEST), tolerance = length < 6 ? 2 : length / 2;
    int distance = edits(nearest->typed, name);
    /* "vignette" means "lens.vignette", however many letters that adds. */
    const char *dot = strrchr(name, '.'), *typed_dot = strrchr(nearest->typed, '.');
    if (dot) distance = least(distance, 2 + 2 * edits(typed_dot ? typed_dot + 1 : nearest->typed, dot + 1));
    if (length >= 3 && strcasestr(name, nearest->typed)) distance = least(distance, tolerance);
    if (distance > tolerance || (nearest->best && distance >= nearest->distance)) return;
    nearest->best = name;
    nearest->distance = distance;
}

const char *tw_nearest_hint(tw_nearest *nearest) {
    if (!nearest->best) return "";
    snprintf(nearest->hint, sizeof nearest->hint, "; did you mean \"%s\"?", nearest->best);
    return nearest->hint;
}

const char *tw_names_join(const char *const *names, char *text, size_t size) {
    size_t used = 0;
    text[0] = '\0';
    for (int i = 0; names[i] && used < size; i++)
        used += (size_t)snprintf(text + used, size - used, "%s%s", i ? ", " : "", names[i]);
    return text;
}

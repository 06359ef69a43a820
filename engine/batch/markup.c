#include "engine/batch/report.h"

#include <stdlib.h>
#include <string.h>

#include "engine/json.h"
#include "image/number.h"

/* XML has no way to write a control character, or bytes that are not UTF-8, as a file's name may be. */
static void put_text(FILE *out, const char *text) {
    char *clean = strdup(text);
    for (const char *c = clean ? tw_utf8_mend(clean) : ""; *c; c++) {
        if (strchr("<>&\"'", *c))
            fprintf(out, "&#%d;", *c);
        else
            fputc((unsigned char)*c < ' ' ? '?' : *c, out);
    }
    free(clean);
}

void tw_markup(FILE *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    for (const char *c = format; *c; c++) {
        char number[TW_FLOAT_TEXT];
        switch (*c == '%' ? *++c : 0) {
        case 's': put_text(out, va_arg(arguments, const char *)); break;
        case 'd': fprintf(out, "%d", va_arg(arguments, int)); break;
        case 'g': fputs(tw_float_text((float)va_arg(arguments, double), number), out); break;
        default: fputc(*c, out);
        }
    }
    va_end(arguments);
}

#include "image/number.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

/* The "C" locale is a constant inside the C library, so asking for it allocates nothing and cannot fail. */
static locale_t c_locale(void) {
    return newlocale(LC_ALL_MASK, "C", (locale_t)0);
}

double tw_strtod(const char *text, char **end) {
    locale_t c = c_locale();
    double value = strtod_l(text, end, c);
    freelocale(c);
    return value;
}

char *tw_float_text(float value, char text[TW_FLOAT_TEXT]) {
    locale_t c = c_locale(), before = uselocale(c);
    for (int digits = 6; digits <= 9; digits++) {
        snprintf(text, TW_FLOAT_TEXT, "%.*g", digits, value);
        if (strtof(text, NULL) == value) break;
    }
    uselocale(before);
    freelocale(c);
    return text;
}

/* Numbers in text, the same in any locale. Any thread. */
#pragma once

/* strtod, with a point for the decimal mark. */
double tw_strtod(const char *text, char **end);

/* Writes a short text that reads back as exactly this float, and returns `text`. */
enum { TW_FLOAT_TEXT = 24 };
char *tw_float_text(float value, char text[TW_FLOAT_TEXT]);

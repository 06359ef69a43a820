/* A contact sheet: pictures in a grid, each above its label. Any thread. */
#pragma once

#include "image/image.h"

typedef struct tw_sheet_cell {
    const tw_image *image; /* TW_U8, RGB or RGBA; shown at its own size */
    const char *label;     /* ASCII; lines end at '\n', and wrap at the cell's width */
} tw_sheet_cell;

/* Makes a TW_U8 RGB picture. With `columns` 0 the sheet comes out nearly square. */
bool tw_sheet_make(const tw_sheet_cell *cells, int count, int columns, tw_image *sheet, tw_error *error);

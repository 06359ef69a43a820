#include "image/sheet.h"

#include <assert.h>
#include <math.h>
#include <stb/stb_easy_font.h>
#include <string.h>
#include <sys/param.h>

enum { GAP = 4, LINE_HEIGHT = 11, MIN_CELL_WIDTH = 96, BACKGROUND = 24, INK = 240 };

typedef struct grid {
    tw_image *sheet;
    int cell_width, cell_height; /* of the largest picture */
    int zoom;                    /* of the font's pixels */
} grid;

/* The font gives a glyph as rectangles, each as four vertices. */
static void draw_glyph(const grid *g, char *glyph, int left, int top) {
    struct {
        float x, y, z;
        uint8_t colour[4];
    } corners[32][4];
    int count = stb_easy_font_print(0, 0, glyph, NULL, corners, sizeof corners);
    for (int i = 0; i < count; i++) {
        int x = left + (int)corners[i][0].x * g->zoom,
            end = MIN(left + (int)corners[i][2].x * g->zoom, g->sheet->width);
        for (int y = (int)corners[i][0].y * g->zoom; y < (int)corners[i][2].y * g->zoom && x < end; y++)
            memset(tw_image_pixel(g->sheet, x, top + y), INK, 3 * (size_t)(end - x));
    }
}

/* Returns how many lines a label takes, and draws it if there is a sheet yet. */
static int set_label(const grid *g, const char *label, int left, int top) {
    int x = 0, line = 0;
    for (const char *c = label; *c; c++) {
        char glyph[2] = {*c >= ' ' && *c <= '~' ? *c : '?'};
        int width = *c == '\n' ? 0 : stb_easy_font_width(glyph) * g->zoom;
        if (*c == '\n' || x + width > g->cell_width) {
            x = 0;
            line++;
        }
        if (g->sheet && width) draw_glyph(g, glyph, left + x, top + line * LINE_HEIGHT * g->zoom);
        x += width;
    }
    return line + (x > 0);
}

static void draw_picture(tw_image *sheet, const tw_image *picture, int left, int top) {
    assert(picture->type == TW_U8 && picture->channels != 2);
    for (int y = 0, channels = picture->channels; y < picture->height; y++) {
        const uint8_t *in = tw_image_row(picture, y);
        uint8_t *out = tw_image_pixel(sheet, left, top + y);
        for (int x = 0; x < picture->width; x++, in += channels)
            for (int c = 0; c < 3; c++)
                *out++ = in[channels == 1 ? 0 : c];
    }
}

bool tw_sheet_make(const tw_sheet_cell *cells, int count, int columns, tw_image *sheet, tw_error *error) {
    assert(count > 0 && columns >= 0);
    grid g = {.cell_width = MIN_CELL_WIDTH};
    for (int i = 0; i < count; i++) {
        g.cell_width = MAX(g.cell_width, cells[i].image->width);
        g.cell_height = MAX(g.cell_height, cells[i].image->height);
    }
    g.zoom = 1 + (g.cell_width >= 256) + g.cell_width / 768;
    int lines = 0;
    for (int i = 0; i < count; i++)
        lines = MAX(lines, set_label(&g, cells[i].label, 0, 0));

    columns = columns ? MIN(columns, count) : (int)ceil(sqrt(count));
    int64_t step_x = g.cell_width + GAP,
            step_y = g.cell_height + 2 * GAP + (int64_t)lines * LINE_HEIGHT * g.zoom;
    int64_t width = GAP + step_x * columns, height = GAP + step_y * howmany(count, columns);
    *sheet = (tw_image){(int)width, (int)height, 3, TW_U8, NULL};
    if (!tw_image_check_size(width, height, error) || !tw_image_alloc(sheet, error)) return false;
    memset(sheet->pixels, BACKGROUND, tw_image_size(sheet));
    g.sheet = sheet;
    for (int i = 0; i < count; i++) {
        int left = GAP + (int)step_x * (i % columns), top = GAP + (int)step_y * (i / columns);
        draw_picture(sheet, cells[i].image, left, top);
        set_label(&g, cells[i].label, left, top + g.cell_height + GAP);
    }
    return true;
}

/* Unlit patches on a 16 by 9 grid. docs/scenes.md lists their values. */
#include "engine/sources/builtin/scenes.h"
#include "engine/sources/builtin/shapes.h"
#include "image/convert.h"

enum { COLUMNS = 16, ROWS = 9, HUE_ROWS = 7, GREY_COLUMN = 8 };

static vec3s patch_color(int column, int row) {
    static const vec3s hues[HUE_ROWS] = {{{1, 1, 1}}, {{1, 0, 0}}, {{0, 1, 0}}, {{0, 0, 1}},
                                         {{0, 1, 1}}, {{1, 0, 1}}, {{1, 1, 0}}};
    /* Skin from dark to light, then earth, plants, water, sky, flowers and fruit. */
    static const uint32_t familiar[COLUMNS] = {0x4A3024, 0x7A5038, 0xB07C58, 0xD8A888, 0xF0D0B8, 0xA85030,
                                               0xD8B060, 0x506830, 0x90B040, 0x307878, 0x5880B8, 0xA0C8E8,
                                               0x283068, 0x8058A0, 0xC02838, 0xF08820};
    if (row < HUE_ROWS) return glms_vec3_scale(hues[row], ldexpf(0.18f, column - GREY_COLUMN));
    uint32_t code = row == HUE_ROWS ? 0x111111u * column : familiar[column];
    return V3(tw_srgb_to_linear((code >> 16) / 255.0f), tw_srgb_to_linear((code >> 8 & 255) / 255.0f),
              tw_srgb_to_linear((code & 255) / 255.0f));
}

static tw_camera camera(const tw_model *model, int index, double time, float aspect) {
    (void)model, (void)index, (void)time;
    return (tw_camera){{0, 0, 12}, {0, 0, 0}, {0, 1, 0}, 45, fmaxf(ROWS, COLUMNS / aspect)};
}

tw_source *tw_chart_create(tw_error *error) {
    static const char *const cameras[] = {"front", NULL};
    tw_builder b;
    tw_builder_start(&b, 0);
    b.model.camera = camera;
    tw_build_materials(&b, &(tw_finish){.roughness = 1, .unlit = true}, 1);
    tw_build_part(&b, TW_NONE);
    for (int row = 0; row < ROWS; row++)
        for (int column = 0; column < COLUMNS; column++) {
            float left = column - COLUMNS / 2.0f, top = ROWS / 2.0f - row;
            tw_build_paint(&b, 0, patch_color(column, row));
            tw_build_wall(&b, left + 0.05f, left + 0.95f, top - 0.95f, top - 0.05f, 0);
        }
    return tw_builder_finish(&b, (tw_box){V3(-8, -4.5f, 0), V3(8, 4.5f, 0)}, cameras, error);
}

/* The stack's parameters. Validation, schemas, the inspector's controls and the docs are made from these
 * rows. */
#include "post/params.h"

#include <math.h>
#include <string.h>

#include "image/number.h"
#include "post/device.h"

#define ROW(kind, label, field, first_stage, text, ...)                                                      \
    {                                                                                                        \
        .name = label, .type = TW_PARAM_##kind, .offset = offsetof(tw_post_params, field),                   \
        .stage = TW_STAGE_##first_stage, .help = text, __VA_ARGS__                                           \
    }
#define NUMBER(kind, field, stage, value, low, high, units, text)                                            \
    ROW(kind, #field, field, stage, text, .initial = {value}, .min = (low), .max = (high), .unit = (units))
#define FLOAT(...) NUMBER(FLOAT, __VA_ARGS__)
#define INT(...) NUMBER(INT, __VA_ARGS__)
#define BOOL(field, stage, value, text) NUMBER(BOOL, field, stage, value, 0, 1, "", text)
#define RGB(field, stage, value, low, high, text)                                                            \
    ROW(RGB, #field, field, stage, text, .initial = {value, value, value}, .min = (low), .max = (high),      \
        .unit = "")
#define CHOICE(label, field, stage, value, names, text)                                                      \
    ROW(CHOICE, label, field, stage, text, .initial = {value}, .max = (int)TW_COUNT(names) - 2,              \
        .choices = (names), .unit = "")

static const char *const sample_counts[] = {"1", "2", "4", "8", NULL};
static const char *const taa_modes[] = {"off", "clamp", "variance", "adaptive", NULL};
static const char *const meterings[] = {"histogram", "mean", NULL};
static const char *const bloom_blends[] = {"scatter", "add", NULL};
static const char *const tone_maps[] = {"aces", "agx", "neutral", "none", NULL};

static const tw_param rows[] = {
    FLOAT(render.scale, SCENE, 1, 0.25, 2, "",
          "The scene's size as a share of the output's. Above 1 supersamples."),
    ROW(INT, "render.msaa", render.msaa, SCENE, "Samples a pixel, up to the device's limit.", .initial = {1},
        .min = 1, .max = 8, .choices = sample_counts, .unit = "samples"),
    BOOL(render.alpha_to_coverage, SCENE, true, "Under MSAA, smooths the edges of alpha-masked materials."),

    BOOL(ao.enabled, AO, true,
         "Darkens corners and creases. Idle where the source has no depth and projection."),
    FLOAT(ao.radius, AO, 0.7, 0.01, 10, "m", "How far to look for surfaces that block or bounce light."),
    FLOAT(ao.intensity, AO, 1.4, 0, 4, "", "How quickly occlusion deepens as more of the view is blocked."),
    FLOAT(ao.strength, AO, 0.8, 0, 1, "", "How much of the occlusion is applied."),
    BOOL(gi.enabled, AO, true,
         "One bounce of light from nearby surfaces. Idle where the source has no depth and projection."),
    FLOAT(gi.strength, AO, 0.4, 0, 2, "", "How much bounce light is added."),

    CHOICE("taa.mode", taa.mode, SCENE, TW_TAA_ADAPTIVE, taa_modes,
           "Temporal anti-aliasing: how the history is kept from ghosting. Idle on a still picture."),
    FLOAT(taa.blend, TAA, 0.1, 0.01, 1, "",
          "The new frame's share at rest; adaptive goes down to its square. Lower is smoother, and slower to "
          "follow a change."),
    FLOAT(
        taa.blend_moving, TAA, 0.35, 0.01, 1, "",
        "The new frame's share at 6 pixels a frame, for variance and adaptive. Higher keeps motion sharper."),
    FLOAT(taa.clip_sigma, TAA, 1.25, 0.5, 4, "deviations",
          "How far the history may differ from its neighbourhood. Lower ghosts less and flickers more."),
    FLOAT(taa.sharpen, TAA, 0.25, 0, 1, "", "Sharpening that offsets TAA's softness. Not used by clamp."),
    INT(taa.jitter_samples, SCENE, 16, 1, 64, "frames", "The length of the jitter sequence."),
    FLOAT(taa.jitter_scale, SCENE, 1, 0, 2, "px", "The width of the jitter pattern. Wider is softer."),
    BOOL(taa.upscale, TAA, false,
         "Keeps the history at output size while render.scale is below 1, which recovers detail."),

    FLOAT(exposure.ev, BLOOM, 0, -16, 16, "stops",
          "Brightness: each stop doubles it. Adds to auto exposure."),
    ROW(BOOL, "exposure.auto", exposure.automatic, EXPOSURE, "Adapts exposure to the picture's brightness.",
        .max = 1, .unit = ""),
    CHOICE("exposure.metering", exposure.metering, EXPOSURE, TW_METERING_HISTOGRAM, meterings,
           "What auto exposure measures: histogram ignores the darkest and brightest tenth, and mean counts "
           "every pixel."),
    FLOAT(exposure.key, EXPOSURE, 0.19, 0.01, 1, "", "The luma that auto exposure brings the picture to."),
    FLOAT(exposure.min, EXPOSURE, 0.02, 0.0001, 10000, "",
          "The least multiplier that auto exposure may choose."),
    FLOAT(exposure.max, EXPOSURE, 20, 0.0001, 10000, "",
          "The greatest multiplier that auto exposure may choose. It wins over exposure.min."),
    FLOAT(exposure.brighten_time, EXPOSURE, 0.6, 0, 10, "s",
          "The time that exposure takes to rise by 63% of the way to its target."),
    FLOAT(exposure.darken_time, EXPOSURE, 0.2, 0, 10, "s",
          "The time that exposure takes to fall by 63% of the way to its target."),

    BOOL(bloom.enabled, BLOOM, true, "A glow around bright areas."),
    FLOAT(bloom.intensity, COMPOSITE, 0.05, 0, 2, "", "How much glow is added."),
    FLOAT(bloom.threshold, BLOOM, 1, 0, 20, "", "The exposed brightness above which a pixel glows."),
    FLOAT(bloom.knee, BLOOM, 0.5, 0, 1, "", "Softens the threshold, over this share of it."),
    INT(bloom.levels, BLOOM, 6, 1, 8, "", "Each level doubles how far the glow reaches."),
    CHOICE("bloom.blend", bloom.blend, BLOOM, TW_BLOOM_SCATTER, bloom_blends,
           "How levels combine: scatter keeps the glow's energy, and add sums them."),
    FLOAT(bloom.scatter, BLOOM, 0.7, 0, 1, "",
          "With scatter, the share of the glow that spreads to the next level."),

    FLOAT(grade.temperature, COMPOSITE, 0, -1, 1, "", "White balance, from cool to warm."),
    FLOAT(grade.tint, COMPOSITE, 0, -1, 1, "", "White balance, from green to magenta."),
    FLOAT(grade.contrast, COMPOSITE, 1, 0, 3, "", "Contrast around middle grey, before the tone map."),
    FLOAT(grade.saturation, COMPOSITE, 1, 0, 3, "", "Colourfulness, before the tone map. 0 is grey."),
    RGB(grade.lift, COMPOSITE, 0, -0.5, 0.5, "The colour that black becomes, after the tone map."),
    RGB(grade.gain, COMPOSITE, 1, 0, 2, "The colour that white becomes, after the tone map."),

    CHOICE("tonemap.operator", tonemap.curve, COMPOSITE, TW_TONEMAP_ACES, tone_maps,
           "How HDR fits the display: aces is punchy, agx fades highlights to white, neutral keeps base "
           "colours, and none clips."),
    BOOL(tonemap.keep_background, COMPOSITE, false, "Where alpha is 0, keeps the source's colour ungraded."),

    ROW(FILE, "lut.file", lut.table, COMPOSITE,
        "A colour look-up table for sRGB: a .cube file or a PNG strip. In a preset file, the path is "
        "relative to that file.",
        .unit = ""),
    FLOAT(lut.strength, COMPOSITE, 1, 0, 1, "", "How much of the table's effect is applied."),

    FLOAT(lens.distortion, COMPOSITE, 0, -1, 1, "", "From pincushion to barrel."),
    FLOAT(lens.scale, COMPOSITE, 1, 0.25, 4, "",
          "Zooms a distorted picture, to hide its stretched edges. Idle without distortion."),
    FLOAT(lens.chromatic_aberration, COMPOSITE, 0, 0, 1, "", "Colour fringes towards the edges."),
    FLOAT(lens.vignette, COMPOSITE, 0, 0, 1, "", "Darkens the corners."),

    BOOL(fxaa.enabled, FXAA, false, "Smooths edges within one frame, after the tone map."),

    FLOAT(output.sharpen, SCALE, 0, 0, 1, "", "Contrast-adaptive sharpening, at output size."),
    FLOAT(output.unsharp, FINISH, 0, 0, 3, "", "An unsharp mask on luma."),
    FLOAT(output.grain, FINISH, 0, 0, 0.2, "", "Film grain, stronger in the shadows."),
    BOOL(output.dither, FINISH, true, "Noise of under half an 8-bit step, which hides banding."),
};

const tw_param *tw_post_param_table(size_t *count) {
    *count = TW_COUNT(rows);
    return rows;
}

void tw_param_store(const tw_param *param, const tw_value *value, void *fields) {
    void *field = (char *)fields + param->offset;
    switch (param->type) {
    case TW_PARAM_FLOAT: *(float *)field = (float)value->number[0]; break;
    case TW_PARAM_INT:
    case TW_PARAM_CHOICE: *(int *)field = (int)value->number[0]; break;
    case TW_PARAM_BOOL: *(bool *)field = value->number[0] != 0; break;
    case TW_PARAM_FILE: memcpy(field, &value->file, sizeof value->file); break;
    case TW_PARAM_RGB:
        for (int i = 0; i < 3; i++)
            ((float *)field)[i] = (float)value->number[i];
        break;
    }
}

tw_post_params tw_post_defaults(void) {
    tw_post_params params = {0};
    for (const tw_param *row = rows; row < rows + TW_COUNT(rows); row++)
        tw_param_store(row, &(tw_value){.number = {row->initial[0], row->initial[1], row->initial[2]}},
                       &params);
    return params;
}

void tw_post_scene_size(const tw_post_params *params, int width, int height, int size[2]) {
    size[0] = (int)fmaxf(roundf((float)width * params->render.scale), 1);
    size[1] = (int)fmaxf(roundf((float)height * params->render.scale), 1);
}

static int component_count(const tw_param *row) {
    return row->type == TW_PARAM_RGB ? 3 : row->type != TW_PARAM_FILE;
}

static float component(const tw_param *row, const tw_post_params *params, int i) {
    const void *field = (const char *)params + row->offset;
    if (row->type == TW_PARAM_FLOAT || row->type == TW_PARAM_RGB) return ((const float *)field)[i];
    return row->type == TW_PARAM_BOOL ? (float)*(const bool *)field : (float)*(const int *)field;
}

bool tw_params_check(const tw_post_params *params, tw_error *error) {
    for (const tw_param *row = rows; row < rows + TW_COUNT(rows); row++)
        for (int i = 0; i < component_count(row); i++) {
            float value = component(row, params, i);
            if (value >= (float)row->min && value <= (float)row->max) continue;
            char text[3][TW_FLOAT_TEXT];
            return tw_fail(error, TW_ERROR_INVALID, "%s is %s, but must be from %s to %s", row->name,
                           tw_float_text(value, text[0]), tw_float_text((float)row->min, text[1]),
                           tw_float_text((float)row->max, text[2]));
        }
    return true;
}

tw_stage tw_params_first_change(const tw_post_params *a, const tw_post_params *b) {
    tw_stage first = TW_STAGE_COUNT;
    for (const tw_param *row = rows; row < rows + TW_COUNT(rows); row++)
        for (int i = 0; i < component_count(row); i++)
            if (row->stage < first && component(row, a, i) != component(row, b, i)) first = row->stage;
    return first;
}

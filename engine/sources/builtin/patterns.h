/* Textures made in code. All of them tile, and most are near white, for a shape's colour to tint. */
#pragma once

#include "image/image.h"

typedef enum tw_pattern {
    TW_PATTERN_NONE,
    TW_PATTERN_PLASTER,
    TW_PATTERN_PAVING,
    TW_PATTERN_MOSAIC,
    TW_PATTERN_ROOF,
    TW_PATTERN_LEAVES,
    TW_PATTERN_FROND,
    TW_PATTERN_PANE,    /* frosted glass before a flame */
    TW_PATTERN_RIPPLES, /* for tw_setting's water */
    TW_PATTERN_CLOUDS,  /* for tw_setting's clouds */
    TW_PATTERN_COUNT,
} tw_pattern;

/* Allocates and paints a picture and its normal map, which share their alpha. False when memory runs out. */
bool tw_pattern_paint(tw_pattern pattern, tw_image images[2]);

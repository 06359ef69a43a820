/* A colour look-up table, as image/ reads it from a file and post/ applies it. */
#ifndef TONEWIRE_LUT_H
#define TONEWIRE_LUT_H

#include <stdint.h>

typedef struct tw_lut_table {
    int size;             /* entries along each axis; 0 where this part is absent */
    float min[3], max[3]; /* the input at the first and last entry */
    const float *rgb;     /* in a cube, red varies fastest */
} tw_lut_table;

/* Per-channel curves, a cube, or curves that shape the input of a cube. */
typedef struct tw_lut {
    tw_lut_table curves, cube;
    uint64_t hash; /* of the contents: a stack uploads the table again when this changes */
} tw_lut;

#endif

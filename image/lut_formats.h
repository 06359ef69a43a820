/* The readers behind lut.h. Each fills in `lut`, whose tables point into `*numbers`: one block from malloc,
 * which is the caller's to free even after a failure. Errors start with `name`. */
#pragma once

#include "image/image.h"
#include "tonewire/lut.h"

bool tw_cube_parse(const char *text, size_t size, const char *name, tw_lut *lut, float **numbers,
                   tw_error *error);
bool tw_lut_from_picture(const tw_image *raw, const char *name, tw_lut *lut, float **numbers,
                         tw_error *error);

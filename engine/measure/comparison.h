/* What frame.compare and `tonewire compare` share, so that they agree. */
#pragma once

#include <cjson/cJSON.h>

#include "image/compare.h"

/* Whether a side holds light, and not a display's values as a PNG of any depth does. `path` may be NULL. */
bool tw_side_is_hdr(const tw_image *image, const char *path);

void tw_add_comparison(cJSON *object, const tw_comparison *found);

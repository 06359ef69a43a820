#include "engine/measure/comparison.h"

#include "engine/json.h"
#include "image/file.h"

bool tw_side_is_hdr(const tw_image *image, const char *path) {
    return image->type != TW_U8 && !(path && tw_path_has_extension(path, "png"));
}

static void add(cJSON *object, const char *name, double value) {
    cJSON_AddItemToObject(object, name, tw_json_float((float)value));
}

void tw_add_comparison(cJSON *object, const tw_comparison *found) {
    add(object, "flip_mean", found->flip_mean);
    add(object, "flip_max", found->flip_max);
    add(object, "psnr", found->psnr);
    add(object, "max_error", found->max_error);
    cJSON_AddBoolToObject(object, "hdr", found->hdr);
    cJSON *worst = cJSON_AddObjectToObject(object, "worst");
    int region[] = {found->worst.x, found->worst.y, found->worst.width, found->worst.height};
    cJSON_AddItemToObject(worst, "region", cJSON_CreateIntArray(region, 4));
    add(worst, "flip_mean", found->worst.flip_mean);
}

#include "tests/scene/take.h"

#include <math.h>

static tw_error error;

tw_shot take_shot(tw_engine *engine, take t) {
    tw_shot shot;
    tw_shot_from_live(engine, &shot);
    shot.frame = t.frame;
    shot.warmup = t.warmup;
    shot.samples = t.samples;
    if (t.set) assert_ok(test_assign(shot.settings, t.set, &error));
    cJSON *camera = test_json(t.camera ? t.camera : "{}");
    if (t.camera) assert_ok(tw_shot_aim(&shot, camera, &error));
    cJSON_Delete(camera);
    return shot;
}

tw_image take_picture(tw_engine *engine, take t) {
    tw_shot shot = take_shot(engine, t);
    tw_query query = {.target = t.target ? t.target : "hdr", .type = TW_F32};
    assert_ok(tw_engine_ask(engine, &(tw_subject){.shot = &shot}, &query, 1, NULL, NULL, &error));
    tw_shot_free(&shot);
    return query.image;
}

tw_image take_final(tw_engine *engine, tw_shot shot) {
    tw_image picture = test_picture(engine, &shot);
    tw_shot_free(&shot);
    return picture;
}

const float *pixel_at(const tw_image *image, double u, double v) {
    return tw_image_pixel(image, (int)(u * image->width), (int)(v * image->height));
}

float tap(const tw_image *image, double x, double y, int channel) {
    double sum = 0, left = floor(x), top = floor(y);
    for (int i = 0; i < 4; i++) {
        int column = (int)fmin(fmax(left + (i & 1), 0), image->width - 1);
        int row = (int)fmin(fmax(top + (i >> 1), 0), image->height - 1);
        double share = (i & 1 ? x - left : 1 - x + left) * (i >> 1 ? y - top : 1 - y + top);
        sum += share * ((const float *)tw_image_pixel(image, column, row))[channel];
    }
    return (float)sum;
}

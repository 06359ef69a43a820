/* How different two pictures look, each a file or a render. */
#include <string.h>

#include "engine/measure/comparison.h"
#include "image/convert.h"
#include "image/decode.h"
#include "protocol/methods/shared.h"

static const char *file_of(const cJSON *side) {
    return cJSON_IsString(side) ? side->valuestring : tw_text_in(side, "file");
}

static bool load_side(tw_call *call, const cJSON *side, tw_image *image, tw_error *error) {
    if (!file_of(side)) return true;
    if (cJSON_GetArraySize(side) > 1)
        return tw_fail(error, TW_ERROR_INVALID, "%s is a file, so it takes no other field", side->string);
    char real[PATH_MAX];
    return tw_roots_resolve(tw_call_origin(call).roots, NULL, file_of(side), real, error) &&
           tw_image_load(real, image, NULL, error);
}

static bool render_side(tw_call *call, const cJSON *side, tw_studio *studio, tw_image *image,
                        tw_error *error) {
    const char *target = tw_text_in(call->params, "target");
    tw_query query = {.target = target, .type = !target || !strcmp(target, "final") ? TW_U8 : TW_F32};
    tw_shot shot;
    tw_shot_copy(&call->shot, &shot);
    bool done = tw_call_adjust_shot(call, side, &shot, error) &&
                tw_studio_render(studio, &shot, &call->task, error) &&
                tw_studio_ask(studio, &query, 1, error);
    if (done && !tw_member(call->result, "frame"))
        tw_add_stamp(call->result,
                     &(tw_stamp){.frame = shot.frame, .revision = shot.revision, .converged = true});
    tw_shot_free(&shot);
    *image = query.image;
    return done;
}

/* On one studio, so that sides which differ only in their grade share a render of the scene. */
static bool render_sides(tw_call *call, const cJSON *sides[2], tw_image images[2], tw_error *error) {
    const tw_image *file = images[0].pixels ? &images[0] : &images[1];
    if (!tw_call_prepare_subject(call, error)) return false;
    tw_studio *studio = tw_studio_open(call->engine, &call->task, error);
    if (!studio) return false;
    if (file->pixels && !tw_member(call->params, "size"))
        call->shot.width = file->width, call->shot.height = file->height;
    bool done = true;
    for (int i = 1; done && i >= 0; i--)
        done = images[i].pixels || render_side(call, sides[i], studio, &images[i], error);
    tw_studio_close(studio);
    return done;
}

static bool crop(tw_image *image, tw_rect region, tw_error *error) {
    if (!region.width) return true;
    if (region.x + region.width > image->width || region.y + region.height > image->height)
        return tw_fail(error, TW_ERROR_INVALID, "region must lie inside the pictures, which are %dx%d",
                       image->width, image->height);
    tw_image part;
    if (!tw_image_crop(image, region.x, region.y, region.width, region.height, &part, error)) return false;
    tw_image_free(image);
    *image = part;
    return true;
}

static bool judge(tw_call *call, const cJSON *sides[2], const tw_image images[2], tw_rect region,
                  tw_error *error) {
    tw_image map = {0}, painted = {0};
    tw_compare_desc desc = {.pixels_per_degree = tw_number_in(call->params, "pixels_per_degree", 0),
                            .map = tw_flag_in(call->params, "map", true) ? &map : NULL,
                            .display = !tw_side_is_hdr(&images[0], file_of(sides[0])) &&
                                       !tw_side_is_hdr(&images[1], file_of(sides[1]))};
    tw_comparison found;
    if (!tw_image_compare(&images[0], &images[1], &desc, &found, error)) return false;
    found.worst.x += region.x;
    found.worst.y += region.y;
    tw_add_comparison(call->result, &found);
    bool raw = call->format == TW_FORMAT_EXR;
    bool done = !desc.map || ((raw || tw_compare_paint(&map, &painted, error)) &&
                              tw_call_output_image(call, raw ? &map : &painted, error));
    tw_image_free(&map);
    tw_image_free(&painted);
    return done;
}

static bool compare(tw_call *call, tw_error *error) {
    const cJSON *sides[] = {tw_member(call->params, "a"), tw_member(call->params, "b")};
    tw_image images[2] = {{0}};
    tw_rect region;
    bool done = tw_read_region(call->params, &region, error) && tw_call_check_path(call, error) &&
                load_side(call, sides[0], &images[0], error) &&
                load_side(call, sides[1], &images[1], error) &&
                ((images[0].pixels && images[1].pixels) || render_sides(call, sides, images, error)) &&
                crop(&images[0], region, error) && crop(&images[1], region, error) &&
                tw_task_check(&call->task, error) && judge(call, sides, images, region, error);
    tw_image_free(&images[0]);
    tw_image_free(&images[1]);
    return done;
}

static const tw_schema side_shapes[] = {
    {TW_PATH},
    {TW_OBJECT(TW_MAY("file", "A picture; then nothing else.", TW_PATH, .plumbing = true),
               TW_INCLUDE(tw_shot_fields)),
     .with_values = true},
    {0}};

#define SIDE .type = TW_TYPE_EITHER, .of = side_shapes, .title = "Side"

const tw_method tw_compare_methods[] = {
    {"frame.compare", "How different two pictures look: FLIP, PSNR, the worst place and an error map.",
     "A side is a file's path, or an object of parameter values and options, which is rendered exactly on "
     "top "
     "of the live look and the request's own options. Beside a file, a render takes that file's size.",
     .tool = "compare",
     .advice = "Use it to judge a change or a match; a mean under 0.01 is hard to see. In the map, black is "
               "equal and brighter is worse.",
     .params = TW_FIELDS(TW_NEED("a",
                                 "The reference: a file's path, or values and options such as "
                                 "{\"exposure.ev\": 1} or {\"samples\": 64}.",
                                 SIDE),
                         TW_MAY("b", "The same; default the live look.", SIDE), TW_INCLUDE(tw_area_fields),
                         TW_MAY("pixels_per_degree", "Of the viewer's sight; default 67.",
                                TW_NUMBER_IN(1, 500), .plumbing = true),
                         TW_MAY("map", "Whether to give the error map; default true.", TW_BOOLEAN),
                         TW_INCLUDE(tw_output_fields), TW_INCLUDE(tw_shot_fields)),
     .result = TW_FIELDS(
         TW_NEED("flip_mean", "0 for equal pictures, up to 1.", TW_NUMBER),
         TW_NEED("flip_max", NULL, TW_NUMBER),
         TW_NEED("psnr", "In dB; null for equal pictures.", TW_NUMBER_OR_NULL),
         TW_NEED("max_error", "Of any channel, where 1 is white.", TW_NUMBER_OR_NULL),
         TW_NEED("hdr", "Whether this is HDR-FLIP, because a side holds linear light.", TW_BOOLEAN),
         TW_NEED("worst", "The patch that differs most.",
                 TW_OBJECT(TW_NEED("region", NULL, TW_REGION), TW_NEED("flip_mean", NULL, TW_NUMBER))),
         TW_INCLUDE_MAYBE(tw_stamp_fields), TW_INCLUDE_MAYBE(tw_picture_fields)),
     .flags = TW_WATCHED | TW_MEASURES, .lane = TW_LANE_ASIDE, .start = tw_call_start_picture,
     .work = compare},
    {0}};

/* The grade by itself: as a table for other programs, and as a curve. */
#include <stdlib.h>
#include <string.h>

#include "engine/json.h"
#include "image/file.h"
#include "image/lut.h"
#include "protocol/methods/shared.h"

static const char *const input_names[] = {[TW_GRADE_LINEAR] = "linear", [TW_GRADE_SRGB] = "srgb", NULL};

static bool start_export(tw_call *call, tw_error *error) {
    const char *path = tw_text_in(call->params, "path");
    if (path && !tw_call_may_change(call, "writing to a path", error)) return false;
    if (path && !tw_path_has_extension(path, "cube"))
        return tw_fail(error, TW_ERROR_INVALID, "path must end in .cube, not \"%.300s\"", path);
    return tw_call_take_subject(call, error);
}

static bool add_text(cJSON *object, const char *name, const tw_bytes *bytes, tw_error *error) {
    char *text = strndup((const char *)bytes->data, bytes->size);
    bool added = text && cJSON_AddStringToObject(object, name, text);
    free(text);
    return added || tw_fail(error, TW_ERROR_MEMORY, "out of memory");
}

static bool export_cube(tw_call *call, tw_error *error) {
    tw_query query = {.kind = TW_QUERY_GRADE,
                      .grade = (tw_grade_form)tw_choice_index(input_names, tw_text_in(call->params, "input")),
                      .cube_size = (int)tw_number_in(call->params, "points", TW_DEFAULT_CUBE)};
    if (!tw_call_check_path(call, error) || !tw_call_ask(call, &query, error)) return false;
    tw_bytes text = {0};
    bool done = tw_cube_encode(query.lut, "Tonewire grade", &text, error) &&
                (tw_member(call->params, "path") ? tw_call_write_path(call, &text, error)
                                                 : add_text(call->result, "cube", &text, error));
    free(text.data);
    tw_query_free(&query);
    return done;
}

static bool curve(tw_call *call, tw_error *error) {
    static const char *const channels[] = {"red", "green", "blue"};
    tw_query query = {.kind = TW_QUERY_GRADE, .grade = TW_GRADE_CURVE};
    if (!tw_call_ask(call, &query, error)) return false;
    const tw_lut_table *curves = &query.lut->curves;
    tw_add_float(call->result, "min_stops", curves->min[0]);
    tw_add_float(call->result, "max_stops", curves->max[0]);
    for (int channel = 0; channel < 3; channel++) {
        cJSON *values = cJSON_AddArrayToObject(call->result, channels[channel]);
        for (int i = 0; i < curves->size; i++)
            cJSON_AddItemToArray(values, tw_json_float(curves->rgb[3 * i + channel]));
    }
    tw_query_free(&query);
    return true;
}

const tw_method tw_grade_methods[] = {
    {"grade.export", "The grade as a .cube file that gives sRGB-encoded colour.",
     "It holds exposure (auto exposure as it is now), white balance, contrast, saturation, the tone map, "
     "lift, "
     "gain and the LUT; nothing that depends on a pixel's place or neighbours.",
     .params = TW_FIELDS(
         TW_MAY("input",
                "`linear` (the default) takes HDR light through a shaper; `srgb` is a plain cube "
                "for sRGB-encoded pictures.",
                TW_CHOICE(input_names)),
         TW_MAY("points", "Along each edge of the cube; default 65.", TW_INTEGER_IN(2, TW_MAX_CUBE)),
         TW_INCLUDE(tw_file_fields), TW_INCLUDE(tw_subject_fields)),
     .result = TW_FIELDS(TW_INCLUDE(tw_stamp_fields),
                         TW_MAY("cube", "The file's text, unless `path` was given.", TW_STRING),
                         TW_MAY("path", "Where it was written.", TW_STRING)),
     .start = start_export, .work = export_cube},
    {"grade.curve", "The tone curve: what the grade, exposure included, makes of each grey.",
     .params = tw_subject_fields,
     .result = TW_FIELDS(
         TW_INCLUDE(tw_stamp_fields),
         TW_NEED("min_stops", "log2 of the first grey; the rest are evenly spaced.", TW_NUMBER),
         TW_NEED("max_stops", NULL, TW_NUMBER), TW_NEED("red", "sRGB-encoded 0..1.", TW_ARRAY(TW_NUMBER)),
         TW_NEED("green", NULL, TW_ARRAY(TW_NUMBER)), TW_NEED("blue", NULL, TW_ARRAY(TW_NUMBER))),
     .start = tw_call_take_subject, .work = curve},
    {0}};

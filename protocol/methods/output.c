/* Where a picture goes: into the answer, or into a file in the capture folder. */
#include <stdlib.h>
#include <string.h>

#include "image/convert.h"
#include "image/file.h"
#include "protocol/methods/shared.h"
#include "protocol/session.h"

/* What MCP clients take without complaint. The bytes stay under 700 kB as base64. */
enum { AGENT_SIDE = 1024, AGENT_BYTES = 500000 };

static const char *const format_names[] = {"png", "jpeg", "exr", NULL};

const tw_schema tw_file_fields[] = {
    TW_MAY("path",
           "Write to this file in the capture folder, in place of returning it; its ending names the format.",
           TW_PATH),
    TW_MAY("overwrite", "Replace the file if it exists.", TW_BOOLEAN),
    {0}};

const tw_schema tw_output_fields[] = {
    TW_MAY("format", "Default: as `path` ends, else png.", TW_CHOICE(format_names), .plumbing = true),
    TW_MAY("quality", "Of a JPEG.", TW_INTEGER_IN(1, 100), .plumbing = true),
    TW_MAY("max_size", "Shrink, in linear light, until the long edge is at most this.", TW_SIDE),
    TW_MAY("binary", "On a WebSocket: the file follows as a binary message, in place of `data`.", TW_BOOLEAN,
           .plumbing = true),
    TW_INCLUDE(tw_file_fields),
    {0}};

const tw_schema tw_picture_fields[] = {
    TW_NEED("width", NULL, TW_INTEGER),
    TW_NEED("height", NULL, TW_INTEGER),
    TW_NEED("format", NULL, TW_CHOICE(format_names)),
    TW_NEED("bytes", "The file's size.", TW_INTEGER),
    TW_MAY("data", "The file as base64, unless `binary` or `path` was given.", TW_STRING),
    TW_MAY("path", "Where it was written.", TW_STRING),
    {0}};

static bool choose_format(tw_call *call, tw_error *error) {
    const char *path = tw_text_in(call->params, "path"), *name = tw_text_in(call->params, "format");
    call->format = (tw_format)tw_choice_index(format_names, name);
    if (!name && tw_member(call->params, "quality")) call->format = TW_FORMAT_JPEG;
    if (!path) return true;
    tw_format of_path;
    if (!strchr(tw_path_name(path), '.') || !tw_format_parse(path, &of_path, NULL))
        return tw_fail(error, TW_ERROR_INVALID, "path must end in .png, .jpg or .exr, not \"%.300s\"", path);
    if (name && of_path != call->format)
        return tw_fail(error, TW_ERROR_INVALID, "format is %s, but path ends like a %s file", name,
                       tw_format_name(of_path));
    call->format = of_path;
    return true;
}

bool tw_call_plan_output(tw_call *call, tw_error *error) {
    bool to_file = tw_member(call->params, "path"), binary = tw_flag_in(call->params, "binary", false);
    if (to_file && !tw_call_may_change(call, "writing to a path", error)) return false;
    if (!choose_format(call, error)) return false;
    if (binary && to_file) return tw_fail(error, TW_ERROR_INVALID, "give binary or path, not both");
    if (binary && call->session->route != TW_ROUTE_RPC)
        return tw_fail(error, TW_ERROR_INVALID, "binary needs a WebSocket; over HTTP, GET /capture.%s",
                       tw_format_extension(call->format));
    if (call->for_agent && !to_file && call->format == TW_FORMAT_EXR)
        return tw_fail(error, TW_ERROR_INVALID, "an EXR cannot be shown; give a path to write it to");
    return true;
}

int tw_call_max_size(const tw_call *call) {
    bool shown = call->for_agent && !tw_member(call->params, "path");
    return (int)tw_number_in(call->params, "max_size", shown ? AGENT_SIDE : 0);
}

bool tw_call_check_path(tw_call *call, tw_error *error) {
    const char *path = tw_text_in(call->params, "path");
    return !path || tw_folders_check(call->protocol->folders, path,
                                     tw_flag_in(call->params, "overwrite", false), error);
}

bool tw_call_write_path(tw_call *call, const tw_bytes *bytes, tw_error *error) {
    char real[PATH_MAX];
    if (!tw_task_check(&call->task, error) ||
        !tw_folders_write(call->protocol->folders, tw_text_in(call->params, "path"),
                          tw_flag_in(call->params, "overwrite", false), bytes->data, bytes->size, real,
                          error))
        return false;
    cJSON_AddStringToObject(call->result, "path", real);
    return true;
}

/* Lossless where that fits, else the best JPEG that does. */
static bool fit_for_agent(tw_capture *capture, tw_bytes *bytes, tw_error *error) {
    for (int quality = 95; bytes->size > AGENT_BYTES && quality > 0; quality -= 10) {
        free(bytes->data);
        *bytes = (tw_bytes){0};
        capture->format = TW_FORMAT_JPEG;
        capture->quality = quality;
        if (!tw_capture_encode(capture, bytes, error)) return false;
    }
    return true;
}

bool tw_call_output(tw_call *call, tw_capture *capture, tw_error *error) {
    bool to_file = tw_member(call->params, "path");
    bool any_format = call->for_agent && !to_file && !tw_member(call->params, "format");
    tw_bytes bytes = {0};
    if (!tw_capture_encode(capture, &bytes, error)) return false;
    if (any_format && !fit_for_agent(capture, &bytes, error)) return false;
    call->format = capture->format;
    cJSON_AddNumberToObject(call->result, "width", capture->pixels.image.width);
    cJSON_AddNumberToObject(call->result, "height", capture->pixels.image.height);
    cJSON_AddStringToObject(call->result, "format", format_names[call->format]);
    cJSON_AddNumberToObject(call->result, "bytes", (double)bytes.size);
    if (!to_file) {
        call->picture = bytes;
        return true;
    }
    bool written = tw_call_write_path(call, &bytes, error);
    free(bytes.data);
    return written;
}

static int scaled(int side, int to, int from) {
    int result = (int)(((int64_t)side * to + from / 2) / from);
    return result ? result : 1;
}

bool tw_call_output_image(tw_call *call, const tw_image *image, tw_error *error) {
    int limit = tw_call_max_size(call), longest = image->width > image->height ? image->width : image->height;
    tw_image small = {0}, linear = {0};
    bool made = true;
    if (limit && longest > limit) {
        made = tw_image_resize(image, scaled(image->width, limit, longest),
                               scaled(image->height, limit, longest), &small, error);
        image = &small;
    }
    if (made && call->format == TW_FORMAT_EXR && image->type == TW_U8) {
        made = tw_image_convert(image, TW_F16, image->channels, &linear, error);
        image = &linear;
    }
    tw_capture capture = {.format = call->format,
                          .quality = (int)tw_number_in(call->params, "quality", 90),
                          .pixels.image = *image};
    made = made && tw_call_output(call, &capture, error);
    tw_image_free(&small);
    tw_image_free(&linear);
    return made;
}

/* tonewire capture: one exact picture, with no server. */
#include <libgen.h>
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"
#include "engine/capture.h"
#include "engine/json.h"
#include "image/file.h"

typedef struct request {
    const char *source, *output, *camera;
    long long frame;
    int warmup, samples, width, height;
    tw_capture_options picture;
} request;

static bool make_shot(tw_engine *engine, const request *asked, tw_shot *shot, tw_error *error) {
    tw_source *source =
        tw_source_open(engine, asked->source ? asked->source : tw_cli_demo(), NULL, tw_cli_task(), error);
    if (!source) return false;
    tw_shot_from_source(source, shot);
    tw_source_release(source);
    tw_settings_destroy(shot->settings);
    shot->settings = tw_engine_settings(engine, NULL);
    if (asked->width) shot->width = asked->width, shot->height = asked->height;
    shot->frame = asked->frame;
    shot->warmup = asked->warmup;
    shot->samples = asked->samples;
    if (!asked->camera) return true;

    cJSON *camera = tw_json_parse(asked->camera, strlen(asked->camera), error);
    bool aimed =
        camera ? tw_shot_aim(shot, camera, error) : tw_fail(error, error->id, "--camera: %s", error->message);
    cJSON_Delete(camera);
    return aimed;
}

static bool write_output(const char *path, const tw_bytes *file, tw_error *error) {
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s", path);
    return tw_folder_make(dirname(folder), 0777, error) &&
           tw_file_write(path, file->data, file->size, true, error);
}

static bool capture(tw_engine *engine, const request *asked, tw_error *error) {
    tw_shot shot = {0};
    tw_capture taken = {0};
    tw_bytes file = {0};
    bool done = make_shot(engine, asked, &shot, error) &&
                tw_capture_take(engine, &(tw_subject){.shot = &shot}, &asked->picture, &taken, NULL,
                                tw_cli_task(), error) &&
                tw_capture_encode(&taken, &file, error) && write_output(asked->output, &file, error);
    free(file.data);
    tw_capture_free(&taken);
    tw_shot_free(&shot);
    return done;
}

static int run(const tw_command *command, int argc, const char **argv) {
    enum { ABSENT = INT_MIN };
    static request asked = {.warmup = ABSENT, .samples = ABSENT, .picture.quality = ABSENT};
    static tw_render_options render;
    const struct poptOption options[] = {
        {"output", 'o', POPT_ARG_STRING, &asked.output, 0, "the .png, .jpg or .exr file to write", "FILE"},
        {"frame", 0, POPT_ARG_LONGLONG, &asked.frame, 0, "frame N is at N/60 s (default 0)", "N"},
        {"warmup", 0, POPT_ARG_INT, &asked.warmup, 0, "lead-in frames (default: one jitter period)", "N"},
        {"samples", 0, POPT_ARG_INT, &asked.samples, 0,
         "ground truth: average N jittered renders, in place of TAA", "N"},
        {"target", 0, POPT_ARG_STRING, &asked.picture.target, 0,
         "final, hdr, depth, motion, ao, gi, taa, bloom, ...", "NAME"},
        {"quality", 0, POPT_ARG_INT, &asked.picture.quality, 0, "of a JPEG, 1..100 (default 85)", "N"},
        {"camera", 0, POPT_ARG_STRING, &asked.camera, 0, "as for camera.set, such as '{\"orbit\": [30, 10]}'",
         "JSON"},
        tw_render_options_row(&render),
        POPT_TABLEEND,
    };
    tw_cli_parse(command, argc, argv, options, &asked.source, 0, 1);
    if (!asked.output) return tw_cli_usage("capture needs -o FILE");
    if (asked.warmup == ABSENT)
        asked.warmup = TW_DEFAULT_WARMUP;
    else if (asked.warmup < 0)
        return tw_cli_usage("--warmup must be in 0..%d", TW_MAX_WARMUP);
    if (asked.samples == ABSENT)
        asked.samples = 0;
    else if (asked.samples < 1)
        return tw_cli_usage("--samples must be in 1..%d", TW_MAX_SAMPLES);
    if (asked.picture.quality == ABSENT)
        asked.picture.quality = 0;
    else if (asked.picture.quality < 1 || asked.picture.quality > 100)
        return tw_cli_usage("--quality must be in 1..100");

    tw_error error;
    tw_headless headless = {0};
    bool done = tw_format_parse(asked.output, &asked.picture.format, &error) &&
                (!render.size || tw_size_parse(render.size, &asked.width, &asked.height, &error)) &&
                tw_headless_start(&headless, &render, &error) && capture(headless.engine, &asked, &error);
    tw_cli_end_progress();
    tw_headless_stop(&headless);
    return done ? TW_EXIT_DONE : tw_cli_fail(&error);
}

const tw_command tw_capture_command = {"capture", "[SOURCE] -o FILE", "Renders one exact picture.", run};

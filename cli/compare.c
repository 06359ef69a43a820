/* tonewire compare: how different two picture files look. It needs no OpenGL. */
#include <math.h>
#include <stdlib.h>

#include "cli/tolerance.h"
#include "engine/json.h"
#include "engine/measure/comparison.h"
#include "image/decode.h"
#include "image/file.h"
#include "image/parallel.h"

typedef struct side {
    const char *path;
    tw_image image;
    tw_error error;
} side;

static void load(void *user, int index) {
    side *s = (side *)user + index;
    tw_image_load(s->path, &s->image, NULL, &s->error);
}

static bool compare(side sides[2], tw_compare_desc *desc, tw_comparison *result, tw_error *error) {
    tw_parallel_for(2, load, sides);
    for (int i = 0; i < 2; i++)
        if (sides[i].error.id) return tw_fail(error, sides[i].error.id, "%s", sides[i].error.message);
    desc->display =
        !tw_side_is_hdr(&sides[0].image, sides[0].path) && !tw_side_is_hdr(&sides[1].image, sides[1].path);
    return tw_image_compare(&sides[0].image, &sides[1].image, desc, result, error) ||
           tw_fail(error, TW_ERROR_BAD_FILE, "%s",
                   error->message); /* two sizes are a difference, not wrong usage */
}

static void print_comparison(const tw_comparison *found, bool same) {
    cJSON *json = cJSON_CreateObject();
    tw_add_comparison(json, found);
    cJSON_AddBoolToObject(json, "same", same);
    char *text = tw_json_print(json, true);
    puts(text);
    free(text);
    cJSON_Delete(json);
}

static int run(const tw_command *command, int argc, const char **argv) {
    static const char *map_path;
    const char *paths[2];
    tw_tolerance tolerance = TW_TOLERANCE_UNSET;
    double pixels_per_degree = NAN;
    const struct poptOption options[] = {
        {"map", 0, POPT_ARG_STRING, &map_path, 0,
         "write the error map: a .png to look at, or an .exr of the values", "FILE"},
        {"pixels-per-degree", 0, POPT_ARG_DOUBLE, &pixels_per_degree, 0,
         "as the viewer sees them, 1..500 (default 67)", "N"},
        TW_TOLERANCE_OPTIONS(tolerance),
        POPT_TABLEEND,
    };
    tw_cli_parse(command, argc, argv, options, paths, 2, 2);
    tw_error error;
    if (!tw_tolerance_complete(&tolerance, &error)) return tw_cli_fail(&error);
    if (pixels_per_degree < 1 || pixels_per_degree > TW_MAX_PIXELS_PER_DEGREE)
        return tw_cli_usage("--pixels-per-degree must be in 1..%d", TW_MAX_PIXELS_PER_DEGREE);
    if (map_path && !tw_path_has_extension(map_path, "png") && !tw_path_has_extension(map_path, "exr"))
        return tw_cli_usage("--map must name a .png or an .exr file");

    side sides[2] = {{.path = paths[0]}, {.path = paths[1]}};
    tw_image map = {0};
    tw_compare_desc desc = {.pixels_per_degree = isnan(pixels_per_degree) ? 0 : pixels_per_degree,
                            .map = &map};
    tw_comparison result = {0};
    bool done =
        compare(sides, &desc, &result, &error) && (!map_path || tw_compare_save_map(&map, map_path, &error));
    tw_image_free(&sides[0].image);
    tw_image_free(&sides[1].image);
    tw_image_free(&map);
    if (!done) return tw_cli_fail(&error);
    bool same = tw_comparison_passes(&result, tolerance);
    print_comparison(&result, same);
    return same ? TW_EXIT_DONE : TW_EXIT_FAILED;
}

const tw_command tw_compare_command = {"compare", "REFERENCE TEST",
                                       "Prints FLIP and PSNR; exits 1 if the pictures differ.", run};

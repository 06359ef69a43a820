#include "engine/measure/sweep.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "engine/json.h"
#include "engine/permute.h"
#include "image/sheet.h"

enum { DEFAULT_SHEET = 1600, SMALLEST_CELL = 96, LABEL_SIZE = 512 };

typedef struct cell {
    tw_shot shot;
    tw_image picture;
    char label[LABEL_SIZE];
} cell;

static int count_cells(const tw_sweep_desc *desc, tw_error *error) {
    return tw_permutation_count(tw_settings_engine(desc->shot->settings), desc->lists, TW_SWEEP_MAX_CELLS,
                                error);
}

bool tw_sweep_check(const tw_sweep_desc *desc, tw_error *error) {
    if (desc->sheet_size > TW_SWEEP_MAX_SHEET)
        return tw_fail(error, TW_ERROR_LIMIT, "a sheet of %d pixels is past the limit of %d",
                       desc->sheet_size, TW_SWEEP_MAX_SHEET);
    return count_cells(desc, error) > 0 && tw_shot_check(desc->shot, error);
}

static void write_label(const cJSON *values, char label[LABEL_SIZE]) {
    size_t used = 0;
    for (const cJSON *value = values->child; value && used < LABEL_SIZE; value = value->next) {
        char *printed = cJSON_IsString(value) ? NULL : tw_json_print(value, false);
        const char *text = printed ? printed : value->valuestring;
        used += (size_t)snprintf(label + used, LABEL_SIZE - used, "%s%s=%s", used ? "\n" : "", value->string,
                                 text ? text : "");
        free(printed);
    }
}

/* Every combination is checked before any is rendered. */
static bool prepare(const tw_sweep_desc *desc, tw_sweep *sweep, cell *cells, tw_task *task, tw_error *error) {
    tw_engine *engine = tw_settings_engine(desc->shot->settings);
    for (int i = 0; i < sweep->count; i++) {
        const cJSON *values = sweep->cells[i].values = tw_permutation_values(desc->lists, i);
        write_label(values, cells[i].label);
        tw_shot *shot = &cells[i].shot;
        tw_shot_copy(desc->shot, shot);
        if (!tw_shot_complete(engine, shot, task, error) ||
            !tw_settings_set_all(shot->settings, values, desc->origin, error) || !tw_shot_check(shot, error))
            return false;
    }
    return true;
}

static int choose_columns(const tw_sweep_desc *desc, int count) {
    if (desc->columns > 0) return desc->columns < count ? desc->columns : count;
    int lists = cJSON_GetArraySize(desc->lists),
        last = cJSON_GetArraySize(cJSON_GetArrayItem(desc->lists, lists - 1));
    return lists > 1 && last > 1 && last <= 10 ? last : (int)ceil(sqrt(count));
}

static int cell_size(const tw_sweep_desc *desc, const tw_sweep *sweep, const tw_shot *shot) {
    double width = desc->region.width ? desc->region.width : shot->width;
    double height = desc->region.width ? desc->region.height : shot->height;
    double rows = ceil((double)sweep->count / sweep->columns);
    double scale =
        (desc->sheet_size ? desc->sheet_size : DEFAULT_SHEET) / fmax(width * sweep->columns, height * rows);
    return (int)fmax(scale * fmax(width, height), SMALLEST_CELL);
}

/* Cells that can share a render of the scene go together, wherever they stand on the sheet. */
static bool render(const tw_sweep_desc *desc, tw_sweep *sweep, cell *cells, tw_studio *studio, tw_task *task,
                   tw_error *error) {
    int size = cell_size(desc, sweep, &cells[0].shot), done = 0;
    for (int first = 0; first < sweep->count; first++) {
        if (cells[first].picture.pixels) continue;
        sweep->scene_renders++;
        for (int i = first; i < sweep->count; i++) {
            if (cells[i].picture.pixels || !tw_shots_share_scene(&cells[first].shot, &cells[i].shot))
                continue;
            tw_query queries[] = {
                {.kind = TW_QUERY_PIXELS, .target = desc->target, .region = desc->region, .max_size = size},
                {.kind = TW_QUERY_STATS, .target = desc->target, .region = desc->region},
            };
            if (!tw_task_report(task, done++, sweep->count, "sweeping", error) ||
                !tw_studio_render(studio, &cells[i].shot, NULL, error) ||
                !tw_studio_ask(studio, queries, 2, error))
                return false;
            cells[i].picture = queries[0].image;
            sweep->cells[i].stats = queries[1].stats;
        }
    }
    return true;
}

static bool make_sheet(tw_sweep *sweep, const cell *cells, tw_error *error) {
    tw_sheet_cell labelled[TW_SWEEP_MAX_CELLS];
    for (int i = 0; i < sweep->count; i++)
        labelled[i] = (tw_sheet_cell){&cells[i].picture, cells[i].label};
    return tw_sheet_make(labelled, sweep->count, sweep->columns, &sweep->sheet, error);
}

bool tw_sweep_run(const tw_sweep_desc *desc, tw_sweep *sweep, tw_task *task, tw_error *error) {
    *sweep = (tw_sweep){0};
    if (!tw_sweep_check(desc, error)) return false;
    sweep->count = count_cells(desc, error);
    sweep->columns = choose_columns(desc, sweep->count);
    cell *cells = calloc((size_t)sweep->count, sizeof *cells);
    if (!cells) return tw_fail(error, TW_ERROR_MEMORY, "out of memory");

    tw_studio *studio = NULL;
    bool done = prepare(desc, sweep, cells, task, error) &&
                (studio = tw_studio_open(tw_settings_engine(desc->shot->settings), task, error)) &&
                render(desc, sweep, cells, studio, task, error);
    tw_studio_close(studio);
    done = done && make_sheet(sweep, cells, error);
    for (int i = 0; i < sweep->count; i++) {
        tw_shot_free(&cells[i].shot);
        tw_image_free(&cells[i].picture);
    }
    free(cells);
    if (!done) tw_sweep_free(sweep);
    return done;
}

void tw_sweep_free(tw_sweep *sweep) {
    for (int i = 0; i < sweep->count; i++) {
        cJSON_Delete(sweep->cells[i].values);
        free(sweep->cells[i].stats);
    }
    tw_image_free(&sweep->sheet);
    *sweep = (tw_sweep){0};
}

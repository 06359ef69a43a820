#include "engine/batch/judge.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "image/decode.h"
#include "image/file.h"
#include "image/number.h"

const char *tw_verdict_name(tw_verdict verdict) {
    static const char *const names[] = {"same", "different", "uncomparable", "missing", "extra"};
    return names[verdict];
}

static bool fail_picture(tw_finding *finding, tw_verdict verdict, const char *reason, tw_error *error) {
    finding->verdict = verdict;
    return (finding->reason = strdup(reason)) || tw_fail_errno(error, "judge", finding->file);
}

double tw_flip_rounded(double flip) {
    return round(flip * 1e4) / 1e4;
}

static const char *rounded(double flip, char text[TW_FLOAT_TEXT]) {
    return tw_float_text((float)tw_flip_rounded(flip), text);
}

static bool fail_different(tw_finding *finding, tw_tolerance tolerance, tw_error *error) {
    const tw_comparison *c = &finding->comparison;
    char reason[256], numbers[4][TW_FLOAT_TEXT];
    snprintf(reason, sizeof reason,
             "mean FLIP is %s (limit %s), and %s in the worst patch, at %d,%d (limit %s)",
             rounded(c->flip_mean, numbers[0]), rounded(tolerance.mean, numbers[1]),
             rounded(c->worst.flip_mean, numbers[2]), c->worst.x, c->worst.y,
             rounded(tw_patch_limit(c, tolerance), numbers[3]));
    return fail_picture(finding, TW_DIFFERENT, reason, error);
}

static bool write_error_map(const tw_batch_folders *folders, const char *file, const tw_image *map,
                            tw_error *error) {
    char path[PATH_MAX];
    return tw_folder_make(folders->differences, 0777, error) &&
           tw_compare_save_map(map, tw_error_map_path(path, folders, file), error);
}

/* Both sides are decoded from their files, so that a JPEG's losses are on both. */
static bool compare(const tw_batch_folders *folders, tw_tolerance tolerance, const tw_bytes *approved,
                    bool same_device, const tw_bytes *picture, tw_finding *finding, tw_error *error) {
    tw_image reference = {0}, test = {0}, map = {0};
    tw_error cause;
    bool compared =
        tw_image_decode(approved->data, approved->size, "the approved picture", &reference, NULL, &cause) &&
        tw_image_decode(picture->data, picture->size, finding->file, &test, NULL, &cause);
    tw_compare_desc desc = {.map = &map, .display = test.type == TW_U8, .same_device = same_device};
    compared = compared && tw_image_compare(&reference, &test, &desc, &finding->comparison, &cause);
    tw_image_free(&reference);
    tw_image_free(&test);
    bool ok = !compared ? fail_picture(finding, TW_UNCOMPARABLE, cause.message, error)
                        : tw_comparison_passes(&finding->comparison, tolerance) ||
                              (fail_different(finding, tolerance, error) &&
                               write_error_map(folders, finding->file, &map, error));
    tw_image_free(&map);
    return ok;
}

bool tw_judge(const tw_batch_folders *folders, const tw_manifest *manifest, tw_tolerance tolerance,
              const tw_bytes *picture, tw_finding *finding, tw_error *error) {
    char path[PATH_MAX];
    unlink(tw_error_map_path(path, folders, finding->file)); /* an earlier run's */
    tw_bytes approved;
    tw_error cause;
    if (!tw_file_read(tw_path_in(path, folders->approved, finding->file), SIZE_MAX, &approved, &cause))
        return cause.id == TW_ERROR_NOT_FOUND
                   ? fail_picture(finding, TW_MISSING, "its approved picture is missing", error)
                   : fail_picture(finding, TW_UNCOMPARABLE, cause.message, error);
    finding->identical =
        approved.size == picture->size && memcmp(approved.data, picture->data, picture->size) == 0;
    bool ok =
        finding->identical || compare(folders, tolerance, &approved,
                                      tw_manifest_made_here(manifest, &approved), picture, finding, error);
    free(approved.data);
    return ok;
}

typedef struct search {
    const tw_schedule *schedule;
    tw_findings *findings;
} search;

static bool note_if_extra(void *user, const char *path) {
    const search *s = user;
    if (!tw_image_is_picture(path) || tw_schedule_has(s->schedule, tw_path_name(path))) return true;
    tw_finding *grown = realloc(s->findings->items, sizeof *grown * (s->findings->count + 1));
    if (!grown) return false;
    s->findings->items = grown;
    tw_finding *extra = &grown[s->findings->count++];
    *extra = (tw_finding){.file = strdup(tw_path_name(path))};
    return extra->file &&
           fail_picture(extra, TW_EXTRA, "an extra picture: approved, but not in the job", NULL);
}

static int by_file(const void *a, const void *b) {
    return strcmp(((const tw_finding *)a)->file, ((const tw_finding *)b)->file);
}

bool tw_find_extras(const tw_batch_folders *folders, const tw_schedule *schedule, tw_findings *findings,
                    tw_error *error) {
    int first = findings->count;
    if (!tw_folder_each(folders->approved, "*", note_if_extra, &(search){schedule, findings}))
        return tw_fail_errno(error, "list", folders->approved);
    qsort(findings->items + first, findings->count - first, sizeof *findings->items, by_file);
    return true;
}

static bool copy_file(const tw_batch_folders *folders, const char *file, tw_error *error) {
    char path[PATH_MAX];
    tw_bytes bytes;
    bool ok = tw_file_read(tw_path_in(path, folders->output, file), SIZE_MAX, &bytes, error) &&
              tw_file_write(tw_path_in(path, folders->approved, file), bytes.data, bytes.size, true, error);
    free(bytes.data);
    return ok;
}

static bool is_ours(const char *path) {
    char *note = tw_image_read_note(path, NULL);
    bool found = note;
    free(note);
    return found;
}

bool tw_approve(const tw_batch_folders *folders, const tw_findings *findings, const tw_log *log,
                tw_batch_result *result, tw_error *error) {
    if (!tw_folder_make(folders->approved, 0777, error)) return false;
    for (const tw_finding *f = findings->items; f < findings->items + findings->count; f++) {
        char path[PATH_MAX];
        if (f->identical) continue;
        if (f->verdict != TW_EXTRA) {
            if (!copy_file(folders, f->file, error)) return false;
        } else if (is_ours(tw_path_in(path, folders->approved, f->file))) {
            if (unlink(path) != 0) return tw_fail_errno(error, "remove", path);
            tw_log_print(log, TW_LOG_INFO, "removed %s, which the job does not make", path);
        } else {
            tw_log_print(log, TW_LOG_WARNING,
                         "%s is extra, but Tonewire did not make it; move it away yourself", path);
            result->failed++;
            continue;
        }
        result->updated++;
    }
    /* It names the device. Its timings vary, so an update that changes nothing leaves the old one. */
    char path[PATH_MAX], copy[PATH_MAX];
    const char *manifest = tw_path_name(tw_shard_path(path, folders, "manifest", ".json"));
    return (!result->updated && access(tw_path_in(copy, folders->approved, manifest), F_OK) == 0) ||
           copy_file(folders, manifest, error);
}

void tw_findings_free(tw_findings *findings) {
    for (int i = 0; i < findings->count; i++) {
        free(findings->items[i].file);
        free(findings->items[i].reason);
    }
    free(findings->items);
    *findings = (tw_findings){0};
}

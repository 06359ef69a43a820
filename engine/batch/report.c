#include "engine/batch/report.h"

#include <math.h>
#include <openssl/evp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "cmake/embedded.h"
#include "engine/json.h"
#include "image/convert.h"
#include "image/decode.h"
#include "image/encode.h"
#include "image/file.h"

extern const tw_embedded tw_report_parts[];
enum { STYLE, SCRIPT };

/* These keep the page to what a browser opens at once. The files themselves are whole. */
enum { MAX_ILLUSTRATED = 40, MAX_PREVIEW_SIDE = 1920, MAX_LOSSLESS_PIXELS = 640 * 480, PREVIEW_QUALITY = 92 };

/* ---- Pictures ---- */

static bool encode_preview(const tw_image *picture, bool lossless, tw_bytes *bytes) {
    double scale = fmin(1, (double)MAX_PREVIEW_SIDE / MAX(picture->width, picture->height));
    tw_image small = {0}, shown = {0};
    bool ok = tw_image_resize(picture, (int)ceil(picture->width * scale), (int)ceil(picture->height * scale),
                              &small, NULL) &&
              tw_image_convert(&small, TW_U8, 3, &shown, NULL) &&
              (lossless ? tw_png_encode(&shown, NULL, bytes, NULL)
                        : tw_jpeg_encode(&shown, PREVIEW_QUALITY, NULL, bytes, NULL));
    tw_image_free(&small);
    tw_image_free(&shown);
    return ok;
}

/* Writes nothing for a file that cannot be read: the finding says why. */
static void put_picture(FILE *out, const char *role, const char *path) {
    tw_image picture;
    tw_bytes bytes;
    if (!tw_image_load(path, &picture, NULL, NULL)) return;
    bool lossless = picture.width * picture.height <= MAX_LOSSLESS_PIXELS;
    if (encode_preview(&picture, lossless, &bytes)) {
        tw_markup(
            out,
            "<img class=\"%s\" alt=\"%s\" data-width=\"%d\" data-height=\"%d\" src=\"data:image/%s;base64,",
            role, role, picture.width, picture.height, lossless ? "png" : "jpeg");
        enum { GROUPS = 1024 };
        uint8_t text[4 * GROUPS + 1];
        for (size_t at = 0; at < bytes.size; at += 3 * GROUPS)
            fwrite(text, 1, EVP_EncodeBlock(text, bytes.data + at, (int)MIN(bytes.size - at, 3 * GROUPS)),
                   out);
        fputs("\">\n", out);
        free(bytes.data);
    }
    tw_image_free(&picture);
}

static void put_viewer(FILE *out, const tw_batch_folders *folders, const tw_finding *f) {
    char path[PATH_MAX];
    bool wipe = f->verdict == TW_DIFFERENT;
    fputs(wipe ? "<div class=\"pair\"><figure><div class=\"wipe\">\n" : "<div class=\"pair\">\n", out);
    if (f->verdict != TW_MISSING) put_picture(out, "approved", tw_path_in(path, folders->approved, f->file));
    if (f->verdict != TW_EXTRA) put_picture(out, "rendered", tw_path_in(path, folders->output, f->file));
    if (wipe) {
        fputs("<input type=\"range\" min=\"0\" max=\"100\" step=\"0.5\" aria-label=\"Wipe\"></div>\n"
              "<figcaption><span>Approved</span><span>drag to "
              "wipe</span><span>Rendered</span></figcaption></figure>\n"
              "<figure><div class=\"map\">\n",
              out);
        put_picture(out, "error", tw_error_map_path(path, folders, f->file));
        tw_markup(out,
                  "<i data-patch=\"%d,%d,%d,%d\"></i></div>\n<figcaption><span>FLIP, from black (0) to white "
                  "(1)</span>"
                  "<span>The worst patch is marked</span></figcaption></figure>\n",
                  f->comparison.worst.x, f->comparison.worst.y, f->comparison.worst.width,
                  f->comparison.worst.height);
    }
    fputs("</div>\n", out);
}

/* ---- Parameters ---- */

static cJSON *read_recipe(const char *folder, const char *file) {
    char path[PATH_MAX], *note = tw_image_read_note(tw_path_in(path, folder, file), NULL);
    cJSON *recipe = note ? tw_json_parse(note, strlen(note), NULL) : NULL;
    free(note);
    return recipe;
}

static void put_change(FILE *out, const char *name, const char *suffix, const cJSON *was, const cJSON *is,
                       int *count) {
    if ((*count)++ == 0) fputs("<table><tr><th>What differs<th>Approved<th>Rendered\n", out);
    tw_markup(out, "<tr><td>%s%s", name, suffix);
    for (int i = 0; i < 2; i++) {
        char *text = tw_json_print(i ? is : was, false);
        tw_markup(out, "<td>%s", text ? text : "\xe2\x80\x94");
        free(text);
    }
    fputc('\n', out);
}

static void put_changes(FILE *out, const cJSON *before, const cJSON *after) {
    static const char *const sections[][2] = {{"params", ""}, {"files", " (contents)"}, {"shot", ""}};
    int count = 0;
    for (int i = 0; i < 3; i++) {
        const cJSON *was = cJSON_GetObjectItemCaseSensitive(before, sections[i][0]), *value;
        const cJSON *is = cJSON_GetObjectItemCaseSensitive(after, sections[i][0]);
        if (!cJSON_IsObject(was) || !cJSON_IsObject(is)) continue;
        cJSON_ArrayForEach(value, is) {
            const cJSON *old = cJSON_GetObjectItemCaseSensitive(was, value->string);
            if (!cJSON_Compare(old, value, true))
                put_change(out, value->string, sections[i][1], old, value, &count);
        }
        cJSON_ArrayForEach(value, was) {
            if (!cJSON_GetObjectItemCaseSensitive(is, value->string))
                put_change(out, value->string, sections[i][1], value, NULL, &count);
        }
    }
    fputs(count    ? "</table>\n"
          : before ? "<p>No parameter differs, so the source, the build or the device does.</p>\n"
                   : "<p>The approved picture does not record how it was made.</p>\n",
          out);
}

/* ---- The page ---- */

static void put_failure(FILE *out, const tw_batch_folders *folders, const tw_finding *f, bool illustrated) {
    tw_markup(out, "<section><h2><b>%s</b> %s</h2>\n<p>", tw_verdict_name(f->verdict), f->file);
    if (f->shot) tw_markup(out, "Shot <q>%s</q>: ", f->shot);
    tw_markup(out, "%s.</p>\n", f->reason);
    if (illustrated) put_viewer(out, folders, f);
    if (f->verdict == TW_DIFFERENT || f->verdict == TW_UNCOMPARABLE) {
        cJSON *before = read_recipe(folders->approved, f->file),
              *after = read_recipe(folders->output, f->file);
        put_changes(out, before, after);
        cJSON_Delete(before);
        cJSON_Delete(after);
    }
    fputs("</section>\n", out);
}

static int worst_first(const void *left, const void *right) {
    const tw_finding *a = *(const tw_finding *const *)left, *b = *(const tw_finding *const *)right;
    double x = a->comparison.worst.flip_mean, y = b->comparison.worst.flip_mean;
    return x != y ? (x < y) - (x > y) : (a > b) - (a < b);
}

static void put_head(FILE *out, const tw_report *report) {
    const char *job = tw_path_name(report->desc->job);
    int count = report->findings->count;
    tw_markup(out,
              "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
              "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
              "<title>%s: %d of %d failed</title>\n",
              job, report->failed, count);
    fprintf(out, "<style>\n%s</style>\n", tw_report_parts[STYLE].data);
    if (report->failed)
        tw_markup(out, "<h1 class=\"failed\">%d of %d pictures failed</h1>\n", report->failed, count);
    else
        tw_markup(out, "<h1>All %d pictures passed</h1>\n", count);
    tw_markup(out,
              "<p>%s, shard %d/%d, on %s. Limits: mean FLIP %g, worst patch %g (%g where two devices may be "
              "the cause). %s</p>\n",
              job, report->desc->shard.index, report->desc->shard.count, report->device,
              report->desc->tolerance.mean, report->desc->tolerance.strict_patch,
              report->desc->tolerance.patch,
              report->desc->update ? "This run approved the changes."
              : report->failed     ? "To approve the changes, run again with --update."
                                   : "");
    if (report->failed > MAX_ILLUSTRATED)
        tw_markup(out, "<p>The worst %d are shown. Every error map is in " TW_DIFFERENCES "/.</p>\n",
                  MAX_ILLUSTRATED);
}

static void put_body(FILE *out, const tw_report *report, const tw_finding *const *sorted) {
    int count = report->findings->count;
    for (int i = 0, shown = 0; i < count; i++)
        if (sorted[i]->verdict != TW_SAME)
            put_failure(out, report->folders, sorted[i], shown++ < MAX_ILLUSTRATED);
    if (report->failed == count) return;
    tw_markup(out,
              "<details><summary>%d passed</summary>\n<table><tr><th>Picture<th>Mean FLIP<th>Worst patch\n",
              count - report->failed);
    for (int i = 0; i < count; i++)
        if (sorted[i]->verdict == TW_SAME)
            tw_markup(out, "<tr><td>%s<td>%g<td>%g\n", sorted[i]->file,
                      tw_flip_rounded(sorted[i]->comparison.flip_mean),
                      tw_flip_rounded(sorted[i]->comparison.worst.flip_mean));
    fputs("</table></details>\n", out);
}

bool tw_report_html(const tw_report *report, const char *path, tw_error *error) {
    int count = report->findings->count;
    const tw_finding **sorted = malloc(sizeof *sorted * (count + 1));
    if (!sorted) return tw_fail_errno(error, "write", path);
    for (int i = 0; i < count; i++)
        sorted[i] = &report->findings->items[i];
    qsort(sorted, count, sizeof *sorted, worst_first);

    tw_draft draft;
    bool opened = tw_draft_open(&draft, path, error);
    if (opened) {
        put_head(draft.file, report);
        put_body(draft.file, report, sorted);
        fprintf(draft.file, "<script type=\"module\">\n%s</script>\n</html>\n", tw_report_parts[SCRIPT].data);
    }
    free(sorted);
    return opened && tw_draft_publish(&draft, TW_PUBLISH_OVERWRITE, error);
}

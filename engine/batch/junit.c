#include "engine/batch/report.h"

#include "image/file.h"

bool tw_report_junit(const tw_report *report, const char *path, tw_error *error) {
    tw_draft draft;
    if (!tw_draft_open(&draft, path, error)) return false;
    const tw_findings *findings = report->findings;
    const char *job = tw_path_name(report->desc->job);
    tw_markup(draft.file,
              "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites tests=\"%d\" failures=\"%d\">\n"
              "  <testsuite name=\"%s%s\" tests=\"%d\" failures=\"%d\" errors=\"0\" skipped=\"0\">\n",
              findings->count, report->failed, job, report->folders->shard, findings->count, report->failed);
    for (const tw_finding *f = findings->items; f < findings->items + findings->count; f++) {
        tw_markup(draft.file, "    <testcase classname=\"%s\" name=\"%s\"", f->shot ? f->shot : job, f->file);
        if (f->verdict == TW_SAME)
            fputs("/>\n", draft.file);
        else
            tw_markup(draft.file,
                      ">\n      <failure type=\"%s\" message=\"%s\">%s: %s</failure>\n    </testcase>\n",
                      tw_verdict_name(f->verdict), f->reason, f->file, f->reason);
    }
    fputs("  </testsuite>\n</testsuites>\n", draft.file);
    return tw_draft_publish(&draft, TW_PUBLISH_OVERWRITE, error);
}

/* What was found, for CI and for people. */
#pragma once

#include "engine/batch/judge.h"

typedef struct tw_report {
    const tw_batch_desc *desc;
    const tw_batch_folders *folders;
    const tw_findings *findings;
    const char *device;
    int failed;
} tw_report;

/* One page with its pictures inside, which it reads from the output and approved folders. */
bool tw_report_html(const tw_report *report, const char *path, tw_error *error);
bool tw_report_junit(const tw_report *report, const char *path, tw_error *error);

/* Writes markup, where %s is text to escape for HTML or XML, %d an int and %g a double, in any locale. */
__attribute__((format(printf, 2, 3))) void tw_markup(FILE *out, const char *format, ...);

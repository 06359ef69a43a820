/* Pictures against the approved ones. */
#pragma once

#include "engine/batch/manifest.h"

typedef enum tw_verdict { TW_SAME, TW_DIFFERENT, TW_UNCOMPARABLE, TW_MISSING, TW_EXTRA } tw_verdict;

typedef struct tw_finding {
    char *file;
    const char *shot; /* its name; NULL for an extra picture */
    tw_verdict verdict;
    bool identical; /* byte for byte */
    char *reason;   /* a sentence, unless it passed */
    tw_comparison comparison;
} tw_finding;

typedef struct tw_findings {
    tw_finding *items;
    int count;
} tw_findings;

const char *tw_verdict_name(tw_verdict verdict);
double tw_flip_rounded(double flip); /* to the digits worth showing */

/* Any thread. Fills in a finding whose `file` is set, and leaves an error map where the pictures differ. */
bool tw_judge(const tw_batch_folders *folders, const tw_manifest *manifest, tw_tolerance tolerance,
              const tw_bytes *picture, tw_finding *finding, tw_error *error);

/* Adds the approved pictures that no shard makes. */
bool tw_find_extras(const tw_batch_folders *folders, const tw_schedule *schedule, tw_findings *findings,
                    tw_error *error);

/* Makes the approved folder agree with the output, and counts the files changed and the failures that remain.
 */
bool tw_approve(const tw_batch_folders *folders, const tw_findings *findings, const tw_log *log,
                tw_batch_result *result, tw_error *error);

void tw_findings_free(tw_findings *findings);

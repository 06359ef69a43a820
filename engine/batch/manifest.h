/* The manifest, which is also how a job resumes.
 *
 * It grows a line for each picture, under a hidden name, and gets its own name when the job is done. A line
 * says that certain inputs gave certain bytes. That stays true whatever happens next, so any line of any
 * manifest in the folder, finished or not and of whichever shard, can vouch for a file that still has those
 * bytes. */
#pragma once

#include "engine/batch/folders.h"

typedef struct tw_manifest tw_manifest;

tw_manifest *tw_manifest_open(tw_engine *engine, const tw_batch_desc *desc, const tw_batch_folders *folders,
                              tw_error *error);

/* Render thread. Starts a picture's entry, and gives the hash of all that its bytes depend on. */
cJSON *tw_manifest_describe(const tw_manifest *manifest, const char *shot_name, const tw_order *order,
                            uint64_t *inputs);

/* Any thread. Reads the file at `path` if these inputs are known to have made it. */
bool tw_manifest_recall(const tw_manifest *manifest, uint64_t inputs, const char *path, tw_bytes *bytes);

/* Any thread. Whether a manifest in the approved folder says that this device and driver made these bytes. */
bool tw_manifest_made_here(const tw_manifest *manifest, const tw_bytes *approved);

/* Any thread. Adds entry `number`, from 0, waiting for those before it; so every number must be added, with
 * no `entry` if its picture failed. Add it before the picture is written, and a kill can lose no finished
 * one. */
bool tw_manifest_add(tw_manifest *manifest, int number, uint64_t inputs, const tw_bytes *bytes,
                     const cJSON *entry, tw_error *error);

bool tw_manifest_finish(tw_manifest *manifest, tw_error *error);
void tw_manifest_close(tw_manifest *manifest);

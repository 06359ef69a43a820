/* Where a batch's files go. Any thread, once made. */
#pragma once

#include "engine/batch/batch.h"

#define TW_DIFFERENCES "differences"

typedef struct tw_batch_folders {
    char output[PATH_MAX], differences[PATH_MAX]; /* real paths */
    char approved[PATH_MAX];                      /* empty if there is none */
    char shard[32];                               /* "-2-of-4", for names; empty for a whole job */
} tw_batch_folders;

/* Creates nothing. Refuses an arrangement in which output would land in the approved folder. */
bool tw_batch_folders_find(tw_batch_folders *folders, const tw_batch_desc *desc, tw_error *error);

/* The folders leave room in `path` for any name. These return it. */
char *tw_path_in(char path[PATH_MAX], const char *folder, const char *name);
char *tw_shard_path(char path[PATH_MAX], const tw_batch_folders *folders, const char *stem,
                    const char *ending);
char *tw_error_map_path(char path[PATH_MAX], const tw_batch_folders *folders, const char *file);

/* Shows `visit` the names in a folder that match a shell pattern, until it returns false. */
bool tw_folder_each(const char *folder, const char *pattern, bool (*visit)(void *user, const char *path),
                    void *user);

/* Removes the matching files that have not been written to for `age` seconds. */
void tw_folder_sweep(const char *folder, const char *pattern, int age);

/* Whole files and their paths. Any thread. */
#pragma once

#include <limits.h>

#include "image/image.h"

/* How the name of a file starts while it is being written. Only a killed process leaves one behind. */
#define TW_DRAFT_PREFIX ".tonewire-draft-"

/* Reads a regular file of at most `limit` bytes; a pipe or a device is refused without waiting on it.
 * `bytes->data` is the caller's to free, and has a zero after its `size` bytes. */
bool tw_file_read(const char *path, size_t limit, tw_bytes *bytes, tw_error *error);

/* Readers see the old file or the new one, never a part, and a failure leaves nothing behind. Without
 * `overwrite`, a file that exists is TW_ERROR_CONFLICT. */
bool tw_file_write(const char *path, const void *data, size_t size, bool overwrite, tw_error *error);

/* The same, and on the disk before it takes the old file's place, so that it outlives a power cut too. That
 * takes milliseconds: it is for what cannot be made again, such as a preset. */
bool tw_file_save(const char *path, const void *data, size_t size, bool overwrite, tw_error *error);

/* The same in pieces: write to `file`, and leave its errors for tw_draft_publish, which always ends the
 * draft. */
typedef struct tw_draft {
    FILE *file;
    const char *path;
    char name[PATH_MAX + 40];
} tw_draft;

enum { TW_PUBLISH_OVERWRITE = 1, TW_PUBLISH_SYNC = 2 };

bool tw_draft_open(tw_draft *draft, const char *path, tw_error *error);
bool tw_draft_publish(tw_draft *draft, unsigned flags, tw_error *error);

/* Makes a folder and its parents. One that exists is fine. */
bool tw_folder_make(const char *path, unsigned mode, tw_error *error);

/* Fails with errno's meaning, as "cannot VERB PATH: reason". */
bool tw_fail_errno(tw_error *error, const char *verb, const char *path);

bool tw_path_has_extension(const char *path, const char *extension); /* "png", in any case */
const char *tw_path_name(const char *path);                          /* what follows the last slash */

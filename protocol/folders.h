/* Where clients may read and write: the roots, the capture folder, and the uploads inside it. Any thread. */
#pragma once

#include "engine/roots.h"
#include "protocol/protocol.h"

#define TW_MAX_UPLOADS_TOTAL ((size_t)4 << 30)

typedef struct tw_folders tw_folders;

tw_folders *tw_folders_create(const tw_protocol_desc *desc, tw_error *error);
void tw_folders_destroy(tw_folders *folders);

const tw_roots *tw_folders_roots(tw_folders *folders); /* valid as long as `folders` */
const char *tw_folders_captures(const tw_folders *folders);

/* `path` is relative to the capture folder, or absolute and inside it, once links are resolved. Checking
 * makes nothing, so long work can be refused before it starts. */
bool tw_folders_check(tw_folders *folders, const char *path, bool overwrite, tw_error *error);
bool tw_folders_write(tw_folders *folders, const char *path, bool overwrite, const void *data, size_t size,
                      char real[PATH_MAX], tw_error *error);

/* Makes the private folder for uploads, which from then on is one of the roots. */
bool tw_folders_uploads(tw_folders *folders, char real[PATH_MAX], tw_error *error);

/* A file on its way in; one thread at a time. It is kept as uploads/HASH/NAME, so that no upload replaces
 * another, and a saved preset that names one goes on meaning the same. */
typedef struct tw_upload tw_upload;

tw_upload *tw_upload_begin(tw_folders *folders, const char *name, tw_error *error);
bool tw_upload_append(tw_upload *upload, const void *data, size_t size, tw_error *error);
bool tw_upload_finish(tw_upload *upload, char path[PATH_MAX], size_t *size, tw_error *error);
void tw_upload_drop(tw_upload *upload); /* always; removes what was not finished. May be NULL */

#include <fcntl.h>
#include <fts.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "engine/names.h"
#include "image/file.h"
#include "image/hash.h"
#include "protocol/folders.h"

enum { MAX_NAME = 128, BLOCK = 1 << 16 };

static const char *const extensions[] = {"glb", "gltf", "exr",  "hdr",  "png",
                                         "jpg", "jpeg", "cube", "json", NULL};

struct tw_upload {
    FILE *file;
    size_t size, room;
    char name[MAX_NAME + 1], folder[PATH_MAX], draft[PATH_MAX];

    /* Hashed in whole blocks, so that the hash does not depend on how the network cut the file up. */
    uint64_t hash;
    uint8_t block[BLOCK];
};

static bool check_name(const char *name, tw_error *error) {
    if (!name) return tw_fail(error, TW_ERROR_INVALID, "name is missing: use /upload?name=FILE");
    bool plain = *name && *name != '.' && strlen(name) <= MAX_NAME;
    for (const char *c = name; *c; c++)
        plain = plain && (unsigned char)*c >= ' ' && !strchr("/\\\x7f", *c);
    if (!plain)
        return tw_fail(
            error, TW_ERROR_INVALID,
            "name must be a file's name of at most %d bytes, with no folder, leading dot or control "
            "character",
            MAX_NAME);
    for (const char *const *extension = extensions; *extension; extension++)
        if (tw_path_has_extension(name, *extension)) return true;
    char list[80];
    return tw_fail(error, TW_ERROR_INVALID, "name must end in one of %s, not \"%s\"",
                   tw_names_join(extensions, list, sizeof list), name);
}

static size_t room_in(char *folder) {
    size_t used = 0;
    FTS *walk = fts_open((char *[]){folder, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    if (!walk) return 0;
    for (const FTSENT *entry; (entry = fts_read(walk));)
        if (entry->fts_info == FTS_F) used += (size_t)entry->fts_statp->st_size;
    fts_close(walk);
    return used < TW_MAX_UPLOADS_TOTAL ? TW_MAX_UPLOADS_TOTAL - used : 0;
}

static bool open_draft(tw_upload *upload, tw_error *error) {
    if (snprintf(upload->draft, PATH_MAX, "%s/" TW_DRAFT_PREFIX "XXXXXX", upload->folder) >=
        PATH_MAX - MAX_NAME)
        return tw_fail(error, TW_ERROR_IO, "the capture folder's path is too long");
    int descriptor = mkostemp(upload->draft, O_CLOEXEC);
    if (descriptor < 0) return tw_fail_errno(error, "write in", upload->folder);
    if ((upload->file = fdopen(descriptor, "wb"))) return true;
    close(descriptor);
    unlink(upload->draft);
    return tw_fail(error, TW_ERROR_MEMORY, "out of memory");
}

tw_upload *tw_upload_begin(tw_folders *folders, const char *name, tw_error *error) {
    if (!check_name(name, error)) return NULL;
    tw_upload *upload = calloc(1, sizeof *upload);
    if (!upload) return tw_fail(error, TW_ERROR_MEMORY, "out of memory"), NULL;
    snprintf(upload->name, sizeof upload->name, "%s", name);
    if (!tw_folders_uploads(folders, upload->folder, error) || !open_draft(upload, error))
        return free(upload), NULL;
    upload->room = room_in(upload->folder);
    return upload;
}

bool tw_upload_append(tw_upload *upload, const void *data, size_t size, tw_error *error) {
    if (upload->size + size > TW_MAX_UPLOAD)
        return tw_fail(error, TW_ERROR_LIMIT, "an upload is limited to %d MiB", TW_MAX_UPLOAD >> 20);
    if (upload->size + size > upload->room)
        return tw_fail(error, TW_ERROR_LIMIT,
                       "uploads are limited to %zu GiB in all; remove some from %.300s",
                       TW_MAX_UPLOADS_TOTAL >> 30, upload->folder);
    if (fwrite(data, 1, size, upload->file) != size) return tw_fail_errno(error, "write", upload->name);
    for (const uint8_t *next = data, *end = next + size; next < end;) {
        size_t used = upload->size % BLOCK, left = (size_t)(end - next);
        size_t part = left < BLOCK - used ? left : BLOCK - used;
        memcpy(upload->block + used, next, part);
        next += part;
        if ((upload->size += part) % BLOCK == 0) upload->hash = tw_hash(upload->block, BLOCK, upload->hash);
    }
    return true;
}

bool tw_upload_finish(tw_upload *upload, char path[PATH_MAX], size_t *size, tw_error *error) {
    if (!(*size = upload->size)) return tw_fail(error, TW_ERROR_INVALID, "%s is empty", upload->name);
    if (fflush(upload->file)) return tw_fail_errno(error, "write", upload->name);
    uint64_t hash = tw_hash(upload->block, upload->size % BLOCK, upload->hash);
    int length = snprintf(path, PATH_MAX, "%.*s/%016" PRIx64, PATH_MAX - MAX_NAME - 20, upload->folder, hash);
    if (!tw_folder_make(path, 0700, error)) return false;
    snprintf(path + length, (size_t)(PATH_MAX - length), "/%s", upload->name);
    if (rename(upload->draft, path)) return tw_fail_errno(error, "write", upload->name);
    upload->draft[0] = '\0';
    return true;
}

void tw_upload_drop(tw_upload *upload) {
    if (!upload) return;
    fclose(upload->file);
    if (*upload->draft) unlink(upload->draft);
    free(upload);
}

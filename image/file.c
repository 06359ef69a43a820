#include "image/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

bool tw_fail_errno(tw_error *error, const char *verb, const char *path) {
    int code = errno;
    tw_error_id id = code == ENOENT || code == ENOTDIR ? TW_ERROR_NOT_FOUND
                     : code == EEXIST                  ? TW_ERROR_CONFLICT
                     : code == ENOMEM                  ? TW_ERROR_MEMORY
                                                       : TW_ERROR_IO;
    char reason[128];
    return tw_fail(error, id, "cannot %s %s: %s", verb, path, strerror_r(code, reason, sizeof reason));
}

static bool read_all(int file, const char *path, size_t limit, tw_bytes *bytes, tw_error *error) {
    struct stat status;
    if (fstat(file, &status) != 0) return tw_fail_errno(error, "read", path);
    if (!S_ISREG(status.st_mode))
        return tw_fail(error, TW_ERROR_BAD_FILE, "cannot read %s: it is %s", path,
                       S_ISDIR(status.st_mode) ? "a folder" : "not a regular file");
    size_t size = status.st_size;
    if (size > limit)
        return tw_fail(error, TW_ERROR_LIMIT, "%s has %zu bytes, past the limit of %zu", path, size, limit);
    if (!(bytes->data = malloc(size + 1))) return tw_fail_errno(error, "read", path);
    while (bytes->size < size) {
        ssize_t count = read(file, bytes->data + bytes->size, size - bytes->size);
        if (count == 0) break;
        if (count > 0) bytes->size += count;
        if (count < 0 && errno != EINTR) return tw_fail_errno(error, "read", path);
    }
    bytes->data[bytes->size] = 0;
    return true;
}

bool tw_file_read(const char *path, size_t limit, tw_bytes *bytes, tw_error *error) {
    *bytes = (tw_bytes){0};
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (file < 0) return tw_fail_errno(error, "read", path);
    bool ok = read_all(file, path, limit, bytes, error);
    close(file);
    if (!ok) {
        free(bytes->data);
        *bytes = (tw_bytes){0};
    }
    return ok;
}

bool tw_draft_open(tw_draft *draft, const char *path, tw_error *error) {
    /* A rename would put a plain file in the place of /dev/null or a pipe. */
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode))
        return tw_fail(error, TW_ERROR_CONFLICT, "cannot write %s: it is not a regular file", path);

    /* The name is random, since machines that share a folder may share process ids too. */
    unsigned long long tag;
    if (getrandom(&tag, sizeof tag, 0) != sizeof tag) return tw_fail_errno(error, "write", path);
    snprintf(draft->name, sizeof draft->name, "%.*s" TW_DRAFT_PREFIX "%016llx",
             (int)(tw_path_name(path) - path), path, tag);
    int file = open(draft->name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, exists ? old.st_mode & 0777 : 0666);
    draft->path = path;
    if (file >= 0 && (draft->file = fdopen(file, "w"))) return true;
    tw_fail_errno(error, "write", path);
    if (file >= 0 && close(file) == 0) unlink(draft->name);
    return false;
}

static bool rename_draft(const tw_draft *draft, bool overwrite) {
    if (overwrite) return rename(draft->name, draft->path) == 0;
    if (renameat2(AT_FDCWD, draft->name, AT_FDCWD, draft->path, RENAME_NOREPLACE) == 0) return true;
    /* NFS cannot rename without replacing, but it can link. */
    return errno == EINVAL && link(draft->name, draft->path) == 0 && unlink(draft->name) == 0;
}

bool tw_draft_publish(tw_draft *draft, unsigned flags, tw_error *error) {
    bool ok = fflush(draft->file) == 0 && !ferror(draft->file) &&
              (!(flags & TW_PUBLISH_SYNC) || fsync(fileno(draft->file)) == 0);
    if (fclose(draft->file) == 0 && ok && rename_draft(draft, flags & TW_PUBLISH_OVERWRITE)) return true;
    tw_fail_errno(error, "write", draft->path);
    unlink(draft->name);
    return false;
}

static bool write_whole(const char *path, const void *data, size_t size, unsigned flags, tw_error *error) {
    tw_draft draft = {0};
    if (!tw_draft_open(&draft, path, error)) return false;
    if (size) fwrite(data, 1, size, draft.file);
    return tw_draft_publish(&draft, flags, error);
}

bool tw_file_write(const char *path, const void *data, size_t size, bool overwrite, tw_error *error) {
    return write_whole(path, data, size, overwrite ? TW_PUBLISH_OVERWRITE : 0, error);
}

bool tw_file_save(const char *path, const void *data, size_t size, bool overwrite, tw_error *error) {
    return write_whole(path, data, size, TW_PUBLISH_SYNC | (overwrite ? TW_PUBLISH_OVERWRITE : 0), error);
}

static bool is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool tw_folder_make(const char *path, unsigned mode, tw_error *error) {
    char part[PATH_MAX];
    size_t length = strlen(path);
    if (length == 0 || length >= sizeof part)
        return tw_fail(error, TW_ERROR_INVALID, "a folder's path must have 1 to %d bytes", PATH_MAX - 1);
    for (size_t end = 1; end <= length; end++) {
        if (end < length && path[end] != '/') continue;
        snprintf(part, sizeof part, "%.*s", (int)end, path);
        if (!is_folder(part) && mkdir(part, mode) != 0 && !(errno == EEXIST && is_folder(part)))
            return tw_fail_errno(error, "make the folder", part);
    }
    return true;
}

const char *tw_path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool tw_path_has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(tw_path_name(path), '.');
    return dot && strcasecmp(dot + 1, extension) == 0;
}

#include "engine/sources/gltf/importer/memory_files.h"

#include <stdlib.h>
#include <string.h>

typedef struct memory_file {
    struct aiFile handle;
    tw_slice bytes;
    size_t position;
} memory_file;

static size_t read_items(struct aiFile *handle, char *into, size_t size, size_t count) {
    memory_file *file = (memory_file *)handle;
    size_t available = size ? (file->bytes.size - file->position) / size : 0;
    if (count > available) count = available;
    memcpy(into, file->bytes.data + file->position, size * count);
    file->position += size * count;
    return count;
}

static size_t tell(struct aiFile *handle) {
    return ((memory_file *)handle)->position;
}

static size_t size_of(struct aiFile *handle) {
    return ((memory_file *)handle)->bytes.size;
}

static enum aiReturn seek(struct aiFile *handle, size_t offset, enum aiOrigin origin) {
    if (origin != aiOrigin_SET || offset > size_of(handle)) return aiReturn_FAILURE;
    ((memory_file *)handle)->position = offset;
    return aiReturn_SUCCESS;
}

static struct aiFile *open_file(struct aiFileIO *io, const char *name, const char *mode) {
    (void)mode;
    memory_file *file = tw_zeroed(1, sizeof *file);
    file->handle =
        (struct aiFile){.ReadProc = read_items, .TellProc = tell, .FileSizeProc = size_of, .SeekProc = seek};
    file->bytes = ((tw_slice *)io->UserData)[strtoul(basename(name), NULL, 10)];
    return &file->handle;
}

static void close_file(struct aiFileIO *io, struct aiFile *handle) {
    (void)io;
    free(handle);
}

struct aiFileIO tw_memory_files(tw_slice *files) {
    return (struct aiFileIO){open_file, close_file, (aiUserData)files};
}

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "engine/sources/gltf/importer/importer.h"

void tw_send(tw_gltf_record_kind kind, uint32_t detail, const void *data, size_t size) {
    flockfile(stdout);
    fwrite(&(tw_gltf_record){kind, detail, size}, sizeof(tw_gltf_record), 1, stdout);
    if (size) fwrite(data, 1, size, stdout);
    fflush(stdout);
    funlockfile(stdout);
}

/* Messages quote the file, whose control characters must not reach a terminal. */
static void send_formatted(tw_gltf_record_kind kind, uint32_t detail, const char *format, va_list arguments) {
    char text[1024];
    vsnprintf(text, sizeof text, format, arguments);
    for (char *c = text; *c; c++)
        if ((unsigned char)*c < ' ') *c = ' ';
    tw_send(kind, detail, text, strlen(text));
}

void tw_send_text(tw_gltf_record_kind kind, uint32_t detail, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    send_formatted(kind, detail, format, arguments);
    va_end(arguments);
}

void tw_refuse(tw_error_id id, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    send_formatted(TW_GLTF_RECORD_FAILURE, id, format, arguments);
    va_end(arguments);
    _exit(1);
}

void *tw_need(void *allocated) {
    if (!allocated) tw_refuse(TW_ERROR_MEMORY, "out of memory");
    return allocated;
}

void *tw_zeroed(size_t count, size_t size) {
    return tw_need(calloc(count + 1, size));
}

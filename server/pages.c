#include "server/pages.h"

#include <string.h>

#include "cmake/embedded.h"
#include "image/file.h"

#if TW_WITH_INSPECTOR
extern const tw_embedded tw_inspector_files[];
#else
static const tw_embedded tw_inspector_files[] = {{0}};
#endif

static const tw_pair media_types[] = {
    {"html", "text/html; charset=utf-8"},
    {"js", "text/javascript; charset=utf-8"},
    {"css", "text/css; charset=utf-8"},
    {"svg", "image/svg+xml"},
    {0},
};

/* The first is for gzipped files only. */
static const tw_pair headers[] = {
    {"Content-Encoding", "gzip"},
    {"Vary", "Accept-Encoding"},
    {"Content-Security-Policy",
     "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; connect-src 'self'; "
     "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
    {"X-Frame-Options", "DENY"},
    {"Referrer-Policy", "no-referrer"},
    {0},
};

static const tw_embedded *find_file(const char *name, const char *suffix) {
    size_t length = strlen(name);
    for (const tw_embedded *file = tw_inspector_files; file->name; file++)
        if (!strncmp(file->name, name, length) && !strcmp(file->name + length, suffix)) return file;
    return NULL;
}

bool tw_page_find(const char *path, const char *accept_encoding, tw_message *answer) {
    *answer = (tw_message){.status = 200, .last = true};
    if (!strcmp(path, "/healthz")) {
        answer->media_type = "text/plain";
        answer->size = strlen(answer->data = "ok\n");
        return true;
    }
    const char *name = path[1] ? path + 1 : "index.html";
    const tw_embedded *gzipped = strstr(accept_encoding, "gzip") ? find_file(name, ".gz") : NULL;
    const tw_embedded *file = gzipped ? gzipped : find_file(name, "");
    if (!file) return false;
    answer->data = file->data;
    answer->size = tw_embedded_size(file);
    answer->headers = gzipped ? headers : headers + 1;
    for (const tw_pair *type = media_types; type->name; type++)
        if (tw_path_has_extension(name, type->name)) answer->media_type = type->value;
    return answer->media_type;
}

/* The one error type, and the log callback. Every other Tonewire header includes this. */
#ifndef TONEWIRE_ERROR_H
#define TONEWIRE_ERROR_H

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>

#ifdef __cplusplus
#define TW_API extern "C" __attribute__((visibility("default")))
#else
#define TW_API __attribute__((visibility("default")))
#endif

/* Stable: programs and tests may rely on these values. Messages are for people and may change. */
typedef enum tw_error_id {
    TW_OK,
    TW_ERROR_INVALID,     /* an unknown name, a wrong type, a value out of range */
    TW_ERROR_NOT_FOUND,   /* a file, preset or target that is not there */
    TW_ERROR_BAD_FILE,    /* a damaged file, or a shader that does not compile */
    TW_ERROR_UNSUPPORTED, /* well formed, but this build, device or source cannot do it */
    TW_ERROR_DENIED,      /* outside the roots, or a change to a read-only server */
    TW_ERROR_CONFLICT,    /* a stale revision, or a file that exists already */
    TW_ERROR_LIMIT,       /* past a stated limit */
    TW_ERROR_BUSY,        /* a queue is full, or a port is taken */
    TW_ERROR_CANCELLED,
    TW_ERROR_TIMEOUT,
    TW_ERROR_IO,
    TW_ERROR_MEMORY,
    TW_ERROR_DEVICE, /* no OpenGL 4.5, no current context, or a lost one */
} tw_error_id;

/* A function that can fail returns false or NULL and fills its last argument, which may be NULL. */
typedef struct tw_error {
    tw_error_id id;
    char message[508];
} tw_error;

/* Fills `error` and returns false, so that a failure is one statement: `return tw_fail(...)`.
 * The arguments may include `error->message`, to put context around an earlier failure. */
__attribute__((format(printf, 3, 4))) static inline bool tw_fail(tw_error *error, tw_error_id id,
                                                                 const char *format, ...) {
    if (!error) return false;
    tw_error made = {id, ""};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(made.message, sizeof made.message, format, arguments);
    va_end(arguments);
    *error = made;
    return false;
}

typedef enum tw_log_level { TW_LOG_DEBUG, TW_LOG_INFO, TW_LOG_WARNING, TW_LOG_ERROR } tw_log_level;

/* The library never prints. `write` may be NULL, and may be called from any of the library's threads. */
typedef struct tw_log {
    void (*write)(void *user, tw_log_level level, const char *message);
    void *user;
} tw_log;

__attribute__((format(printf, 3, 4))) static inline void tw_log_print(const tw_log *log, tw_log_level level,
                                                                      const char *format, ...) {
    if (!log || !log->write) return;
    char message[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    log->write(log->user, level, message);
}

#endif

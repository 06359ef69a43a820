/* Shader source: joins a file with its includes, and traces the compiler's line numbers back to the files. */
#pragma once

#include "post/program.h"

enum { TW_GLSL_MAX_PIECES = 96 };

/* Starts the name that OpenGL knows a uniform by, where glsl.c has put a variable in its place. */
#define TW_HOISTED "tw_hoisted_"

typedef struct tw_glsl {
    char *text; /* from malloc */
    size_t size;
    bool hoists;
    int lines, piece_count;
    struct tw_glsl_piece {
        const tw_embedded *file;
        int file_line, first_line; /* where the piece starts, in its file and in `text` */
    } pieces[TW_GLSL_MAX_PIECES];
} tw_glsl;

/* The caller frees `glsl->text`, also after a failure. `stage` is the macro that names the shader stage. */
bool tw_glsl_assemble(tw_glsl *glsl, const tw_program_desc *desc, const char *name, const char *stage,
                      bool software, tw_error *error);

/* Fails with the compiler's log, each position in it rewritten as "file:line". Changes `log`. */
bool tw_glsl_fail(const tw_glsl *glsl, char *log, tw_error *error);

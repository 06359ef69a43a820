#include "post/glsl.h"

#include <stdlib.h>
#include <string.h>

extern const tw_embedded tw_post_shaders[];

static const tw_embedded *find_in(const tw_embedded *files, const char *name) {
    for (; files && files->name; files++)
        if (!strcmp(files->name, name)) return files;
    return NULL;
}

static const tw_embedded *find_file(const tw_program_desc *desc, const char *name) {
    const tw_embedded *file = find_in(desc->files, name);
    return file ? file : find_in(tw_post_shaders, name);
}

static bool was_included(const tw_glsl *glsl, const tw_embedded *file) {
    for (int i = 0; i < glsl->piece_count; i++)
        if (glsl->pieces[i].file == file) return true;
    return false;
}

static bool start_piece(tw_glsl *glsl, const tw_embedded *file, int line, tw_error *error) {
    if (glsl->piece_count == TW_GLSL_MAX_PIECES)
        return tw_fail(error, TW_ERROR_LIMIT, "%s:%d: too many includes", file->name, line);
    glsl->pieces[glsl->piece_count++] = (struct tw_glsl_piece){file, line, glsl->lines + 1};
    return true;
}

static bool is_include(const char *line, size_t length, char name[64]) {
    char copy[128];
    snprintf(copy, sizeof copy, "%.*s", (int)length, line);
    return sscanf(copy, " # include \"%63[^\"]\"", name) == 1;
}

/* A variable that holds a uniform's value. The compiler would see through a plain copy, so it is max(u, u).
 */
static void print_hoisted(FILE *out, const char *type, const char *name) {
    fprintf(out, "uniform %s " TW_HOISTED "%s; %s %s = %s(", type, name, type, name, type);
    int columns = strncmp(type, "mat", 3) ? 0 : type[3] - '0';
    for (int i = 0; i < columns; i++)
        fprintf(out, "%smax(" TW_HOISTED "%s[%d], " TW_HOISTED "%s[%d])", i ? ", " : "", name, i, name, i);
    if (!columns) fprintf(out, "max(" TW_HOISTED "%s, " TW_HOISTED "%s)", name, name);
    fputs("); ", out);
}

/* llvmpipe reads a uniform with one instruction at the top of a shader, but lane by lane, with thirty, inside
 * a loop or a branch. So a line such as `uniform vec2 a, b;` declares variables that are read once instead.
 */
static bool hoist_uniforms(FILE *out, const char *line, size_t length) {
    char copy[256], type[16], names[200], end = 0, *rest;
    snprintf(copy, sizeof copy, "%.*s", (int)length, line);
    sscanf(copy, "uniform %15[a-z0-9] %199[a-z0-9_, ]%c", type, names, &end);
    if (end != ';' || *type == 'b') return false; /* booleans have no max */
    for (char *name = strtok_r(names, ", ", &rest); name; name = strtok_r(NULL, ", ", &rest))
        print_hoisted(out, type, name);
    fputc('\n', out);
    return true;
}

static bool append_file(tw_glsl *glsl, FILE *out, const tw_program_desc *desc, const tw_embedded *file,
                        tw_error *error) {
    if (was_included(glsl, file)) return true;
    if (!start_piece(glsl, file, 1, error)) return false;
    const char *line = file->data;
    for (int number = 1; *line; number++) {
        size_t length = strcspn(line, "\n");
        char name[64];
        if (is_include(line, length, name)) {
            const tw_embedded *included = find_file(desc, name);
            if (!included)
                return tw_fail(error, TW_ERROR_BAD_FILE, "%s:%d: there is no \"%s\" to include", file->name,
                               number, name);
            if (!append_file(glsl, out, desc, included, error) || !start_piece(glsl, file, number + 1, error))
                return false;
        } else {
            if (!glsl->hoists || !hoist_uniforms(out, line, length))
                fprintf(out, "%.*s\n", (int)length, line);
            glsl->lines++;
        }
        line += length + (line[length] == '\n');
    }
    return true;
}

bool tw_glsl_assemble(tw_glsl *glsl, const tw_program_desc *desc, const char *name, const char *stage,
                      bool software, tw_error *error) {
    *glsl = (tw_glsl){.lines = 3, .hoists = software && desc->compute && !desc->files};
    const tw_embedded *file = find_file(desc, name);
    if (!file) return tw_fail(error, TW_ERROR_NOT_FOUND, "there is no shader called %s", name);
    FILE *out = open_memstream(&glsl->text, &glsl->size);
    if (!out) return tw_fail(error, TW_ERROR_MEMORY, "out of memory for %s", name);
    fprintf(out, "#version 450 core\n#define %s 1\n#define SOFTWARE %d\n", stage, software);
    for (int i = 0; i < TW_MAX_DEFINES && desc->defines[i].name; i++, glsl->lines++)
        fprintf(out, "#define %s %d\n", desc->defines[i].name, desc->defines[i].value);
    for (int i = 0; i < TW_MAX_SWITCHES && desc->switches[i].name; i++, glsl->lines++) {
        if (software || desc->specialised)
            fprintf(out, "const int %s = %d;\n", desc->switches[i].name, desc->switches[i].value);
        else
            fprintf(out, "uniform int %s;\n", desc->switches[i].name);
    }
    bool ok = append_file(glsl, out, desc, file, error);
    return fclose(out) ? tw_fail(error, TW_ERROR_MEMORY, "out of memory for %s", name) : ok;
}

/* Returns the length of the position that starts a line of the log, or 0. */
static int read_position(const char *line, int *number) {
    int length = 0;
    sscanf(line, "%*d:%d(%*d):%n", number, &length);                /* Mesa */
    if (!length) sscanf(line, "%*d(%d) :%n", number, &length);      /* NVIDIA */
    if (!length) sscanf(line, "ERROR: %*d:%d:%n", number, &length); /* AMD */
    return length;
}

bool tw_glsl_fail(const tw_glsl *glsl, char *log, tw_error *error) {
    char message[sizeof error->message] = "", *rest;
    for (char *line = strtok_r(log, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        size_t used = strlen(message);
        const char *gap = used ? "\n" : "";
        int number = 0, length = read_position(line, &number);
        const struct tw_glsl_piece *piece = &glsl->pieces[glsl->piece_count - 1];
        while (piece > glsl->pieces && piece->first_line > number)
            piece--;
        if (length)
            snprintf(message + used, sizeof message - used, "%s%s:%d:%s", gap, piece->file->name,
                     piece->file_line + number - piece->first_line, line + length);
        else
            snprintf(message + used, sizeof message - used, "%s%s: %s", gap, piece->file->name, line);
    }
    return tw_fail(error, TW_ERROR_BAD_FILE, "%s", message);
}

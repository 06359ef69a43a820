#include "post/program.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "image/hash.h"
#include "post/glsl.h"

struct tw_uniform_slot {
    char name[64];
    GLint location, count;
    GLenum type;
};

typedef struct shader {
    GLenum type;
    const char *macro, *name;
    tw_glsl glsl;
} shader;

enum { SHADER_TYPES = 3 };

static uint64_t hash_text(uint64_t seed, const char *text) {
    return tw_hash(text ? text : "", text ? strlen(text) : 0, seed);
}

static bool is_linked(const GladGLContext *gl, GLuint program) {
    GLint linked = GL_FALSE;
    gl->GetProgramiv(program, GL_LINK_STATUS, &linked);
    return linked;
}

/* A cache entry is the binary's format, then the binary. The driver refuses one that is stale or damaged. */
static bool load_binary(tw_device *device, uint64_t key, GLuint program) {
    size_t size = 0;
    GLenum *entry = device->cache.load ? device->cache.load(device->cache.user, key, &size) : NULL;
    bool found = entry && size > sizeof *entry;
    if (found) device->gl.ProgramBinary(program, entry[0], entry + 1, (GLsizei)(size - sizeof *entry));
    free(entry);
    if (!found || is_linked(&device->gl, program)) return found;
    device->gl.GetError(); /* an unknown format raises one */
    return false;
}

static void store_binary(tw_device *device, uint64_t key, GLuint program) {
    GLint size = 0;
    if (device->cache.store) device->gl.GetProgramiv(program, GL_PROGRAM_BINARY_LENGTH, &size);
    GLenum *entry = size > 0 ? malloc(sizeof *entry + size) : NULL;
    if (!entry) return;
    device->gl.GetProgramBinary(program, size, &size, entry, entry + 1);
    device->cache.store(device->cache.user, key, entry, sizeof *entry + size);
    free(entry);
}

static bool attach(const GladGLContext *gl, GLuint program, const shader *source, tw_error *error) {
    GLuint id = gl->CreateShader(source->type);
    gl->ShaderSource(id, 1, (const char *const *)&source->glsl.text, NULL);
    gl->CompileShader(id);
    GLint compiled = GL_FALSE;
    char log[2048] = "";
    gl->GetShaderiv(id, GL_COMPILE_STATUS, &compiled);
    if (compiled)
        gl->AttachShader(program, id);
    else
        gl->GetShaderInfoLog(id, sizeof log, NULL, log);
    gl->DeleteShader(id);
    return compiled || tw_glsl_fail(&source->glsl, log, error);
}

static bool compile(const GladGLContext *gl, GLuint program, const shader *shaders, const char *label,
                    tw_error *error) {
    for (int i = 0; i < SHADER_TYPES; i++)
        if (shaders[i].name && !attach(gl, program, &shaders[i], error)) return false;
    gl->ProgramParameteri(program, GL_PROGRAM_BINARY_RETRIEVABLE_HINT, GL_TRUE);
    gl->LinkProgram(program);

    GLuint attached[SHADER_TYPES];
    GLsizei count = 0;
    gl->GetAttachedShaders(program, SHADER_TYPES, &count, attached);
    while (count--)
        gl->DetachShader(program, attached[count]);
    if (is_linked(gl, program)) return true;
    char log[400] = "";
    gl->GetProgramInfoLog(program, sizeof log, NULL, log);
    return tw_fail(error, TW_ERROR_BAD_FILE, "%s: %s", label, log);
}

static bool build(tw_device *device, const tw_program_desc *desc, GLuint program, tw_error *error) {
    shader shaders[SHADER_TYPES] = {
        {.type = GL_COMPUTE_SHADER, .macro = "COMPUTE", .name = desc->compute},
        {.type = GL_VERTEX_SHADER, .macro = "VERTEX", .name = desc->vertex},
        {.type = GL_FRAGMENT_SHADER, .macro = "FRAGMENT", .name = desc->fragment},
    };
    const char *label = desc->compute ? desc->compute : desc->vertex;
    uint64_t key = hash_text(hash_text(0, device->info.renderer), device->info.version);
    bool ok = true;
    for (shader *s = shaders; ok && s < shaders + SHADER_TYPES; s++) {
        ok = !s->name || tw_glsl_assemble(&s->glsl, desc, s->name, s->macro, device->info.software, error);
        key = hash_text(key, s->glsl.text);
    }
    if (ok && !load_binary(device, key, program)) {
        ok = compile(&device->gl, program, shaders, label, error);
        if (ok) store_binary(device, key, program);
    }
    for (int i = 0; i < SHADER_TYPES; i++)
        free(shaders[i].glsl.text);
    device->gl.ObjectLabel(GL_PROGRAM, program, -1, label);
    return ok;
}

static bool list_uniforms(const GladGLContext *gl, tw_program *program, tw_error *error) {
    gl->GetProgramiv(program->id, GL_ACTIVE_UNIFORMS, &program->uniform_count);
    program->uniforms = calloc(program->uniform_count + 1, sizeof *program->uniforms);
    if (!program->uniforms) return tw_fail(error, TW_ERROR_MEMORY, "out of memory for a program's uniforms");
    for (int i = 0; i < program->uniform_count; i++) {
        struct tw_uniform_slot *slot = &program->uniforms[i];
        GLsizei length = 0;
        gl->GetActiveUniform(program->id, i, sizeof slot->name, &length, &slot->count, &slot->type,
                             slot->name);
        slot->location = gl->GetUniformLocation(program->id, slot->name);
        if (length > 3 && !strcmp(slot->name + length - 3, "[0]")) slot->name[length - 3] = '\0';
        size_t prefix = strncmp(slot->name, TW_HOISTED, strlen(TW_HOISTED)) ? 0 : strlen(TW_HOISTED);
        memmove(slot->name, slot->name + prefix, sizeof slot->name - prefix);
    }
    return true;
}

tw_program *tw_program_create(tw_device *device, const tw_program_desc *desc, tw_error *error) {
    assert(!desc->compute != !desc->vertex);
    const GladGLContext *gl = &device->gl;
    tw_program *program = calloc(1, sizeof *program);
    if (!program) {
        tw_fail(error, TW_ERROR_MEMORY, "out of memory for a program");
        return NULL;
    }
    program->id = gl->CreateProgram();
    if (!build(device, desc, program->id, error) || !list_uniforms(gl, program, error)) {
        tw_program_destroy(device, program);
        return NULL;
    }
    if (desc->compute) gl->GetProgramiv(program->id, GL_COMPUTE_WORK_GROUP_SIZE, program->group_size);
    return program;
}

void tw_program_destroy(tw_device *device, tw_program *program) {
    if (!program) return;
    device->gl.DeleteProgram(program->id);
    free(program->uniforms);
    free(program);
}

static uint64_t variant_key(const tw_program_desc *desc, bool software) {
    uint64_t key = (uintptr_t)desc->files;
    key = hash_text(hash_text(hash_text(key, desc->compute), desc->vertex), desc->fragment);
    for (int i = 0; i < TW_MAX_DEFINES && desc->defines[i].name; i++)
        key = hash_text(tw_hash(&desc->defines[i].value, sizeof(int), key), desc->defines[i].name);
    for (int i = 0; i < TW_MAX_SWITCHES && desc->switches[i].name; i++) {
        int value = software ? desc->switches[i].value : 0;
        key = hash_text(tw_hash(&value, sizeof value, key), desc->switches[i].name);
    }
    return key;
}

const tw_program *tw_program_get(tw_device *device, const tw_program_desc *desc, tw_error *error) {
    uint64_t key = variant_key(desc, device->info.software);
    for (const tw_program *known = device->programs; known; known = known->next)
        if (known->key == key) return known;
    tw_program *program = tw_program_create(device, desc, error);
    if (!program) return NULL;
    program->key = key;
    program->next = device->programs;
    return device->programs = program;
}

void tw_programs_destroy(tw_device *device) {
    while (device->programs) {
        tw_program *next = device->programs->next;
        tw_program_destroy(device, device->programs);
        device->programs = next;
    }
}

static void set_uniform(const GladGLContext *gl, GLuint id, const struct tw_uniform_slot *slot,
                        const tw_uniform *uniform) {
    const double *v = uniform->value;
    const float narrowed[4] = {(float)v[0], (float)v[1], (float)v[2], (float)v[3]};
    const float *floats = uniform->floats ? uniform->floats : narrowed;
    GLint at = slot->location, count = uniform->floats ? slot->count : 1;
    switch (slot->type) {
    case GL_FLOAT: gl->ProgramUniform1fv(id, at, count, floats); break;
    case GL_FLOAT_VEC2: gl->ProgramUniform2fv(id, at, count, floats); break;
    case GL_FLOAT_VEC3: gl->ProgramUniform3fv(id, at, count, floats); break;
    case GL_FLOAT_VEC4: gl->ProgramUniform4fv(id, at, count, floats); break;
    case GL_FLOAT_MAT3: gl->ProgramUniformMatrix3fv(id, at, count, GL_FALSE, uniform->floats); break;
    case GL_FLOAT_MAT4: gl->ProgramUniformMatrix4fv(id, at, count, GL_FALSE, uniform->floats); break;
    case GL_UNSIGNED_INT: gl->ProgramUniform1ui(id, at, (GLuint)v[0]); break;
    case GL_BOOL:
    case GL_INT: gl->ProgramUniform1i(id, at, (int)v[0]); break;
    case GL_INT_VEC2: gl->ProgramUniform2i(id, at, (int)v[0], (int)v[1]); break;
    case GL_INT_VEC3: gl->ProgramUniform3i(id, at, (int)v[0], (int)v[1], (int)v[2]); break;
    case GL_INT_VEC4: gl->ProgramUniform4i(id, at, (int)v[0], (int)v[1], (int)v[2], (int)v[3]); break;
    default: assert(!"a uniform's type is not one that tw_uniform describes");
    }
}

void tw_program_set(tw_device *device, const tw_program *program, const tw_uniform *uniforms, size_t count) {
    for (size_t i = 0; i < count && uniforms[i].name; i++)
        for (int j = 0; j < program->uniform_count; j++)
            if (!strcmp(program->uniforms[j].name, uniforms[i].name)) {
                set_uniform(&device->gl, program->id, &program->uniforms[j], &uniforms[i]);
                break;
            }
}

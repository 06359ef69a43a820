#include "post/program.h"

#include <assert.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "image/hash.h"
#include "post/glsl.h"

struct tw_uniform_slot {
    char name[64];
    GLint location, count;
    GLenum type;
};

enum { SHADER_TYPES = 3 };

static const struct shader_type {
    GLenum type;
    const char *macro;
} shader_types[SHADER_TYPES] = {
    {GL_COMPUTE_SHADER, "COMPUTE"}, {GL_VERTEX_SHADER, "VERTEX"}, {GL_FRAGMENT_SHADER, "FRAGMENT"}};

/* What a program needs between the start of its compilation and the end. */
struct tw_build {
    const char *label;
    uint64_t cache_key;
    tw_glsl sources[SHADER_TYPES];
    GLuint shaders[SHADER_TYPES]; /* none if the program came from the cache */
};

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

/* Asks nothing of the driver, which is thus free to compile in the background. */
static void compile(const GladGLContext *gl, GLuint program, struct tw_build *build) {
    for (int i = 0; i < SHADER_TYPES; i++) {
        if (!build->sources[i].text) continue;
        GLuint shader = build->shaders[i] = gl->CreateShader(shader_types[i].type);
        gl->ShaderSource(shader, 1, (const char *const *)&build->sources[i].text, NULL);
        gl->CompileShader(shader);
        gl->AttachShader(program, shader);
    }
    gl->ProgramParameteri(program, GL_PROGRAM_BINARY_RETRIEVABLE_HINT, GL_TRUE);
    gl->LinkProgram(program);
}

static bool explain_failure(const GladGLContext *gl, const tw_program *program, tw_error *error) {
    const struct tw_build *build = program->build;
    char log[2048] = "";
    for (int i = 0; i < SHADER_TYPES; i++) {
        GLint compiled = GL_TRUE;
        if (build->shaders[i]) gl->GetShaderiv(build->shaders[i], GL_COMPILE_STATUS, &compiled);
        if (compiled) continue;
        gl->GetShaderInfoLog(build->shaders[i], sizeof log, NULL, log);
        return tw_glsl_fail(&build->sources[i], log, error);
    }
    gl->GetProgramInfoLog(program->id, 400, NULL, log);
    return tw_fail(error, TW_ERROR_BAD_FILE, "%s: %s", build->label, log);
}

static void release_build(const GladGLContext *gl, tw_program *program) {
    for (int i = 0; program->build && i < SHADER_TYPES; i++) {
        GLuint shader = program->build->shaders[i];
        if (shader) gl->DetachShader(program->id, shader);
        gl->DeleteShader(shader);
        free(program->build->sources[i].text);
    }
    free(program->build);
    program->build = NULL;
}

static tw_program *start(tw_device *device, const tw_program_desc *desc, tw_error *error) {
    assert(!desc->compute != !desc->vertex);
    tw_program *program = calloc(1, sizeof *program);
    struct tw_build *build = program ? program->build = calloc(1, sizeof *build) : NULL;
    if (!build) {
        free(program);
        tw_fail(error, TW_ERROR_MEMORY, "out of memory for a program");
        return NULL;
    }
    program->id = device->gl.CreateProgram();
    build->label = desc->compute ? desc->compute : desc->vertex;
    build->cache_key = hash_text(hash_text(0, device->info.renderer), device->info.version);
    const char *names[SHADER_TYPES] = {desc->compute, desc->vertex, desc->fragment};
    for (int i = 0; i < SHADER_TYPES; i++) {
        tw_glsl *source = &build->sources[i];
        if (names[i] &&
            !tw_glsl_assemble(source, desc, names[i], shader_types[i].macro, device->info.software, error)) {
            tw_program_destroy(device, program);
            return NULL;
        }
        build->cache_key = hash_text(build->cache_key, source->text);
    }
    device->gl.ObjectLabel(GL_PROGRAM, program->id, -1, build->label);
    if (!load_binary(device, build->cache_key, program->id)) compile(&device->gl, program->id, build);
    return program;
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

/* Waits for the driver. */
static bool finish(tw_device *device, tw_program *program, tw_error *error) {
    const GladGLContext *gl = &device->gl;
    const struct tw_build *build = program->build;
    if (!is_linked(gl, program->id)) return explain_failure(gl, program, error);
    if (!list_uniforms(gl, program, error)) return false;
    if (build->sources[0].text)
        gl->GetProgramiv(program->id, GL_COMPUTE_WORK_GROUP_SIZE, program->group_size);
    if (build->shaders[0] || build->shaders[1]) store_binary(device, build->cache_key, program->id);
    release_build(gl, program);
    device->programs_built++;
    return true;
}

tw_program *tw_program_create(tw_device *device, const tw_program_desc *desc, tw_error *error) {
    tw_program *program = start(device, desc, error);
    if (!program || finish(device, program, error)) return program;
    tw_program_destroy(device, program);
    return NULL;
}

void tw_program_destroy(tw_device *device, tw_program *program) {
    if (!program) return;
    release_build(&device->gl, program);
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
        int value = software || desc->specialised ? desc->switches[i].value : INT_MIN;
        key = hash_text(tw_hash(&value, sizeof value, key), desc->switches[i].name);
    }
    return key;
}

static tw_program *find_or_start(tw_device *device, const tw_program_desc *desc, tw_error *error) {
    uint64_t key = variant_key(desc, device->info.software);
    for (tw_program *known = device->programs; known; known = known->next)
        if (known->key == key) return known;
    tw_program *program = start(device, desc, error);
    if (!program) return NULL;
    program->key = key;
    program->next = device->programs;
    return device->programs = program;
}

const tw_program *tw_program_get(tw_device *device, const tw_program_desc *desc, tw_error *error) {
    tw_program *program = find_or_start(device, desc, error);
    return program && (!program->build || finish(device, program, error)) ? program : NULL;
}

bool tw_program_is_ready(tw_device *device, const tw_program_desc *desc) {
    const tw_program *program = find_or_start(device, desc, NULL);
    GLint done = program && !program->build;
    if (program && !done) device->gl.GetProgramiv(program->id, GL_COMPLETION_STATUS_KHR, &done);
    return done;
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

/* Shader programs: compiled on first use, kept by the device, and kept between runs through its cache.
 *
 * A shader file has no #version line. It sees SOFTWARE (0 or 1), one of COMPUTE, VERTEX and FRAGMENT, and its
 * variant's defines. `#include "name.glsl"` takes effect once per file, and whatever #if is around it. */
#pragma once

#include "cmake/embedded.h"
#include "post/device.h"

enum { TW_MAX_DEFINES = 20, TW_MAX_SWITCHES = 12, TW_MAX_UNIFORMS = 32 };

typedef struct tw_define {
    const char *name;
    int value;
} tw_define;

typedef struct tw_program_desc {
    /* Searched before post/shaders; may be NULL. A table made at run time needs only `name` and `data`. */
    const tw_embedded *files;
    const char *compute;           /* a file's name, or else */
    const char *vertex, *fragment; /* these, which may be one file; `fragment` may be NULL */
    tw_define defines[TW_MAX_DEFINES];
    /* Integers for a shader to test with `if`. They are uniforms, so that changing one compiles nothing,
     * unless the program is `specialised`. On a software renderer, which pays for both sides, it always is.
     */
    tw_define switches[TW_MAX_SWITCHES];
    bool specialised;
} tw_program_desc;

typedef struct tw_program {
    GLuint id;
    int group_size[3]; /* of a compute program */
    int uniform_count;
    struct tw_uniform_slot *uniforms;
    struct tw_build *build; /* until it is compiled */
    uint64_t key;
    struct tw_program *next;
} tw_program;

/* The device owns the result. `desc->files` must be static. Compile errors name the file and line. */
const tw_program *tw_program_get(tw_device *device, const tw_program_desc *desc, tw_error *error);
void tw_programs_destroy(tw_device *device);

/* Starts the program's compilation if need be, and says whether tw_program_get would return without waiting.
 * Needs KHR_parallel_shader_compile. */
bool tw_program_is_ready(tw_device *device, const tw_program_desc *desc);

/* For text that changes while the program runs. The caller owns the result. */
tw_program *tw_program_create(tw_device *device, const tw_program_desc *desc, tw_error *error);
void tw_program_destroy(tw_device *device, tw_program *program);

/* A value for a uniform, converted to the type that the shader declares. */
typedef struct tw_uniform {
    const char *name;
    double value[4];     /* a scalar or vector of float, int, uint or bool */
    const float *floats; /* or else all of a float vector, mat3, mat4, or array of those */
} tw_uniform;

#define TW_UNIFORM(label, ...)                                                                               \
    {                                                                                                        \
        .name = label, .value = { __VA_ARGS__ }                                                              \
    }
#define TW_FLOATS(label, pointer)                                                                            \
    { .name = (label), .floats = (pointer) }

/* Stops at `count` or a null name. A uniform that this variant lacks is skipped. */
void tw_program_set(tw_device *device, const tw_program *program, const tw_uniform *uniforms, size_t count);

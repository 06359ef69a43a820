#include "post/pass.h"

#include <stdlib.h>
#include <string.h>

#include "image/hash.h"
#include "post/depth.h"
#include "post/pass_parse.h"

/* What shaders/pass.glsl includes. */
#define USER_FILE "<pass>"

struct tw_pass {
    tw_device *device;
    tw_pass_source *source;
    tw_program *program;
    uint64_t hash;
};

/* Puts the file's own name into the compiler's message. Link errors have no line. */
static void name_the_file(const char *file_name, const char *log, tw_error *error) {
    char message[sizeof error->message] = "";
    size_t used = 0;
    if (!strstr(log, USER_FILE)) used = snprintf(message, sizeof message, "%s: ", file_name);
    for (const char *mark; used < sizeof message && (mark = strstr(log, USER_FILE));
         log = mark + strlen(USER_FILE))
        used += snprintf(message + used, sizeof message - used, "%.*s%s", (int)(mark - log), log, file_name);
    tw_fail(error, TW_ERROR_BAD_FILE, "%s%s", message, log);
}

static bool compile(tw_pass *pass, const char *file_name, tw_error *error) {
    const tw_pass_source *source = pass->source;
    const tw_embedded files[] = {{.name = USER_FILE, .data = source->glsl}, {0}};
    tw_program_desc desc = {.files = files,
                            .compute = "pass.glsl",
                            .defines = {{"TW_AFTER_TONEMAP", source->place == TW_PASS_DISPLAY}}};
    tw_error failure;
    pass->program = tw_program_create(pass->device, &desc, &failure);
    if (!pass->program) name_the_file(file_name, failure.message, error);
    pass->hash = tw_hash(source->glsl, strlen(source->glsl), tw_hash(source->name, strlen(source->name), 0));
    return pass->program;
}

tw_pass *tw_pass_create(tw_device *device, const char *file_name, const char *glsl, tw_error *error) {
    if (!tw_device_check(device, error)) return NULL;
    tw_pass *pass = calloc(1, sizeof *pass);
    if (!pass) {
        tw_fail(error, TW_ERROR_MEMORY, "out of memory for a pass");
        return NULL;
    }
    pass->device = device;
    pass->source = tw_pass_parse(file_name, glsl, error);
    if (pass->source && compile(pass, file_name, error)) return pass;
    tw_pass_destroy(pass);
    return NULL;
}

void tw_pass_destroy(tw_pass *pass) {
    if (!pass) return;
    tw_program_destroy(pass->device, pass->program);
    tw_pass_source_free(pass->source);
    free(pass);
}

const tw_param *tw_pass_param_table(const tw_pass *pass, size_t *count) {
    *count = pass->source->count;
    return pass->source->params;
}

/* ---- In the chain ---- */

static const double *value_of(const tw_pass_use *use, size_t row) {
    return use->values ? use->values[row].number : use->pass->source->params[row].initial;
}

static bool runs_here(const tw_pass_use *use, bool after_tonemap) {
    const tw_pass_source *source = use->pass->source;
    return (source->place == TW_PASS_DISPLAY) == after_tonemap && value_of(use, source->count - 1)[0] != 0;
}

bool tw_passes_any(const tw_post_run_desc *run, bool after_tonemap) {
    for (size_t i = 0; i < run->pass_count; i++)
        if (runs_here(&run->passes[i], after_tonemap)) return true;
    return false;
}

uint64_t tw_passes_hash(const tw_post_run_desc *run, bool after_tonemap) {
    uint64_t hash = 0;
    for (size_t i = 0; i < run->pass_count; i++) {
        const tw_pass_use *use = &run->passes[i];
        if (!runs_here(use, after_tonemap)) continue;
        hash = tw_hash(&use->pass->hash, sizeof use->pass->hash, hash);
        hash = tw_hash(&run->number, sizeof run->number, hash);
        for (size_t row = 0; row < use->pass->source->count; row++)
            hash = tw_hash(value_of(use, row), sizeof(double[3]), hash);
    }
    return hash;
}

static bool run_pass(tw_post *post, const tw_pass_use *use, size_t index, tw_error *error) {
    const tw_pass_source *source = use->pass->source;
    char storage[TW_NAME_SIZE];
    snprintf(storage, sizeof storage, "pass %zu", index);
    tw_compute_desc desc = {
        .program = use->pass->program,
        .inputs = {&post->color},
        .outputs = {tw_post_storage(post, storage, GL_RGBA16F, post->color.width, post->color.height, error)},
        .uniforms = {TW_UNIFORM("tw_size", post->color.width, post->color.height),
                     TW_UNIFORM("tw_frame", (int32_t)post->run.number),
                     TW_UNIFORM("tw_time", (double)post->run.number / 60)},
    };
    if (!desc.outputs[0]) return false;
    tw_depth_bind(post, &desc);
    for (size_t row = 0; row + 1 < source->count; row++) {
        const double *value = value_of(use, row);
        tw_uniform uniform = TW_UNIFORM(tw_pass_uniform(source, row), value[0], value[1], value[2]);
        tw_program_set(post->device, desc.program, &uniform, 1);
    }
    if (!tw_post_timed(post, source->name, &desc, error)) return false;
    post->color = *desc.outputs[0];
    tw_post_publish_color(post, source->name, "The output of a pass of yours.", &post->color);
    return true;
}

bool tw_passes_run(tw_post *post, bool after_tonemap, tw_error *error) {
    for (size_t i = 0; i < post->run.pass_count; i++) {
        const tw_pass_use *use = &post->run.passes[i];
        if (runs_here(use, after_tonemap) &&
            !(tw_post_make_safe(post, error) && run_pass(post, use, i, error)))
            return false;
    }
    return true;
}

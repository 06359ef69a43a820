#include "post/compute.h"

#include <assert.h>
#include <string.h>

static tw_program_desc variant_of(const tw_compute_desc *desc) {
    tw_program_desc variant = {.compute = desc->shader, .defines = {{"ROWS", desc->rows}}};
    assert(!desc->defines[TW_MAX_DEFINES - 1].name);
    memcpy(variant.defines + 1, desc->defines, sizeof variant.defines - sizeof *variant.defines);
    memcpy(variant.switches, desc->switches, sizeof variant.switches);
    return variant;
}

static const tw_program *find_program(tw_device *device, const tw_compute_desc *desc, tw_error *error) {
    if (desc->program) return desc->program;
    tw_program_desc variant = variant_of(desc);
    /* Taking up a program stalls a driver for a moment, which one or two switches do not repay. */
    if (device->pace == TW_PACE_REALTIME && desc->switches[2].name) {
        variant.specialised = true; /* for the question, and then if the answer is yes */
        variant.specialised = tw_program_is_ready(device, &variant);
    }
    return tw_program_get(device, &variant, error);
}

static void bind(tw_device *device, const tw_compute_desc *desc) {
    const GladGLContext *gl = &device->gl;
    for (int i = 0; i < TW_MAX_INPUTS; i++) {
        if (!desc->inputs[i] || !desc->inputs[i]->id) continue;
        gl->BindTextureUnit(i, desc->inputs[i]->id);
        gl->BindSampler(i, desc->point_inputs >> i & 1 ? device->nearest : device->linear);
    }
    for (int i = 0; i < TW_MAX_OUTPUTS; i++) {
        const tw_texture *output = desc->outputs[i];
        if (output && output->id)
            gl->BindImageTexture(i, output->id, 0, output->depth > 0, 0, GL_READ_WRITE, output->format);
    }
    for (int i = 0; i < TW_MAX_BUFFERS; i++)
        if (desc->buffers[i]) gl->BindBufferBase(GL_SHADER_STORAGE_BUFFER, i, desc->buffers[i]);
}

bool tw_compute(tw_device *device, const tw_compute_desc *desc, tw_error *error) {
    const GladGLContext *gl = &device->gl;
    if (device->pace == TW_PACE_REHEARSAL) {
        tw_program_desc variant = variant_of(desc);
        if (desc->shader) tw_program_is_ready(device, &variant);
        return true;
    }
    const tw_program *program = find_program(device, desc, error);
    if (!program) return false;
    gl->UseProgram(program->id);
    tw_program_set(device, program, desc->uniforms, TW_MAX_UNIFORMS);
    for (int i = 0; i < TW_MAX_SWITCHES && desc->switches[i].name; i++)
        tw_program_set(device, program,
                       &(tw_uniform)TW_UNIFORM(desc->switches[i].name, desc->switches[i].value), 1);
    bind(device, desc);
    int width = desc->threads[0] ? desc->threads[0] : desc->outputs[0]->width;
    int height = desc->threads[0] ? desc->threads[1] : desc->outputs[0]->height;
    if (desc->rows) height = tw_divide_up(height, desc->rows);
    gl->DispatchCompute(tw_divide_up(width, program->group_size[0]),
                        tw_divide_up(height ? height : 1, program->group_size[1]), 1);
    gl->MemoryBarrier(desc->barrier
                          ? desc->barrier
                          : TW_SAMPLED | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT | GL_SHADER_STORAGE_BARRIER_BIT);
    /* A sampler left bound would override the filtering of whatever a scene binds to the unit next. */
    gl->BindSamplers(0, TW_MAX_INPUTS, NULL);
    return true;
}

static void add_defines(tw_define *defines, const tw_define *more, int room) {
    for (int i = 0; i < room && more->name; i++)
        if (!defines[i].name) defines[i] = *more++;
    assert(!more->name);
}

void tw_compute_add(tw_compute_desc *desc, const tw_compute_desc *more) {
    desc->point_inputs |= more->point_inputs;
    for (int i = 0; i < TW_MAX_INPUTS; i++)
        if (more->inputs[i]) desc->inputs[i] = more->inputs[i];
    add_defines(desc->defines, more->defines, TW_MAX_DEFINES);
    add_defines(desc->switches, more->switches, TW_MAX_SWITCHES);
    const tw_uniform *added_uniform = more->uniforms;
    for (int i = 0; i < TW_MAX_UNIFORMS && added_uniform->name; i++)
        if (!desc->uniforms[i].name) desc->uniforms[i] = *added_uniform++;
    assert(!added_uniform->name);
}

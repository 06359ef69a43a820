#include "post/guard.h"

#include <assert.h>
#include <stddef.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

typedef struct binding_point {
    GLenum target, query;
} binding_point;

static const binding_point buffer_points[] = {
    {GL_ARRAY_BUFFER, GL_ARRAY_BUFFER_BINDING},
    {GL_COPY_READ_BUFFER, GL_COPY_READ_BUFFER_BINDING},
    {GL_COPY_WRITE_BUFFER, GL_COPY_WRITE_BUFFER_BINDING},
    {GL_DISPATCH_INDIRECT_BUFFER, GL_DISPATCH_INDIRECT_BUFFER_BINDING},
    {GL_DRAW_INDIRECT_BUFFER, GL_DRAW_INDIRECT_BUFFER_BINDING},
    {GL_PIXEL_PACK_BUFFER, GL_PIXEL_PACK_BUFFER_BINDING},
    {GL_PIXEL_UNPACK_BUFFER, GL_PIXEL_UNPACK_BUFFER_BINDING},
    {GL_QUERY_BUFFER, GL_QUERY_BUFFER_BINDING},
    {GL_SHADER_STORAGE_BUFFER, GL_SHADER_STORAGE_BUFFER_BINDING},
    {GL_UNIFORM_BUFFER, GL_UNIFORM_BUFFER_BINDING},
};

static const struct {
    GLenum target, buffer, start, size;
} block_points[] = {
    {GL_UNIFORM_BUFFER, GL_UNIFORM_BUFFER_BINDING, GL_UNIFORM_BUFFER_START, GL_UNIFORM_BUFFER_SIZE},
    {GL_SHADER_STORAGE_BUFFER, GL_SHADER_STORAGE_BUFFER_BINDING, GL_SHADER_STORAGE_BUFFER_START,
     GL_SHADER_STORAGE_BUFFER_SIZE},
};

/* All of them, because binding texture 0 to a unit clears every one. */
static const GLenum texture_points[] = {
    GL_TEXTURE_BINDING_1D,
    GL_TEXTURE_BINDING_1D_ARRAY,
    GL_TEXTURE_BINDING_2D,
    GL_TEXTURE_BINDING_2D_ARRAY,
    GL_TEXTURE_BINDING_2D_MULTISAMPLE,
    GL_TEXTURE_BINDING_2D_MULTISAMPLE_ARRAY,
    GL_TEXTURE_BINDING_3D,
    GL_TEXTURE_BINDING_BUFFER,
    GL_TEXTURE_BINDING_CUBE_MAP,
    GL_TEXTURE_BINDING_CUBE_MAP_ARRAY,
    GL_TEXTURE_BINDING_RECTANGLE,
};

/* The first SWITCHES_ON are on in a new context. */
enum { SWITCHES_ON = 2 };
static const GLenum switches[] = {
    GL_DITHER,
    GL_MULTISAMPLE,
    GL_CLIP_DISTANCE0,
    GL_CLIP_DISTANCE1,
    GL_CLIP_DISTANCE2,
    GL_CLIP_DISTANCE3,
    GL_CLIP_DISTANCE4,
    GL_CLIP_DISTANCE5,
    GL_CLIP_DISTANCE6,
    GL_CLIP_DISTANCE7,
    GL_COLOR_LOGIC_OP,
    GL_CULL_FACE,
    GL_DEPTH_CLAMP,
    GL_DEPTH_TEST,
    GL_FRAMEBUFFER_SRGB,
    GL_LINE_SMOOTH,
    GL_POLYGON_OFFSET_FILL,
    GL_POLYGON_OFFSET_LINE,
    GL_POLYGON_OFFSET_POINT,
    GL_POLYGON_SMOOTH,
    GL_PRIMITIVE_RESTART,
    GL_PRIMITIVE_RESTART_FIXED_INDEX,
    GL_PROGRAM_POINT_SIZE,
    GL_RASTERIZER_DISCARD,
    GL_SAMPLE_ALPHA_TO_COVERAGE,
    GL_SAMPLE_ALPHA_TO_ONE,
    GL_SAMPLE_COVERAGE,
    GL_SAMPLE_MASK,
    GL_SAMPLE_SHADING,
    GL_STENCIL_TEST,
    GL_TEXTURE_CUBE_MAP_SEAMLESS,
};

/* The first ALIGNMENTS are 4 in a new context, and the rest 0. */
enum { ALIGNMENTS = 2 };
static const GLenum pixel_store[] = {
    GL_PACK_ALIGNMENT,    GL_UNPACK_ALIGNMENT,    GL_PACK_ROW_LENGTH,  GL_UNPACK_ROW_LENGTH,
    GL_PACK_IMAGE_HEIGHT, GL_UNPACK_IMAGE_HEIGHT, GL_PACK_SKIP_PIXELS, GL_UNPACK_SKIP_PIXELS,
    GL_PACK_SKIP_ROWS,    GL_UNPACK_SKIP_ROWS,    GL_PACK_SKIP_IMAGES, GL_UNPACK_SKIP_IMAGES,
    GL_PACK_SWAP_BYTES,   GL_UNPACK_SWAP_BYTES,   GL_PACK_LSB_FIRST,   GL_UNPACK_LSB_FIRST,
};

static_assert(COUNT(buffer_points) == COUNT((tw_gl_bindings){0}.buffers), "a slot for each");
static_assert(COUNT(texture_points) == COUNT((tw_gl_bindings){0}.textures[0]), "a slot for each");
static_assert(COUNT(switches) <= COUNT((tw_gl_settings){0}.switches), "a slot for each");
static_assert(COUNT(pixel_store) == COUNT((tw_gl_settings){0}.pixel_store), "a slot for each");

/* ---- Bindings ---- */

static void save_bindings(const GladGLContext *gl, tw_gl_bindings *saved) {
    gl->GetIntegerv(GL_CURRENT_PROGRAM, &saved->program);
    gl->GetIntegerv(GL_PROGRAM_PIPELINE_BINDING, &saved->pipeline);
    gl->GetIntegerv(GL_VERTEX_ARRAY_BINDING, &saved->vertex_array);
    gl->GetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &saved->draw_framebuffer);
    gl->GetIntegerv(GL_READ_FRAMEBUFFER_BINDING, &saved->read_framebuffer);
    gl->GetIntegerv(GL_RENDERBUFFER_BINDING, &saved->renderbuffer);
    gl->GetIntegerv(GL_ACTIVE_TEXTURE, &saved->active_texture);
    for (int i = 0; i < COUNT(buffer_points); i++)
        gl->GetIntegerv(buffer_points[i].query, &saved->buffers[i]);
    for (int unit = 0; unit < TW_GUARD_TEXTURES; unit++) {
        gl->ActiveTexture(GL_TEXTURE0 + unit);
        gl->GetIntegerv(GL_SAMPLER_BINDING, &saved->samplers[unit]);
        for (int i = 0; i < COUNT(texture_points); i++)
            gl->GetIntegerv(texture_points[i], &saved->textures[unit][i]);
    }
    for (int unit = 0; unit < TW_GUARD_IMAGES; unit++) {
        gl->GetIntegeri_v(GL_IMAGE_BINDING_NAME, unit, &saved->images[unit].texture);
        if (!saved->images[unit].texture) continue;
        gl->GetIntegeri_v(GL_IMAGE_BINDING_LEVEL, unit, &saved->images[unit].level);
        gl->GetIntegeri_v(GL_IMAGE_BINDING_LAYERED, unit, &saved->images[unit].layered);
        gl->GetIntegeri_v(GL_IMAGE_BINDING_LAYER, unit, &saved->images[unit].layer);
        gl->GetIntegeri_v(GL_IMAGE_BINDING_ACCESS, unit, &saved->images[unit].access);
        gl->GetIntegeri_v(GL_IMAGE_BINDING_FORMAT, unit, &saved->images[unit].format);
    }
    for (int kind = 0; kind < COUNT(block_points); kind++)
        for (int i = 0; i < TW_GUARD_BLOCKS; i++) {
            gl->GetInteger64i_v(block_points[kind].buffer, i, &saved->blocks[kind][i].buffer);
            if (!saved->blocks[kind][i].buffer) continue;
            gl->GetInteger64i_v(block_points[kind].start, i, &saved->blocks[kind][i].start);
            gl->GetInteger64i_v(block_points[kind].size, i, &saved->blocks[kind][i].size);
        }
}

/* A saved texture may be gone: the host can leave the stack's own result bound across a resize. */
static void apply_units(const GladGLContext *gl, const tw_gl_bindings *wanted) {
    gl->BindTextures(0, TW_GUARD_TEXTURES, NULL);
    gl->BindSamplers(0, TW_GUARD_TEXTURES, (const GLuint *)wanted->samplers);
    for (int unit = 0; unit < TW_GUARD_TEXTURES; unit++)
        for (int i = 0; i < COUNT(texture_points); i++) {
            GLuint texture = wanted->textures[unit][i];
            if (texture && gl->IsTexture(texture)) gl->BindTextureUnit(unit, texture);
        }
    gl->BindImageTextures(0, TW_GUARD_IMAGES, NULL);
    for (int unit = 0; unit < TW_GUARD_IMAGES; unit++) {
        GLuint texture = wanted->images[unit].texture;
        if (texture && gl->IsTexture(texture))
            gl->BindImageTexture(unit, texture, wanted->images[unit].level, wanted->images[unit].layered,
                                 wanted->images[unit].layer, wanted->images[unit].access,
                                 wanted->images[unit].format);
    }
    gl->ActiveTexture(wanted->active_texture);
}

static void apply_buffers(const GladGLContext *gl, const tw_gl_bindings *wanted) {
    for (int kind = 0; kind < COUNT(block_points); kind++) {
        GLenum target = block_points[kind].target;
        gl->BindBuffersBase(target, 0, TW_GUARD_BLOCKS, NULL);
        for (int i = 0; i < TW_GUARD_BLOCKS; i++) {
            GLuint buffer = wanted->blocks[kind][i].buffer;
            GLint64 start = wanted->blocks[kind][i].start, size = wanted->blocks[kind][i].size;
            if (buffer && size) gl->BindBufferRange(target, i, buffer, start, size);
            if (buffer && !size) gl->BindBufferBase(target, i, buffer);
        }
    }
    /* After the blocks, since binding one also sets its target's general binding. */
    for (int i = 0; i < COUNT(buffer_points); i++)
        gl->BindBuffer(buffer_points[i].target, wanted->buffers[i]);
}

static void apply_bindings(const GladGLContext *gl, const tw_gl_bindings *wanted) {
    /* A program that was deleted while in use lasted only until we used another. */
    gl->UseProgram(wanted->program && gl->IsProgram(wanted->program) ? wanted->program : 0);
    gl->BindProgramPipeline(wanted->pipeline);
    gl->BindVertexArray(wanted->vertex_array);
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, wanted->draw_framebuffer);
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, wanted->read_framebuffer);
    gl->BindRenderbuffer(GL_RENDERBUFFER, wanted->renderbuffer);
    apply_units(gl, wanted);
    apply_buffers(gl, wanted);
}

/* ---- Settings ---- */

static void save_settings(const GladGLContext *gl, tw_gl_settings *saved) {
    for (int i = 0; i < COUNT(switches); i++)
        saved->switches[i] = gl->IsEnabled(switches[i]);
    for (int i = 0; i < COUNT(pixel_store); i++)
        gl->GetIntegerv(pixel_store[i], &saved->pixel_store[i]);
    for (int i = 0; i < TW_GUARD_DRAW_BUFFERS; i++) {
        saved->draw_buffers[i].blend = gl->IsEnabledi(GL_BLEND, i);
        gl->GetBooleani_v(GL_COLOR_WRITEMASK, i, saved->draw_buffers[i].mask);
        gl->GetIntegeri_v(GL_BLEND_EQUATION_RGB, i, &saved->draw_buffers[i].equation[0]);
        gl->GetIntegeri_v(GL_BLEND_EQUATION_ALPHA, i, &saved->draw_buffers[i].equation[1]);
        gl->GetIntegeri_v(GL_BLEND_SRC_RGB, i, &saved->draw_buffers[i].source[0]);
        gl->GetIntegeri_v(GL_BLEND_SRC_ALPHA, i, &saved->draw_buffers[i].source[1]);
        gl->GetIntegeri_v(GL_BLEND_DST_RGB, i, &saved->draw_buffers[i].destination[0]);
        gl->GetIntegeri_v(GL_BLEND_DST_ALPHA, i, &saved->draw_buffers[i].destination[1]);
    }
    for (int i = 0; i < TW_GUARD_VIEWPORTS; i++) {
        gl->GetFloati_v(GL_VIEWPORT, i, saved->viewports[i]);
        gl->GetDoublei_v(GL_DEPTH_RANGE, i, saved->depth_ranges[i]);
        saved->scissor_tests[i] = gl->IsEnabledi(GL_SCISSOR_TEST, i);
    }
    gl->GetIntegeri_v(GL_SCISSOR_BOX, 0, saved->scissor);
    gl->GetIntegerv(GL_CLIP_ORIGIN, &saved->clip_origin);
    gl->GetIntegerv(GL_CLIP_DEPTH_MODE, &saved->clip_depth);
    gl->GetIntegerv(GL_DEPTH_FUNC, &saved->depth_function);
    gl->GetIntegerv(GL_DEPTH_WRITEMASK, &saved->depth_mask);
    gl->GetIntegerv(GL_CULL_FACE_MODE, &saved->cull_face);
    gl->GetIntegerv(GL_FRONT_FACE, &saved->front_face);
    gl->GetIntegerv(GL_POLYGON_MODE, saved->polygon_mode);
    gl->GetIntegerv(GL_PROVOKING_VERTEX, &saved->provoking_vertex);
    gl->GetIntegerv(GL_CLAMP_READ_COLOR, &saved->clamp_read);
    gl->GetFloatv(GL_POLYGON_OFFSET_FACTOR, &saved->polygon_offset[0]);
    gl->GetFloatv(GL_POLYGON_OFFSET_UNITS, &saved->polygon_offset[1]);
    gl->GetFloatv(GL_COLOR_CLEAR_VALUE, saved->clear_color);
    gl->GetFloatv(GL_DEPTH_CLEAR_VALUE, &saved->clear_depth);
}

static void apply_settings(const GladGLContext *gl, const tw_gl_settings *wanted) {
    for (int i = 0; i < COUNT(switches); i++)
        (wanted->switches[i] ? gl->Enable : gl->Disable)(switches[i]);
    for (int i = 0; i < COUNT(pixel_store); i++)
        gl->PixelStorei(pixel_store[i], wanted->pixel_store[i]);
    for (int i = 0; i < TW_GUARD_DRAW_BUFFERS; i++) {
        const GLboolean *mask = wanted->draw_buffers[i].mask;
        const GLint *source = wanted->draw_buffers[i].source, *equation = wanted->draw_buffers[i].equation;
        const GLint *destination = wanted->draw_buffers[i].destination;
        (wanted->draw_buffers[i].blend ? gl->Enablei : gl->Disablei)(GL_BLEND, i);
        gl->ColorMaski(i, mask[0], mask[1], mask[2], mask[3]);
        gl->BlendEquationSeparatei(i, equation[0], equation[1]);
        gl->BlendFuncSeparatei(i, source[0], destination[0], source[1], destination[1]);
    }
    for (int i = 0; i < TW_GUARD_VIEWPORTS; i++)
        (wanted->scissor_tests[i] ? gl->Enablei : gl->Disablei)(GL_SCISSOR_TEST, i);
    gl->ViewportArrayv(0, TW_GUARD_VIEWPORTS, wanted->viewports[0]);
    gl->DepthRangeArrayv(0, TW_GUARD_VIEWPORTS, wanted->depth_ranges[0]);
    gl->ScissorIndexedv(0, wanted->scissor);
    gl->ClipControl(wanted->clip_origin, wanted->clip_depth);
    gl->DepthFunc(wanted->depth_function);
    gl->DepthMask(wanted->depth_mask);
    gl->CullFace(wanted->cull_face);
    gl->FrontFace(wanted->front_face);
    gl->PolygonMode(GL_FRONT_AND_BACK, wanted->polygon_mode[0]);
    gl->ProvokingVertex(wanted->provoking_vertex);
    gl->ClampColor(GL_CLAMP_READ_COLOR, wanted->clamp_read);
    gl->PolygonOffset(wanted->polygon_offset[0], wanted->polygon_offset[1]);
    gl->ClearColor(wanted->clear_color[0], wanted->clear_color[1], wanted->clear_color[2],
                   wanted->clear_color[3]);
    gl->ClearDepthf(wanted->clear_depth);
}

static tw_gl_settings default_settings(void) {
    tw_gl_settings settings = {
        .clip_origin = GL_LOWER_LEFT,
        .clip_depth = GL_NEGATIVE_ONE_TO_ONE,
        .depth_function = GL_LESS,
        .depth_mask = GL_TRUE,
        .cull_face = GL_BACK,
        .front_face = GL_CCW,
        .polygon_mode = {GL_FILL},
        .provoking_vertex = GL_LAST_VERTEX_CONVENTION,
        .clamp_read = GL_FIXED_ONLY,
        .clear_depth = 1,
    };
    for (int i = 0; i < SWITCHES_ON; i++)
        settings.switches[i] = GL_TRUE;
    for (int i = 0; i < ALIGNMENTS; i++)
        settings.pixel_store[i] = 4;
    for (int i = 0; i < TW_GUARD_DRAW_BUFFERS; i++)
        settings.draw_buffers[i] = (struct tw_gl_draw_buffer){
            .mask = {1, 1, 1, 1}, .equation = {GL_FUNC_ADD, GL_FUNC_ADD}, .source = {GL_ONE, GL_ONE}};
    for (int i = 0; i < TW_GUARD_VIEWPORTS; i++)
        settings.depth_ranges[i][1] = 1;
    return settings;
}

void tw_guard_enter(tw_guard *guard, const GladGLContext *gl) {
    if (guard->depth++) return;
    save_bindings(gl, &guard->bindings);
    save_settings(gl, &guard->settings);
    tw_gl_settings defaults = default_settings();
    apply_settings(gl, &defaults);
    apply_bindings(gl, &(tw_gl_bindings){.active_texture = GL_TEXTURE0});
}

void tw_guard_leave(tw_guard *guard, const GladGLContext *gl) {
    assert(guard->depth > 0);
    if (--guard->depth) return;
    apply_settings(gl, &guard->settings);
    apply_bindings(gl, &guard->bindings);
}

#include "engine/sources/scene/assets.h"

#include <stdlib.h>

enum { MATERIAL_STRIDE = 3 * TW_BLOCK_ALIGNMENT };
_Static_assert(sizeof(tw_material_block) <= MATERIAL_STRIDE, "a material fits its place");

static bool is_color(int slot) {
    return slot == TW_SLOT_BASE_COLOR || slot == TW_SLOT_EMISSIVE || slot == TW_SLOT_SPECULAR_COLOR ||
           slot == TW_SLOT_SHEEN_COLOR;
}

static GLuint create_buffer(const GladGLContext *gl, const char *label, const void *data, size_t size) {
    GLuint buffer;
    gl->CreateBuffers(1, &buffer);
    gl->NamedBufferStorage(buffer, size ? (GLsizeiptr)size : 4, size ? data : NULL, 0);
    gl->ObjectLabel(GL_BUFFER, buffer, -1, label);
    return buffer;
}

static void upload_geometry(tw_assets *assets) {
    static const struct {
        int size;
        GLenum type;
        GLuint offset;
    } attributes[] = {
        {3, GL_FLOAT, offsetof(tw_vertex, position)}, {3, GL_FLOAT, offsetof(tw_vertex, normal)},
        {4, GL_FLOAT, offsetof(tw_vertex, tangent)},  {4, GL_FLOAT, offsetof(tw_vertex, uv)},
        {4, GL_FLOAT, offsetof(tw_vertex, color)},    {4, GL_UNSIGNED_SHORT, offsetof(tw_vertex, joints)},
        {4, GL_FLOAT, offsetof(tw_vertex, weights)},
    };
    const GladGLContext *gl = &assets->device->gl;
    const tw_model *model = assets->model;
    assets->vertices =
        create_buffer(gl, "vertices", model->vertices, model->vertex_count * sizeof(tw_vertex));
    assets->indices = create_buffer(gl, "indices", model->indices, model->index_count * sizeof(uint32_t));
    assets->deltas =
        create_buffer(gl, "morph targets", model->deltas, model->delta_count * sizeof(tw_morph_delta));
    gl->CreateVertexArrays(1, &assets->vertex_array);
    gl->VertexArrayVertexBuffer(assets->vertex_array, 0, assets->vertices, 0, sizeof(tw_vertex));
    gl->VertexArrayElementBuffer(assets->vertex_array, assets->indices);
    for (GLuint i = 0; i < TW_COUNT(attributes); i++) {
        gl->EnableVertexArrayAttrib(assets->vertex_array, i);
        gl->VertexArrayAttribBinding(assets->vertex_array, i, 0);
        gl->VertexArrayAttribFormat(assets->vertex_array, i, attributes[i].size, attributes[i].type, GL_FALSE,
                                    attributes[i].offset);
    }
}

static void create_samplers(tw_assets *assets) {
    static const GLint wraps[] = {GL_REPEAT, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT};
    const GladGLContext *gl = &assets->device->gl;
    for (int i = 0; i < 18; i++) {
        int u = i / 6, v = i / 2 % 3, nearest = i % 2;
        GLuint *sampler = &assets->samplers[u][v][nearest];
        gl->CreateSamplers(1, sampler);
        gl->SamplerParameteri(*sampler, GL_TEXTURE_WRAP_S, wraps[u]);
        gl->SamplerParameteri(*sampler, GL_TEXTURE_WRAP_T, wraps[v]);
        gl->SamplerParameteri(*sampler, GL_TEXTURE_MAG_FILTER, nearest ? GL_NEAREST : GL_LINEAR);
        gl->SamplerParameteri(*sampler, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
        /* llvmpipe offers it too, at many times the cost of a frame. */
        if (gl->EXT_texture_filter_anisotropic && !assets->device->info.software && !nearest)
            gl->SamplerParameterf(*sampler, GL_TEXTURE_MAX_ANISOTROPY_EXT, 8);
    }
}

static bool upload_image(tw_assets *assets, int index, bool color, tw_error *error) {
    if (index == TW_NONE || assets->images[index][color].id) return true;
    static const GLenum formats[] = {GL_RED, GL_RG, GL_RGB, GL_RGBA};
    const GladGLContext *gl = &assets->device->gl;
    const tw_image *image = &assets->model->images[index];
    tw_texture *texture = &assets->images[index][color];
    tw_texture shape = {
        .format = color ? GL_SRGB8_ALPHA8 : GL_RGBA8, .width = image->width, .height = image->height};
    shape.levels = 1 + (int)log2(image->width > image->height ? image->width : image->height);
    if (!tw_texture_ensure(assets->device, texture, "a model's texture", shape, error)) return false;
    gl->PixelStorei(GL_UNPACK_ALIGNMENT, 1);
    gl->TextureSubImage2D(texture->id, 0, 0, 0, image->width, image->height, formats[image->channels - 1],
                          GL_UNSIGNED_BYTE, image->pixels);
    gl->PixelStorei(GL_UNPACK_ALIGNMENT, 4);
    gl->GenerateTextureMipmap(texture->id);
    if (image->channels < 3)
        gl->TextureParameteriv(texture->id, GL_TEXTURE_SWIZZLE_RGBA,
                               (GLint[]){GL_RED, GL_RED, GL_RED, image->channels == 2 ? GL_GREEN : GL_ONE});
    return true;
}

static void describe_material(const tw_material *material, tw_material_block *block) {
    memcpy(block->numbers, material, sizeof block->numbers);
    block->glossiness = material->glossiness;
    for (int slot = 0; slot < TW_SLOT_COUNT; slot++) {
        const tw_texture_use *use = &material->textures[slot];
        memcpy(block->uv_rows[slot][0], use->transform, sizeof(vec3));
        memcpy(block->uv_rows[slot][1], use->transform + 3, sizeof(vec3));
        block->uv_rows[slot][0][3] = (float)use->uv_set;
    }
}

static bool upload_materials(tw_assets *assets, tw_error *error) {
    const tw_model *model = assets->model;
    char *blocks = calloc(model->material_count + 1, MATERIAL_STRIDE);
    if (!blocks) return tw_fail(error, TW_ERROR_MEMORY, "out of memory for a model's materials");
    bool ok = upload_image(assets, assets->setting->clouds.image, false, error);
    for (int i = 0; i < model->material_count; i++) {
        describe_material(&model->materials[i], (tw_material_block *)(blocks + i * MATERIAL_STRIDE));
        for (int slot = 0; ok && slot < TW_SLOT_COUNT; slot++)
            ok = upload_image(assets, model->materials[i].textures[slot].image, is_color(slot), error);
    }
    assets->materials =
        create_buffer(&assets->device->gl, "materials", blocks, model->material_count * MATERIAL_STRIDE);
    free(blocks);
    return ok;
}

static bool upload_volume(tw_assets *assets, const tw_volume *volume, tw_error *error) {
    const int *size = volume->size;
    /* A GPU filters halves four times as fast as floats; llvmpipe has to widen them first. */
    tw_texture shape = {.format = assets->device->info.software ? GL_RGBA32F : GL_RGBA16F,
                        .width = size[0],
                        .height = size[1],
                        .depth = size[2]};
    for (int i = 0; volume->sky && i < 2; i++) {
        if (!tw_texture_ensure(assets->device, &assets->volume[i], "baked light", shape, error)) return false;
        assets->device->gl.TextureSubImage3D(assets->volume[i].id, 0, 0, 0, 0, size[0], size[1], size[2],
                                             GL_RGBA, GL_FLOAT, i ? volume->lamps : volume->sky);
    }
    return true;
}

bool tw_assets_upload(tw_assets *assets, tw_device *device, const tw_volume *volume, tw_error *error) {
    assets->device = device;
    assets->images = calloc(assets->model->image_count + 1, sizeof *assets->images);
    assets->programs = calloc(assets->model->primitive_count + 1, sizeof *assets->programs);
    upload_geometry(assets);
    create_samplers(assets);
    bool ok = assets->images && assets->programs
                  ? upload_materials(assets, error) && upload_volume(assets, volume, error)
                  : tw_fail(error, TW_ERROR_MEMORY, "out of memory for a model");
    if (!ok) tw_assets_release(assets);
    return ok;
}

void tw_assets_release(tw_assets *assets) {
    if (!assets->device) return;
    const GladGLContext *gl = &assets->device->gl;
    gl->DeleteVertexArrays(1, &assets->vertex_array);
    gl->DeleteBuffers(4, (GLuint[]){assets->vertices, assets->indices, assets->deltas, assets->materials});
    gl->DeleteSamplers(sizeof assets->samplers / sizeof(GLuint), (GLuint *)assets->samplers);
    for (int i = 0; i < 2; i++) {
        tw_texture_release(assets->device, &assets->volume[i]);
        for (int image = 0; assets->images && image < assets->model->image_count; image++)
            tw_texture_release(assets->device, &assets->images[image][i]);
    }
    free(assets->images);
    free(assets->programs);
    *assets = (tw_assets){.model = assets->model, .setting = assets->setting};
}

tw_layer tw_assets_layer(const tw_assets *assets, int material) {
    const tw_material *m = &assets->model->materials[material];
    if (material == assets->setting->water.material) return TW_LAYER_WATER;
    return m->alpha_mode == TW_ALPHA_BLEND || m->transmission > 0 ? TW_LAYER_SORTED : TW_LAYER_OPAQUE;
}

void tw_assets_bind(const tw_assets *assets) {
    const GladGLContext *gl = &assets->device->gl;
    gl->BindVertexArray(assets->vertex_array);
    gl->BindBufferBase(GL_SHADER_STORAGE_BUFFER, TW_STORAGE_DELTAS, assets->deltas);
    for (int i = 0; i < 2; i++) {
        gl->BindTextureUnit(TW_UNIT_VOLUME_SKY + i, assets->volume[i].id);
        gl->BindSampler(TW_UNIT_VOLUME_SKY + i, assets->device->linear);
    }
}

void tw_assets_bind_material(const tw_assets *assets, int material) {
    const GladGLContext *gl = &assets->device->gl;
    gl->BindBufferRange(GL_UNIFORM_BUFFER, TW_BLOCK_MATERIAL, assets->materials, material * MATERIAL_STRIDE,
                        MATERIAL_STRIDE);
    for (int slot = 0; slot < TW_SLOT_COUNT; slot++) {
        const tw_texture_use *use = &assets->model->materials[material].textures[slot];
        if (use->image == TW_NONE) continue;
        gl->BindTextureUnit(slot, assets->images[use->image][is_color(slot)].id);
        gl->BindSampler(slot, assets->samplers[use->wrap[0]][use->wrap[1]][use->nearest]);
    }
}

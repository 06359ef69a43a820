#include "post/texture.h"

static bool same_shape(const tw_texture *a, const tw_texture *b) {
    return a->format == b->format && a->width == b->width && a->height == b->height && a->depth == b->depth &&
           a->samples == b->samples && a->levels == b->levels;
}

static GLuint allocate(const GladGLContext *gl, const tw_texture *shape) {
    GLuint id;
    int levels = shape->levels ? shape->levels : 1;
    if (shape->samples) {
        gl->CreateTextures(GL_TEXTURE_2D_MULTISAMPLE, 1, &id);
        gl->TextureStorage2DMultisample(id, shape->samples, shape->format, shape->width, shape->height,
                                        GL_TRUE);
    } else if (shape->depth) {
        gl->CreateTextures(GL_TEXTURE_3D, 1, &id);
        gl->TextureStorage3D(id, levels, shape->format, shape->width, shape->height, shape->depth);
    } else {
        gl->CreateTextures(GL_TEXTURE_2D, 1, &id);
        gl->TextureStorage2D(id, levels, shape->format, shape->width, shape->height);
    }
    return id;
}

bool tw_texture_ensure(tw_device *device, tw_texture *texture, const char *label, tw_texture shape,
                       tw_error *error) {
    const GladGLContext *gl = &device->gl;
    if (texture->id && same_shape(texture, &shape)) return true;
    tw_texture_release(device, texture);
    int limit = device->info.max_size;
    if (shape.width < 1 || shape.height < 1 || shape.width > limit || shape.height > limit)
        return tw_fail(error, TW_ERROR_LIMIT,
                       "%s would be %dx%d, but this device takes 1 to %d pixels a side", label, shape.width,
                       shape.height, limit);

    tw_texture token = {.format = shape.format, .width = 1, .height = 1}; /* will do where nothing is drawn */
    shape.id = allocate(gl, device->pace == TW_PACE_REHEARSAL ? &token : &shape);
    /* Asking the texture, not glGetError, keeps a host's earlier errors from being taken for ours. */
    GLint allocated = GL_FALSE;
    gl->GetTextureParameteriv(shape.id, GL_TEXTURE_IMMUTABLE_FORMAT, &allocated);
    if (!allocated) {
        gl->GetError();
        gl->DeleteTextures(1, &shape.id);
        return tw_fail(error, TW_ERROR_MEMORY, "out of video memory for %s at %dx%d", label, shape.width,
                       shape.height);
    }
    gl->ObjectLabel(GL_TEXTURE, shape.id, -1, label);
    *texture = shape;
    return true;
}

void tw_texture_release(tw_device *device, tw_texture *texture) {
    if (texture->id) device->gl.DeleteTextures(1, &texture->id);
    *texture = (tw_texture){0};
}

static int level_parameter(const GladGLContext *gl, GLuint id, GLenum name) {
    GLint value = 0;
    gl->GetTextureLevelParameteriv(id, 0, name, &value);
    return value;
}

bool tw_texture_describe(tw_device *device, GLuint id, const char *role, tw_texture *texture,
                         tw_error *error) {
    const GladGLContext *gl = &device->gl;
    if (!gl->IsTexture(id))
        return tw_fail(error, TW_ERROR_INVALID, "the %s texture, %u, is not a texture of this context", role,
                       id);
    GLint target = 0;
    gl->GetTextureParameteriv(id, GL_TEXTURE_TARGET, &target);
    if (target != GL_TEXTURE_2D && target != GL_TEXTURE_2D_MULTISAMPLE)
        return tw_fail(
            error, TW_ERROR_INVALID,
            "the %s texture has target 0x%04X; it must be GL_TEXTURE_2D or GL_TEXTURE_2D_MULTISAMPLE", role,
            target);
    *texture = (tw_texture){
        .id = id,
        .format = level_parameter(gl, id, GL_TEXTURE_INTERNAL_FORMAT),
        .width = level_parameter(gl, id, GL_TEXTURE_WIDTH),
        .height = level_parameter(gl, id, GL_TEXTURE_HEIGHT),
        .samples = level_parameter(gl, id, GL_TEXTURE_SAMPLES),
    };
    if (!texture->width || !texture->height)
        return tw_fail(error, TW_ERROR_INVALID, "the %s texture has no storage yet", role);
    int type = level_parameter(gl, id, GL_TEXTURE_RED_TYPE);
    if (type == GL_INT || type == GL_UNSIGNED_INT)
        return tw_fail(error, TW_ERROR_INVALID,
                       "the %s texture has the integer format 0x%04X; it must be float or normalised", role,
                       texture->format);
    return true;
}

#include "engine/sources/scene/shadow.h"

enum { SIZE = 2048 };

static const tw_rect WHOLE = {0, 0, SIZE, SIZE};

static bool casts(const tw_items *items, const tw_item *item) {
    return item->layer != TW_LAYER_WATER && tw_item_material(items, item)->transmission == 0;
}

static bool still_caster(const tw_items *items, const tw_item *item) {
    return !item->moves && casts(items, item);
}

static bool moving_caster(const tw_items *items, const tw_item *item) {
    return item->moves && casts(items, item);
}

/* A parallel projection that just holds the model, with depth 1 towards the sun. */
static mat4s fit(const tw_model *model, vec3s direction, float *texel) {
    mat4s view = glms_look(GLMS_VEC3_ZERO, glms_vec3_negate(direction),
                           fabsf(direction.y) < 0.99f ? GLMS_YUP : GLMS_ZUP);
    tw_box box = tw_box_transform((tw_box){tw_vec3(model->min), tw_vec3(model->max)}, view);
    vec3s size = glms_vec3_adds(glms_vec3_sub(box.max, box.min), 0.02f * tw_box_radius(box) + 1e-12f);
    *texel = fmaxf(size.x, size.y) / SIZE;
    mat4s projection =
        glms_scale(glms_translate_make(V3(0, 0, 0.5f)), V3(2 / size.x, 2 / size.y, 1 / size.z));
    return glms_mat4_mul(glms_translate(projection, glms_vec3_negate(tw_box_centre(box))), view);
}

static void create_objects(tw_shadow *shadow, const GladGLContext *gl) {
    gl->CreateBuffers(1, &shadow->view_buffer);
    gl->CreateSamplers(1, &shadow->sampler);
    static const GLint settings[][2] = {
        {GL_TEXTURE_MIN_FILTER, GL_LINEAR},    {GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE},
        {GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE}, {GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE},
        {GL_TEXTURE_COMPARE_FUNC, GL_GEQUAL},
    };
    for (size_t i = 0; i < TW_COUNT(settings); i++)
        gl->SamplerParameteri(shadow->sampler, settings[i][0], settings[i][1]);
}

static bool ensure(tw_device *device, tw_targets *targets, tw_error *error) {
    tw_targets_desc desc = {"the shadow map", SIZE, SIZE, .formats[TW_ATTACH_DEPTH] = GL_DEPTH_COMPONENT16};
    return tw_targets_ensure(device, targets, &desc, error);
}

static bool draw_still(tw_shadow *shadow, const tw_items *items, tw_selection selection, tw_error *error) {
    tw_device *device = items->assets->device;
    if (!ensure(device, &shadow->still, error)) return false;
    tw_targets_bind(device, &shadow->still, WHOLE);
    tw_targets_clear(device);
    shadow->dirty = WHOLE;
    selection.wanted = still_caster;
    return tw_items_draw(items, &selection, error);
}

static bool draw_moving(tw_shadow *shadow, const tw_items *items, tw_selection selection, tw_error *error) {
    tw_device *device = items->assets->device;
    selection.wanted = moving_caster;
    tw_rect cover = tw_items_cover(items, &selection, SIZE, SIZE, 1), dirty = shadow->dirty;
    if (!cover.width && !shadow->all.framebuffer) return true;
    if (!ensure(device, &shadow->all, error)) return false;
    device->gl.CopyImageSubData(shadow->still.textures[TW_ATTACH_DEPTH].id, GL_TEXTURE_2D, 0, dirty.x,
                                dirty.y, 0, shadow->all.textures[TW_ATTACH_DEPTH].id, GL_TEXTURE_2D, 0,
                                dirty.x, dirty.y, 0, dirty.width, dirty.height, 1);
    shadow->dirty = cover;
    tw_targets_bind(device, &shadow->all, WHOLE);
    return tw_items_draw(items, &selection, error);
}

bool tw_shadow_update(tw_shadow *shadow, const tw_items *items, tw_lighting_block *lighting, bool enabled,
                      tw_error *error) {
    const GladGLContext *gl = &items->assets->device->gl;
    if (!shadow->sampler) create_objects(shadow, gl);
    gl->BindSampler(TW_UNIT_SHADOW, shadow->sampler);
    if (!enabled) {
        /* Everything lies outside the map, where it is lit. */
        lighting->shadow_matrix = (mat4s){.m30 = 2};
        return true;
    }
    tw_view_block view = {.to_clip =
                              fit(items->assets->model, lighting->sun_direction, &lighting->shadow_texel)};
    mat4s clip_to_uv = glms_scale(glms_translate_make(V3(0.5f, 0.5f, 0)), V3(0.5f, -0.5f, 1));
    lighting->shadow_matrix = glms_mat4_mul(clip_to_uv, view.to_clip);
    gl->NamedBufferData(shadow->view_buffer, sizeof view, &view, GL_STREAM_DRAW);
    gl->BindBufferBase(GL_UNIFORM_BUFFER, TW_BLOCK_VIEW, shadow->view_buffer);

    tw_selection selection = {.frustum = view.to_clip, .depth_only = true, .both_sides = true};
    gl->Enable(GL_DEPTH_CLAMP); /* what stands outside the bounds still casts */
    gl->DepthFunc(GL_GEQUAL);
    bool ok = (glms_vec3_eqv(shadow->direction, lighting->sun_direction) ||
               draw_still(shadow, items, selection, error)) &&
              draw_moving(shadow, items, selection, error);
    gl->Disable(GL_DEPTH_CLAMP);
    shadow->direction = ok ? lighting->sun_direction : GLMS_VEC3_ZERO;
    const tw_targets *map = shadow->all.framebuffer ? &shadow->all : &shadow->still;
    gl->BindTextureUnit(TW_UNIT_SHADOW, map->textures[TW_ATTACH_DEPTH].id);
    return ok;
}

void tw_shadow_release(tw_shadow *shadow, tw_device *device) {
    tw_targets_release(device, &shadow->still);
    tw_targets_release(device, &shadow->all);
    device->gl.DeleteSamplers(1, &shadow->sampler);
    device->gl.DeleteBuffers(1, &shadow->view_buffer);
}

/* A frame is: shadows, the water's mirror image, depth, opaque surfaces and sky, a copy of those, then water
 * and sorted surfaces. Depth comes first so that each pixel is shaded once, by a shader that never discards.
 */
#include "engine/sources/scene/canvas.h"

#include <stdlib.h>

#include "engine/sources/scene/lighting.h"
#include "engine/sources/scene/shadow.h"
#include "engine/sources/scene/variants.h"
#include "post/status.h"

enum { BLUR_LEVELS = 7 }; /* of the opaque copy, for rough glass */

struct tw_canvas {
    tw_assets *assets;
    float exposure;
    bool moves, has_sorted, has_glass;
    tw_items items;
    tw_lighting lighting;
    tw_shadow shadow;
    tw_targets main, mirror, opaque;
    GLuint lighting_buffer, view_buffer;

    /* Of the frame being drawn. */
    const tw_draw *draw;
    tw_view_block view;
    tw_rect whole, water;
};

tw_canvas *tw_canvas_create(tw_assets *assets, float exposure, tw_error *error) {
    tw_canvas *canvas = calloc(1, sizeof *canvas);
    if (!canvas) {
        tw_fail(error, TW_ERROR_MEMORY, "out of memory for a scene");
        return NULL;
    }
    canvas->assets = assets;
    canvas->exposure = exposure;
    assets->device->gl.CreateBuffers(1, &canvas->lighting_buffer);
    assets->device->gl.CreateBuffers(1, &canvas->view_buffer);
    if (!tw_items_create(&canvas->items, assets, error)) {
        tw_canvas_destroy(canvas);
        return NULL;
    }
    for (const tw_item *item = canvas->items.list; item < canvas->items.list + canvas->items.count; item++) {
        canvas->moves |= item->moves;
        canvas->has_sorted |= item->layer == TW_LAYER_SORTED;
        canvas->has_glass |=
            item->layer == TW_LAYER_SORTED && tw_item_material(&canvas->items, item)->transmission > 0;
    }
    return canvas;
}

void tw_canvas_destroy(tw_canvas *canvas) {
    if (!canvas) return;
    tw_device *device = canvas->assets->device;
    tw_items_destroy(&canvas->items);
    tw_lighting_release(&canvas->lighting, device);
    tw_shadow_release(&canvas->shadow, device);
    tw_targets_release(device, &canvas->main);
    tw_targets_release(device, &canvas->mirror);
    tw_targets_release(device, &canvas->opaque);
    device->gl.DeleteBuffers(2, (GLuint[]){canvas->lighting_buffer, canvas->view_buffer});
    free(canvas);
}

static bool is_opaque(const tw_items *items, const tw_item *item) {
    (void)items;
    return item->layer == TW_LAYER_OPAQUE;
}

static bool is_above_water(const tw_items *items, const tw_item *item) {
    return is_opaque(items, item) && item->bounds.max.y > items->assets->setting->water.height + 1e-3f;
}

static bool is_water(const tw_items *items, const tw_item *item) {
    (void)items;
    return item->layer == TW_LAYER_WATER;
}

static bool is_sorted(const tw_items *items, const tw_item *item) {
    (void)items;
    return item->layer == TW_LAYER_SORTED;
}

static void upload_block(const GladGLContext *gl, GLuint binding, GLuint buffer, const void *block,
                         size_t size) {
    gl->NamedBufferData(buffer, (GLsizeiptr)size, block, GL_STREAM_DRAW);
    gl->BindBufferBase(GL_UNIFORM_BUFFER, binding, buffer);
}

static void set_writes(const GladGLContext *gl, bool color, bool depth, GLenum depth_test) {
    gl->ColorMask(color, color, color, color);
    gl->DepthMask(depth);
    gl->DepthFunc(depth_test);
}

static bool ensure_targets(tw_canvas *canvas, tw_targets *targets, int samples, tw_error *error) {
    /* The mirror needs only colour and depth, but llvmpipe compiles a shader again for other attachments. */
    bool all = targets == &canvas->main || canvas->assets->device->info.software;
    bool water = canvas->assets->setting->water.material != TW_NONE;
    tw_targets_desc desc = {"the scene", canvas->whole.width, canvas->whole.height, samples,
                            .formats = {GL_RGBA16F, all && (water || canvas->moves) ? GL_RG16F : 0,
                                        all && (water || canvas->has_sorted) ? GL_R8 : 0,
                                        GL_DEPTH_COMPONENT32F}};
    return tw_targets_ensure(canvas->assets->device, targets, &desc, error);
}

static bool draw_sky(tw_canvas *canvas, tw_error *error) {
    tw_device *device = canvas->assets->device;
    bool picture = canvas->draw->scene->environment;
    tw_program_desc desc = {
        .files = tw_scene_shaders,
        .vertex = "sky.glsl",
        .fragment = "sky.glsl",
        .defines = {{"PICTURE", picture},
                    {"CLOUDS", !picture && canvas->assets->setting->clouds.image != TW_NONE}},
    };
    const tw_program *program = tw_program_get(device, &desc, error);
    if (!program) return false;
    device->gl.UseProgram(program->id);
    device->gl.Disable(GL_CULL_FACE);
    device->gl.DrawArrays(GL_TRIANGLES, 0, 3);
    return true;
}

static bool draw_opaque(tw_canvas *canvas, const tw_view_block *view, tw_selection selection, bool sky,
                        tw_error *error) {
    const GladGLContext *gl = &canvas->assets->device->gl;
    upload_block(gl, TW_BLOCK_VIEW, canvas->view_buffer, view, sizeof *view);
    tw_targets_clear(canvas->assets->device);
    set_writes(gl, false, true, GL_GEQUAL);
    selection.depth_only = true;
    if (!tw_items_draw(&canvas->items, &selection, error)) return false;
    set_writes(gl, true, false, GL_EQUAL);
    selection.depth_only = false;
    return tw_items_draw(&canvas->items, &selection, error) && (!sky || draw_sky(canvas, error));
}

/* Maps the part of clip space that a rectangle of pixels shows onto the whole. */
static mat4s zoom_to(tw_rect part, tw_rect whole) {
    mat4s zoom = glms_scale_make(V3((float)whole.width / part.width, (float)whole.height / part.height, 1));
    zoom.m30 = (float)(whole.width - 2 * part.x - part.width) / part.width;
    zoom.m31 = (float)(2 * part.y + part.height - whole.height) / part.height;
    return zoom;
}

static bool draw_mirror(tw_canvas *canvas, tw_error *error) {
    mat4s flip = glms_scale_make(V3(1, -1, 1));
    flip.m31 = 2 * canvas->assets->setting->water.height;
    tw_view_block view = canvas->view;
    view.to_clip = glms_mat4_mul(view.to_clip, flip);
    view.from_clip = glms_mat4_mul(flip, view.from_clip);
    view.eye = glms_mat4_mulv(flip, view.eye);
    view.coverage_samples = 0;
    tw_selection selection = {glms_mat4_mul(zoom_to(canvas->water, canvas->whole), view.to_clip),
                              is_above_water, .mirrored = true};
    if (!ensure_targets(canvas, &canvas->mirror, 0, error)) return false;
    tw_targets_bind(canvas->assets->device, &canvas->mirror, canvas->water);
    return draw_opaque(canvas, &view, selection, true, error);
}

static void bind_texture(const GladGLContext *gl, GLuint unit, const tw_targets *targets, int attachment,
                         GLuint sampler) {
    gl->BindTextureUnit(unit, targets->textures[attachment].id);
    gl->BindSampler(unit, sampler);
}

static bool copy_opaque(tw_canvas *canvas, tw_rect area, tw_error *error) {
    tw_device *device = canvas->assets->device;
    const GladGLContext *gl = &device->gl;
    tw_targets_desc desc = {"the opaque copy", canvas->whole.width, canvas->whole.height,
                            .formats = {GL_RGBA16F, [TW_ATTACH_DEPTH] = GL_DEPTH_COMPONENT32F}};
    if (canvas->has_glass)
        desc.color_levels = (int)fmin(BLUR_LEVELS, 1 + log2(fmax(desc.width, desc.height)));
    if (!tw_targets_ensure(device, &canvas->opaque, &desc, error)) return false;
    int right = area.x + area.width, bottom = area.y + area.height;
    gl->BlitNamedFramebuffer(canvas->main.framebuffer, canvas->opaque.framebuffer, area.x, area.y, right,
                             bottom, area.x, area.y, right, bottom, GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT,
                             GL_NEAREST);
    if (canvas->has_glass) gl->GenerateTextureMipmap(canvas->opaque.textures[TW_ATTACH_COLOR].id);
    GLuint blurring = canvas->assets->samplers[TW_WRAP_CLAMP][TW_WRAP_CLAMP][0];
    bind_texture(gl, TW_UNIT_OPAQUE, &canvas->opaque, TW_ATTACH_COLOR,
                 canvas->has_glass ? blurring : device->linear);
    bind_texture(gl, TW_UNIT_OPAQUE_DEPTH, &canvas->opaque, TW_ATTACH_DEPTH, device->nearest);
    bind_texture(gl, TW_UNIT_MIRROR, &canvas->mirror, TW_ATTACH_COLOR, device->linear);
    bind_texture(gl, TW_UNIT_MIRROR_DEPTH, &canvas->mirror, TW_ATTACH_DEPTH, device->nearest);
    return true;
}

static bool draw_sorted(tw_canvas *canvas, tw_error *error) {
    const GladGLContext *gl = &canvas->assets->device->gl;
    const tw_items *items = &canvas->items;
    tw_selection color = {.frustum = canvas->view.to_clip, .wanted = is_sorted}, depth = color;
    depth.depth_only = true;
    gl->Enable(GL_BLEND);
    gl->BlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    for (const tw_item *item = items->list; item < items->list + items->count; item++) {
        if (!tw_item_selected(items, item, &color)) continue;
        set_writes(gl, false, true, GL_GEQUAL);
        if (!tw_item_draw(items, item, &depth, error)) return false;
        set_writes(gl, true, false,
                   tw_item_material(items, item)->alpha_mode == TW_ALPHA_BLEND ? GL_GEQUAL : GL_EQUAL);
        if (!tw_item_draw(items, item, &color, error)) return false;
    }
    return true;
}

static bool draw_refractive(tw_canvas *canvas, tw_error *error) {
    tw_rect copied = canvas->has_glass ? canvas->whole : canvas->water;
    if (copied.width && !copy_opaque(canvas, copied, error)) return false;
    set_writes(&canvas->assets->device->gl, true, true, GL_GEQUAL);
    tw_selection water = {.frustum = canvas->view.to_clip, .wanted = is_water};
    return (!canvas->water.width || tw_items_draw(&canvas->items, &water, error)) &&
           draw_sorted(canvas, error);
}

static void aim(const tw_canvas *canvas, const tw_camera *camera, float view[16], float projection[16]) {
    const tw_model *model = canvas->assets->model;
    tw_box bounds = {tw_vec3(model->min), tw_vec3(model->max)};
    tw_camera_view(camera, view);
    tw_camera_projection(camera, canvas->draw->aspect, tw_box_centre(bounds).raw,
                         fmaxf(tw_box_radius(bounds), 1e-9f), projection);
}

/* Sharper textures offset the classic modes' blur, and upscaling fills more pixels than are drawn. */
static float mip_bias(const tw_post_params *params) {
    if (params->taa.mode == TW_TAA_OFF) return 0;
    return (params->taa.mode == TW_TAA_ADAPTIVE ? 0 : -0.5f) +
           (params->taa.upscale ? log2f(fminf(params->render.scale, 1)) : 0);
}

static void set_view(tw_canvas *canvas, int samples, tw_frame *frame) {
    const tw_draw *draw = canvas->draw;
    const tw_plan *plan = &draw->plan;
    float view[16], projection[16];
    aim(canvas, &draw->previous_camera, view, projection);
    canvas->view = (tw_view_block){
        .previous_to_clip = glms_mat4_mul(tw_mat4(projection), tw_mat4(view)),
        .eye = glms_vec4(tw_vec3(draw->camera.position), 1),
        .size = {(float)plan->width, (float)plan->height},
        .jitter = {plan->jitter[0], plan->jitter[1]},
        .mip_bias = mip_bias(plan->params),
        .coverage_samples = plan->params->render.alpha_to_coverage ? samples : 0,
    };
    aim(canvas, &draw->camera, frame->view, frame->projection);
    if (draw->camera.ortho_height > 0)
        canvas->view.eye = (vec4s){{frame->view[2], frame->view[6], frame->view[10], 0}};
    memcpy(projection, frame->projection, sizeof projection);
    tw_jitter_projection(plan->jitter, plan->width, plan->height, projection);
    canvas->view.to_clip = glms_mat4_mul(tw_mat4(projection), tw_mat4(frame->view));
    canvas->view.from_clip =
        glms_mat4_mul(glms_mat4_inv(tw_mat4(frame->view)), glms_mat4_inv(tw_mat4(projection)));
}

static void find_water(tw_canvas *canvas) {
    tw_selection selection = {.frustum = canvas->view.to_clip, .wanted = is_water};
    tw_rect whole = canvas->whole;
    tw_rect r = canvas->water =
        tw_items_cover(&canvas->items, &selection, whole.width, whole.height, 2 + whole.height / 100);
    canvas->view.copied =
        (vec4s){{(r.x + 0.51f) / whole.width, (r.y + 0.51f) / whole.height,
                 (r.x + r.width - 0.51f) / whole.width, (r.y + r.height - 0.51f) / whole.height}};
}

static bool draw_light(tw_canvas *canvas, tw_error *error) {
    const tw_draw *draw = canvas->draw;
    tw_lighting_block block;
    if (!tw_lighting_update(&canvas->lighting, &canvas->items, draw->scene, canvas->exposure, &block,
                            error) ||
        !tw_shadow_update(&canvas->shadow, &canvas->items, &block,
                          draw->scene->shadows && tw_luma(block.sun_color) > 0, error))
        return false;
    block.time = (float)fmod(draw->plan.time, 3600);
    block.elapsed = (float)fabs(draw->plan.time - draw->plan.previous_time);
    upload_block(&draw->device->gl, TW_BLOCK_LIGHTING, canvas->lighting_buffer, &block, sizeof block);
    return true;
}

static bool draw_main(tw_canvas *canvas, tw_error *error) {
    tw_targets_bind(canvas->assets->device, &canvas->main, canvas->whole);
    tw_selection selection = {.frustum = canvas->view.to_clip, .wanted = is_opaque};
    return draw_opaque(canvas, &canvas->view, selection, canvas->draw->scene->background, error);
}

static bool timed(tw_canvas *canvas, const char *name, bool (*pass)(tw_canvas *, tw_error *),
                  tw_error *error) {
    tw_post_begin_section(canvas->draw->post, name);
    bool ok = pass(canvas, error);
    tw_post_end_section(canvas->draw->post);
    return ok;
}

static void restore_state(const GladGLContext *gl) {
    static const GLenum switches[] = {GL_DEPTH_TEST, GL_CULL_FACE, GL_BLEND, GL_SCISSOR_TEST,
                                      GL_TEXTURE_CUBE_MAP_SEAMLESS};
    for (size_t i = 0; i < TW_COUNT(switches); i++)
        gl->Disable(switches[i]);
    set_writes(gl, true, true, GL_LESS);
    gl->BlendFunc(GL_ONE, GL_ZERO);
    gl->FrontFace(GL_CCW);
    gl->ClipControl(GL_LOWER_LEFT, GL_NEGATIVE_ONE_TO_ONE);
    gl->BindFramebuffer(GL_FRAMEBUFFER, 0);
    gl->BindVertexArray(0);
    gl->BindTextures(0, TW_UNIT_COUNT, NULL);
    gl->BindSamplers(0, TW_UNIT_COUNT, NULL);
}

bool tw_canvas_draw(tw_canvas *canvas, const tw_draw *draw, tw_frame *frame, tw_error *error) {
    const GladGLContext *gl = &draw->device->gl;
    const tw_plan *plan = &draw->plan;
    /* A device without the count that was asked for gives the next one up, so ask it. */
    int samples =
        plan->params->render.msaa > 1 ? (int)fmin(plan->params->render.msaa, draw->device->info.max_msaa) : 0;
    canvas->draw = draw;
    canvas->whole = (tw_rect){0, 0, plan->width, plan->height};
    if (!ensure_targets(canvas, &canvas->main, samples, error)) return false;
    const tw_texture *textures = canvas->main.textures;
    if (samples)
        gl->GetTextureLevelParameteriv(textures[TW_ATTACH_COLOR].id, 0, GL_TEXTURE_SAMPLES, &samples);

    *frame = (tw_frame){
        .color = textures[TW_ATTACH_COLOR].id,
        .depth = textures[TW_ATTACH_DEPTH].id,
        .motion = textures[TW_ATTACH_MOTION].id,
        .reactive = textures[TW_ATTACH_REACTIVE].id,
        .reversed_depth = true,
        .depth_zero_to_one = true,
        .has_camera = true,
        .jitter = {plan->jitter[0], plan->jitter[1]},
    };
    set_view(canvas, samples, frame);
    tw_items_update(&canvas->items, plan, tw_mat4(frame->view),
                    canvas->exposure * draw->scene->lamp_intensity, tw_sun_light(canvas->assets->model));
    find_water(canvas);

    gl->ClipControl(GL_UPPER_LEFT, GL_ZERO_TO_ONE);
    gl->Enable(GL_DEPTH_TEST);
    gl->Enable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
    tw_assets_bind(canvas->assets);
    bool ok = timed(canvas, "scene.shadow", draw_light, error) &&
              (!canvas->water.width || timed(canvas, "scene.mirror", draw_mirror, error)) &&
              timed(canvas, "scene.opaque", draw_main, error) &&
              (!(canvas->water.width || canvas->has_sorted) ||
               timed(canvas, "scene.transparent", draw_refractive, error));
    restore_state(gl);
    return ok;
}

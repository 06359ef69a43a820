#include "engine/sources/scene/lighting.h"

#include "image/hash.h"

int tw_sun_light(const tw_model *model) {
    for (int i = 0; i < model->light_count; i++)
        if (model->lights[i].kind == TW_LIGHT_DIRECTIONAL) return i;
    return TW_NONE;
}

static bool upload(tw_lighting *lighting, tw_device *device, const tw_environment *environment,
                   tw_error *error) {
    const GladGLContext *gl = &device->gl;
    memcpy(lighting->harmonics, environment->harmonics, sizeof lighting->harmonics);
    memcpy(lighting->horizon, environment->horizon, sizeof lighting->horizon);
    gl->DeleteTextures(1, &lighting->reflections);
    gl->CreateTextures(GL_TEXTURE_CUBE_MAP, 1, &lighting->reflections);
    gl->ObjectLabel(GL_TEXTURE, lighting->reflections, -1, "reflections");
    gl->TextureStorage2D(lighting->reflections, TW_ENVIRONMENT_LEVELS, GL_RGBA16F, environment->size,
                         environment->size);
    gl->TextureParameteri(lighting->reflections, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    for (int level = 0, size = environment->size; level < TW_ENVIRONMENT_LEVELS; level++, size /= 2)
        gl->TextureSubImage3D(lighting->reflections, level, 0, 0, 0, size, size, 6, GL_RGB, GL_FLOAT,
                              environment->levels[level]);

    const tw_image *picture = &environment->picture;
    tw_texture_release(device, &lighting->picture);
    if (!picture->pixels) return true;
    tw_texture shape = {.format = GL_RGBA16F, .width = picture->width, .height = picture->height};
    if (!tw_texture_ensure(device, &lighting->picture, "the environment", shape, error)) return false;
    gl->TextureSubImage2D(lighting->picture.id, 0, 0, 0, shape.width, shape.height, GL_RGBA, GL_HALF_FLOAT,
                          picture->pixels);
    gl->TextureParameteri(lighting->picture.id, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    gl->TextureParameteri(lighting->picture.id, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    return true;
}

static bool ensure(tw_lighting *lighting, tw_device *device, const tw_environment *given, const tw_sky *sky,
                   tw_error *error) {
    uint64_t key = given ? given->hash : tw_hash(sky, sizeof *sky, 0);
    if (lighting->key == key) return true;
    tw_environment *own = given ? NULL : tw_environment_of_sky(sky, error);
    bool ok = (given || own) && upload(lighting, device, given ? given : own, error);
    tw_environment_free(own);
    lighting->key = ok ? key : 0;
    return ok;
}

static void move_sun(tw_sky *sky, const tw_scene_params *params) {
    sky->sun_azimuth += params->sun_azimuth;
    sky->sun_elevation = glm_clamp(sky->sun_elevation + params->sun_elevation, -90, 90);
}

/* The sun of the file, else of the user's environment, else of the scene's own sky. */
static void place_sun(const tw_items *items, const tw_scene_params *params, float exposure,
                      tw_lighting_block *block) {
    const tw_model *model = items->assets->model;
    const tw_environment *given = params->environment;
    tw_sky sky = items->assets->setting->sky;
    vec3s color = tw_vec3(sky.sun);
    int light = tw_sun_light(model);
    if (light != TW_NONE) {
        vec3s back = glms_vec3_normalize(tw_vec3(items->pose.world[model->lights[light].node] + 8));
        color =
            glms_vec3_scale(tw_vec3(model->lights[light].color), exposure * items->pose.light_gains[light]);
        sky.sun_azimuth = glm_deg(atan2f(back.x, -back.z));
        sky.sun_elevation = glm_deg(asinf(glm_clamp(back.y, -1, 1)));
    } else if (given) {
        color = glms_vec3_scale(tw_vec3(given->sun), params->environment_intensity);
        sky.sun_azimuth = given->sun_azimuth;
        sky.sun_elevation = given->sun_elevation;
    }
    move_sun(&sky, params);
    if (light == TW_NONE) sky.sun_azimuth += params->environment_rotation;
    float risen = light == TW_NONE && !given ? glm_smoothstep(-2, 2, sky.sun_elevation) : 1;
    block->sun_direction = tw_direction(sky.sun_azimuth, sky.sun_elevation);
    block->sun_color =
        glms_vec3_scale(glms_vec3_mul(color, tw_vec3(params->sun_color)), risen * params->sun_intensity);
}

static void bind(const tw_lighting *lighting, const tw_assets *assets) {
    const GladGLContext *gl = &assets->device->gl;
    int clouds = assets->setting->clouds.image;
    bool cloudy = !lighting->picture.id && clouds != TW_NONE;
    gl->BindTextureUnit(TW_UNIT_REFLECTIONS, lighting->reflections);
    gl->BindSampler(TW_UNIT_REFLECTIONS, 0);
    gl->BindTextureUnit(TW_UNIT_BACKDROP, cloudy ? assets->images[clouds][0].id : lighting->picture.id);
    gl->BindSampler(TW_UNIT_BACKDROP, cloudy ? assets->samplers[TW_WRAP_REPEAT][TW_WRAP_REPEAT][0] : 0);
}

bool tw_lighting_update(tw_lighting *lighting, const tw_items *items, const tw_scene_params *params,
                        float exposure, tw_lighting_block *block, tw_error *error) {
    const tw_assets *assets = items->assets;
    const tw_setting *setting = assets->setting;
    const tw_texture *volume = &assets->volume[0];
    tw_sky sky = setting->sky;
    move_sun(&sky, params);
    if (!ensure(lighting, assets->device, params->environment, &sky, error)) return false;
    bind(lighting, assets);

    float gain = params->environment_intensity, turn = glm_rad(params->environment_rotation);
    *block = (tw_lighting_block){
        .sky_gain = gain,
        .sky_turn = {cosf(turn), sinf(turn)},
        .haze_color = glms_vec3_scale(tw_vec3(lighting->horizon), gain),
        .haze = setting->haze * params->haze,
        .volume_origin = tw_vec3(assets->model->min),
        .volume_cell = setting->cell_size,
        .lamp_gain = params->lamp_intensity,
        .lamp_radius = setting->lamp_radius,
        .emissive_gain = params->emissive_intensity,
        .cloud_lit = tw_vec3(setting->clouds.lit),
        .cloud_shaded = tw_vec3(setting->clouds.shaded),
        .cloud_cover = setting->clouds.cover,
        .absorption = tw_vec3(setting->water.absorption),
    };
    if (volume->id)
        block->volume_scale = glms_vec3_divs(
            V3(1.0f / volume->width, 1.0f / volume->height, 1.0f / volume->depth), setting->cell_size);
    for (int i = 0; i < 9; i++)
        block->harmonics[i] = glms_vec4(glms_vec3_scale(tw_vec3(lighting->harmonics[i]), gain), 0);
    place_sun(items, params, exposure, block);
    return true;
}

void tw_lighting_release(tw_lighting *lighting, tw_device *device) {
    device->gl.DeleteTextures(1, &lighting->reflections);
    tw_texture_release(device, &lighting->picture);
}

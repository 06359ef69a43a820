#include "engine/sources/scene/environment.h"

#include <stdlib.h>

#include "engine/sources/scene/prefilter.h"
#include "image/convert.h"
#include "image/decode.h"
#include "image/hash.h"

enum { SKY_HEIGHT = 128, LIGHT_HEIGHT = 512, MAX_BACKGROUND_HEIGHT = 2048 };

static const float SUN_CONE = 0.9945f; /* the cosine of 6 degrees */
static const float SUN_CONTRAST = 16;  /* times the mean luma: above this, light belongs to the sun */

static tw_environment *create(tw_error *error) {
    tw_environment *environment = calloc(1, sizeof *environment);
    if (!environment) tw_fail(error, TW_ERROR_MEMORY, "out of memory for an environment");
    return environment;
}

void tw_environment_free(tw_environment *environment) {
    if (!environment) return;
    tw_image_free(&environment->picture);
    for (int level = 0; level < TW_ENVIRONMENT_LEVELS; level++)
        free(environment->levels[level]);
    free(environment);
}

static vec3s sky_radiance(const tw_sky *sky, vec3s sun, vec3s direction) {
    float up = fmaxf(direction.y, 0), sunward = 0.5f + 0.5f * glms_vec3_dot(direction, sun);
    vec3s air = glms_vec3_mix(tw_vec3(sky->zenith), tw_vec3(sky->horizon), expf(-4 * up));
    float glow = sunward * sunward * expf(-11 * up * up - 1.5f * up);
    air = glms_vec3_mix(air, tw_vec3(sky->glow), glow);
    return glms_vec3_mix(tw_vec3(sky->ground), air, expf(7 * fminf(direction.y, 0)));
}

tw_environment *tw_environment_of_sky(const tw_sky *sky, tw_error *error) {
    tw_environment *environment = create(error);
    tw_image radiance = {.width = 2 * SKY_HEIGHT, .height = SKY_HEIGHT, .channels = 3, .type = TW_F32};
    bool ok = environment && tw_image_alloc(&radiance, error);
    if (ok) {
        tw_panorama panorama = {SKY_HEIGHT, radiance.pixels};
        vec3s sun = tw_direction(sky->sun_azimuth, sky->sun_elevation);
        for (int y = 0; y < radiance.height; y++)
            for (int x = 0; x < radiance.width; x++)
                panorama.texels[y * radiance.width + x] =
                    sky_radiance(sky, sun, tw_panorama_direction(&panorama, x, y));
        ok = tw_prefilter(&panorama, environment, error);
    }
    tw_image_free(&radiance);
    if (ok) return environment;
    tw_environment_free(environment);
    return NULL;
}

/* Moves the excess light around the brightest texel out of the panorama and into the sun. */
static void extract_sun(tw_panorama *panorama, tw_environment *environment) {
    int width = 2 * panorama->height, count = width * panorama->height, brightest = 0;
    double mean = 0;
    for (int y = 0; y < panorama->height; y++) {
        float share = tw_panorama_solid_angle(panorama, y) / (4 * GLM_PIf);
        for (int i = y * width; i < (y + 1) * width; i++) {
            panorama->texels[i] = glms_vec3_clamp(panorama->texels[i], 0, 60000);
            mean += tw_luma(panorama->texels[i]) * share;
            if (tw_luma(panorama->texels[i]) > tw_luma(panorama->texels[brightest])) brightest = i;
        }
    }
    vec3s sun = tw_panorama_direction(panorama, brightest % width, brightest / width);
    float ceiling = SUN_CONTRAST * (float)mean;
    for (int i = 0; i < count; i++) {
        vec3s *texel = &panorama->texels[i];
        float luma = tw_luma(*texel);
        if (luma <= ceiling ||
            glms_vec3_dot(sun, tw_panorama_direction(panorama, i % width, i / width)) < SUN_CONE)
            continue;
        float excess = 1 - ceiling / luma;
        glm_vec3_muladds(texel->raw, excess * tw_panorama_solid_angle(panorama, i / width), environment->sun);
        *texel = glms_vec3_scale(*texel, 1 - excess);
    }
    environment->sun_azimuth = glm_deg(atan2f(sun.x, -sun.z));
    environment->sun_elevation = glm_deg(asinf(sun.y));
}

/* A copy with another height, type and number of channels, twice as wide as it is high. */
static bool reshape(const tw_image *in, int height, tw_sample_type type, int channels, tw_image *out,
                    tw_error *error) {
    tw_image resized = {0};
    bool ok = tw_image_resize(in, 2 * height, height, &resized, error) &&
              tw_image_convert(&resized, type, channels, out, error);
    tw_image_free(&resized);
    return ok;
}

static bool prepare(const tw_image *file, const char *path, tw_environment *environment, tw_error *error) {
    if (fabs(file->width / (2.0 * file->height) - 1) > 0.1)
        return tw_fail(error, TW_ERROR_INVALID,
                       "%s is %dx%d, but an environment must be equirectangular: twice as wide as it is high",
                       path, file->width, file->height);
    int height = file->height < MAX_BACKGROUND_HEIGHT ? file->height : MAX_BACKGROUND_HEIGHT;
    tw_image light = {0};
    bool ok = reshape(file, height, TW_F16, 4, &environment->picture, error) &&
              reshape(file, LIGHT_HEIGHT, TW_F32, 3, &light, error);
    if (ok) {
        tw_panorama panorama = {LIGHT_HEIGHT, light.pixels};
        environment->hash = tw_hash(environment->picture.pixels, tw_image_size(&environment->picture), 0);
        extract_sun(&panorama, environment);
        ok = tw_prefilter(&panorama, environment, error);
    }
    tw_image_free(&light);
    return ok;
}

tw_environment *tw_environment_load(const char *path, tw_error *error) {
    tw_environment *environment = create(error);
    tw_image file = {0};
    bool ok =
        environment && tw_image_load(path, &file, NULL, error) && prepare(&file, path, environment, error);
    tw_image_free(&file);
    if (ok) return environment;
    tw_environment_free(environment);
    return NULL;
}

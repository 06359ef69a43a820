/* A shot's camera, and the JSON that moves it. */
#include <math.h>
#include <string.h>

#include "engine/json.h"
#include "engine/names.h"
#include "engine/shot.h"

static const double far_away = 1e9;

bool tw_shot_camera(const tw_shot *shot, tw_camera *camera) {
    const tw_source *source = shot->source;
    if (!source || !source->ops->camera) return false;
    float aspect = shot->height ? (float)shot->width / (float)shot->height : 16.0f / 9;
    *camera = shot->viewpoint.fixed ? shot->viewpoint.camera
                                    : source->ops->camera(source, shot->viewpoint.index,
                                                          (double)shot->frame / TW_FRAME_RATE, aspect);
    return true;
}

static bool choose_named(tw_shot *shot, const cJSON *name, tw_error *error) {
    const char *const *names = shot->source->cameras;
    tw_nearest nearest = {.typed = cJSON_IsString(name) ? name->valuestring : ""};
    for (int i = 0; names[i]; i++) {
        if (!strcmp(names[i], nearest.typed)) return shot->viewpoint = (tw_viewpoint){.index = i}, true;
        tw_nearest_offer(&nearest, names[i]);
    }
    char list[300];
    return tw_fail(error, TW_ERROR_INVALID, "camera name must be one of %s%s",
                   tw_names_join(names, list, sizeof list), tw_nearest_hint(&nearest));
}

/* Leaves `out` alone if the field is absent. */
static bool read_field(const cJSON *object, const char *key, float *out, int count, double low, double high,
                       tw_error *error) {
    const cJSON *field = cJSON_GetObjectItemCaseSensitive(object, key);
    if (!field) return true;
    double numbers[3] = {field->valuedouble};
    bool valid = count == 1 ? cJSON_IsNumber(field) : tw_json_numbers(field, numbers, count);
    for (int i = 0; valid && i < count; i++) {
        valid = numbers[i] >= low && numbers[i] <= high;
        out[i] = (float)numbers[i];
    }
    static const char *const nouns[] = {"a number", "two numbers, each", "three numbers, each"};
    return valid || tw_fail(error, TW_ERROR_INVALID, "camera %s must be %s in %g..%g", key, nouns[count - 1],
                            low, high);
}

static float length(float x, float y, float z) {
    return sqrtf(x * x + y * y + z * z);
}

static bool check_pose(const tw_camera *camera, tw_error *error) {
    const float *from = camera->position, *to = camera->target, *up = camera->up;
    float distance = length(to[0] - from[0], to[1] - from[1], to[2] - from[2]);
    if (!(distance > 1e-6f))
        return tw_fail(error, TW_ERROR_INVALID, "camera position and target must differ");
    if (!(length(up[0], up[1], up[2]) > 1e-6f))
        return tw_fail(error, TW_ERROR_INVALID, "camera up must not be zero");
    return (distance + length(to[0], to[1], to[2]) + camera->ortho_height < 10 * far_away) ||
           tw_fail(error, TW_ERROR_INVALID, "the camera would be farther than %g from the origin", far_away);
}

static bool move(tw_camera *camera, const cJSON *json, tw_error *error) {
    float orbit[2] = {0}, pan[2] = {0}, dolly = 1, fly[3] = {0};
    bool valid = read_field(json, "position", camera->position, 3, -far_away, far_away, error) &&
                 read_field(json, "target", camera->target, 3, -far_away, far_away, error) &&
                 read_field(json, "up", camera->up, 3, -far_away, far_away, error) &&
                 read_field(json, "fov", &camera->fov, 1, 1, 170, error) &&
                 read_field(json, "ortho_height", &camera->ortho_height, 1, 0, far_away, error) &&
                 read_field(json, "orbit", orbit, 2, -36000, 36000, error) &&
                 read_field(json, "pan", pan, 2, -1000, 1000, error) &&
                 read_field(json, "dolly", &dolly, 1, 0.001, 1000, error) &&
                 read_field(json, "fly", fly, 3, -far_away, far_away, error) && check_pose(camera, error);
    if (!valid) return false;
    if (orbit[0] != 0 || orbit[1] != 0) tw_camera_orbit(camera, orbit[0], orbit[1]);
    tw_camera_pan(camera, pan[0], pan[1]);
    if (dolly != 1) tw_camera_dolly(camera, dolly);
    tw_camera_fly(camera, fly);
    return check_pose(camera, error);
}

bool tw_shot_aim(tw_shot *shot, const cJSON *camera, tw_error *error) {
    static const char *const keys[] = {"name",  "position", "target", "up",  "fov", "ortho_height",
                                       "orbit", "pan",      "dolly",  "fly", NULL};
    if (!tw_json_check_keys(camera, "camera", keys, error)) return false;
    if (!shot->source || !shot->source->ops->camera)
        return tw_fail(error, TW_ERROR_UNSUPPORTED, "this source has no camera to move");

    tw_shot aimed = *shot;
    const cJSON *name = cJSON_GetObjectItemCaseSensitive(camera, "name");
    if (name && !choose_named(&aimed, name, error)) return false;
    if (cJSON_GetArraySize(camera) > (name != NULL)) {
        tw_shot_camera(&aimed, &aimed.viewpoint.camera);
        aimed.viewpoint.fixed = true;
        if (!move(&aimed.viewpoint.camera, camera, error)) return false;
    }
    shot->viewpoint = aimed.viewpoint;
    return true;
}

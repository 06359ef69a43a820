#include "engine/sources/scene/lamps.h"

#include <stdlib.h>

#include "engine/sources/scene/triangles.h"

enum { PROBES = 512 };

static const float BRIGHT_SHARE = 0.2f;   /* of the surface, at most this much may get more than ... */
static const float BRIGHT_IRRADIANCE = 3; /* ... this */

tw_lamp tw_lamp_of(const tw_model *model, const tw_pose *pose, int index, float gain) {
    const tw_light *light = &model->lights[index];
    const float *world = pose->world[light->node];
    tw_lamp lamp = {
        .position = tw_vec3(world + 12),
        .inverse_range2 = light->range > 0 ? 1 / glm_pow2(light->range) : 0,
        .color = glms_vec3_scale(tw_vec3(light->color), gain * pose->light_gains[index]),
        .axis = glms_vec3_scale_as(tw_vec3(world + 8), -1),
        .cone_offset = 1,
    };
    if (light->kind == TW_LIGHT_SPOT) {
        lamp.cone_scale = 1 / fmaxf(cosf(light->inner_cone) - cosf(light->outer_cone), 1e-3f);
        lamp.cone_offset = -cosf(light->outer_cone) * lamp.cone_scale;
    } else if (light->kind == TW_LIGHT_DIRECTIONAL) {
        tw_box bounds = {tw_vec3(model->min), tw_vec3(model->max)};
        float distance = 1000 * tw_box_radius(bounds);
        lamp.position = glms_vec3_muladds(lamp.axis, -distance, tw_box_centre(bounds));
        lamp.color = glms_vec3_scale(lamp.color, distance * distance);
        lamp.inverse_range2 = 0;
    }
    return lamp;
}

float tw_lamp_falloff(const tw_lamp *lamp, float distance2, float lamp_radius) {
    float window = glm_clamp_zo(1 - glm_pow2(distance2 * lamp->inverse_range2));
    return window * window / (distance2 + lamp_radius * lamp_radius);
}

/* The brightness of the lamps at points spread evenly over a model's surface. */
typedef struct survey {
    const tw_model *model;
    const tw_pose *pose;
    float lamp_radius;
    double area, spacing;
    int count;
    float irradiance[PROBES];
} survey;

static float irradiance_at(const survey *s, vec3s point) {
    float sum = 0;
    for (int i = 0; i < s->model->light_count; i++) {
        tw_lamp lamp = tw_lamp_of(s->model, s->pose, i, 1);
        vec3s ray = glms_vec3_sub(point, lamp.position);
        float cone = glms_vec3_dot(glms_vec3_normalize(ray), lamp.axis) * lamp.cone_scale + lamp.cone_offset;
        sum += tw_luma(lamp.color) * tw_lamp_falloff(&lamp, glms_vec3_norm2(ray), s->lamp_radius) *
               glm_pow2(glm_clamp_zo(cone));
    }
    return sum;
}

static void survey_triangle(void *user, const tw_triangle *triangle) {
    survey *s = user;
    s->area += triangle->area;
    while (s->spacing > 0 && s->count < PROBES && s->area > (s->count + 0.5) * s->spacing) {
        s->irradiance[s->count] = irradiance_at(s, tw_triangle_point(triangle, s->count));
        s->count++;
    }
}

static int brighter_first(const void *a, const void *b) {
    return (*(const float *)a < *(const float *)b) - (*(const float *)a > *(const float *)b);
}

float tw_lamps_exposure(const tw_model *model, const tw_pose *pose, float lamp_radius) {
    if (!model->light_count) return 1;
    survey s = {.model = model, .pose = pose, .lamp_radius = lamp_radius};
    tw_triangles_visit(model, pose, survey_triangle, &s);
    s.spacing = s.area / PROBES;
    s.area = 0;
    tw_triangles_visit(model, pose, survey_triangle, &s);

    qsort(s.irradiance, PROBES, sizeof *s.irradiance, brighter_first);
    int lit = 0;
    while (lit < PROBES && s.irradiance[lit] > 0)
        lit++;
    float bright = s.irradiance[(int)(lit * BRIGHT_SHARE)];
    return bright > BRIGHT_IRRADIANCE ? BRIGHT_IRRADIANCE / bright : 1;
}

/* Discrete ordinates: light is carried through the grid one slice at a time, in each of 24 directions. That
 * costs the same for any number of triangles, and the blur from slice to slice hides how few the directions
 * are. */
#include "engine/sources/scene/volume.h"

#include <stdlib.h>

#include "engine/sources/scene/lamps.h"
#include "engine/sources/scene/setting.h"
#include "engine/sources/scene/triangles.h"
#include "image/parallel.h"

enum { BOUNCES = 2, DIRECTIONS = 24, POINTS_PER_CELL = 8 };

/* The lamps' light in red, green and blue, then the sky's. */
typedef float light __attribute__((vector_size(16)));

typedef struct cell {
    light albedo;  /* while filling, this and `opacity` are sums over area */
    light emitted; /* the radiance of its surfaces */
    vec3s normal;
    float opacity;
} cell;

typedef struct bake {
    tw_volume *volume;
    int strides[3], count;
    cell *cells;
    light *direct; /* irradiance on each cell's surfaces */
    light *slices; /* two for each direction of a sweep, with a border */
    light *sky, *mean;
    tw_lamp *lamps;
    int lamp_count;
    float lamp_radius;
} bake;

/* A point in cells from the origin, and its cell, or -1. */
static vec3s to_grid(const bake *b, vec3s point) {
    return glms_vec3_divs(glms_vec3_sub(point, tw_vec3(b->volume->origin)), b->volume->cell_size);
}

static int index_at(const bake *b, vec3s at) {
    int index = 0;
    for (int axis = 0; axis < 3; axis++) {
        if (!(at.raw[axis] >= 0 && at.raw[axis] < b->volume->size[axis])) return -1;
        index += (int)at.raw[axis] * b->strides[axis];
    }
    return index;
}

static void fill(void *user, const tw_triangle *triangle) {
    bake *b = user;
    const tw_material *material = triangle->material;
    if (triangle->moves || material->alpha_mode == TW_ALPHA_BLEND || material->transmission > 0) return;
    float area = triangle->area / glm_pow2(b->volume->cell_size);
    int points = 1 + (int)fminf(area * POINTS_PER_CELL, 1e5f);
    float share = area / points * (material->alpha_mode == TW_ALPHA_MASK ? 0.06f : 1);
    light color = {triangle->color.x, triangle->color.y, triangle->color.z, tw_luma(triangle->color)};
    for (int i = 0; i < points; i++) {
        /* A little behind the surface, so that a face on a boundary falls into the solid's own cell. */
        int index = index_at(
            b, glms_vec3_muladds(triangle->normal, -0.2f, to_grid(b, tw_triangle_point(triangle, i))));
        if (index < 0) continue;
        cell *c = &b->cells[index];
        c->opacity += share;
        c->albedo += color * share;
        c->normal = glms_vec3_muladds(triangle->normal, share, c->normal);
    }
}

static void finish_cells(bake *b) {
    for (cell *c = b->cells; c < b->cells + b->count; c++) {
        if (c->opacity == 0) continue;
        c->albedo *= 0.55f / c->opacity; /* textures darken it, and a coarse grid lets too much through */
        c->normal = glms_vec3_divs(c->normal, c->opacity);
        /* Area in a thin rod or a small box counts all its faces, and only half of them face any one way. */
        c->opacity = fminf(c->opacity * (0.35f + 1.2f * glms_vec3_norm(c->normal)), 1);
    }
}

/* The cells at both ends hold the surface and the lamp's own fitting, so they block nothing. */
static float transmittance(const bake *b, vec3s from, vec3s to) {
    float distance = glms_vec3_distance(from, to), through = 1;
    for (int step = 1; step + 1.2f < distance && through > 0.02f; step++) {
        int index = index_at(b, glms_vec3_mix(from, to, (step + 0.2f) / distance));
        if (index >= 0) through *= 1 - b->cells[index].opacity;
    }
    return through;
}

static void light_slice(void *user, int z) {
    bake *b = user;
    const tw_volume *volume = b->volume;
    for (int i = z * b->strides[2]; i < (z + 1) * b->strides[2]; i++) {
        int x = i % volume->size[0], y = i / b->strides[1] % volume->size[1];
        vec3s at = V3(x + 0.5f, y + 0.5f, z + 0.5f), normal = b->cells[i].normal;
        vec3s point = glms_vec3_muladds(at, volume->cell_size, tw_vec3(volume->origin));
        float arriving = 1e-6f, unblocked = 1e-6f;
        for (const tw_lamp *lamp = b->lamps; lamp < b->lamps + b->lamp_count; lamp++) {
            vec3s ray = glms_vec3_sub(lamp->position, point);
            float distance2 = glms_vec3_norm2(ray);
            if (distance2 * lamp->inverse_range2 >= 1) continue;
            float falloff = tw_lamp_falloff(lamp, distance2, b->lamp_radius + volume->cell_size);
            float through = transmittance(b, glms_vec3_muladds(normal, 0.5f, at), to_grid(b, lamp->position));
            unblocked += tw_luma(lamp->color) * falloff;
            arriving += tw_luma(lamp->color) * falloff * through;
            float facing = fmaxf(glms_vec3_dot(normal, glms_vec3_normalize(ray)), 0) +
                           0.3f * (1 - glms_vec3_norm(normal));
            b->direct[i] +=
                (light){lamp->color.x, lamp->color.y, lamp->color.z, 0} * (falloff * through * facing);
        }
        b->direct[i][3] = arriving / unblocked;
    }
}

/* Carries light along `axis` in the four directions that lean half a cell sideways with each slice. `toward`
 * is the side that it comes from. */
static void sweep(bake *b, int axis, int toward) {
    const int *size = b->volume->size, u = axis == 0 ? 1 : 0, v = axis == 2 ? 1 : 2;
    const int pitch = size[u] + 2, area = pitch * (size[v] + 2);
    for (int lean = 0; lean < 4; lean++) {
        int du = lean & 1 ? 1 : -1, dv = lean & 2 ? 1 : -1;
        vec3s from = GLMS_VEC3_ZERO;
        from.raw[axis] = toward * 0.8165f, from.raw[u] = du * 0.4082f, from.raw[v] = dv * 0.4082f;
        light harmonics = (light){2 * from.x, 2 * from.y, 2 * from.z, 1} / (float)DIRECTIONS;
        light *before = b->slices, *after = before + area;
        for (int i = 0; i < 2 * area; i++)
            before[i] = (light){0, 0, 0, from.y > 0};

        for (int step = 0; step < size[axis]; step++) {
            int slice = (toward > 0 ? size[axis] - 1 - step : step) * b->strides[axis];
            for (int y = 0; y < size[v]; y++)
                for (int x = 0; x < size[u]; x++) {
                    int at = (y + 1) * pitch + x + 1, i = slice + y * b->strides[v] + x * b->strides[u];
                    const light *near = before + at, *far = near + dv * pitch;
                    light in = (near[0] + near[du] + far[0] + far[du]) * 0.25f;
                    after[at] = in + (b->cells[i].emitted - in) * b->cells[i].opacity;
                    b->mean[i] += in / (float)DIRECTIONS;
                    b->sky[i] += harmonics * in[3];
                }
            light *swap = before;
            before = after, after = swap;
        }
    }
}

static void bounce(bake *b) {
    for (int i = 0; i < b->count; i++) {
        cell *c = &b->cells[i];
        if (c->opacity == 0) continue;
        light lit = b->direct[i] / GLM_PIf + b->mean[i] * 1.5f; /* all of the mean came from the open side */
        lit[3] =
            fmaxf(glms_vec3_dot(c->normal, V3(b->sky[i][0], b->sky[i][1], b->sky[i][2])) + b->sky[i][3], 0);
        c->emitted = c->albedo * lit;
    }
    memset(b->sky, 0, b->count * sizeof(light));
    memset(b->mean, 0, b->count * sizeof(light));
    for (int side = 0; side < 6; side++)
        sweep(b, side / 2, side & 1 ? 1 : -1);
}

bool tw_volume_bake(const tw_model *model, const tw_pose *pose, tw_volume *volume, tw_error *error) {
    *volume = (tw_volume){.cell_size = model->setting->cell_size};
    bake b = {.volume = volume, .count = 1, .lamp_radius = model->setting->lamp_radius};
    size_t largest = 0;
    for (int axis = 0; axis < 3; axis++) {
        volume->origin[axis] = model->min[axis];
        volume->size[axis] = (int)ceilf((model->max[axis] - model->min[axis]) / volume->cell_size);
        b.strides[axis] = b.count;
        b.count *= volume->size[axis];
        if (largest < volume->size[axis] + 2u) largest = volume->size[axis] + 2u;
    }
    b.cells = calloc(b.count, sizeof *b.cells);
    b.direct = calloc(b.count, sizeof(light));
    b.slices = malloc(2 * largest * largest * sizeof(light));
    b.lamps = calloc(model->light_count + 1, sizeof *b.lamps);
    volume->sky = (float *)(b.sky = calloc(b.count, sizeof(light)));
    volume->lamps = (float *)(b.mean = calloc(b.count, sizeof(light)));
    bool ok = b.cells && b.direct && b.slices && b.lamps && b.sky && b.mean;
    if (ok) {
        for (int i = 0; i < model->light_count; i++)
            if (!tw_node_moves(model, model->lights[i].node))
                b.lamps[b.lamp_count++] = tw_lamp_of(model, pose, i, 1);
        tw_triangles_visit(model, pose, fill, &b);
        finish_cells(&b);
        tw_parallel_for(volume->size[2], light_slice, &b);
        for (int i = 0; i < BOUNCES; i++)
            bounce(&b);
        for (int i = 0; i < b.count; i++)
            b.mean[i][3] = b.direct[i][3];
    }
    free(b.cells);
    free(b.direct);
    free(b.slices);
    free(b.lamps);
    return ok || tw_fail(error, TW_ERROR_MEMORY, "out of memory for a scene's light");
}

void tw_volume_free(tw_volume *volume) {
    free(volume->sky);
    free(volume->lamps);
    volume->sky = volume->lamps = NULL;
}

#include "engine/sources/builtin/patterns.h"

#include <stdlib.h>

#include "engine/sources/scene/space.h"
#include "image/parallel.h"

typedef struct texel {
    vec3s color; /* sRGB-encoded */
    float alpha;
    float height; /* in widths of the pattern */
} texel;

/* 0..1 */
static float hash(int x, int y) {
    uint32_t h = (uint32_t)x * 0x9E3779B1u ^ (uint32_t)y * 0x85EBCA77u;
    h = (h ^ h >> 15) * 0x2C1B3C6Du;
    h = (h ^ h >> 12) * 0x297A2D39u;
    return (float)(h >> 8) / 0x1p24f;
}

/* Octaves of value noise around 0, from `cells` across the pattern, which must be a power of two. */
static float noise(float u, float v, int cells, int octaves, float gain) {
    float sum = 0, weight = 1;
    for (int octave = 0; octave < octaves; octave++, cells *= 2, weight *= gain) {
        float x = u * cells + 0.37f * octave, y = v * cells + 0.61f * octave;
        float s = glm_smooth(x - (int)x), t = glm_smooth(y - (int)y);
        int x0 = (int)x & (cells - 1), x1 = (x0 + 1) & (cells - 1);
        int y0 = ((int)y & (cells - 1)) + cells, y1 = ((y0 + 1) & (cells - 1)) + cells;
        sum += weight * (glm_lerp(glm_lerp(hash(x0, y0), hash(x1, y0), s),
                                  glm_lerp(hash(x0, y1), hash(x1, y1), s), t) -
                         0.5f);
    }
    return sum;
}

/* How far a coordinate is from the nearest whole number. */
static float from_edge(float x) {
    return 0.5f - fabsf(x - floorf(x) - 0.5f);
}

static texel plaster(float u, float v) {
    float stains = noise(u, v, 4, 4, 0.7f), grain = noise(u, v, 32, 3, 0.6f),
          shade = 0.9f + 0.1f * stains + 0.045f * grain;
    return (texel){V3(shade, shade + 0.01f * stains, shade + 0.02f * stains), 1,
                   0.004f * stains + 0.0012f * grain};
}

static texel paving(float u, float v) {
    int row = (int)(v * 6);
    float along = u * 4 + 4 * hash(row, 7), joint = fminf(from_edge(along) / 4, from_edge(v * 6) / 6);
    float tone = hash((int)along % 4, row), warmth = hash(row, (int)along % 4 + 9) - 0.5f;
    float wear = noise(u + tone, v, 16, 4, 0.65f),
          face = glm_smoothstep(0.001f, 0.006f, joint + 0.0015f * wear);
    float shade = (0.72f + 0.24f * tone + 0.1f * wear) * (0.45f + 0.55f * face);
    return (texel){V3(shade + 0.04f * warmth, shade, shade - 0.05f * warmth), 1,
                   0.003f * face + 0.0014f * wear};
}

/* Glazed squares on the diagonal, whose colours make nested diamonds. */
static texel mosaic(float u, float v) {
    static const vec3s glazes[] = {{{0.85f, 0.62f, 0.25f}},
                                   {{0.92f, 0.92f, 0.86f}},
                                   {{0.16f, 0.33f, 0.62f}},
                                   {{0.25f, 0.62f, 0.66f}},
                                   {{0.92f, 0.92f, 0.86f}}};
    float s = (u + v) * 8 + 0.5f, t = (u - v + 1) * 8 + 0.5f;
    int i = (int)s % 8, j = (int)t % 8, ring = abs(i - 4) > abs(j - 4) ? abs(i - 4) : abs(j - 4);
    float face = glm_smoothstep(0.02f, 0.1f, fminf(from_edge(s), from_edge(t)));
    vec3s glaze = glms_vec3_scale(glazes[ring], 0.86f + 0.14f * hash(i, j));
    return (texel){glms_vec3_mix(V3(0.55f, 0.55f, 0.5f), glaze, face), 1, 0.003f * face};
}

static texel roof(float u, float v) {
    float barrel = sqrtf(1 - glm_pow2(1 - 2 * from_edge(u * 8))), lap = v * 5 - floorf(v * 5);
    float shade =
        (0.7f + 0.3f * hash((int)(u * 8), (int)(v * 5))) * (0.5f + 0.5f * barrel) * (0.8f + 0.2f * lap);
    return (texel){V3(shade, shade, shade), 1, 0.03f * barrel + 0.01f * lap};
}

/* A spray of pointed leaves on a spiral, each turned roughly outwards. */
static texel leaves(float u, float v) {
    enum { LEAVES = 22 };
    texel spray = {V3(0.8f, 0.8f, 0.8f), 0, 0};
    vec2s out = {{1, 0}};
    for (int i = 0; i < LEAVES;
         i++, out = (vec2s){{-0.7374f * out.x - 0.6755f * out.y, 0.6755f * out.x - 0.7374f * out.y}}) {
        float reach = 0.37f * sqrtf(1 - (float)i / LEAVES), x = u - 0.5f - out.x * reach,
              y = v - 0.5f - out.y * reach;
        if (x * x + y * y > 0.02f) continue;
        float twist = 1.6f * hash(i, 3) - 0.8f;
        vec2s axis = glms_vec2_normalize((vec2s){{out.x - twist * out.y, out.y + twist * out.x}});
        float along = (x * axis.x + y * axis.y) / 0.115f, across = (y * axis.x - x * axis.y) / 0.05f;
        float cover = glm_clamp_zo(0.5f + 3 * (1 - along * along - fabsf(across)));
        float shade = 0.66f + 0.26f * hash(i, 5) + 0.06f * along + (across > 0 ? 0.07f : 0);
        spray.color = glms_vec3_mix(spray.color, V3(shade, shade, shade), cover);
        spray.alpha = fmaxf(spray.alpha, cover);
    }
    return spray;
}

/* A palm's: the rib runs along v, with leaflets swept towards the tip. */
static texel frond(float u, float v) {
    float out = 2 * fabsf(u - 0.5f), reach = sqrtf(fmaxf(4 * (v - 0.06f) * (1 - v), 0));
    float leaflet = 0.36f * (1 - glm_pow2(out / (reach + 1e-3f))) - from_edge(22 * (v - 0.16f * out));
    float shade = 0.75f + 0.2f * out;
    return (texel){V3(shade, shade, shade), glm_clamp_zo(0.5f + 5 * fmaxf(leaflet, 2 * (0.05f - out))), 0};
}

static texel pane(float u, float v) {
    float heat = expf(-11 * glm_pow2(u - 0.5f) - 16 * glm_pow2(v - 0.38f));
    return (texel){V3(0.24f + 0.76f * heat, 0.19f + 0.81f * heat, 0.13f + 0.87f * heat), 1, 0};
}

static texel ripples(float u, float v) {
    float height = 0;
    for (int i = 0; i < 12; i++) {
        float x = roundf((2 + 0.5f * i) * cosf(2.4f * i)), y = roundf((2 + 0.5f * i) * sinf(2.4f * i));
        height += sinf(2 * GLM_PIf * (x * u + y * v + hash(i, 1))) / (2 + 0.5f * i);
    }
    return (texel){.alpha = expf(-3.5f * fabsf(height)), .height = 0.035f * height};
}

static texel clouds(float u, float v) {
    float warp = 0.05f * noise(v, u, 8, 2, 0.5f) + 1;
    return (texel){
        V3(0.5f + 0.62f * noise(u + warp, v, 8, 4, 0.55f), 0.5f + 0.55f * noise(v + warp, u, 8, 5, 0.65f), 0),
        1, 0};
}

static const struct {
    texel (*at)(float u, float v);
    int size; /* a power of two */
} painters[TW_PATTERN_COUNT] = {
    [TW_PATTERN_PLASTER] = {plaster, 256}, [TW_PATTERN_PAVING] = {paving, 512},
    [TW_PATTERN_MOSAIC] = {mosaic, 128},   [TW_PATTERN_ROOF] = {roof, 128},
    [TW_PATTERN_LEAVES] = {leaves, 128},   [TW_PATTERN_RIPPLES] = {ripples, 128},
    [TW_PATTERN_CLOUDS] = {clouds, 256},   [TW_PATTERN_FROND] = {frond, 128},
    [TW_PATTERN_PANE] = {pane, 32},
};

typedef struct job {
    tw_pattern pattern;
    int size;
    float *heights;
    uint8_t (*colors)[4], (*normals)[4];
} job;

static void store(uint8_t out[4], vec3s color, float alpha) {
    for (int i = 0; i < 4; i++)
        out[i] = (uint8_t)(255 * glm_clamp_zo(i < 3 ? color.raw[i] : alpha) + 0.5f);
}

static void paint_row(void *user, int y) {
    const job *j = user;
    for (int x = 0; x < j->size; x++) {
        texel t = painters[j->pattern].at((x + 0.5f) / j->size, (y + 0.5f) / j->size);
        store(j->colors[y * j->size + x], t.color, t.alpha);
        j->heights[y * j->size + x] = t.height;
    }
}

static void slope_row(const job *j, int y) {
    int last = j->size - 1;
    const float *row = j->heights + y * j->size;
    const float *above = j->heights + ((y + last) & last) * j->size,
                *below = j->heights + ((y + 1) & last) * j->size;
    for (int x = 0; x < j->size; x++) {
        vec3s normal = V3(row[(x + last) & last] - row[(x + 1) & last], below[x] - above[x], 2.0f / j->size);
        store(j->normals[y * j->size + x], glms_vec3_adds(glms_vec3_scale_as(normal, 0.5f), 0.5f), 0);
        j->normals[y * j->size + x][3] = j->colors[y * j->size + x][3];
    }
}

bool tw_pattern_paint(tw_pattern pattern, tw_image images[2]) {
    int size = painters[pattern].size;
    images[0] = images[1] = (tw_image){.width = size, .height = size, .channels = 4, .type = TW_U8};
    if (!tw_image_alloc(&images[0], NULL) || !tw_image_alloc(&images[1], NULL)) return false;
    job j = {pattern, size, malloc(sizeof(float) * size * size), images[0].pixels, images[1].pixels};
    if (!j.heights) return false;
    tw_parallel_for(size, paint_row, &j);
    for (int y = 0; y < size; y++)
        slope_row(&j, y);
    free(j.heights);
    return true;
}

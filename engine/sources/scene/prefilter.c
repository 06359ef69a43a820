/* Ramamoorthi and Hanrahan, "An Efficient Representation for Irradiance Environment Maps"; Krivanek and
 * Colbert, "Real-time Shading with Filtered Importance Sampling". */
#include "engine/sources/scene/prefilter.h"

#include <stdlib.h>

#include "image/parallel.h"

enum { MAX_MIPS = 12, SMALLEST_MIP = 8, MAX_SAMPLES = 12 << (TW_ENVIRONMENT_LEVELS - 1) };

vec3s tw_panorama_direction(const tw_panorama *panorama, int x, int y) {
    float step = 180.0f / panorama->height;
    return tw_direction((x + 0.5f) * step - 180, 90 - (y + 0.5f) * step);
}

float tw_panorama_solid_angle(const tw_panorama *panorama, int y) {
    float step = GLM_PIf / panorama->height;
    return step * step * sinf((y + 0.5f) * step);
}

static vec3s look_up(const tw_panorama *panorama, vec3s direction) {
    int height = panorama->height, width = 2 * height;
    float x = (atan2f(direction.x, -direction.z) / GLM_PIf + 3) * height - 0.5f;
    float y = glm_clamp(acosf(glm_clamp(direction.y, -1, 1)) / GLM_PIf * height - 0.5f, 0, height - 1.001f);
    int left = (int)x & (width - 1), right = (left + 1) & (width - 1);
    const vec3s *above = panorama->texels + (int)y * width, *below = above + width;
    float across = x - (int)x;
    return glms_vec3_mix(glms_vec3_mix(above[left], above[right], across),
                         glms_vec3_mix(below[left], below[right], across), y - (int)y);
}

static void halve(const tw_panorama *from, tw_panorama *to) {
    int width = 2 * from->height;
    for (int y = 0; y < to->height; y++)
        for (int x = 0; x < 2 * to->height; x++) {
            const vec3s *above = from->texels + 2 * (y * width + x), *below = above + width;
            to->texels[y * 2 * to->height + x] =
                glms_vec3_center(glms_vec3_center(above[0], above[1]), glms_vec3_center(below[0], below[1]));
        }
}

static void project(const tw_panorama *panorama, tw_environment *environment) {
    /* Each term's squared normalisation, times the cosine lobe's share of its band. */
    static const float factors[9] = {1 / 4.f,   1 / 2.f,   1 / 2.f,  1 / 2.f,  15 / 16.f,
                                     15 / 16.f, 15 / 16.f, 5 / 64.f, 15 / 64.f};
    int width = 2 * panorama->height;
    for (int y = 0; y < panorama->height; y++)
        for (int x = 0; x < width; x++) {
            vec3s d = tw_panorama_direction(panorama, x, y), radiance = panorama->texels[y * width + x];
            float terms[9] = {
                1, d.x, d.y, d.z, d.x * d.y, d.y * d.z, d.z * d.x, 3 * d.y * d.y - 1, d.x * d.x - d.z * d.z};
            float weight = tw_panorama_solid_angle(panorama, y) / GLM_PIf;
            for (int i = 0; i < 9; i++)
                glm_vec3_muladds(radiance.raw, terms[i] * factors[i] * weight, environment->harmonics[i]);
            if (y == panorama->height / 2 - 1)
                glm_vec3_muladds(radiance.raw, 1.0f / width, environment->horizon);
        }
}

/* One level of the cube, and the directions around +z that its lobe is sampled in. */
typedef struct blur {
    int size, count;
    struct {
        vec3s direction;
        const tw_panorama *mip;
    } samples[MAX_SAMPLES];
    vec3s *out;
} blur;

static void place_samples(blur *b, int level, const tw_panorama *mips, int mip_count) {
    int count = level ? 12 << level : 1;
    float roughness = (float)level / (TW_ENVIRONMENT_LEVELS - 1), alpha2 = powf(roughness, 4);
    for (int i = 0; i < count; i++) {
        float u = level ? (i + 0.5f) / count : 0, turn = i * 2.39996323f;
        float cos2 = (1 - u) / (1 + (alpha2 - 1) * u), across = 2 * sqrtf(cos2 * (1 - cos2));
        if (cos2 <= 0.5f) continue;
        b->samples[b->count].direction = V3(across * cosf(turn), across * sinf(turn), 2 * cos2 - 1);
        /* The mip whose texels are about as large as the part of the lobe that this sample stands for. */
        float spread = level ? 4 * GLM_PIf * glm_pow2(cos2 * (alpha2 - 1) + 1) / (alpha2 * count) : 0;
        int mip = 0;
        while (mip + 1 < mip_count && glm_pow2(GLM_PIf / mips[mip].height) < spread)
            mip++;
        b->samples[b->count++].mip = &mips[mip];
    }
}

static void blur_row(void *user, int row) {
    const blur *b = user;
    for (int x = 0; x < b->size; x++) {
        float s = (2 * x + 1.0f) / b->size - 1, t = (2 * (row % b->size) + 1.0f) / b->size - 1;
        const vec3s faces[6] = {V3(1, -t, -s), V3(-1, -t, s), V3(s, 1, t),
                                V3(s, -1, -t), V3(s, -t, 1),  V3(-s, -t, -1)};
        mat3s frame;
        frame.col[2] = glms_vec3_normalize(faces[row / b->size]);
        frame.col[0] = glms_vec3_crossn(GLMS_YUP, frame.col[2]); /* no texel lies exactly on a pole */
        frame.col[1] = glms_vec3_cross(frame.col[2], frame.col[0]);
        vec3s sum = GLMS_VEC3_ZERO;
        float total = 0;
        for (int i = 0; i < b->count; i++) {
            vec3s local = b->samples[i].direction;
            sum = glms_vec3_muladds(look_up(b->samples[i].mip, glms_mat3_mulv(frame, local)), local.z, sum);
            total += local.z;
        }
        b->out[row * b->size + x] = glms_vec3_divs(sum, total);
    }
}

bool tw_prefilter(const tw_panorama *panorama, tw_environment *environment, tw_error *error) {
    vec3s *smaller = malloc(sizeof *smaller * panorama->height * panorama->height);
    bool ok = smaller;
    environment->size = panorama->height / 2;
    for (int level = 0; level < TW_ENVIRONMENT_LEVELS; level++) {
        size_t size = environment->size >> level;
        ok &= (environment->levels[level] = malloc(6 * size * size * 3 * sizeof(float))) != NULL;
    }
    tw_panorama mips[MAX_MIPS] = {*panorama};
    int count = 1;
    for (vec3s *next = smaller; ok && mips[count - 1].height > SMALLEST_MIP; count++) {
        mips[count] = (tw_panorama){mips[count - 1].height / 2, next};
        halve(&mips[count - 1], &mips[count]);
        next += 2 * mips[count].height * mips[count].height;
        if (mips[count].height == 32) project(&mips[count], environment);
    }
    for (int level = 0; ok && level < TW_ENVIRONMENT_LEVELS; level++) {
        blur b = {.size = environment->size >> level, .out = (vec3s *)environment->levels[level]};
        place_samples(&b, level, mips, count);
        tw_parallel_for(6 * b.size, blur_row, &b);
    }
    free(smaller);
    return ok || tw_fail(error, TW_ERROR_MEMORY, "out of memory for the environment's light");
}

#include "post/grade.h"

#include <assert.h>
#include <cglm/mat3.h>
#include <stdlib.h>
#include <string.h>

#include "post/stack.h"

enum { CURVE_ROW = 256, MAX_CUBE = 256, MAX_CURVE = 65536 };

/* One matrix for: to LMS, times the gains that take the chosen white to D65, and back. */
static void white_balance(float temperature, float tint, float result[9]) {
    mat3 balance = GLM_MAT3_IDENTITY_INIT;
    if (temperature != 0 || tint != 0) {
        /* These are written by rows and cglm reads columns, so everything below is transposed. */
        mat3 to_lms = {{0.390405f, 0.549941f, 0.00892632f},
                       {0.0708416f, 0.963172f, 0.00135775f},
                       {0.0231082f, 0.128021f, 0.936245f}};
        mat3 back = {{2.85847f, -1.62879f, -0.024891f},
                     {-0.210182f, 1.1582f, 0.000324281f},
                     {-0.041812f, -0.118169f, 1.06867f}};
        mat3 cat02 = {{0.7328f, 0.4296f, -0.1624f}, {-0.7036f, 1.6975f, 0.0061f}, {0.003f, 0.0136f, 0.9834f}};
        vec3 d65 = {0.949237f, 1.03542f, 1.08728f};
        float t = temperature * 100 / 65, x = 0.31271f - t * (t < 0 ? 0.1f : 0.05f);
        float y = 2.87f * x - 3 * x * x - 0.27509507f + 0.05f * tint * 100 / 65;
        vec3 white = {x / y, 1, (1 - x - y) / y};
        for (int i = 0; i < 3; i++)
            glm_vec3_scale(to_lms[i], d65[i] / glm_vec3_dot(cat02[i], white), to_lms[i]);
        glm_mat3_mul(to_lms, back, balance);
        glm_mat3_transpose(balance);
    }
    memcpy(result, balance, sizeof balance);
}

static bool check_table(const tw_lut_table *table, const char *what, int limit, tw_error *error) {
    if (!table->size) return true;
    if (table->size < 2 || table->size > limit || !table->rgb)
        return tw_fail(error, TW_ERROR_INVALID, "the colour table's %s must have 2 to %d entries a side",
                       what, limit);
    for (int i = 0; i < 3; i++)
        if (!(table->min[i] < table->max[i]))
            return tw_fail(error, TW_ERROR_INVALID, "the input range of the colour table's %s is empty",
                           what);
    return true;
}

/* Both parts are uploaded as differences from the identity; see shaders/lut.glsl. */
static bool upload_curves(tw_device *device, const tw_lut_table *table, tw_texture *texture,
                          tw_error *error) {
    tw_texture shape = {
        .format = GL_RGBA32F, .width = CURVE_ROW, .height = tw_divide_up(table->size, CURVE_ROW)};
    if (!tw_texture_ensure(device, texture, "colour curves", shape, error)) return false;
    for (int y = 0; y < shape.height; y++) {
        float row[CURVE_ROW][3] = {0};
        for (int x = 0, entry = y * CURVE_ROW; x < CURVE_ROW && entry < table->size; x++, entry++)
            for (int i = 0; i < 3; i++)
                row[x][i] = table->rgb[3 * entry + i] - (float)entry / (float)(table->size - 1);
        device->gl.TextureSubImage2D(texture->id, 0, 0, y, CURVE_ROW, 1, GL_RGB, GL_FLOAT, row);
    }
    return true;
}

static bool upload_cube(tw_device *device, const tw_lut_table *table, tw_texture *texture, tw_error *error) {
    int n = table->size;
    tw_texture shape = {.format = GL_RGBA16F, .width = n, .height = n, .depth = n};
    if (!tw_texture_ensure(device, texture, "colour cube", shape, error)) return false;
    float *slice = malloc(sizeof(float[3]) * n * n);
    if (!slice) return tw_fail(error, TW_ERROR_MEMORY, "out of memory for a colour table");
    const float *entry = table->rgb;
    assert(entry);
    for (int blue = 0; blue < n; blue++) {
        for (int i = 0; i < n * n; i++) {
            int position[3] = {i % n, i / n, blue};
            for (int c = 0; c < 3; c++)
                slice[3 * i + c] = glm_clamp(*entry++ - (float)position[c] / (float)(n - 1), -60000, 60000);
        }
        device->gl.TextureSubImage3D(texture->id, 0, 0, 0, blue, n, n, 1, GL_RGB, GL_FLOAT, slice);
    }
    free(slice);
    return true;
}

void tw_grade_release(tw_post *post) {
    tw_texture_release(post->device, &post->grade.curves);
    tw_texture_release(post->device, &post->grade.cube);
    post->grade.lut = (tw_lut){0};
}

bool tw_grade_update(tw_post *post, tw_error *error) {
    tw_grade *grade = &post->grade;
    white_balance(post->params.grade.temperature, post->params.grade.tint, grade->white_balance);
    const tw_lut *lut = post->params.lut.table;
    if (lut && lut->hash == grade->lut.hash && (grade->lut.curves.size || grade->lut.cube.size)) return true;
    tw_grade_release(post);
    if (!lut) return true;
    if (!check_table(&lut->curves, "curves", MAX_CURVE, error) ||
        !check_table(&lut->cube, "cube", MAX_CUBE, error) ||
        (lut->curves.size && !upload_curves(post->device, &lut->curves, &grade->curves, error)) ||
        (lut->cube.size && !upload_cube(post->device, &lut->cube, &grade->cube, error)))
        return false;
    grade->lut = *lut;
    grade->lut.curves.rgb = grade->lut.cube.rgb = NULL;
    return true;
}

/* What a colour is multiplied by, or else what is then added, to take a table's input range to 0..1. */
static tw_uniform domain(const char *name, const tw_lut_table *table, bool offset) {
    tw_uniform uniform = {.name = name};
    for (int i = 0; table->size && i < 3; i++)
        uniform.value[i] = (offset ? -table->min[i] : 1.0) / (table->max[i] - table->min[i]);
    return uniform;
}

static bool is_neutral(const tw_post_params *params) {
    bool neutral = params->grade.temperature == 0 && params->grade.tint == 0 && params->grade.contrast == 1 &&
                   params->grade.saturation == 1;
    for (int i = 0; i < 3; i++)
        neutral = neutral && params->grade.lift[i] == 0 && params->grade.gain[i] == 1;
    return neutral;
}

void tw_grade_prepare(const tw_post *post, tw_compute_desc *pass) {
    const tw_post_params *params = &post->params;
    const tw_grade *grade = &post->grade;
    const tw_lut_table *curves = &grade->lut.curves, *cube = &grade->lut.cube;
    const float *lift = params->grade.lift, *gain = params->grade.gain;
    bool applied = params->lut.strength > 0;
    tw_compute_desc more = {
        .switches = {{"TONE_MAP", params->tonemap.curve},
                     {"GRADE", !is_neutral(params)},
                     {"LUT_CURVES", applied && curves->size},
                     {"LUT_CUBE", applied && cube->size}},
        .inputs = {[6] = &grade->curves, [7] = &grade->cube},
        .point_inputs = 1 << 7,
        .uniforms =
            {
                TW_FLOATS("white_balance", grade->white_balance),
                TW_UNIFORM("contrast", params->grade.contrast, (1 - params->grade.contrast) * log2(0.18)),
                TW_UNIFORM("saturation", params->grade.saturation),
                TW_FLOATS("lift", lift),
                TW_UNIFORM("gain_less_lift", gain[0] - lift[0], gain[1] - lift[1], gain[2] - lift[2]),
                TW_UNIFORM("lut_strength", params->lut.strength),
                domain("curves_offset", curves, true),
                domain("curves_scale", curves, false),
                TW_UNIFORM("curves_last", curves->size - 1),
                domain("cube_offset", cube, true),
                domain("cube_scale", cube, false),
                TW_UNIFORM("cube_last", cube->size - 1),
                TW_UNIFORM("cube_texel", cube->size ? 1.0 / cube->size : 0),
            },
    };
    tw_compute_add(pass, &more);
}

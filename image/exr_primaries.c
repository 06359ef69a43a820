/* EXR files name their own primaries, such as ACES's or Rec.2020's, and everything here works in Rec.709. */
#include "image/exr.h"

#include <cglm/mat3.h>
#include <math.h>

static const exr_attr_chromaticities_t REC709 = {0.64F, 0.33F, 0.3F, 0.6F, 0.15F, 0.06F, 0.3127F, 0.329F};

static bool near(float x, float y, float other_x, float other_y) {
    return fabsf(x - other_x) < 0.002F && fabsf(y - other_y) < 0.002F;
}

bool tw_exr_is_rec709(const exr_attr_chromaticities_t *p) {
    return near(p->red_x, p->red_y, REC709.red_x, REC709.red_y) &&
           near(p->green_x, p->green_y, REC709.green_x, REC709.green_y) &&
           near(p->blue_x, p->blue_y, REC709.blue_x, REC709.blue_y) &&
           near(p->white_x, p->white_y, REC709.white_x, REC709.white_y);
}

/* From RGB to the cone responses of the Bradford transform, and where white lands there. */
static void to_cones(const exr_attr_chromaticities_t *p, mat3 matrix, vec3 white_cones) {
    mat3 bradford = {
        {0.8951F, -0.7502F, 0.0389F}, {0.2664F, 1.7135F, -0.0685F}, {-0.1614F, 0.0367F, 1.0296F}};
    mat3 to_xyz = {{p->red_x, p->red_y, 1 - p->red_x - p->red_y},
                   {p->green_x, p->green_y, 1 - p->green_x - p->green_y},
                   {p->blue_x, p->blue_y, 1 - p->blue_x - p->blue_y}};
    vec3 white = {p->white_x / p->white_y, 1, (1 - p->white_x - p->white_y) / p->white_y}, amounts;
    mat3 inverse;
    glm_mat3_inv(to_xyz, inverse);
    glm_mat3_mulv(inverse, white, amounts);
    for (int c = 0; c < 3; c++)
        glm_vec3_scale(to_xyz[c], amounts[c], to_xyz[c]);
    glm_mat3_mul(bradford, to_xyz, matrix);
    glm_mat3_mulv(bradford, white, white_cones);
}

bool tw_exr_to_rec709(const exr_attr_chromaticities_t *primaries, tw_image *image) {
    mat3 from, to, matrix;
    vec3 their_white, our_white, gains = {1, 1, 1};
    to_cones(primaries, from, their_white);
    to_cones(&REC709, to, our_white);
    /* An equal-energy white marks plain CIE XYZ, which is absolute; any other is adapted to ours. */
    if (!near(primaries->white_x, primaries->white_y, 1 / 3.0F, 1 / 3.0F))
        glm_vec3_div(our_white, their_white, gains);
    for (int c = 0; c < 3; c++)
        glm_vec3_mul(from[c], gains, from[c]);
    glm_mat3_inv(to, to);
    glm_mat3_mul(to, from, matrix);
    if (!isnormal(glm_mat3_det(matrix))) return false;

    float *end = tw_image_row(image, image->height);
    for (float *pixel = image->pixels; pixel < end; pixel += 4)
        glm_mat3_mulv(matrix, pixel, pixel);
    return true;
}

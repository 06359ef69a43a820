#include "tests/post/model.h"

#include <math.h>
#include <stdlib.h>

#define EACH_PIXEL(p)                                                                                        \
    for (int y = 0; y < (p).height; y++)                                                                     \
        for (int x = 0; x < (p).width; x++)
#define EACH_CHANNEL for (int i = 0; i < 3; i++)
#define PIXEL(p) (p).pixels[y * (p).width + x]

static double clamp(double x, double low, double high) {
    return fmin(fmax(x, low), high);
}

static double mix(double a, double b, double t) {
    return a + (b - a) * t;
}

static double encode(double c) {
    return c <= 0.0031308 ? 12.92 * c : 1.055 * pow(c, 1 / 2.4) - 0.055;
}

static double decode(double c) {
    return c <= 0.04045 ? c / 12.92 : pow((c + 0.055) / 1.055, 2.4);
}

static double brightest(model_color a) {
    return fmax(a.c[0], fmax(a.c[1], a.c[2]));
}

static model_color combine(model_color a, double a_weight, model_color b, double b_weight) {
    for (int i = 0; i < 4; i++)
        a.c[i] = a.c[i] * a_weight + b.c[i] * b_weight;
    return a;
}

static model_color scaled(model_color a, double weight) {
    return combine(a, weight, a, 0);
}

static model_color times(const double m[9], model_color a) {
    model_color r = a;
    EACH_CHANNEL r.c[i] = m[3 * i] * a.c[0] + m[3 * i + 1] * a.c[1] + m[3 * i + 2] * a.c[2];
    return r;
}

static model_color safe(model_color a) {
    for (int i = 0; i < 4; i++)
        a.c[i] = isnan(a.c[i]) ? 0 : clamp(a.c[i], 0, i < 3 ? 60000 : 1);
    return a;
}

static model_picture create(int width, int height) {
    return (model_picture){width, height, calloc((size_t)width * height, sizeof(model_color))};
}

model_picture model_load(int width, int height, const float *rgba) {
    model_picture p = create(width, height);
    for (int i = 0; i < width * height; i++, rgba += 4)
        p.pixels[i] = safe((model_color){{rgba[0], rgba[1], rgba[2], rgba[3]}});
    return p;
}

static double luma_of(model_color a) {
    return 0.2126 * a.c[0] + 0.7152 * a.c[1] + 0.0722 * a.c[2];
}

static int index_at(model_picture p, int x, int y) {
    return (int)clamp(y, 0, p.height - 1) * p.width + (int)clamp(x, 0, p.width - 1);
}

static model_color at(model_picture p, int x, int y) {
    return p.pixels[index_at(p, x, y)];
}

static model_color tap(model_picture p, double u, double v) {
    double fx = clamp(u, -1, 2) * p.width - 0.5, fy = clamp(v, -1, 2) * p.height - 0.5;
    int x = (int)floor(fx), y = (int)floor(fy);
    fx -= x, fy -= y;
    return combine(combine(at(p, x, y), 1 - fx, at(p, x + 1, y), fx), 1 - fy,
                   combine(at(p, x, y + 1), 1 - fx, at(p, x + 1, y + 1), fx), fy);
}

/* The mean of four taps, at plus and minus (du, dv). */
static model_color box(model_picture p, double u, double v, double du, double dv) {
    model_color sum = {0};
    for (int k = 0; k < 4; k++)
        sum = combine(sum, 1, tap(p, k % 2 ? u + du : u - du, k / 2 ? v + dv : v - dv), 0.25);
    return sum;
}

/* ---- TAA ---- */

static const double to_ycocg[] = {0.25, 0.5, 0.25, 0.5, 0, -0.5, -0.25, 0.5, -0.25};
static const double from_ycocg[] = {1, 1, -1, 1, 0, 1, 1, -1, -1};

static model_color pack(model_color a) {
    double luma = luma_of(a);
    EACH_CHANNEL a.c[i] /= 1 + luma;
    return a;
}

static model_color unpack(model_color a) {
    double luma = luma_of(a);
    EACH_CHANNEL a.c[i] /= fmax(1 - luma, 0.001);
    return a;
}

static model_color catmull_rom(model_picture p, double x, double y) {
    double weights[2][3], places[2][3], position[2] = {x, y};
    for (int axis = 0; axis < 2; axis++) {
        double base = floor(position[axis] - 0.5) + 0.5, t = position[axis] - base, t2 = t * t, t3 = t2 * t;
        double w[4] = {-0.5 * t3 + t2 - 0.5 * t, 1.5 * t3 - 2.5 * t2 + 1, -1.5 * t3 + 2 * t2 + 0.5 * t,
                       0.5 * t3 - 0.5 * t2};
        weights[axis][0] = w[0], weights[axis][1] = w[1] + w[2], weights[axis][2] = w[3];
        places[axis][0] = base - 1, places[axis][1] = base + w[2] / (w[1] + w[2]), places[axis][2] = base + 2;
    }
    model_color sum = {0};
    double total = 0;
    for (int k = 0; k < 9; k++) {
        if (k % 3 != 1 && k / 3 != 1) continue;
        double weight = weights[0][k % 3] * weights[1][k / 3];
        sum = combine(sum, 1, tap(p, places[0][k % 3] / p.width, places[1][k / 3] / p.height), weight);
        total += weight;
    }
    return safe(scaled(sum, 1 / total));
}

typedef struct neighbourhood {
    model_color mean, squares, low, high;
    double brightest;
    int nearest;
} neighbourhood;

static neighbourhood look_around(const model_frame *frame, int x, int y, bool packed) {
    neighbourhood n = {.low = {{1e9, 1e9, 1e9, 1e9}}, .high = {{-1e9, -1e9, -1e9, -1e9}}, .nearest = -1};
    for (int k = 0; k < 9; k++) {
        int index = index_at(frame->color, x + k % 3 - 1, y + k / 3 - 1);
        model_color a = frame->color.pixels[index];
        n.brightest = fmax(n.brightest, luma_of(a));
        if (packed) a = times(to_ycocg, pack(a));
        for (int i = 0; i < 4; i++) {
            n.mean.c[i] += a.c[i] / 9, n.squares.c[i] += a.c[i] * a.c[i] / 9;
            n.low.c[i] = fmin(n.low.c[i], a.c[i]), n.high.c[i] = fmax(n.high.c[i], a.c[i]);
        }
        if (n.nearest < 0 || frame->depth[index] < frame->depth[n.nearest]) n.nearest = index;
    }
    return n;
}

static model_color clip(const tw_post_params *params, const neighbourhood *n, model_color past) {
    model_color v = times(to_ycocg, pack(past));
    double centre[3], excess = 1;
    EACH_CHANNEL {
        double mean = n->mean.c[i],
               reach = fmax(params->taa.clip_sigma * sqrt(fmax(n->squares.c[i] - mean * mean, 0)), 1e-4);
        double low = fmax(mean - reach, n->low.c[i]), high = fmin(mean + reach, n->high.c[i]);
        centre[i] = (low + high) / 2;
        excess = fmax(excess, fabs(v.c[i] - centre[i]) / fmax((high - low) / 2, 1e-4));
    }
    EACH_CHANNEL v.c[i] = mix(centre[i], v.c[i], 1 / excess);
    v.c[3] = clamp(v.c[3], n->low.c[3], n->high.c[3]);
    return safe(unpack(times(from_ycocg, v)));
}

static model_color resolve(const tw_post_params *params, const model_frame *frame, model_picture history,
                           const neighbourhood *n, int x, int y) {
    bool variance = params->taa.mode == TW_TAA_VARIANCE;
    int index = index_at(frame->color, x, y);
    const float *own = frame->motion + 2 * index, *motion = variance ? frame->motion + 2 * n->nearest : own;
    model_color current = PIXEL(frame->color);
    double px = x + 0.5 + motion[0], py = y + 0.5 + motion[1];
    bool uncovered = (motion[0] != 0 || motion[1] != 0) && own[0] == 0 && own[1] == 0;
    if (!history.pixels || uncovered || px < 0 || py < 0 || px > history.width || py > history.height)
        return current;
    if (!variance) {
        model_color past = tap(history, px / history.width, py / history.height);
        for (int i = 0; i < 4; i++)
            past.c[i] = clamp(past.c[i], n->low.c[i], n->high.c[i]);
        double kept =
            fmin(1 - params->taa.blend, frame->age / (frame->age + 1.0)) * (1 - frame->reactive[index]);
        return combine(current, 1 - kept, past, kept);
    }
    model_color past = clip(params, n, catmull_rom(history, px, py));
    double f = mix(params->taa.blend, params->taa.blend_moving, fmin(hypotf(motion[0], motion[1]) / 6, 1));
    f = mix(f, 1, frame->reactive[index]);
    double a = f / (1 + luma_of(current)), b = (1 - f) / (1 + luma_of(past));
    model_color result = combine(current, a / (a + b), past, b / (a + b));
    result.c[3] = mix(past.c[3], current.c[3], f);
    return result;
}

model_picture model_taa(const tw_post_params *params, const model_frame *frame, model_picture *history) {
    bool variance = params->taa.mode == TW_TAA_VARIANCE;
    model_picture next = create(frame->color.width, frame->color.height),
                  out = create(next.width, next.height);
    EACH_PIXEL(out) {
        neighbourhood n = look_around(frame, x, y, variance);
        PIXEL(out) = PIXEL(next) = resolve(params, frame, *history, &n, x, y);
        if (!variance || params->taa.sharpen == 0) continue;
        model_color p = pack(PIXEL(next)), mean = times(from_ycocg, n.mean);
        EACH_CHANNEL p.c[i] = fmax(p.c[i] + params->taa.sharpen * (p.c[i] - mean.c[i]), 0);
        p = unpack(p);
        double limit = 2 * fmax(n.brightest, luma_of(PIXEL(next))), luma = luma_of(p);
        EACH_CHANNEL PIXEL(out).c[i] = luma > limit ? p.c[i] * limit / luma : p.c[i];
    }
    free(history->pixels);
    *history = next;
    return out;
}

/* ---- Bloom ---- */

static model_color thresholded(const tw_post_params *params, model_color c) {
    c = scaled(c, exp2f(params->exposure.ev));
    double b = brightest(c), t = params->bloom.threshold, k = fmax(t * params->bloom.knee, 1e-4);
    double soft = pow(clamp(b - t + k, 0, 2 * k), 2) / (4 * k + 1e-4);
    return scaled(c, fmax(soft, b - t) / fmax(b, 1e-4));
}

static model_picture bloom(const tw_post_params *params, model_picture source, int level) {
    model_picture p = create((int)fmax(source.width / 2.0, 1), (int)fmax(source.height / 2.0, 1));
    double du = 1.0 / source.width, dv = 1.0 / source.height;
    EACH_PIXEL(p) {
        static const int centres[5][2] = {{0, 0}, {-1, -1}, {1, -1}, {-1, 1}, {1, 1}};
        double total = 0;
        for (int k = 0; k < 5; k++) {
            model_color c = box(source, (x + 0.5) / p.width + centres[k][0] * du,
                                (y + 0.5) / p.height + centres[k][1] * dv, du, dv);
            double weight = (k ? 0.125 : 0.5) / (level == 1 ? 1 + luma_of(c) : 1);
            PIXEL(p) = combine(PIXEL(p), 1, c, weight);
            total += weight;
        }
        if (level == 1) PIXEL(p) = safe(thresholded(params, scaled(PIXEL(p), 1 / total)));
    }
    if (level == params->bloom.levels) return p;
    model_picture next = bloom(params, p, level + 1);
    bool add = params->bloom.blend == TW_BLOOM_ADD;
    EACH_PIXEL(p) {
        model_color tent = {0};
        for (int dy = -1; dy <= 1; dy++)
            for (int dx = -1; dx <= 1; dx++)
                tent = combine(tent, 1,
                               tap(next, (x + 0.5) / p.width + (double)dx / next.width,
                                   (y + 0.5) / p.height + (double)dy / next.height),
                               (2 - abs(dx)) * (2 - abs(dy)) / 16.0);
        PIXEL(p) = safe(
            combine(PIXEL(p), add ? 1 : 1 - params->bloom.scatter, tent, add ? 1 : params->bloom.scatter));
    }
    free(next.pixels);
    return p;
}

/* ---- Composite ---- */

static model_color through_lens(const tw_post_params *params, model_picture p, double u, double v) {
    double k = params->lens.distortion;
    if (k == 0) return tap(p, u, v);
    double theta = fmin(160, 1.6 * fmax(100 * fabs(k), 1)) * M_PI / 180, sigma = 2 * tan(theta / 2);
    u = (u - 0.5) / params->lens.scale, v = (v - 0.5) / params->lens.scale;
    double r = fmax(hypot(u, v), 1e-9), short_r = fmin(r, 1.55 / theta);
    double factor = k > 0 ? tan(short_r * theta) / (short_r * sigma) : atan(r * sigma) / (r * theta);
    return tap(p, 0.5 + u * factor, 0.5 + v * factor);
}

static model_color white_balance(const tw_post_params *params, model_color c) {
    static const double to_lms[] = {0.390405,   0.549941,  0.00892632, 0.0708416, 0.963172,
                                    0.00135775, 0.0231082, 0.128021,   0.936245};
    static const double back[] = {2.85847,     -1.62879,  -0.024891, -0.210182, 1.1582,
                                  0.000324281, -0.041812, -0.118169, 1.06867};
    static const double cat02[] = {0.7328, 0.4296, -0.1624, -0.7036, 1.6975, 0.0061, 0.003, 0.0136, 0.9834};
    static const double d65[] = {0.949237, 1.03542, 1.08728};
    double t = params->grade.temperature * 100 / 65, x = 0.31271 - t * (t < 0 ? 0.1 : 0.05);
    double y = 2.87 * x - 3 * x * x - 0.27509507 + 0.05 * params->grade.tint * 100 / 65;
    model_color white = times(cat02, (model_color){{x / y, 1, (1 - x - y) / y}});
    c = times(to_lms, c);
    EACH_CHANNEL c.c[i] *= d65[i] / white.c[i];
    return times(back, c);
}

static model_color agx(model_color c) {
    static const double inset[] = {0.84247906, 0.0784336,  0.07922375, 0.04232824, 0.87846864,
                                   0.07916613, 0.04237565, 0.0784336,  0.87914297};
    static const double outset[] = {1.19687901,  -0.09802088, -0.09902974, -0.05289685, 1.15190313,
                                    -0.09896118, -0.05297164, -0.09804345, 1.15107367};
    EACH_CHANNEL c.c[i] = fmax(c.c[i], 1e-10);
    c = times(inset, c);
    EACH_CHANNEL {
        double x = clamp((log2(c.c[i]) + 12.47393) / (4.026069 + 12.47393), 0, 1);
        c.c[i] = 15.5 * pow(x, 6) - 40.14 * pow(x, 5) + 31.96 * pow(x, 4) - 6.868 * pow(x, 3) +
                 0.4298 * x * x + 0.1191 * x - 0.00232;
    }
    c = times(outset, c);
    EACH_CHANNEL c.c[i] = pow(fmax(c.c[i], 0), 2.2);
    return c;
}

static model_color tone_map(tw_tonemap curve, model_color c) {
    if (curve == TW_TONEMAP_AGX) return agx(c);
    if (curve == TW_TONEMAP_ACES)
        EACH_CHANNEL c.c[i] *= (2.51 * c.c[i] + 0.03) / (c.c[i] * (2.43 * c.c[i] + 0.59) + 0.14);
    if (curve != TW_TONEMAP_NEUTRAL) return c;
    double m = fmin(c.c[0], fmin(c.c[1], c.c[2]));
    EACH_CHANNEL c.c[i] -= m < 0.08 ? m - 6.25 * m * m : 0.04;
    double p = brightest(c), q = 1 - 0.24 * 0.24 / (p - 0.52);
    if (p >= 0.76) EACH_CHANNEL c.c[i] = mix(c.c[i] * q / p, q, 1 - 1 / (0.15 * (p - q) + 1));
    return c;
}

static double place_in(const tw_lut_table *table, int channel, double value, int *index) {
    double place = clamp((value - table->min[channel]) / (table->max[channel] - table->min[channel]), 0, 1) *
                   (table->size - 1);
    *index = (int)fmin(place, table->size - 2);
    return place - *index;
}

static model_color look_up(const tw_lut *lut, model_color c) {
    int index[3], n = lut->cube.size, strides[3] = {3, 3 * n, 3 * n * n};
    double f[3];
    if (lut->curves.size) EACH_CHANNEL {
            double t = place_in(&lut->curves, i, c.c[i], &index[i]);
            c.c[i] = mix(lut->curves.rgb[3 * index[i] + i], lut->curves.rgb[3 * index[i] + 3 + i], t);
        }
    if (!n) return c;
    EACH_CHANNEL f[i] = place_in(&lut->cube, i, c.c[i], &index[i]);
    const float *corner =
        lut->cube.rgb + index[0] * strides[0] + index[1] * strides[1] + index[2] * strides[2];
    EACH_CHANNEL c.c[i] = corner[i];
    for (int step = 0; step < 3; step++) {
        int axis = f[0] >= f[1] && f[0] >= f[2] ? 0 : f[1] >= f[2] ? 1 : 2;
        EACH_CHANNEL c.c[i] += f[axis] * (corner[strides[axis] + i] - corner[i]);
        corner += strides[axis];
        f[axis] = -1;
    }
    return c;
}

static model_color grade(const tw_post_params *params, model_color c) {
    c = white_balance(params, c);
    EACH_CHANNEL c.c[i] = 0.18 * pow(fmax(c.c[i], 0) / 0.18 + 1e-6, params->grade.contrast);
    double luma = luma_of(c);
    EACH_CHANNEL c.c[i] = fmax(mix(luma, c.c[i], params->grade.saturation), 0);
    c = tone_map(params->tonemap.curve, c);
    EACH_CHANNEL {
        double v = clamp(c.c[i], 0, 1);
        c.c[i] = fmax(v * params->grade.gain[i] + params->grade.lift[i] * (1 - v), 0);
    }
    if (!params->lut.table) return c;
    EACH_CHANNEL c.c[i] = encode(c.c[i]);
    c = combine(c, 1 - params->lut.strength, look_up(params->lut.table, c), params->lut.strength);
    EACH_CHANNEL c.c[i] = decode(c.c[i]);
    return c;
}

static model_picture composite(const tw_post_params *params, model_picture scene) {
    model_picture out = create(scene.width, scene.height), glow = bloom(params, scene, 1);
    EACH_PIXEL(out) {
        double u = (x + 0.5) / out.width, v = (y + 0.5) / out.height;
        double q2 = pow(2 * u - 1, 2) + pow(2 * v - 1, 2),
               d = -q2 * 0.05 * params->lens.chromatic_aberration / 3;
        model_color source = through_lens(params, scene, u, v);
        EACH_CHANNEL source.c[i] =
            through_lens(params, scene, u + i * d * (2 * u - 1), v + i * d * (2 * v - 1)).c[i];
        model_color c =
            grade(params, combine(source, exp2f(params->exposure.ev), through_lens(params, glow, u, v),
                                  params->bloom.enabled ? params->bloom.intensity : 0));
        double t = clamp(q2 - 0.4, 0, 1), shade = 1 - params->lens.vignette * t * t * (3 - 2 * t);
        EACH_CHANNEL source.c[i] =
            clamp(mix(source.c[i], c.c[i] * shade, params->tonemap.keep_background ? source.c[3] : 1), 0, 1);
        PIXEL(out) = source;
    }
    free(glow.pixels);
    free(scene.pixels);
    return out;
}

/* ---- FXAA, scale and finish ---- */

static model_color fxaa(model_picture p, int x, int y) {
    double nw = luma_of(at(p, x - 1, y - 1)), ne = luma_of(at(p, x + 1, y - 1));
    double sw = luma_of(at(p, x - 1, y + 1)), se = luma_of(at(p, x + 1, y + 1)), m = luma_of(PIXEL(p));
    double lo = fmin(m, fmin(fmin(nw, ne), fmin(sw, se))), hi = fmax(m, fmax(fmax(nw, ne), fmax(sw, se)));
    if (hi - lo < fmax(0.0312, hi / 8)) return PIXEL(p);
    double dx = sw + se - nw - ne, dy = nw + sw - ne - se;
    double divisor = fmin(fabs(dx), fabs(dy)) + fmax((nw + ne + sw + se) / 32, 1.0 / 128);
    dx = clamp(dx / divisor, -8, 8) / p.width, dy = clamp(dy / divisor, -8, 8) / p.height;
    double u = (x + 0.5) / p.width, v = (y + 0.5) / p.height;
    model_color a = combine(tap(p, u - dx / 6, v - dy / 6), 0.5, tap(p, u + dx / 6, v + dy / 6), 0.5);
    model_color b = combine(tap(p, u - dx / 2, v - dy / 2), 0.5, tap(p, u + dx / 2, v + dy / 2), 0.5);
    b = combine(a, 0.5, b, 0.5);
    return luma_of(b) < lo || luma_of(b) > hi ? a : b;
}

static model_color scale(model_picture p, double u, double v, double du, double dv, bool shrink,
                         double sharpen) {
    model_color e = shrink ? box(p, u, v, du / 4, dv / 4) : tap(p, u, v);
    if (sharpen == 0) return e;
    model_color around[] = {tap(p, u - du, v), tap(p, u + du, v), tap(p, u, v - dv), tap(p, u, v + dv)};
    EACH_CHANNEL {
        double lo = e.c[i], hi = lo, sum = 0;
        for (int k = 0; k < 4; k++)
            lo = fmin(lo, around[k].c[i]), hi = fmax(hi, around[k].c[i]), sum += around[k].c[i];
        double w = -sqrt(clamp(fmin(lo, 1 - hi) / fmax(hi, 1e-4), 0, 1)) / mix(8, 5, sharpen);
        e.c[i] = clamp((w * sum + e.c[i]) / (1 + 4 * w), 0, 1);
    }
    return e;
}

static model_color unsharp(model_picture p, int x, int y, double amount) {
    model_color c = PIXEL(p);
    double luma = luma_of(c), around = luma_of(at(p, x - 1, y)) + luma_of(at(p, x + 1, y)) +
                                       luma_of(at(p, x, y - 1)) + luma_of(at(p, x, y + 1));
    double change = clamp((luma - (4 * luma + around) / 8) * amount, -0.08, 0.08);
    EACH_CHANNEL c.c[i] = clamp(c.c[i] * (1 + change / fmax(luma, 1e-4)), 0, 1);
    return c;
}

model_picture model_display(const tw_post_params *params, model_picture scene, int width, int height) {
    model_picture graded = composite(params, scene), smooth = create(graded.width, graded.height);
    model_picture encoded = create(width, height), out = create(width, height);
    EACH_PIXEL(smooth) PIXEL(smooth) = params->fxaa.enabled ? fxaa(graded, x, y) : PIXEL(graded);
    EACH_PIXEL(encoded) {
        model_color c = scale(smooth, (x + 0.5) / width, (y + 0.5) / height, 1.0 / width, 1.0 / height,
                              smooth.width > width || smooth.height > height, params->output.sharpen);
        EACH_CHANNEL c.c[i] = encode(c.c[i]);
        PIXEL(encoded) = c;
    }
    EACH_PIXEL(out) PIXEL(out) = unsharp(encoded, x, y, params->output.unsharp);
    free(graded.pixels);
    free(smooth.pixels);
    free(encoded.pixels);
    return out;
}

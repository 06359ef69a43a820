/* Rounds of: scattered samples; each choice in turn; Levenberg-Marquardt on finite differences where there
 * are residuals; then the simplex method of Nelder and Mead, which does not mind steps and noise. */
#include "engine/measure/search.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { N = TW_SEARCH_MAX_DIMENSIONS };

typedef struct point {
    double x[N];
    double score;
} point;

typedef struct search {
    const tw_search_desc *desc;
    int axes[N], axis_count; /* the continuous ones */
    uint64_t random;
    bool ended;
    point best;                          /* of this round */
    float *tried, *at_best;              /* residuals */
    float *at_base, *weights, *jacobian; /* a column after a column */
} search;

/* SplitMix64 (Steele, Lea and Flood), in 0..1. */
static double uniform(search *s) {
    uint64_t z = s->random += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return (double)((z ^ z >> 31) >> 11) * 0x1p-53;
}

static point evaluate(search *s, point p) {
    for (int i = 0; i < s->desc->dimensions; i++)
        p.x[i] = fmin(fmax(p.x[i], 0), 1);
    s->ended = s->ended || !s->desc->try(s->desc->user, p.x, &p.score, s->tried);
    if (s->ended) p.score = INFINITY;
    if (p.score < s->best.score) {
        s->best = p;
        memcpy(s->at_best, s->tried, (size_t)s->desc->residual_count * sizeof *s->tried);
    }
    return p;
}

static void scatter(search *s) {
    for (int k = 0; k < 2 * s->desc->dimensions + 2; k++) {
        point p = {0};
        for (int i = 0; i < s->desc->dimensions; i++)
            p.x[i] = uniform(s);
        evaluate(s, p);
    }
}

static void try_choices(search *s) {
    for (int i = 0; i < s->desc->dimensions; i++) {
        point p = s->best;
        int cells = s->desc->choices[i], current = (int)(p.x[i] * cells);
        for (int cell = 0; cell < cells; cell++) {
            p.x[i] = (cell + 0.5) / cells;
            if (cell != current) evaluate(s, p);
        }
    }
}

static point nudged(point p, int axis, double by) {
    p.x[axis] += p.x[axis] + by >= 0 && p.x[axis] + by <= 1 ? by : -by;
    return p;
}

static point along(search *s, point from, point to, double t) {
    for (int i = 0; i < s->axis_count; i++)
        from.x[s->axes[i]] += t * (to.x[s->axes[i]] - from.x[s->axes[i]]);
    return evaluate(s, from);
}

/* ---- Levenberg-Marquardt ---- */

static double dot(const float *a, const float *b, const float *weights, int count) {
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += (double)a[i] * b[i] * weights[i];
    return sum;
}

/* Solves (J'J + damping diag) step = -J'r by Gauss-Jordan; the matrix is positive definite, so it needs no
 * pivots. */
static point damped_step(const search *s, double normal[N][N + 1], point from, double damping) {
    int n = s->axis_count;
    double m[N][N + 1], largest = 1e-12;
    memcpy(m, normal, sizeof m);
    for (int i = 0; i < n; i++)
        largest = fmax(largest, m[i][i]);
    for (int i = 0; i < n; i++)
        m[i][i] += damping * (m[i][i] + 1e-3 * largest);
    for (int i = 0; i < n; i++)
        for (int row = 0; row < n; row++) {
            double factor = row == i ? 0 : m[row][i] / m[i][i];
            for (int column = i; column <= n; column++)
                m[row][column] -= factor * m[i][column];
        }
    for (int i = 0; i < n; i++)
        from.x[s->axes[i]] -= m[i][n] / m[i][i];
    return from;
}

/* Each axis's next difference is sized to move the residuals by about half of what is left, and well past
 * their noise. Finer ones would see only the picture's 8-bit steps and the kinks where a channel clips. They
 * alternate in sign, so that a kink misleads only every other step. */
static void linearise(search *s, point base, double steps[N], double normal[N][N + 1]) {
    int count = s->desc->residual_count, n = s->axis_count;
    double change = fmax(base.score / 2, 4 * s->desc->noise);
    memcpy(s->at_base, s->at_best, (size_t)count * sizeof *s->at_base);
    /* Reweighted, so that a few large residuals (a clipping colour, something that moved) do not steer. */
    for (int k = 0; k < count; k++)
        s->weights[k] = (float)(change / (fabsf(s->at_base[k]) + change));
    for (int i = 0; i < n; i++) {
        int axis = s->axes[i];
        double step = copysign(fmin(fmax(fabs(steps[i]) * change, 0.0005), 0.1), steps[i]);
        double moved = evaluate(s, nudged(base, axis, step)).x[axis] - base.x[axis];
        float *column = s->jacobian + (size_t)i * count;
        for (int k = 0; k < count; k++)
            column[k] = (float)((s->tried[k] - s->at_base[k]) / moved);
        for (int j = 0; j <= i; j++)
            normal[i][j] = normal[j][i] = dot(column, s->jacobian + (size_t)j * count, s->weights, count);
        normal[i][n] = dot(column, s->at_base, s->weights, count);
        steps[i] = copysign(1 / sqrt(normal[i][i] / count + 1e-20), -step);
    }
}

static void fit(search *s) {
    double damping = 1e-3, steps[N];
    for (int i = 0; i < N; i++)
        steps[i] = 0.04 / s->best.score;
    for (int stalls = 0; !s->ended && stalls < 4;) {
        point base = s->best, next = base;
        double normal[N][N + 1] = {{0}};
        linearise(s, base, steps, normal);
        for (int attempt = 0; attempt < 4 && next.score >= base.score; attempt++, damping *= 8)
            next = evaluate(s, damped_step(s, normal, base, damping));
        damping = fmin(fmax(damping / 32, 1e-6), 1);
        /* A step that gained little may have stopped short. */
        for (double last = base.score; next.score < last && next.score > 0.5 * base.score;) {
            last = next.score;
            next = along(s, base, next, 2);
        }
        stalls = s->best.score < 0.97 * base.score ? 0 : stalls + 1;
    }
}

/* ---- Nelder-Mead ---- */

static int by_score(const void *a, const void *b) {
    double x = ((const point *)a)->score, y = ((const point *)b)->score;
    return (x > y) - (x < y);
}

static double spread(const search *s, const point *corners) {
    double widest = 0;
    for (int k = 1; k <= s->axis_count; k++)
        for (int i = 0; i < s->desc->dimensions; i++)
            widest = fmax(widest, fabs(corners[k].x[i] - corners[0].x[i]));
    return widest;
}

static void simplex_step(search *s, point *corners) {
    int n = s->axis_count;
    point centre = corners[0], *worst = &corners[n];
    for (int k = 1; k < n; k++)
        for (int i = 0; i < n; i++)
            centre.x[s->axes[i]] += (corners[k].x[s->axes[i]] - corners[0].x[s->axes[i]]) / n;

    point reflected = along(s, centre, *worst, -1);
    if (reflected.score < corners[0].score) {
        point expanded = along(s, centre, *worst, -2);
        *worst = expanded.score < reflected.score ? expanded : reflected;
    } else if (reflected.score < corners[n - 1].score) {
        *worst = reflected;
    } else {
        point contracted = along(s, centre, *worst, reflected.score < worst->score ? -0.5 : 0.5);
        if (contracted.score < fmin(reflected.score, worst->score))
            *worst = contracted;
        else
            for (int k = 1; k <= n; k++)
                corners[k] = along(s, corners[0], corners[k], 0.5);
    }
}

static void simplex(search *s, double size, double finest) {
    point corners[N + 1] = {s->best};
    for (int i = 0; i < s->axis_count; i++)
        corners[i + 1] = evaluate(s, nudged(corners[0], s->axes[i], size));
    for (;;) {
        qsort(corners, (size_t)s->axis_count + 1, sizeof *corners, by_score);
        if (s->ended || spread(s, corners) < finest) return;
        simplex_step(s, corners);
    }
}

static void refine(search *s) {
    bool residuals = s->desc->residual_count;
    if (!s->axis_count) return;
    if (residuals) fit(s);
    simplex(s, residuals ? 0.002 : 0.2, residuals ? 0.0002 : 0.01);
}

bool tw_search(const tw_search_desc *desc) {
    search s = {.desc = desc, .random = desc->seed, .best.score = INFINITY};
    for (int i = 0; i < desc->dimensions; i++)
        if (!desc->choices[i]) s.axes[s.axis_count++] = i;
    size_t count = (size_t)desc->residual_count;
    if (!(s.tried = calloc((4 + (size_t)s.axis_count) * count + 1, sizeof *s.tried))) return false;
    s.at_best = s.tried + count;
    s.at_base = s.at_best + count;
    s.weights = s.at_base + count;
    s.jacobian = s.weights + count;

    point start = {0};
    memcpy(start.x, desc->start, sizeof start.x);
    evaluate(&s, start);
    /* With residuals to follow, the user's own values are the likeliest place to start from. */
    for (bool first = true; !s.ended; first = false, s.best.score = INFINITY) {
        if (!first || !count) scatter(&s);
        try_choices(&s);
        refine(&s);
        double before = s.best.score;
        try_choices(&s);
        if (s.best.score < before) refine(&s);
    }
    free(s.tried);
    return true;
}

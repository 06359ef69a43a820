/* What the benchmarks share: a way of timing, and made-up input. */
#include <math.h>
#include <stdlib.h>
#include <time.h>

#include "cli/bench.h"

double tw_bench_clock_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

static int compare_numbers(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double tw_bench_percentile(double *values, int count, double share) {
    qsort(values, count, sizeof *values, compare_numbers);
    return values[lround(share * (count - 1))];
}

double tw_bench_frames(tw_device *device, bool (*frame)(void *user, int number), void *user) {
    enum { MIN_BATCHES = 9, MAX_BATCHES = 200 };
    /* A GPU is timed with its queue full, as in a render loop, and once it has compiled what it means to. */
    bool software = device->info.software;
    int batch = 1, count = 0, number = 0;
    double times[MAX_BATCHES], spent = 0, warm_at = tw_bench_clock_ms() + (software ? 0 : 500);
    while (count < MIN_BATCHES || (spent < 1000 && count < MAX_BATCHES)) {
        double start = tw_bench_clock_ms();
        bool warm = number >= 3 && start >= warm_at;
        for (int i = 0; i < batch; i++)
            if (!frame(user, number++)) return -1;
        device->gl.Finish();
        double elapsed = tw_bench_clock_ms() - start;
        if (warm) {
            times[count++] = elapsed / batch;
            spent += elapsed;
        } else if (!software) {
            batch = (int)fmin(ceil(50 * batch / elapsed), 100);
        }
    }
    return tw_bench_percentile(times, count, 0.5);
}

void tw_bench_add_passes(const tw_run_timing *runs, int count, cJSON *result) {
    enum { MAX_RUNS = 64 };
    cJSON *passes = cJSON_AddObjectToObject(result, "passes_ms");
    for (int span = 0; count && span < runs->count; span++) {
        double times[MAX_RUNS];
        int found = 0;
        for (int i = 0; i < count && i < MAX_RUNS; i++)
            if (runs[i].count == runs->count) times[found++] = runs[i].spans[span].ms;
        cJSON_AddNumberToObject(passes, runs->spans[span].name, tw_bench_percentile(times, found, 0.5));
    }
}

static float next_random(uint32_t *state) {
    *state = (*state ^ *state >> 15) * 0x2c1b3c6du + 0x9e3779b9u;
    return (float)(*state >> 8) / 16777216;
}

bool tw_bench_picture(tw_device *device, int width, int height, int frame, tw_texture *texture,
                      tw_error *error) {
    enum { BLOCK = 24 };
    tw_texture shape = {.format = GL_RGBA16F, .width = width, .height = height};
    if (!tw_texture_ensure(device, texture, "benchmark picture", shape, error)) return false;
    float(*row)[4] = malloc(sizeof *row * width);
    if (!row) return tw_fail(error, TW_ERROR_MEMORY, "out of memory");
    uint32_t noise = frame + 1;
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            uint32_t block = (uint32_t)((x + frame) / BLOCK * 1021 + (y + frame) / BLOCK) * 0x9e3779b9u;
            float level = exp2f(8 * next_random(&block) - 5);
            for (int i = 0; i < 3; i++)
                row[x][i] = level * (0.2f + next_random(&block)) * (0.9f + 0.2f * next_random(&noise));
            row[x][3] = 1;
        }
        device->gl.TextureSubImage2D(texture->id, 0, 0, y, width, 1, GL_RGBA, GL_FLOAT, row);
    }
    free(row);
    return true;
}

tw_lut tw_bench_lut(float rgb[TW_BENCH_LUT_SIZE * TW_BENCH_LUT_SIZE * TW_BENCH_LUT_SIZE][3]) {
    enum { N = TW_BENCH_LUT_SIZE };
    for (int i = 0; i < N * N * N; i++) {
        int index[3] = {i % N, i / N % N, i / N / N};
        for (int c = 0; c < 3; c++)
            rgb[i][c] =
                powf((float)(0.9 * index[c] + 0.1 * index[(c + 1) % 3]) / (N - 1), 0.9f + 0.1f * (float)c);
    }
    return (tw_lut){.cube = {N, {0, 0, 0}, {1, 1, 1}, rgb[0]}, .hash = 1};
}

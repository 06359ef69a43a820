/* Times the encoders, the decoders and FLIP on a picture, at 1920x1080 or the given size, and prints JSON:
 * the best of up to 20 runs, by the clock and in processor time on all cores.
 *
 *     bench_files PICTURE [WIDTH HEIGHT] */
#include <math.h>
#include <stdlib.h>
#include <time.h>

#include "engine/clock.h"
#include "image/compare.h"
#include "image/convert.h"
#include "image/decode.h"
#include "image/encode.h"
#include "image/parallel.h"

typedef enum task { PNG, JPEG, EXR, READ_PNG, READ_JPEG, READ_EXR, RESIZE, FLIP, HDR_FLIP, TASK_COUNT } task;

typedef struct inputs {
    tw_image bytes, halves, other_bytes, other_halves;
    tw_bytes files[3];
} inputs;

static bool perform(task what, inputs *in, tw_error *error) {
    tw_image made = {0};
    tw_bytes *file = &in->files[what % 3];
    if (what <= EXR) free(file->data), file->data = NULL;
    bool ok = what == PNG      ? tw_png_encode(&in->bytes, NULL, file, error)
              : what == JPEG   ? tw_jpeg_encode(&in->bytes, 85, NULL, file, error)
              : what == EXR    ? tw_exr_encode(&in->halves, NULL, NULL, file, error)
              : what < RESIZE  ? tw_image_decode(file->data, file->size, "file", &made, NULL, error)
              : what == RESIZE ? tw_image_resize(&in->bytes, 1024, 576, &made, error)
              : what == FLIP
                  ? tw_image_compare(&in->bytes, &in->other_bytes, NULL, &(tw_comparison){0}, error)
                  : tw_image_compare(&in->halves, &in->other_halves, NULL, &(tw_comparison){0}, error);
    tw_image_free(&made);
    return ok;
}

/* The other picture is the same one a little brighter, so that no part of it is equal. */
static bool prepare(const char *path, int width, int height, inputs *in, tw_error *error) {
    tw_image loaded = {0}, floats = {0}, sized = {0};
    bool ok = tw_image_load(path, &loaded, NULL, error) &&
              tw_image_convert(&loaded, TW_F32, 3, &floats, error) &&
              tw_image_resize(&floats, width, height, &sized, error) &&
              tw_image_convert(&sized, TW_U8, 3, &in->bytes, error) &&
              tw_image_convert(&sized, TW_F16, 4, &in->halves, error);
    for (size_t i = 0; ok && i < tw_image_size(&sized) / sizeof(float); i++)
        ((float *)sized.pixels)[i] *= 1.1F;
    ok = ok && tw_image_convert(&sized, TW_U8, 3, &in->other_bytes, error) &&
         tw_image_convert(&sized, TW_F16, 4, &in->other_halves, error);
    tw_image_free(&loaded);
    tw_image_free(&floats);
    tw_image_free(&sized);
    return ok;
}

static bool measure(task what, inputs *in, tw_error *error) {
    static const char *const names[] = {"write_png", "write_jpeg", "write_exr", "read_png", "read_jpeg",
                                        "read_exr",  "resize",     "flip",      "hdr_flip"};
    double best = INFINITY, least_work = INFINITY, deadline = tw_now() + 1;
    for (int run = 0; run < 20 && tw_now() < deadline; run++) {
        double started = tw_now();
        clock_t work = clock();
        if (!perform(what, in, error)) return false;
        best = fmin(best, tw_now() - started);
        least_work = fmin(least_work, (double)(clock() - work) / CLOCKS_PER_SEC);
    }
    printf(",\n \"%s\": {\"ms\": %.2f, \"cpu_ms\": %.2f", names[what], best * 1000, least_work * 1000);
    if (what <= EXR) printf(", \"bytes\": %zu", in->files[what].size);
    putchar('}');
    return true;
}

int main(int argc, char **argv) {
    static inputs in;
    tw_error error = {.message = "usage: bench_files PICTURE [WIDTH HEIGHT]"};
    int size[] = {1920, 1080};
    for (int i = 0; i < 2 && argc == 4; i++)
        size[i] = (int)strtol(argv[2 + i], NULL, 10);
    bool ok = (argc == 2 || argc == 4) && prepare(argv[1], size[0], size[1], &in, &error);
    if (ok) printf("{\"size\": \"%dx%d\", \"cores\": %d", size[0], size[1], tw_core_count());
    for (task what = 0; ok && what < TASK_COUNT; what++)
        ok = measure(what, &in, &error);
    fprintf(ok ? stdout : stderr, "%s\n", ok ? "}" : error.message);
    return !ok;
}

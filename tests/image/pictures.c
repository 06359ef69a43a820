#include "tests/image/pictures.h"

#include <math.h>
#include <stdlib.h>
#include <sys/wait.h>

#include "image/convert.h"
#include "image/decode.h"
#include "image/file.h"

tw_image make_picture(int width, int height, int channels, tw_sample_type type) {
    tw_error error;
    tw_image floats = {width, height, channels, TW_F32, NULL}, image;
    assert_ok(tw_image_alloc(&floats, &error));
    float *out = floats.pixels;
    unsigned seed = 1;
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            for (int c = 0; c < channels; c++)
                *out++ = 0.5F + 0.45F * sinf(0.02F * (float)(x * (c + 1) + y * (3 - c))) +
                         0.03F * (float)rand_r(&seed) / (float)RAND_MAX;
    assert_ok(tw_image_convert(&floats, type, channels, &image, &error));
    tw_image_free(&floats);
    return image;
}

tw_image load_picture(const char *path) {
    tw_error error;
    tw_image image;
    assert_ok(tw_image_load(path, &image, NULL, &error));
    return image;
}

float sample_of(const tw_image *image, int x, int y, int channel) {
    float samples[4];
    tw_image pixel = tw_image_span(image, x, y, 1);
    tw_image_read_row(&pixel, 0, samples);
    return samples[channel];
}

double largest_difference(const tw_image *a, const tw_image *b) {
    assert_int_equal(a->width, b->width);
    assert_int_equal(a->height, b->height);
    double largest = 0;
    for (int y = 0; y < a->height; y++)
        for (int x = 0; x < a->width; x++)
            for (int c = 0; c < a->channels && c < b->channels; c++) {
                double p = sample_of(a, x, y, c), q = sample_of(b, x, y, c);
                if (p == q || (isnan(p) && isnan(q))) continue;
                largest = isfinite(p - q) ? fmax(largest, fabs(p - q) / fmax(fabs(p), 1)) : INFINITY;
            }
    return largest;
}

void run_tool(const char *format, ...) {
    char command[4096];
    int length = snprintf(command, sizeof command, "cd '%s' && ", test_scratch("."));
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(command + length, sizeof command - length, format, arguments);
    va_end(arguments);
    int status = system(command);
    if (WEXITSTATUS(status) == 127) skip();
    if (status != 0) fail_msg("failed: %s", command);
}

const char *save_bytes(const char *name, tw_bytes bytes) {
    tw_error error;
    const char *path = test_scratch(name);
    assert_ok(tw_file_write(path, bytes.data, bytes.size, true, &error));
    free(bytes.data);
    return path;
}

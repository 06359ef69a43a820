#include <math.h>
#include <sched.h>
#include <stdlib.h>

#include "image/convert.h"
#include "image/decode.h"
#include "image/deflate.h"
#include "image/encode.h"
#include "tests/image/pictures.h"

#define NOTE "{\"look\": \"caf\xc3\xa9\"}"

static const int SIZES[][2] = {{1, 1}, {3, 65}, {701, 531}};

static tw_bytes encode(const char *format, const tw_image *image, const char *note) {
    tw_error error;
    tw_bytes bytes;
    assert_ok(format[0] == 'p'   ? tw_png_encode(image, note, &bytes, &error)
              : format[0] == 'j' ? tw_jpeg_encode(image, 92, note, &bytes, &error)
                                 : tw_exr_encode(image, NULL, note, &bytes, &error));
    return bytes;
}

static void assert_round_trip(const char *format, tw_sample_type type, int channels, double tolerance) {
    for (int i = 0; i < 3; i++) {
        tw_error error;
        tw_image image = make_picture(SIZES[i][0], SIZES[i][1], channels, type);
        const char *path = save_bytes(format, encode(format, &image, NOTE));
        tw_image back = load_picture(path);
        char *note = tw_image_read_note(path, &error);
        assert_ok(note);
        assert_string_equal(note, NOTE);
        assert_between(largest_difference(&image, &back), 0, tolerance);
        free(note);
        tw_image_free(&image);
        tw_image_free(&back);
    }
}

static void pictures_and_notes_come_back(void **state) {
    (void)state;
    for (int channels = 1; channels <= 4; channels++) {
        assert_round_trip("exr", channels % 2 ? TW_F16 : TW_F32, channels, 0);
        if (channels != 2) assert_round_trip("png", TW_U8, channels, 0);
        if (channels % 2) assert_round_trip("jpeg", TW_U8, channels, 0.1);
    }
}

static void another_reader_agrees(void **state) {
    (void)state;
    tw_error error;
    tw_bytes bytes;
    tw_image image = make_picture(701, 531, 3, TW_U8), rgba;
    assert_ok(tw_image_convert(&image, TW_U8, 4, &rgba, &error));
    save_bytes("opaque.png", encode("png", &rgba, NULL));
    assert_ok(tw_jpeg_encode(&rgba, 85, NULL, &bytes, &error));
    save_bytes("strips.jpg", bytes);
    run_tool("oiiotool --info opaque.png | grep -q '3 channel' && oiiotool opaque.png --attrib "
             "jpeg:subsampling 4:2:0 "
             "--compression jpeg:85 -o whole.jpg");
    tw_image strips = load_picture(test_scratch("strips.jpg")),
             whole = load_picture(test_scratch("whole.jpg"));
    assert_true(largest_difference(&strips, &whole) == 0);
    assert_fails(tw_image_read_note(test_scratch("whole.jpg"), &error), TW_ERROR_NOT_FOUND,
                 "does not record");
    tw_image_free(&image);
    tw_image_free(&rgba);
    tw_image_free(&strips);
    tw_image_free(&whole);
}

static void noise_that_cannot_be_compressed(void **state) {
    (void)state;
    for (tw_sample_type type = TW_U8; type <= TW_F16; type++) {
        tw_image image = make_picture(400, 300, 4, type);
        unsigned seed = 7;
        for (size_t i = 0; i < tw_image_size(&image); i++)
            ((uint8_t *)image.pixels)[i] = rand_r(&seed) >> 8;
        tw_image back =
            load_picture(save_bytes("noise", encode(type == TW_U8 ? "png" : "exr", &image, NULL)));
        assert_memory_equal(image.pixels, back.pixels, tw_image_size(&image));
        tw_image_free(&image);
        tw_image_free(&back);
    }
}

static void bytes_do_not_depend_on_the_cores(void **state) {
    (void)state;
    static const char *const formats[] = {"png", "jpeg", "exr"};
    cpu_set_t all, one;
    sched_getaffinity(0, sizeof all, &all);
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    for (int i = 0; i < 3; i++) {
        tw_image image = make_picture(701, 531, 4, i == 2 ? TW_F16 : TW_U8);
        tw_bytes together = encode(formats[i], &image, NOTE);
        sched_setaffinity(0, sizeof one, &one);
        tw_bytes alone = encode(formats[i], &image, NOTE);
        sched_setaffinity(0, sizeof all, &all);
        assert_int_equal(together.size, alone.size);
        assert_memory_equal(together.data, alone.data, alone.size);
        free(together.data);
        free(alone.data);
        tw_image_free(&image);
    }
}

/* Blocks that stay allocated move the compressor's state about. Short repeats in noise show any
 * difference in its matching. */
static void bytes_do_not_depend_on_where_memory_lies(void **state) {
    (void)state;
    enum { SIZE = 60000, ROUNDS = 500 };
    static uint8_t in[SIZE], first[2 * SIZE], again[2 * SIZE];
    unsigned seed = 5;
    for (int i = 0; i < SIZE; i++) {
        int random = rand_r(&seed) >> 8;
        in[i] = i > 4 && random % 8 ? in[i - 1 - i / 37 % 4] : random >> 8;
    }
    size_t size = tw_deflate(in, SIZE, TW_DEFLATE_ZLIB, first);
    assert_in_range(size, 1, SIZE);
    void *held[ROUNDS];
    for (int i = 0; i < ROUNDS; i++) {
        assert_non_null(held[i] = malloc(100000));
        assert_int_equal(tw_deflate(in, SIZE, TW_DEFLATE_ZLIB, again), size);
        assert_true(!memcmp(again, first, size));
    }
    for (int i = 0; i < ROUNDS; i++)
        free(held[i]);
}

static void frame_data_comes_back_exactly(void **state) {
    (void)state;
    tw_error error;
    tw_bytes bytes;
    tw_image image = make_picture(50, 37, 4, TW_F16), back;
    tw_frame_data data = {make_picture(50, 37, 1, TW_F32),
                          make_picture(50, 37, 2, TW_F32),
                          make_picture(50, 37, 1, TW_F16),
                          .has_camera = true,
                          .view = {[1] = 0.1F, [14] = -3},
                          .projection = {[11] = -1},
                          .has_jitter = true,
                          .jitter = {0.25F, -1 / 3.0F}},
                  read;
    *(float *)data.depth.pixels = INFINITY;
    assert_ok(tw_exr_encode(&image, &data, NULL, &bytes, &error));
    assert_ok(tw_image_load(save_bytes("frame.exr", bytes), &back, &read, &error));
    assert_true(largest_difference(&image, &back) == 0 && largest_difference(&data.depth, &read.depth) == 0);
    assert_true(largest_difference(&data.motion, &read.motion) == 0);
    assert_true(largest_difference(&data.reactive, &read.reactive) == 0);
    assert_true(read.has_camera && read.has_jitter);
    assert_memory_equal(read.view, data.view, sizeof data.view);
    assert_memory_equal(read.projection, data.projection, sizeof data.projection);
    assert_memory_equal(read.jitter, data.jitter, sizeof data.jitter);
    tw_image_free(&image);
    tw_image_free(&back);
    tw_frame_data_free(&data);
    tw_frame_data_free(&read);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pictures_and_notes_come_back),
        cmocka_unit_test(another_reader_agrees),
        cmocka_unit_test(noise_that_cannot_be_compressed),
        cmocka_unit_test(bytes_do_not_depend_on_the_cores),
        cmocka_unit_test(bytes_do_not_depend_on_where_memory_lies),
        cmocka_unit_test(frame_data_comes_back_exactly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

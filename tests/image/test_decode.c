/* Files written by other programs, against what OpenImageIO reads from them. */
#include <OpenEXR/ImfCRgbaFile.h>
#include <math.h>
#include <stdlib.h>

#include "image/convert.h"
#include "image/decode.h"
#include "image/encode.h"
#include "image/file.h"
#include "tests/image/pictures.h"

static int write_source(void **state) {
    (void)state;
    tw_image image = make_picture(67, 45, 4, TW_F16);
    tw_bytes bytes;
    bool ok = tw_exr_encode(&image, NULL, NULL, &bytes, NULL);
    save_bytes("source.exr", bytes);
    tw_image_free(&image);
    return !ok;
}

static void assert_same(const char *path, const char *other, double tolerance) {
    tw_image a = load_picture(path), b = load_picture(other);
    double difference = largest_difference(&a, &b);
    tw_image_free(&a);
    tw_image_free(&b);
    if (difference > tolerance) fail_msg("%s differs from %s by %g", path, other, difference);
}

/* `steps` turn OpenImageIO's reading into linear RGBA, which is then stored in the plainest form of EXR. */
static void assert_reads_like_oiio(const char *path, const char *steps, double tolerance) {
    run_tool(
        "oiiotool --no-autopremult '%s' %s --croptofull -d float --scanline --compression none -o plain.exr",
        path, steps);
    assert_same(path, test_scratch("plain.exr"), tolerance);
}

static void every_exr_compression_and_layout(void **state) {
    (void)state;
    enum { LOSSLESS = 6 };
    static const char *const names[] = {"none",  "rle", "zips", "zip",  "piz",
                                        "pxr24", "b44", "b44a", "dwaa", "dwab"};
    for (int i = 0; i < 10; i++) {
        run_tool(
            "oiiotool source.exr --compression %s -d half -o lines.exr -d float --tile 16 32 -o tiles.exr",
            names[i]);
        for (int tiled = 0; tiled < 2; tiled++) {
            const char *path = test_scratch(tiled ? "tiles.exr" : "lines.exr");
            assert_same(path, test_scratch("source.exr"), i < LOSSLESS ? 0 : 0.1);
            if (i >= LOSSLESS) assert_reads_like_oiio(path, "", 0);
        }
    }
}

static void public_exr_and_radiance_files(void **state) {
    (void)state;
    static const char *const files[][2] = {
        {"exr/Garden.exr", "--ch R=Y,G=Y,B=Y"},
        {"exr/WideFloatRange.exr", "--ch R=G,G=G,B=G"},
        {"exr/ColorCodedLevels.exr", "--selectmip 0"},
        {"exr/t07.exr", ""},
        {"exr/t09.exr", ""},
        {"exr/BrightRingsNanInf.exr", ""},
        {"exr/comp_dwaa_v2.exr", ""},
        {"hdr/warehouse.exr", ""},
        {"hdr/venice_sunset_1k.hdr", ""},
        {"hdr/dikhololo_night_1k.hdr", ""},
    };
    for (size_t i = 0; i < sizeof files / sizeof *files; i++)
        assert_reads_like_oiio(test_public_file(files[i][0]), files[i][1], 0);
}

static void luminance_and_chroma_come_out_in_colour(void **state) {
    (void)state;
    tw_image flower = load_picture(test_public_file("exr/Rec709_YC.exr"));
    assert_int_equal(flower.width, 610);
    double red_over_blue = 0;
    for (int y = 150; y < 250; y++)
        red_over_blue = fmax(red_over_blue, sample_of(&flower, 300, y, 0) / sample_of(&flower, 300, y, 2));
    assert_true(red_over_blue > 3);
    tw_image_free(&flower);
}

static void luminance_with_and_without_chroma(void **state) {
    (void)state;
    enum { WIDTH = 8, HEIGHT = 300 };
    static ImfRgba row[WIDTH];
    for (int x = 0; x < WIDTH; x++)
        row[x] = (ImfRgba){tw_float_to_half(2), tw_float_to_half(0.5F), tw_float_to_half(0.25F), 0};
    for (int chroma = 0; chroma < 2; chroma++) {
        ImfHeader *header = ImfNewHeader();
        ImfHeaderSetDataWindow(header, 0, 0, WIDTH - 1, HEIGHT - 1);
        ImfHeaderSetDisplayWindow(header, 0, 0, WIDTH - 1, HEIGHT - 1);
        ImfOutputFile *file =
            ImfOpenOutputFile(test_scratch("y.exr"), header, chroma ? IMF_WRITE_YC : IMF_WRITE_Y);
        assert_true(file && ImfOutputSetFrameBuffer(file, row, 1, 0) && ImfOutputWritePixels(file, HEIGHT));
        ImfCloseOutputFile(file);
        ImfDeleteHeader(header);

        tw_image image = load_picture(test_scratch("y.exr"));
        const float colour[] = {2, 0.5F, 0.25F}, luminance = 0.801F;
        for (int y = 0; y < HEIGHT; y++)
            for (int c = 0; c < 4; c++)
                assert_near(sample_of(&image, 3, y, c), c == 3 ? 1 : chroma ? colour[c] : luminance, 0.03);
        tw_image_free(&image);
    }
}

static void the_display_window_frames_the_data(void **state) {
    (void)state;
    run_tool("oiiotool source.exr --origin -5+10 --fullsize 40x60-2+0 -o framed.exr");
    tw_image source = load_picture(test_scratch("source.exr")),
             framed = load_picture(test_scratch("framed.exr"));
    assert_int_equal(framed.width, 40);
    assert_int_equal(framed.height, 60);
    assert_true(sample_of(&framed, 0, 10, 1) == sample_of(&source, 3, 0, 1));
    assert_true(sample_of(&framed, 0, 9, 1) == 0 && sample_of(&framed, 0, 9, 3) == 0);
    tw_image_free(&source);
    tw_image_free(&framed);
}

#define BLENDER_AO "source.exr --mulc 0.1 --ch R,G,B --chnames View.AO.R,View.AO.G,View.AO.B "
#define BLENDER_COMBINED                                                                                     \
    "source.exr --chnames View.Combined.R,View.Combined.G,View.Combined.B,View.Combined.A "
#define BLENDER_DEPTH "source.exr --ch G --chnames View.Depth.Z "

static void blender_layers_and_parts(void **state) {
    (void)state;
    static const char *const names[] = {"layers.exr", "parts.exr", "dwa-layers.exr", "dwa-parts.exr"};
    run_tool("oiiotool " BLENDER_AO BLENDER_COMBINED "--chappend " BLENDER_DEPTH
             "--chappend -o layers.exr --compression dwaa -o dwa-layers.exr");
    run_tool("oiiotool " BLENDER_AO BLENDER_COMBINED BLENDER_DEPTH
             "--siappendall -o parts.exr --compression dwab -o dwa-parts.exr");
    tw_image source = load_picture(test_scratch("source.exr")), image;
    for (int i = 0; i < 4; i++) {
        tw_error error;
        tw_frame_data data;
        assert_ok(tw_image_load(test_scratch(names[i]), &image, &data, &error));
        assert_between(largest_difference(&image, &source), i < 2 ? 0 : 1e-4, i < 2 ? 0 : 0.1);
        assert_true(sample_of(&data.depth, 5, 7, 0) == sample_of(&source, 5, 7, 1));
        tw_image_free(&image);
        tw_frame_data_free(&data);
    }
    tw_image_free(&source);
}

/* Tall enough to be read in several bands, which neither the tiles nor the origin line up with. */
static void tall_files(void **state) {
    (void)state;
    run_tool("oiiotool source.exr --resize 9x700 --origin +3-77 --fullpixels -d half -o tall.exr "
             "--tile 16 48 -o tall-tiles.exr");
    assert_reads_like_oiio(test_scratch("tall.exr"), "--origin +0+0 --fullpixels --cut 9x700", 0);
    assert_same(test_scratch("tall-tiles.exr"), test_scratch("tall.exr"), 0);
}

static void acescg_becomes_rec709(void **state) {
    (void)state;
    run_tool("oiiotool --pattern constant:color=1,0,0 2x2 3 --attrib:type='float[8]' chromaticities "
             "0.713,0.293,0.165,0.83,0.128,0.044,0.32168,0.33767 -o aces.exr");
    tw_image red = load_picture(test_scratch("aces.exr"));
    assert_near(sample_of(&red, 0, 0, 0), 1.70505, 0.001); /* the published matrix's first column */
    assert_near(sample_of(&red, 0, 0, 1), -0.13026, 0.001);
    assert_near(sample_of(&red, 0, 0, 2), -0.02400, 0.001);
    tw_image_free(&red);
}

#define FROM_SRGB " --colorconvert:unpremult=0 sRGB linear"

static void png_and_jpeg_forms(void **state) {
    (void)state;
    static const char *const forms[][3] = {
        {"--ch R -d uint8", "grey.png", "--ch R=Y,G=Y,B=Y"},
        {"--ch R,A -d uint16", "grey-alpha.png", "--ch R=Y,G=Y,B=Y,A"},
        {"-d uint16", "deep.png", ""},
        {"-d uint8", "alpha.PNG", ""},
        {"--ch R", "grey.jpg", "--ch R=Y,G=Y,B=Y"},
        {"--ch R,G,B --attrib jpeg:progressive 1", "progressive.jpeg", ""},
    };
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++) {
        char steps[128];
        run_tool("oiiotool source.exr %s -o %s", forms[i][0], forms[i][1]);
        snprintf(steps, sizeof steps, "%s" FROM_SRGB, forms[i][2]);
        assert_reads_like_oiio(test_scratch(forms[i][1]), steps, 2e-4);
    }
    assert_reads_like_oiio(test_file("image/files/palette.png"), FROM_SRGB, 2e-4);
    assert_reads_like_oiio(test_file("image/files/cmyk.jpg"), FROM_SRGB, 0.01);
}

static void exif_orientation_is_applied(void **state) {
    (void)state;
    static const char *const undo[] = {"--flop",      "--rotate180", "--flip",
                                       "--transpose", "--rotate90",  "--transpose --rotate180",
                                       "--rotate270"};
    for (int orientation = 2; orientation <= 8; orientation++) {
        char steps[128];
        run_tool("oiiotool source.exr --ch R,G,B --orientation %d -o turned.jpg", orientation);
        snprintf(steps, sizeof steps, "%s" FROM_SRGB, undo[orientation - 2]);
        assert_reads_like_oiio(test_scratch("turned.jpg"), steps, 2e-4);
    }
}

static void radiance_without_runs_and_upside_down(void **state) {
    (void)state;
    tw_image image = load_picture(test_write("flat.hdr", "#?RGBE\r\n\r\n+Y 2 +X 3\n"
                                                         "\x80\x40\x20\x81\1\1\1\2"
                                                         "\x80\x80\x80\x83\1\1\1\2"));
    assert_true(sample_of(&image, 2, 0, 0) == 4 && sample_of(&image, 2, 1, 1) == 0.5F);
    tw_image_free(&image);
}

/* A prefix may only be read if it holds all of the pixels. */
static void every_prefix_is_refused_or_right(void **state) {
    (void)state;
    static const char *const names[] = {"s.png", "s.jpg", "s.hdr", "s.exr", "piz.exr", "dwa.exr"};
    run_tool("oiiotool source.exr --cut 20x18 --ch R,G,B -o s.png -o s.jpg -o s.hdr -o s.exr "
             "--compression piz -o piz.exr --compression dwaa -o dwa.exr");
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        tw_error error;
        tw_bytes bytes;
        tw_image whole = load_picture(test_scratch(names[i])), image;
        assert_ok(tw_file_read(test_scratch(names[i]), SIZE_MAX, &bytes, &error));
        for (size_t size = 0; size < bytes.size; size++) {
            if (tw_image_decode(bytes.data, size, names[i], &image, NULL, &error))
                assert_true(largest_difference(&image, &whole) == 0);
            else
                test_check_error(&error, TW_ERROR_BAD_FILE, names[i]);
            tw_image_free(&image);
        }
        free(bytes.data);
        tw_image_free(&whole);
    }
}

static void sizes_at_and_past_the_limit(void **state) {
    (void)state;
    static const char *const kinds[] = {"png", "jpg", "hdr", "exr"};
    tw_error error;
    tw_image image;
    for (int i = 0; i < 4; i++) {
        run_tool("oiiotool --create 16384x1 3 -o fits.%s --create 16385x1 3 -o wide.%s && mv fits.%s fits && "
                 "mv wide.%s wide",
                 kinds[i], kinds[i], kinds[i], kinds[i]);
        assert_ok(tw_image_load(test_scratch("fits"), &image, NULL, &error));
        tw_image_free(&image);
        assert_fails(tw_image_load(test_scratch("wide"), &image, NULL, &error), TW_ERROR_LIMIT, "16384");
    }
    assert_fails(
        tw_image_load(test_write("vast.hdr", "#?RADIANCE\n\n-Y 4294967297 +X 1\n"), &image, NULL, &error),
        TW_ERROR_LIMIT, "16384");
    assert_fails(tw_image_load(test_write("lfs.png", "version https://git-lfs.github.com/spec/v1\n"), &image,
                               NULL, &error),
                 TW_ERROR_BAD_FILE, "git lfs pull");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_exr_compression_and_layout),
        cmocka_unit_test(public_exr_and_radiance_files),
        cmocka_unit_test(luminance_and_chroma_come_out_in_colour),
        cmocka_unit_test(luminance_with_and_without_chroma),
        cmocka_unit_test(the_display_window_frames_the_data),
        cmocka_unit_test(blender_layers_and_parts),
        cmocka_unit_test(tall_files),
        cmocka_unit_test(acescg_becomes_rec709),
        cmocka_unit_test(png_and_jpeg_forms),
        cmocka_unit_test(exif_orientation_is_applied),
        cmocka_unit_test(radiance_without_runs_and_upside_down),
        cmocka_unit_test(every_prefix_is_refused_or_right),
        cmocka_unit_test(sizes_at_and_past_the_limit),
    };
    return cmocka_run_group_tests(tests, write_source, NULL);
}

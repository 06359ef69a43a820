/* Models that other people made. */
#include <glob.h>

#include "tests/scene/take.h"

enum { SIZE = 64 };

static void every_model_is_framed_and_lit(void **state) {
    (void)state;
    char pattern[4096];
    snprintf(pattern, sizeof pattern, "%s/{*,*/*}.{glb,gltf}", test_public_file("gltf"));
    glob_t found;
    assert_int_equal(glob(pattern, GLOB_BRACE, NULL, &found), 0);
    for (char **path = found.gl_pathv; *path; path++) {
        tw_engine *engine = test_engine(*path, SIZE, SIZE);
        tw_image picture = TAKE(
            engine, .frame = 30,
            .set =
                "{'scene.background': false, 'taa.mode': 'off', 'ao.enabled': false, 'gi.enabled': false}");
        double covered = 0, light = 0;
        for (int i = 0; i < SIZE * SIZE; i++) {
            const float *color = (float *)picture.pixels + 4 * (size_t)i;
            if (color[3] > 0 && (i < SIZE || i >= SIZE * (SIZE - 1) || (i + 1) % SIZE < 2))
                fail_msg("%s reaches the edge", *path);
            covered += color[3];
            light += (color[0] + color[1] + color[2]) / 3;
        }
        print_message("%s\n", strrchr(*path, '/') + 1);
        assert_between(covered / (SIZE * SIZE), 0.04, 0.9);
        assert_between(light / covered, 0.02, 2);
        tw_image_free(&picture);
        tw_engine_destroy(engine);
    }
    globfree(&found);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_model_is_framed_and_lit)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* A GPU and a software renderer run different programs. Whichever the test's device is, it is made to run
 * both. */
#include <math.h>
#include <stdlib.h>

#include "tests/post/harness.h"
#include "tonewire/engine.h"

/* Tall enough for a GPU's threads to walk strips, and odd from bloom's second level on. */
enum { WIDTH = 642, HEIGHT = 630 };

static tw_device *as_gpu, *as_software;

static tw_device *device_as(bool software) {
    tw_error error;
    tw_device *device =
        tw_device_create(&(tw_device_desc){.loader = tw_context_loader, .exclusive = true}, &error);
    if (device) device->info.software = software;
    return device;
}

static int create_devices(void **state) {
    (void)state;
    test_device();
    return !(as_gpu = device_as(false)) || !(as_software = device_as(true));
}

static int destroy_devices(void **state) {
    (void)state;
    tw_device_destroy(as_gpu);
    tw_device_destroy(as_software);
    return 0;
}

static harness whole_stack_on(tw_device *device, int width, int height) {
    tw_error error;
    harness h = harness_create();
    tw_post_destroy(h.post);
    assert_ok(h.post = tw_post_create(device, &error));
    use_everything(&h.params);
    harness_show(&h, width, height, 1);
    return h;
}

/* Precision alone leaves a pixel on the other side of a threshold now and then. Frees both. */
static void assert_alike(float *a, float *b, int pixels, const char *what) {
    double sum = 0;
    for (int i = 0; i < 4 * pixels; i++)
        sum += fabs((double)a[i] - b[i]) / (b[i] + 0.01);
    free(a);
    free(b);
    if (!(sum / (4 * pixels) < 0.002)) fail_msg("%s differs by a share of %g", what, sum / (4 * pixels));
}

static void assert_same_targets(harness *a, harness *b) {
    tw_target_info targets[TW_MAX_TARGETS], others[TW_MAX_TARGETS];
    int count = tw_post_targets(a->post, targets);
    assert_int_equal(count, tw_post_targets(b->post, others));
    for (const tw_target_info *t = targets; t < targets + count; t++)
        assert_alike(harness_target(a, t->name), harness_target(b, t->name), t->width * t->height, t->name);
}

static void both_give_the_same_targets(void **state) {
    (void)state;
    static const int cases[][3] = {{WIDTH, HEIGHT, 6}, {203, 77, 8}, {31, 131, 2}, {1, 5, 3}};
    for (size_t i = 0; i < TW_COUNT(cases); i++) {
        harness a = whole_stack_on(as_gpu, cases[i][0], cases[i][1]);
        harness b = whole_stack_on(as_software, cases[i][0], cases[i][1]);
        a.params.bloom.levels = cases[i][2];
        a.params.bloom.threshold = 0;
        /* The runs that are `again` start in the middle, and take FXAA into `scale` and out of it. */
        for (int round = 0; round < (i ? 5 : 2); round++) {
            a.run.again = b.run.again = round > 1;
            a.params.output.sharpen = round == 2 ? 0 : 0.2f * (float)(round + 1);
            a.params.output.unsharp = round == 4;
            b.params = a.params;
            harness_run(&a);
            harness_run(&b);
            if (round) assert_same_targets(&a, &b);
        }
        harness_destroy(&a);
        harness_destroy(&b);
    }
}

static int count_programs(const tw_device *device) {
    int count = 0;
    for (const tw_program *program = device->programs; program; program = program->next)
        count++;
    return count;
}

static void a_render_loop_has_every_program_started_ahead(void **state) {
    (void)state;
    tw_programs_destroy(as_gpu);
    harness h = whole_stack_on(as_gpu, 50, 40);
    h.params = tw_post_defaults();
    h.run.realtime = true;
    harness_run(&h);
    int started = count_programs(as_gpu);
    h.run.paused = true; /* or it would go on to specialise them */
    uint32_t random = 3;
    for (int round = 0; round < 60; round++) {
        size_t count;
        for (const tw_param *row = tw_post_param_table(&count); count--; row++)
            randomize_param(row, &h.params, &random);
        h.run.width = 50 + 10 * (round % 3 - 1);
        harness_run(&h);
    }
    assert_int_equal(count_programs(as_gpu), started);
    harness_destroy(&h);
}

static void specialised_programs_give_the_same_targets(void **state) {
    (void)state;
    harness quick = whole_stack_on(as_gpu, 90, 70), exact = whole_stack_on(as_gpu, 90, 70);
    quick.run.realtime = true;
    for (int round = 0; round < 2; round++) {
        harness_run(&quick);
        harness_run(&exact);
        for (tw_program *program = as_gpu->programs; program; program = program->next) /* waits for it */
            as_gpu->gl.GetProgramiv(program->id, GL_LINK_STATUS, &(GLint){0});
    }
    assert_same_targets(&quick, &exact);
    harness_destroy(&quick);
    harness_destroy(&exact);
}

static void GLAD_API_PTR never_available(GLuint query, GLenum name, GLint *value) {
    (void)query;
    assert_int_equal(name, GL_QUERY_RESULT_AVAILABLE);
    *value = GL_FALSE;
}

/* With a GPU that seems never to catch up, and without the calls that would wait for it. */
static void timers_never_wait_for_a_gpu(void **state) {
    (void)state;
    harness h = whole_stack_on(as_gpu, 20, 20);
    GladGLContext real = as_gpu->gl;
    as_gpu->gl.GetQueryObjectiv = never_available;
    as_gpu->gl.GetQueryObjectui64v = NULL;
    as_gpu->gl.Finish = NULL;
    tw_run_timing timing;
    for (h.run.number = 0; h.run.number < 40; h.run.number++) {
        harness_run(&h);
        assert_false(tw_post_next_timing(h.post, &timing));
    }
    as_gpu->gl = real;
    tw_post_poll(h.post, true);
    while (tw_post_next_timing(h.post, &timing))
        assert_int_equal(timing.count, 5);
    assert_int_equal(timing.number, 39);
    harness_destroy(&h);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_give_the_same_targets),
        cmocka_unit_test(a_render_loop_has_every_program_started_ahead),
        cmocka_unit_test(specialised_programs_give_the_same_targets),
        cmocka_unit_test(timers_never_wait_for_a_gpu),
    };
    return cmocka_run_group_tests(tests, create_devices, destroy_devices);
}

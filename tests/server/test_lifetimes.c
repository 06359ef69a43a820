/* The library as a host's guest: what it leaves behind, and how it answers misuse. */
#include <dirent.h>
#include <locale.h>
#include <malloc.h>
#include <signal.h>

#include "engine/shot.h"
#include "tests/support/gl.h"
#include "tonewire/server.h"

enum { SIDE = 16 };

static tw_texture color;

static tw_engine *attach(void) {
    static const float pixels[SIDE * SIDE * 4];
    test_upload(&color, GL_RGBA16F, SIDE, SIDE, 4, pixels);
    tw_error error;
    tw_engine_desc desc = {.preset_dir = test_scratch("presets"), .cache_dir = test_scratch("cache")};
    tw_engine *engine;
    assert_ok(engine = tw_engine_create(&desc, &error));
    assert_ok(tw_engine_attach(engine, tw_context_loader, false, &error));
    return engine;
}

static bool hand_over(tw_engine *engine, tw_frame frame, tw_error *error) {
    tw_engine_begin_frame(engine, SIDE, SIDE);
    return tw_engine_end_frame(engine, &frame, error);
}

static void live_once(const char *pass) {
    tw_error error;
    tw_engine *engine = attach();
    tw_server *server;
    assert_ok(tw_engine_add_pass(engine, pass, &error));
    assert_ok(server = tw_server_create(&(tw_server_desc){.engine = engine, .unlisted = true}, &error));
    assert_ok(hand_over(engine, (tw_frame){.color = color.id}, &error));
    tw_query query = {.kind = TW_QUERY_STATS};
    tw_stamp stamp;
    assert_ok(tw_engine_ask(engine, &(tw_subject){0}, &query, 1, &stamp, NULL, &error));
    tw_query_free(&query);
    tw_server_destroy(server);
    tw_engine_destroy(engine);
}

static int count_entries(const char *path) {
    DIR *folder = opendir(path);
    int count = 0;
    while (readdir(folder))
        count++;
    closedir(folder);
    return count;
}

static int count_gl_objects(void) {
    const GladGLContext *gl = &test_device()->gl;
    int count = 0;
    for (GLuint id = 1; id < 20000; id++)
        count += gl->IsTexture(id) + gl->IsBuffer(id) + gl->IsProgram(id) + gl->IsShader(id) +
                 gl->IsSampler(id) + gl->IsQuery(id) + gl->IsFramebuffer(id) + gl->IsVertexArray(id);
    return count;
}

static void creating_and_destroying_leaks_nothing(void **state) {
    (void)state;
    enum { WARM_UP = 4, ROUNDS = 20 };
    const char *pass = test_file("../examples/passes/letterbox.glsl");
    for (int i = 0; i < WARM_UP; i++)
        live_once(pass);
    int files = count_entries("/proc/self/fd"), threads = count_entries("/proc/self/task");
    size_t heap = mallinfo2().uordblks;
    for (int i = 0; i < ROUNDS; i++)
        live_once(pass);
    assert_int_equal(count_entries("/proc/self/fd"), files);
    assert_int_equal(count_entries("/proc/self/task"), threads);
    assert_int_equal(count_gl_objects(), 3); /* this test's texture, and its own device's samplers */
    /* A sanitized build finds a single byte. Here the driver's own tables share the heap, and vary. */
    assert_between(((double)mallinfo2().uordblks - (double)heap) / ROUNDS, -1e6, 4096);
}

static void signal_handlers_and_the_locale_are_left_alone(void **state) {
    (void)state;
    struct sigaction before[SIGSYS] = {0}, after;
    test_device();
    signal(SIGPIPE, SIG_DFL);
    for (int i = 1; i < SIGSYS; i++)
        sigaction(i, NULL, &before[i]);
    assert_non_null(setlocale(LC_ALL, "C.UTF-8"));
    live_once(test_file("../examples/passes/fog.glsl"));
    assert_string_equal(setlocale(LC_ALL, NULL), "C.UTF-8");
    for (int i = 1; i < SIGSYS; i++)
        assert_true(!sigaction(i, NULL, &after) && after.sa_handler == before[i].sa_handler);
}

static void a_wrong_texture_is_named_and_the_next_frame_works(void **state) {
    (void)state;
    tw_error error;
    tw_engine *engine = attach();
    tw_texture integers = {0}, small = {0};
    tw_device *device = test_device();
    assert_ok(
        tw_texture_ensure(device, &integers, "", (tw_texture){0, GL_RGBA8UI, SIDE, .height = SIDE}, &error));
    assert_ok(tw_texture_ensure(device, &small, "", (tw_texture){0, GL_R32F, 4, .height = 4}, &error));
    assert_fails(hand_over(engine, (tw_frame){0}, &error), TW_ERROR_INVALID, "no colour texture");
    assert_fails(hand_over(engine, (tw_frame){.color = 9999}, &error), TW_ERROR_INVALID, "not a texture");
    assert_fails(hand_over(engine, (tw_frame){.color = integers.id}, &error), TW_ERROR_INVALID, "format");
    assert_fails(hand_over(engine, (tw_frame){.color = color.id, .depth = small.id}, &error),
                 TW_ERROR_INVALID, "depth texture's size is 4x4");
    assert_ok(hand_over(engine, (tw_frame){.color = color.id}, &error));
    tw_texture_release(device, &integers);
    tw_texture_release(device, &small);
    tw_engine_destroy(engine);
}

static void a_missing_context_is_named(void **state) {
    (void)state;
    tw_error error;
    tw_engine *engine = attach(), *late;
    void *display = ((void *(*)(void))tw_context_loader("eglGetCurrentDisplay"))();
    void *context = ((void *(*)(void))tw_context_loader("eglGetCurrentContext"))();
    unsigned (*make_current)(void *, void *, void *, void *) =
        (unsigned (*)(void *, void *, void *, void *))tw_context_loader("eglMakeCurrent");
    assert_true(make_current(display, NULL, NULL, NULL));
    assert_fails(hand_over(engine, (tw_frame){.color = color.id}, &error), TW_ERROR_DEVICE,
                 "no OpenGL context");
    assert_ok(late = tw_engine_create(&(tw_engine_desc){.cache_dir = ""}, &error));
    assert_fails(tw_engine_attach(late, tw_context_loader, false, &error), TW_ERROR_DEVICE,
                 "no OpenGL context");
    tw_engine_destroy(late);

    assert_true(make_current(display, NULL, NULL, context));
    assert_ok(hand_over(engine, (tw_frame){.color = color.id}, &error));
    tw_engine_destroy(engine);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(creating_and_destroying_leaks_nothing),
        cmocka_unit_test(signal_handlers_and_the_locale_are_left_alone),
        cmocka_unit_test(a_wrong_texture_is_named_and_the_next_frame_works),
        cmocka_unit_test(a_missing_context_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

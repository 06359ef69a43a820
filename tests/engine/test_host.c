/* A host that draws on request. This thread is its loop, and another one asks, as a server's would. */
#include <pthread.h>
#include <stdlib.h>

#include "tests/support/engine.h"
#include "tests/support/gl.h"

enum { SIDE = 16 };

static tw_error error;
static const GladGLContext *gl;

/* Its colour shows `host.level`, and its target `clock` shows the frame's number. Both are made as older
 * programs make them: by glTexImage2D, with the default filter, which wants mipmaps. */
static struct {
    tw_engine *engine;
    GLuint color, clock;
    GLenum format;
    bool fixed_size, careless;
} host;

static void paint(GLuint texture, int side, float value) {
    gl->BindTexture(GL_TEXTURE_2D, texture);
    gl->TexImage2D(GL_TEXTURE_2D, 0, (GLint)host.format, side, side, 0, GL_RGBA, GL_FLOAT, NULL);
    gl->ClearTexImage(texture, 0, GL_RGBA, GL_FLOAT, (float[]){value, value, value, 1});
}

static bool draw(void *user, const tw_plan *plan, tw_frame *frame, tw_error *failure) {
    (void)user, (void)failure;
    int side = host.fixed_size ? SIDE : plan->width;
    paint(host.color, side, (float)tw_plan_value(plan, "host.level").number[0]);
    paint(host.clock, side, (float)plan->frame);
    tw_engine_offer_target(host.engine, "clock", host.clock);
    if (host.careless) gl->Enable(GL_NONE);
    *frame = (tw_frame){.color = host.color};
    return true;
}

static int start(void **state) {
    (void)state;
    gl = &test_device()->gl;
    memset(&host, 0, sizeof host);
    host.engine = test_engine(NULL, 0, 0);
    host.format = GL_RGBA16F;
    gl->GenTextures(1, &host.color);
    gl->GenTextures(1, &host.clock);
    tw_engine_draw_on_request(host.engine, draw, NULL);
    tw_param level = {.name = "host.level", .max = 100};
    return !tw_engine_attach(host.engine, tw_context_loader, false, NULL) ||
           !tw_engine_add_param(host.engine, &level, NULL) ||
           !tw_engine_pause(host.engine, false, NULL, NULL);
}

static int stop(void **state) {
    (void)state;
    tw_engine_destroy(host.engine);
    gl->DeleteTextures(2, (GLuint[]){host.color, host.clock});
    return 0;
}

typedef struct request {
    const char *target;
    int frame, side; /* with a side, the picture is exact */
    float level;     /* above 0: set first */
    float answer;
    bool answered;
    atomic_bool ended;
} request;

static void *make_request(void *argument) {
    request *r = argument;
    char level[16];
    snprintf(level, sizeof level, "%g", r->level);
    if (r->level > 0) tw_engine_set(host.engine, "host.level", level, NULL);
    tw_shot shot;
    tw_shot_from_live(host.engine, &shot);
    shot.frame = r->frame;
    shot.width = shot.height = r->side;
    shot.warmup = 1;
    tw_query query = {.target = r->target, .type = TW_F32};
    tw_subject subject = {.shot = r->side ? &shot : NULL};
    r->answered = tw_engine_ask(host.engine, &subject, &query, 1, NULL, NULL, &error);
    if (r->answered) r->answer = *(float *)query.image.pixels;
    tw_query_free(&query);
    tw_shot_free(&shot);
    r->ended = true;
    return NULL;
}

static void show_frame(void) {
    tw_frame frame;
    draw(NULL, tw_engine_begin_frame(host.engine, SIDE, SIDE), &frame, NULL);
    assert_true(tw_engine_end_frame(host.engine, &frame, NULL));
}

static bool ask(request *r) {
    show_frame();
    pthread_t asker;
    assert_int_equal(pthread_create(&asker, NULL, make_request, r), 0);
    while (!r->ended)
        show_frame();
    pthread_join(asker, NULL);
    return r->answered;
}

static void no_live_picture_is_stale(void **state) {
    (void)state;
    for (int level = 1; level <= 100; level++) {
        request r = {"hdr", .level = (float)level};
        assert_ok(ask(&r));
        assert_near(r.answer, level, 0);
    }
}

static void an_offered_target_is_of_the_frame_asked_for(void **state) {
    (void)state;
    for (int side = SIDE; side <= 2 * SIDE; side += SIDE) {
        request r = {"clock", .frame = 2000, .side = side};
        assert_ok(ask(&r));
        assert_near(r.answer, 2000, 0);
    }
}

static void the_hosts_state_and_errors_stay_its_own(void **state) {
    (void)state;
    gl->Disable(GL_DEBUG_OUTPUT);
    gl->Enable(GL_SCISSOR_TEST);
    host.careless = true;
    bool answered = ask(&(request){"hdr", .side = SIDE});
    GLenum raised = gl->GetError();
    gl->Enable(GL_DEBUG_OUTPUT);
    assert_ok(answered);
    assert_int_equal(raised, GL_INVALID_ENUM);

    GLint bound, filter;
    gl->GetIntegerv(GL_TEXTURE_BINDING_2D, &bound);
    gl->GetTextureParameteriv(host.color, GL_TEXTURE_MIN_FILTER, &filter);
    assert_int_equal(bound, host.clock);
    assert_int_equal(filter, GL_NEAREST_MIPMAP_LINEAR);
    assert_true(gl->IsEnabled(GL_SCISSOR_TEST));
    gl->Disable(GL_SCISSOR_TEST);
}

static void a_frame_that_cannot_be_kept_is_named(void **state) {
    (void)state;
    host.fixed_size = true;
    assert_fails(ask(&(request){"hdr", .side = 4}), TW_ERROR_UNSUPPORTED, "drew 16x16 when asked for 4x4");
    host.format = GL_RGBA;
    assert_fails(ask(&(request){"hdr", .side = SIDE}), TW_ERROR_UNSUPPORTED, "unsized format");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(no_live_picture_is_stale, start, stop),
        cmocka_unit_test_setup_teardown(an_offered_target_is_of_the_frame_asked_for, start, stop),
        cmocka_unit_test_setup_teardown(the_hosts_state_and_errors_stay_its_own, start, stop),
        cmocka_unit_test_setup_teardown(a_frame_that_cannot_be_kept_is_named, start, stop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

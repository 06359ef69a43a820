#include <math.h>

#include "post/program.h"
#include "tests/post/probe_rig.h"

enum { WIDTH = 5, HEIGHT = 3, SAMPLES = 4 };

/* Writes one sample of the bottom row's pixels, through the sample mask. */
static void set_sample(const tw_texture *texture, int sample, const float value[4]) {
    static const tw_embedded files[] = {{.name = "fill",
                                         .data = "uniform vec4 value;\nout vec4 color;\n"
                                                 "void main() { color = value; gl_FragDepth = value.r; }"},
                                        {0}};
    tw_error error;
    tw_device *device = test_device();
    const GladGLContext *gl = &device->gl;
    const tw_program *program;
    assert_ok(program = tw_program_get(
                  device, &(tw_program_desc){files, .vertex = "present.glsl", .fragment = "fill"}, &error));
    bool is_depth = texture->format == GL_DEPTH_COMPONENT32F;
    GLuint framebuffer, vertices;
    gl->CreateFramebuffers(1, &framebuffer);
    gl->CreateVertexArrays(1, &vertices);
    gl->NamedFramebufferTexture(framebuffer, is_depth ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0,
                                texture->id, 0);
    if (sample == 0)
        gl->ClearTexImage(texture->id, 0, is_depth ? GL_DEPTH_COMPONENT : GL_RGBA, GL_FLOAT, NULL);

    tw_guard_enter(&device->guard, gl);
    gl->BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    gl->BindVertexArray(vertices);
    gl->Viewport(0, 0, WIDTH, 1);
    gl->Enable(GL_DEPTH_TEST);
    gl->DepthFunc(GL_ALWAYS);
    gl->Enable(GL_SAMPLE_MASK);
    gl->SampleMaski(0, 1u << sample);
    gl->UseProgram(program->id);
    tw_program_set(device, program, &(tw_uniform)TW_FLOATS("value", value), 1);
    gl->DrawArrays(GL_TRIANGLES, 0, 3);
    tw_guard_leave(&device->guard, gl);
    gl->DeleteFramebuffers(1, &framebuffer);
    gl->DeleteVertexArrays(1, &vertices);
}

static void fill(tw_texture *texture, GLenum format, const float values[SAMPLES][4]) {
    tw_error error;
    tw_texture shape = {.format = format, .width = WIDTH, .height = HEIGHT, .samples = SAMPLES};
    assert_ok(tw_texture_ensure(test_device(), texture, "multisampled", shape, &error));
    for (int i = 0; i < SAMPLES; i++)
        set_sample(texture, i, values[i]);
}

static const float *bottom_row(probe_rig *rig, const char *target) {
    return float_pixel(probe_floats(rig, target), 2, HEIGHT - 1);
}

static void fill_all(probe_rig *rig) {
    rig->run.frame.bottom_up = true;
    fill(&rig->color, GL_RGBA16F,
         (const float[][4]){{8, 1, 0, 1}, {0, NAN, 0, 1}, {4, 1, -5, 0}, {0, 1, 1, 0}});
    fill(&rig->depth, GL_DEPTH_COMPONENT32F, (const float[][4]){{0.5f}, {0.75f}, {0.25f}, {0.5f}});
    fill(&rig->motion, GL_RG16F, (const float[][4]){{0, 0}, {1, -1}, {2, -2}, {3, -3}});
    fill(&rig->reactive, GL_R8, (const float[][4]){{0}, {0}, {0}, {1}});
}

static void colour_is_averaged_and_the_nearest_surface_wins(void **state) {
    probe_rig *rig = *state;
    fill_all(rig);
    probe_run(rig);
    assert_memory_equal(bottom_row(rig, "hdr"), ((float[]){3, 0.75f, 0.25f, 0.5f}), sizeof(float[4]));
    assert_near(float_pixel(&rig->query.image, 2, 0)[0], 0, 0);
    assert_near(bottom_row(rig, "final")[1], 0.75, 0.005);
    assert_near(bottom_row(rig, "depth")[0], 0.25, 0);
    assert_near(bottom_row(rig, "motion")[1], -2, 0);
    assert_near(bottom_row(rig, "reactive")[0], 1, 0);
    assert_int_equal(probe_ask(rig, (tw_query){.kind = TW_QUERY_STATS})->stats->non_finite, WIDTH);

    rig->run.frame.reversed_depth = true;
    probe_run(rig);
    assert_near(bottom_row(rig, "motion")[1], -1, 0);
}

static void a_renderer_may_resolve_some_textures_itself(void **state) {
    probe_rig *rig = *state;
    fill_all(rig);
    float grey[WIDTH * HEIGHT * 3] = {[6] = 0.5f};
    test_upload(&rig->color, GL_RGB16F, WIDTH, HEIGHT, 3, grey);
    probe_run(rig);
    assert_near(bottom_row(rig, "hdr")[0], 0.5, 0);
    assert_near(bottom_row(rig, "depth")[0], 0.25, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {probe_test(colour_is_averaged_and_the_nearest_surface_wins),
                                       probe_test(a_renderer_may_resolve_some_textures_itself)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The stack as a guest in a context that a host has left in an odd state. */
#include <stdlib.h>

#include "post/status.h"
#include "tests/post/harness.h"
#include "tests/post/probe_rig.h"
#include "tonewire/engine.h"

enum { WIDTH = 33, HEIGHT = 21 };

/* Read independently of the guard's own tables. */
static void snapshot(const GladGLContext *gl, GLint64 state[][4]) {
    static const GLenum plain[] = {
        GL_CURRENT_PROGRAM,
        GL_VERTEX_ARRAY_BINDING,
        GL_DRAW_FRAMEBUFFER_BINDING,
        GL_READ_FRAMEBUFFER_BINDING,
        GL_ACTIVE_TEXTURE,
        GL_PIXEL_PACK_BUFFER_BINDING,
        GL_PIXEL_UNPACK_BUFFER_BINDING,
        GL_QUERY_BUFFER_BINDING,
        GL_SHADER_STORAGE_BUFFER_BINDING,
        GL_UNPACK_ALIGNMENT,
        GL_UNPACK_ROW_LENGTH,
        GL_PACK_SKIP_ROWS,
        GL_UNPACK_SWAP_BYTES,
        GL_SCISSOR_TEST,
        GL_SCISSOR_BOX,
        GL_VIEWPORT,
        GL_BLEND,
        GL_BLEND_SRC_RGB,
        GL_FRAMEBUFFER_SRGB,
        GL_RASTERIZER_DISCARD,
        GL_CULL_FACE,
        GL_CULL_FACE_MODE,
        GL_DEPTH_TEST,
        GL_DEPTH_FUNC,
        GL_STENCIL_TEST,
        GL_COLOR_WRITEMASK,
        GL_CLIP_ORIGIN,
        GL_CLIP_DEPTH_MODE,
        GL_POLYGON_MODE,
        GL_DITHER,
    };
    static const GLenum indexed[] = {GL_SHADER_STORAGE_BUFFER_BINDING, GL_SHADER_STORAGE_BUFFER_START,
                                     GL_SHADER_STORAGE_BUFFER_SIZE, GL_IMAGE_BINDING_NAME, GL_VIEWPORT};
    static const GLenum per_unit[] = {GL_TEXTURE_BINDING_2D, GL_TEXTURE_BINDING_3D, GL_SAMPLER_BINDING};
    for (size_t i = 0; i < TW_COUNT(plain); i++)
        gl->GetInteger64v(plain[i], *state++);
    GLint active;
    gl->GetIntegerv(GL_ACTIVE_TEXTURE, &active);
    for (int unit = 0; unit < 8; unit++) {
        for (size_t i = 0; i < TW_COUNT(indexed); i++)
            gl->GetInteger64i_v(indexed[i], unit, *state++);
        gl->ActiveTexture(GL_TEXTURE0 + unit);
        for (size_t i = 0; i < TW_COUNT(per_unit); i++)
            gl->GetInteger64v(per_unit[i], *state++);
    }
    gl->ActiveTexture(active);
}

static void make_a_mess(const GladGLContext *gl) {
    static const GLenum switches[] = {GL_SCISSOR_TEST,       GL_BLEND,     GL_FRAMEBUFFER_SRGB,
                                      GL_RASTERIZER_DISCARD, GL_CULL_FACE, GL_DEPTH_TEST,
                                      GL_STENCIL_TEST};
    for (size_t i = 0; i < TW_COUNT(switches); i++)
        gl->Enable(switches[i]);
    GLuint buffer, sampler, textures[2], vertices;
    gl->CreateBuffers(1, &buffer);
    gl->NamedBufferStorage(buffer, 1024, NULL, 0);
    gl->CreateSamplers(1, &sampler);
    gl->SamplerParameteri(sampler, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    gl->CreateTextures(GL_TEXTURE_2D, 1, &textures[0]);
    gl->CreateTextures(GL_TEXTURE_3D, 1, &textures[1]);
    gl->TextureStorage2D(textures[0], 1, GL_R8, 1, 1);
    for (int unit = 0; unit < 8; unit++) {
        gl->BindSampler(unit, sampler);
        gl->BindTextureUnit(unit, textures[0]);
        gl->BindTextureUnit(unit, textures[1]);
        gl->BindImageTexture(unit, textures[0], 0, GL_FALSE, 0, GL_READ_ONLY, GL_R8);
        if (unit % 2) gl->BindBufferRange(GL_SHADER_STORAGE_BUFFER, unit, buffer, 256, 64);
    }
    gl->CreateVertexArrays(1, &vertices);
    gl->BindVertexArray(vertices);
    gl->ActiveTexture(GL_TEXTURE5);
    gl->BindBuffer(GL_SHADER_STORAGE_BUFFER, 0);
    gl->BindBuffer(GL_PIXEL_PACK_BUFFER, buffer);
    gl->BindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer);
    gl->BindBuffer(GL_QUERY_BUFFER, buffer);
    gl->PixelStorei(GL_UNPACK_ALIGNMENT, 8);
    gl->PixelStorei(GL_UNPACK_ROW_LENGTH, 3);
    gl->PixelStorei(GL_UNPACK_SWAP_BYTES, 1);
    gl->PixelStorei(GL_PACK_SKIP_ROWS, 2);
    gl->Scissor(1, 1, 2, 2);
    gl->Viewport(3, 4, 5, 6);
    gl->ViewportIndexedf(2, 9, 8, 7, 6);
    gl->BlendFunc(GL_ZERO, GL_ONE);
    gl->CullFace(GL_FRONT_AND_BACK);
    gl->DepthFunc(GL_NEVER);
    gl->ColorMask(1, 0, 0, 1);
    gl->ClipControl(GL_UPPER_LEFT, GL_ZERO_TO_ONE);
    gl->PolygonMode(GL_FRONT_AND_BACK, GL_LINE);
    gl->Disable(GL_DITHER);
}

typedef struct outcome {
    uint8_t captured[HEIGHT][WIDTH][4], presented[HEIGHT][WIDTH][4];
    tw_spread luma;
} outcome;

/* A whole life as a guest: everything that touches the context. */
static void visit(probe_rig *rig, GLuint framebuffer, outcome *result) {
    tw_error error;
    tw_device *guest;
    probe_rig own = *rig;
    own.run.params = &own.params;
    assert_ok(guest = tw_device_create(&(tw_device_desc){.loader = tw_context_loader}, &error));
    guest->info.software = false; /* so that it times with queries, as on a GPU */
    assert_ok(own.post = tw_post_create(guest, &error));
    own.pool = tw_readbacks_create(guest);
    probe_run(&own);
    probe_run(&own);
    assert_ok(tw_post_present(own.post, framebuffer, (tw_rect){0, 0, WIDTH, HEIGHT}, &error));
    memcpy(result->captured, probe_ask(&own, (tw_query){.alpha = true})->image.pixels,
           sizeof result->captured);
    result->luma = probe_ask(&own, (tw_query){.kind = TW_QUERY_STATS})->stats->luma;
    assert_between(tw_post_poll(own.post, true).auto_exposure, 0.1, 0.9);
    tw_run_timing timing;
    assert_true(tw_post_next_timing(own.post, &timing));
    tw_query_free(&own.query);
    tw_readbacks_destroy(own.pool);
    tw_post_destroy(own.post);
    tw_device_destroy(guest);
}

static void a_host_keeps_its_state_and_gets_the_same_picture(void **state) {
    probe_rig *rig = *state;
    tw_error error;
    const GladGLContext *gl = &test_device()->gl;
    float entries[5 * 5 * 5 * 3];
    tw_lut lut = warm_lut(5, entries);
    rig->params = tw_post_defaults();
    rig->params.lut.table = &lut;
    rig->params.exposure.automatic = true;
    probe_build(rig, &(probe_room){WIDTH, HEIGHT, 2, 27, .wall = true, .bottom_up = true});
    tw_texture window = {0}, shape = {.format = GL_SRGB8_ALPHA8, .width = WIDTH, .height = HEIGHT};
    assert_ok(tw_texture_ensure(test_device(), &window, "window", shape, &error));
    GLuint framebuffer;
    gl->CreateFramebuffers(1, &framebuffer);
    gl->NamedFramebufferTexture(framebuffer, GL_COLOR_ATTACHMENT0, window.id, 0);

    outcome results[2];
    for (int messy = 0; messy < 2; messy++) {
        GLint64 before[128][4] = {0}, after[128][4] = {0};
        tw_guard host = {0};
        gl->ClearTexImage(window.id, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
        tw_guard_enter(&host, gl);
        if (messy) make_a_mess(gl);
        snapshot(gl, before);
        visit(rig, framebuffer, &results[messy]);
        snapshot(gl, after);
        tw_guard_leave(&host, gl);
        assert_memory_equal(before, after, sizeof before);
        gl->GetTextureImage(window.id, 0, GL_RGBA, GL_UNSIGNED_BYTE, sizeof results->presented,
                            results[messy].presented);
    }
    assert_memory_equal(&results[0], &results[1], sizeof *results);
    for (int y = 0; y < HEIGHT; y++)
        assert_memory_equal(results->captured[y], results->presented[HEIGHT - 1 - y], WIDTH * 4);
    gl->DeleteFramebuffers(1, &framebuffer);
    tw_texture_release(test_device(), &window);
}

static void presenting_needs_a_picture_and_a_framebuffer(void **state) {
    probe_rig *rig = *state;
    tw_error error;
    tw_rect area = {0, 0, WIDTH, HEIGHT};
    assert_fails(tw_post_present(rig->post, 0, area, &error), TW_ERROR_INVALID, "no picture");
    probe_build(rig, &(probe_room){WIDTH, HEIGHT, .eye_height = 2});
    probe_run(rig);
    assert_fails(tw_post_present(rig->post, 77, area, &error), TW_ERROR_INVALID, "not a framebuffer");
    assert_fails(tw_post_present(rig->post, 0, area, &error), TW_ERROR_INVALID, "no window");
}

int main(void) {
    const struct CMUnitTest tests[] = {probe_test(a_host_keeps_its_state_and_gets_the_same_picture),
                                       probe_test(presenting_needs_a_picture_and_a_framebuffer)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "renderer.h"

#define GLSL(...) "#version 450 core\n" #__VA_ARGS__

enum { BOXES = 10 }; /* the floor, the lamp, and the ring */

/* clang-format off */
static const char vertex_source[] = GLSL(
    layout(location = 0) uniform mat4 camera;
    layout(location = 1) uniform vec2 times;
    out vec3 position;
    out vec4 clip, previous_clip;
    flat out int box;

    vec3 place(vec3 corner, float time) {
        if (box == 0) return corner * vec3(6.0, 0.1, 6.0) - vec3(0.0, 0.1, 0.0);
        if (box == 1) return corner * 0.12 + vec3(0.0, 1.2, 0.0);
        float angle = float(box) * 0.785398 + 0.4 * time;
        vec3 p = corner * 0.35 + vec3(1.8, 0.35, 0.0);
        return vec3(cos(angle) * p.x - sin(angle) * p.z, p.y, sin(angle) * p.x + cos(angle) * p.z);
    }

    void main() {
        /* A cube as one strip of 14 vertices, whose coordinates are the bits of three numbers. */
        vec3 corner = vec3(ivec3(0x287a, 0x02af, 0x31e3) >> gl_VertexID & 1) * 2.0 - 1.0;
        box = gl_InstanceID;
        position = place(corner, times.x);
        gl_Position = clip = camera * vec4(position, 1.0);
        previous_clip = camera * vec4(place(corner, times.y), 1.0);
    });

static const char fragment_source[] = GLSL(
    layout(location = 1) uniform vec2 times;
    layout(location = 2) uniform vec2 size;
    layout(location = 3) uniform float lamp;
    in vec3 position;
    in vec4 clip, previous_clip;
    flat in int box;
    layout(location = 0) out vec4 color;
    layout(location = 1) out vec2 motion;
    layout(location = 2) out float reactive;
    layout(location = 3) out vec4 normal;

    void main() {
        vec3 n = normalize(cross(dFdx(position), dFdy(position))), to_lamp = vec3(0.0, 1.2, 0.0) - position;
        vec3 paint = box == 0 ? vec3(0.4) : 0.45 + 0.4 * cos(float(box) * 0.785398 + vec3(0.0, 2.1, 4.2));
        vec3 glow = lamp * vec3(1.0, 0.75, 0.45), sky = vec3(0.1, 0.13, 0.2) * (0.7 + 0.3 * n.y);
        vec3 light = sky + glow * max(dot(n, to_lamp), 0.0) / pow(length(to_lamp), 3.0);
        color = vec4(box == 1 ? glow * (15.0 + 5.0 * sin(20.0 * times.x)) : paint * light, 1.0);
        motion = (previous_clip.xy / previous_clip.w - clip.xy / clip.w) * size * vec2(0.5, -0.5);
        reactive = float(box == 1); /* it flickers, so its history is of no use */
        normal = vec4(0.5 + 0.5 * n, 1.0);
    });
/* clang-format on */

static void add_shader(GLuint program, GLenum type, const char *source) {
    GLuint shader = glCreateShader(type);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

renderer renderer_create(void) {
    renderer r = {.program = glCreateProgram()};
    add_shader(r.program, GL_VERTEX_SHADER, vertex_source);
    add_shader(r.program, GL_FRAGMENT_SHADER, fragment_source);
    glLinkProgram(r.program);
    glCreateVertexArrays(1, &r.vertices);
    glCreateFramebuffers(1, &r.framebuffer);
    glCreateFramebuffers(1, &r.normals_framebuffer);
    const GLenum buffers[] = {GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1, GL_COLOR_ATTACHMENT2,
                              GL_COLOR_ATTACHMENT3};
    glNamedFramebufferDrawBuffers(r.framebuffer, DEPTH, buffers);
    glNamedFramebufferReadBuffer(r.framebuffer, GL_COLOR_ATTACHMENT0 + NORMALS);

    /* Set once: whatever else draws in this context has to leave it so. */
    glUseProgram(r.program);
    glBindVertexArray(r.vertices);
    glBindFramebuffer(GL_FRAMEBUFFER, r.framebuffer);
    glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_GREATER);
    glClearDepth(0);
    return r;
}

void renderer_destroy(renderer *r) {
    glDeleteTextures(ATTACHMENTS, r->attachments);
    glDeleteTextures(1, &r->normals);
    glDeleteFramebuffers(2, (GLuint[]){r->framebuffer, r->normals_framebuffer});
    glDeleteVertexArrays(1, &r->vertices);
    glDeleteProgram(r->program);
}

static void replace_texture(GLuint *texture, GLenum format, int width, int height, int samples) {
    glDeleteTextures(1, texture);
    glCreateTextures(samples > 1 ? GL_TEXTURE_2D_MULTISAMPLE : GL_TEXTURE_2D, 1, texture);
    if (samples > 1)
        glTextureStorage2DMultisample(*texture, samples, format, width, height, GL_TRUE);
    else
        glTextureStorage2D(*texture, 1, format, width, height);
}

static void resize(renderer *r, const shot *s) {
    static const GLenum formats[] = {GL_RGBA16F, GL_RG16F, GL_R8, GL_RGBA8, GL_DEPTH_COMPONENT32F};
    r->width = s->width;
    r->height = s->height;
    r->samples = s->samples;
    for (int i = 0; i < ATTACHMENTS; i++) {
        replace_texture(&r->attachments[i], formats[i], s->width, s->height, s->samples);
        glNamedFramebufferTexture(r->framebuffer, i == DEPTH ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0 + i,
                                  r->attachments[i], 0);
    }
    replace_texture(&r->normals, formats[NORMALS], s->width, s->height, 1);
    glNamedFramebufferTexture(r->normals_framebuffer, GL_COLOR_ATTACHMENT0, r->normals, 0);
    glViewport(0, 0, s->width, s->height);
}

void renderer_aim(shot *s) {
    const float zoom = 2.4f, near = 0.1f;
    mat4 endless = {{zoom * (float)s->height / (float)s->width}, {0, zoom}, {0, 0, 0, -1}, {0, 0, near, 0}};
    glm_mat4_copy(endless, s->projection);
    glm_lookat((vec3){sinf(0.3f * s->time), 2.4f, 5.5f}, (vec3){0, 0.4f, 0}, GLM_YUP, s->view);
}

void renderer_draw(renderer *r, shot *s) {
    if (s->width != r->width || s->height != r->height || s->samples != r->samples) resize(r, s);
    mat4 camera;
    glm_mat4_mul(s->projection, s->view, camera);
    glUniformMatrix4fv(0, 1, GL_FALSE, camera[0]);
    glUniform2f(1, s->time, s->previous_time);
    glUniform2f(2, (float)s->width, (float)s->height);
    glUniform1f(3, s->lamp);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glClearBufferfv(GL_COLOR, COLOR, (float[]){0.02f, 0.03f, 0.06f, 1});
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 14, BOXES);
    glBlitNamedFramebuffer(r->framebuffer, r->normals_framebuffer, 0, 0, s->width, s->height, 0, 0, s->width,
                           s->height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

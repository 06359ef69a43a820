#include "post/bloom.h"

#include <math.h>

#include "post/stack.h"

enum { MAX_LEVELS = 8 };

static bool down(tw_post *post, const tw_texture *source, const tw_texture *target, bool first,
                 tw_error *error) {
    const tw_post_params *params = &post->params;
    tw_compute_desc pass = {
        .shader = "bloom_down.glsl",
        .defines = {{"FIRST", first}},
        .inputs = {source},
        .outputs = {target},
        .buffers = {post->exposure},
        .uniforms = {TW_TEXEL("source_texel", source), TW_TEXEL("target_texel", target),
                     TW_UNIFORM("exposure", exp2f(params->exposure.ev)),
                     TW_UNIFORM("threshold", params->bloom.threshold),
                     TW_UNIFORM("knee", fmaxf(params->bloom.threshold * params->bloom.knee, 1e-4f))},
        .rows = source->height == 2 * target->height ? tw_strip_rows(post, target) : 1,
    };
    return tw_compute(post->device, &pass, error);
}

static bool up(tw_post *post, const tw_texture *source, const tw_texture *target, tw_error *error) {
    bool add = post->params.bloom.blend == TW_BLOOM_ADD;
    double scatter = post->params.bloom.scatter;
    tw_compute_desc pass = {
        .shader = "bloom_up.glsl",
        .inputs = {source},
        .outputs = {target},
        .uniforms = {TW_TEXEL("source_texel", source),
                     TW_UNIFORM("ratio", (double)source->width / target->width,
                                (double)source->height / target->height),
                     TW_UNIFORM("weights", add ? 1 : 1 - scatter, add ? 1 : scatter)},
        .rows = tw_strip_rows(post, target),
    };
    return tw_compute(post->device, &pass, error);
}

static int halved(int size) {
    return size > 1 ? size / 2 : 1;
}

bool tw_bloom_run(tw_post *post, tw_error *error) {
    post->bloom = (tw_texture){0};
    if (!post->params.bloom.enabled) return true;
    if (!tw_post_make_safe(post, error)) return false;

    int count = post->params.bloom.levels;
    const tw_texture *levels[MAX_LEVELS + 1] = {&post->color};
    for (int i = 1; i <= count; i++) {
        char name[TW_NAME_SIZE];
        snprintf(name, sizeof name, "bloom %d", i);
        levels[i] = tw_post_storage(post, name, GL_RGBA16F, halved(levels[i - 1]->width),
                                    halved(levels[i - 1]->height), error);
        if (!levels[i]) return false;
        if (i == 1) post->bloom = *levels[i];
    }
    bool ok = true;
    tw_post_begin_section(post, "bloom");
    for (int i = 1; ok && i <= count; i++)
        ok = down(post, levels[i - 1], levels[i], i == 1, error);
    for (int i = count - 1; ok && i >= 1; i--)
        ok = up(post, levels[i + 1], levels[i], error);
    tw_post_end_section(post);
    tw_post_publish_color(post, "bloom", "The glow, exposed but before bloom.intensity.", &post->bloom);
    return ok;
}

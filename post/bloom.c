#include "post/bloom.h"

#include <assert.h>
#include <math.h>

#include "post/stack.h"

enum { MAX_LEVELS = 8 };

static bool down(tw_post *post, const tw_texture *source, const tw_texture *target, bool first,
                 tw_error *error) {
    const tw_post_params *params = &post->params;
    int rows = source->height == 2 * target->height ? tw_strip_rows(post, target) : 1;
    bool shared = post->device->info.software; /* one program for all levels: see bloom_boxes.glsl */
    bool tiled = rows > 1 && source->width == 2 * target->width && !shared;
    if (tiled) rows = 2;
    tw_compute_desc pass = {
        .shader = "bloom_down.glsl",
        .defines = {{"FIRST", first && !shared}, {"TILED", tiled}},
        .inputs = {source},
        .outputs = {target},
        .barrier = TW_SAMPLED,
        .buffers = {post->exposure},
        .uniforms = {TW_TEXEL("source_texel", source), TW_TEXEL("target_texel", target),
                     TW_UNIFORM("first_level", first), TW_UNIFORM("rows", rows),
                     TW_UNIFORM("exposure", exp2f(params->exposure.ev)),
                     TW_UNIFORM("threshold", params->bloom.threshold),
                     TW_UNIFORM("knee", fmaxf(params->bloom.threshold * params->bloom.knee, 1e-4f))},
        .threads = {target->width, tw_divide_up(target->height, shared ? rows : 1)},
        .rows = shared ? 1 : rows,
    };
    return tw_compute(post->device, &pass, error);
}

static tw_uniform up_weights(const tw_post *post) {
    bool add = post->params.bloom.blend == TW_BLOOM_ADD;
    double scatter = post->params.bloom.scatter;
    return (tw_uniform)TW_UNIFORM("weights", add ? 1 : 1 - scatter, add ? 1 : scatter);
}

static bool up(tw_post *post, const tw_texture *source, const tw_texture *target, tw_error *error) {
    tw_compute_desc pass = {
        .shader = "bloom_up.glsl",
        .inputs = {source, target},
        .point_inputs = 1 << 1,
        .outputs = {target},
        .barrier = TW_SAMPLED,
        .uniforms = {TW_GRID("grid", target), TW_TEXEL("source_texel", source),
                     TW_UNIFORM("ratio", (double)source->width / target->width,
                                (double)source->height / target->height),
                     up_weights(post)},
        .rows = tw_strip_rows(post, target),
    };
    return tw_compute(post->device, &pass, error);
}

/* The last step down, and then all the way up to the first of `levels`. */
static bool climb(tw_post *post, const tw_texture *const *levels, int count, tw_error *error) {
    float shapes[MAX_LEVELS][4] = {0};
    tw_compute_desc pass = {
        .shader = "bloom_climb.glsl",
        .defines = {{"FIRST", false}, {"TILED", false}},
        .inputs = {levels[count - 2]},
        .outputs = {levels[0]},
        .barrier = TW_SAMPLED,
        .uniforms = {TW_TEXEL("source_texel", levels[count - 2]), TW_TEXEL("target_texel", levels[count - 1]),
                     TW_UNIFORM("count", count), TW_FLOATS("shapes", shapes[0]), up_weights(post)},
    };
    for (int i = 0; i < count; i++) {
        if (i > 0) pass.inputs[i] = levels[i - 1];
        shapes[i][0] = (float)levels[i]->width;
        shapes[i][1] = (float)levels[i]->height;
        for (int axis = 0; i > 0 && axis < 2; axis++) /* a tent reaches two pixels each way */
            shapes[i][2 + axis] = shapes[i - 1][2 + axis] + 2 / shapes[i][axis];
    }
    return tw_compute(post->device, &pass, error);
}

/* Whether a dispatch of its own would cost a level more than its pixels do. */
static bool is_small(const tw_post *post, const tw_texture *level) {
    return !post->device->info.software && level->width * level->height < 150000;
}

/* The largest level that `climb` should finish, or `count` if it has nothing to do. It cannot stop at the
 * last but one, which its step down reads. */
static int climb_to(const tw_post *post, const tw_texture *const *levels, int count) {
    int top = count;
    while (top > 1 && is_small(post, levels[top - 1]))
        top--;
    return top < count - 1 ? top : count;
}

static int halved(int size) {
    return size > 1 ? size / 2 : 1;
}

bool tw_bloom_run(tw_post *post, tw_error *error) {
    post->bloom = (tw_texture){0};
    if (!post->params.bloom.enabled) return true;
    if (!tw_post_make_safe(post, error)) return false;

    int count = post->params.bloom.levels;
    assert(count >= 1 && count <= MAX_LEVELS);
    const tw_texture *levels[MAX_LEVELS + 1] = {&post->color};
    for (int i = 1; i <= count; i++) {
        char name[TW_NAME_SIZE];
        snprintf(name, sizeof name, "bloom %d", i);
        levels[i] = tw_post_storage(post, name, GL_RGBA16F, halved(levels[i - 1]->width),
                                    halved(levels[i - 1]->height), error);
        if (!levels[i]) return false;
        if (i == 1) post->bloom = *levels[i];
    }
    int done = climb_to(post, levels, count);
    bool ok = true, climbs = done < count;
    tw_post_begin_section(post, "bloom");
    for (int i = 1; ok && i <= count - climbs; i++)
        ok = down(post, levels[i - 1], levels[i], i == 1, error);
    ok = ok && (!climbs || climb(post, levels + done, count - done + 1, error));
    for (int i = done - 1; ok && i >= 1; i--)
        ok = up(post, levels[i + 1], levels[i], error);
    tw_post_end_section(post);
    tw_post_publish_color(post, "bloom", "The glow, exposed but before bloom.intensity.", &post->bloom);
    return ok;
}

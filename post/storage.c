/* A stack's named textures and capture targets. */
#include <string.h>

#include "post/stack.h"

tw_storage *tw_post_claim(tw_post *post, const char *name, GLenum format, int width, int height,
                          tw_error *error) {
    tw_storage *slot = NULL;
    for (tw_storage *s = post->storage; s < post->storage + TW_MAX_STORAGE; s++) {
        bool is_it = s->texture.id && !strncmp(s->name, name, sizeof s->name - 1);
        if (is_it || (!slot && !s->texture.id)) slot = s;
        if (is_it) break;
    }
    if (!slot) {
        tw_fail(error, TW_ERROR_LIMIT, "no room for %s: a stack holds at most %d textures", name,
                TW_MAX_STORAGE);
        return NULL;
    }
    tw_texture *texture = &slot->texture;
    if (texture->format != format || texture->width != width || texture->height != height) {
        snprintf(slot->name, sizeof slot->name, "%s", name);
        slot->serial = 0;
    }
    slot->stage = post->stage;
    slot->used = true;
    tw_texture shape = {.format = format, .width = width, .height = height};
    return tw_texture_ensure(post->device, texture, name, shape, error) ? slot : NULL;
}

const tw_texture *tw_post_storage(tw_post *post, const char *name, GLenum format, int width, int height,
                                  tw_error *error) {
    tw_storage *slot = tw_post_claim(post, name, format, width, height, error);
    return slot ? &slot->texture : NULL;
}

void tw_storage_begin_run(tw_post *post, tw_stage first) {
    for (tw_storage *s = post->storage; s < post->storage + TW_MAX_STORAGE; s++)
        s->used = s->stage < first;
    int kept = 0;
    for (int i = 0; i < post->target_count; i++)
        if (post->targets[i].stage < first) post->targets[kept++] = post->targets[i];
    post->target_count = kept;
}

void tw_storage_end_run(tw_post *post, tw_stage end) {
    for (tw_storage *s = post->storage; s < post->storage + TW_MAX_STORAGE; s++)
        if (!s->used && s->stage < end) tw_texture_release(post->device, &s->texture);
}

/* Returns `count` if the name is not there. */
static int index_of(const tw_target *targets, int count, const char *name) {
    int i = 0;
    while (i < count && strcmp(targets[i].info.name, name) != 0)
        i++;
    return i;
}

static void put(tw_post *post, tw_target *targets, int *count, const tw_target *target) {
    int i = index_of(targets, *count, target->info.name);
    if (i == TW_MAX_TARGETS) {
        tw_log_print(&post->device->log, TW_LOG_WARNING, "the target %s is left out: there are %d already",
                     target->info.name, TW_MAX_TARGETS);
        return;
    }
    targets[i] = *target;
    if (i == *count) ++*count;
}

void tw_post_publish(tw_post *post, tw_target target) {
    if (!target.info.width) {
        target.info.width = target.texture.width;
        target.info.height = target.texture.height;
    }
    target.stage = post->stage;
    put(post, post->targets, &post->target_count, &target);
}

void tw_post_publish_color(tw_post *post, const char *name, const char *help, const tw_texture *texture) {
    tw_target target = {.info = {.help = help, .kind = TW_TARGET_COLOR, .channels = 4}, .texture = *texture};
    snprintf(target.info.name, sizeof target.info.name, "%s", name);
    tw_post_publish(post, target);
}

static int channels_of(const GladGLContext *gl, GLuint texture) {
    static const GLenum sizes[] = {GL_TEXTURE_GREEN_SIZE, GL_TEXTURE_BLUE_SIZE, GL_TEXTURE_ALPHA_SIZE};
    int channels = 1;
    for (size_t i = 0; i < TW_COUNT(sizes); i++) {
        GLint bits = 0;
        gl->GetTextureLevelParameteriv(texture, 0, sizes[i], &bits);
        channels += bits > 0;
    }
    return channels;
}

void tw_post_offer_target(tw_post *post, const char *name, uint32_t texture) {
    tw_target target = {.info.help = "A texture of the renderer's own."};
    snprintf(target.info.name, sizeof target.info.name, "%s", name);
    tw_error error;
    if (!tw_texture_describe(post->device, texture, name, &target.texture, &error) ||
        (target.texture.samples &&
         !tw_fail(&error, TW_ERROR_UNSUPPORTED, "the %s texture is multisampled", name))) {
        tw_log_print(&post->device->log, TW_LOG_WARNING, "%s, so it cannot be captured", error.message);
        return;
    }
    target.info.channels = channels_of(&post->device->gl, texture);
    target.info.kind = target.info.channels == 1 ? TW_TARGET_MASK : TW_TARGET_COLOR;
    put(post, post->offered, &post->offered_count, &target);
}

int tw_post_targets(const tw_post *post, tw_target_info targets[TW_MAX_TARGETS]) {
    int count = 0, final = index_of(post->targets, post->target_count, "final");
    if (final < post->target_count) targets[count++] = post->targets[final].info;
    for (int i = 0; i < post->target_count; i++)
        if (i != final) targets[count++] = post->targets[i].info;
    return count;
}

static void fail_unknown(const tw_post *post, const char *name, tw_error *error) {
    char names[400] = "";
    for (int i = 0; i < post->target_count; i++)
        snprintf(names + strlen(names), sizeof names - strlen(names), "%s%s", i ? ", " : "",
                 post->targets[i].info.name);
    tw_fail(error, TW_ERROR_INVALID, "there is no target \"%.48s\" with this source and these settings; %s%s",
            name, *names ? "choose from " : "nothing has been rendered yet", names);
}

const tw_target *tw_post_find_target(tw_post *post, const char *name, tw_error *error) {
    int i = index_of(post->targets, post->target_count, name);
    if (i == post->target_count) {
        fail_unknown(post, name, error);
        return NULL;
    }
    tw_target *target = &post->targets[i];
    post->stage = target->stage; /* which owns what `make` stores */
    return target->texture.id || !target->make || target->make(post, target, error) ? target : NULL;
}
